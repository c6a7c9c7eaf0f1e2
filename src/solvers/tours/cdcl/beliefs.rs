//! Which placements are likely, by belief propagation. It only orders the search.
//!
//! Propagation sees that a stretch has room, but not that its neighbours need that room, or that
//! nobody else will fill a corner. Here each placement has a weight. A pass along the numbers and
//! one back weigh all walks that never step straight back. Then a placement is made lighter the
//! more that other numbers want its vertex.

use index_vec::{IndexVec, index_vec};

use super::order::Decision;
use super::poll::Poll;
use super::state::State;
use crate::solvers::tours::instance::{Number, Vertex};

/// A round over more placements and edges than this would be too slow, and say little.
const MOST_ARRIVALS: usize = 1 << 21;
/// The rounds before the first decision. Later ones start from these weights.
const FIRST_ROUNDS: usize = 10;
/// A round is good for one decision for every so many open vertices.
const VERTICES_PER_DECISION: usize = 30;
/// Keeps every weight positive and finite.
const TINY: f32 = 1e-6;

#[derive(Default)]
pub(super) struct Beliefs {
    /// By vertex, then by number.
    weights: Vec<f32>,
    /// Each open vertex's likeliest number. The likeliest of all is last.
    pub ranked: Vec<(f32, Vertex, Number)>,
    /// Placements weighed so far.
    pub work: usize,
}

/// The placements that are still possible, by number.
struct Trellis {
    vertices: Vec<Vertex>,
    starts: Vec<usize>,
    weights: Vec<f32>,
    degree: usize,
}

impl Beliefs {
    pub fn forget_ranking(&mut self) {
        self.ranked.clear();
    }

    /// The likeliest open placement. `None` if there is none, there are too many, or the search is ending.
    pub fn choose<const W: usize>(
        &mut self,
        state: &State<W>,
        poll: &mut Poll,
    ) -> Option<Decision> {
        self.pop_open(state).or_else(|| {
            let rounds = if state.levels.is_empty() { FIRST_ROUNDS } else { 1 };
            (0..rounds)
                .try_for_each(|_| if poll.is_stopping() { None } else { self.round(state) })?;
            self.pop_open(state)
        })
    }

    fn pop_open<const W: usize>(&mut self, state: &State<W>) -> Option<Decision> {
        let (_, vertex, number) =
            std::iter::from_fn(|| self.ranked.pop()).find(|&(_, at, number)| {
                state.numbers(at).contains(number) && state.numbers(at).has_several()
            })?;
        Some(Decision::placing(vertex, number))
    }

    fn round<const W: usize>(&mut self, state: &State<W>) -> Option<()> {
        let size = state.slots.len();
        let trellis = self.trellis(state)?;
        let [before, after] = [false, true].map(|is_back| trellis.arrivals(state, is_back));
        let mut odds = Vec::with_capacity(trellis.vertices.len());
        let mut demand: IndexVec<Vertex, f64> = index_vec![0.0; size];
        let mut likeliest: IndexVec<Vertex, _> = index_vec![(0.0, Number::FIRST); size];
        for (number, span) in trellis.starts.windows(2).enumerate() {
            let walks = |cell: usize| {
                let [before, after] = [&before, &after].map(|it| trellis.row(it, cell));
                let (into, out) = (before.iter().sum::<f32>(), after.iter().sum::<f32>());
                let returns: f32 = before.iter().zip(after).map(|(a, b)| a * b).sum();
                f64::from((into * out - returns).max(TINY * into * out)).max(1e-30)
            };
            odds.extend((span[0]..span[1]).map(walks));
            let mass = |odds: &[f64], cell: usize| odds[cell] * f64::from(trellis.weights[cell]);
            let total: f64 = (span[0]..span[1]).map(|cell| mass(&odds, cell)).sum();
            for cell in span[0]..span[1] {
                let (vertex, own) = (trellis.vertices[cell], mass(&odds, cell));
                odds[cell] /= (total - own).max(total * f64::from(TINY));
                demand[vertex] += odds[cell];
                if (own / total) as f32 > likeliest[vertex].0 {
                    likeliest[vertex] = ((own / total) as f32, Number::new(number));
                }
            }
        }
        for (number, span) in trellis.starts.windows(2).enumerate() {
            for (cell, own) in (span[0]..).zip(&odds[span[0]..span[1]]) {
                let vertex = trellis.vertices[cell];
                let rivals = ((demand[vertex] - own) as f32).clamp(TINY, 1.0 / TINY);
                // Half way there, or the weights would swing.
                self.weights[vertex.index() * size + number] =
                    (trellis.weights[cell] / rivals).sqrt();
            }
        }
        let open =
            likeliest.into_iter_enumerated().filter(|&(at, _)| state.numbers(at).has_several());
        self.ranked = open.map(|(vertex, (share, number))| (share, vertex, number)).collect();
        self.ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let kept = self.ranked.len().div_ceil(VERTICES_PER_DECISION);
        self.ranked.drain(..self.ranked.len() - kept);
        Some(())
    }

    fn trellis<const W: usize>(&mut self, state: &State<W>) -> Option<Trellis> {
        let (size, vertices) = (state.slots.len(), || state.slots.indices());
        // One slot more, by which the first and last numbers are reached.
        let degree = 1 + state.model.links.iter().map(Vec::len).max()?;
        let cells: usize = vertices().map(|vertex| state.numbers(vertex).len()).sum();
        (cells * degree <= MOST_ARRIVALS).then_some(())?;
        self.work += cells;
        self.weights.resize(size * size, 1.0);
        let mut starts = vec![0; size + 1];
        vertices().flat_map(|at| state.numbers(at)).for_each(|number| starts[number.index()] += 1);
        (0..size).for_each(|number| starts[number + 1] += starts[number]);
        let (mut holders, mut weights) = (vec![Vertex::new(0); cells], vec![0.0; cells]);
        for vertex in vertices() {
            for number in state.numbers(vertex).into_iter().map(Number::index) {
                starts[number] -= 1;
                holders[starts[number]] = vertex;
                weights[starts[number]] = self.weights[vertex.index() * size + number];
            }
        }
        Some(Trellis { vertices: holders, starts, weights, degree })
    }
}

impl Trellis {
    fn row<'a>(&self, arrivals: &'a [f32], cell: usize) -> &'a [f32] {
        &arrivals[cell * self.degree..][..self.degree]
    }

    /// For each placement and each of its links, the weight of the walks that come that way from
    /// the first number, or from the last.
    fn arrivals<const W: usize>(&self, state: &State<W>, is_back: bool) -> Vec<f32> {
        let (size, degree, model) = (state.slots.len(), self.degree, state.model);
        let mut arrivals = vec![0.0; self.vertices.len() * degree];
        // Each vertex's cell for the next number, if it has been given one since.
        let mut cells: IndexVec<Vertex, usize> = index_vec![usize::MAX; size];
        let span = |step: usize| {
            let number = if is_back { size - 1 - step } else { step };
            self.starts[number]..self.starts[number + 1]
        };
        span(0).for_each(|cell| arrivals[cell * degree + degree - 1] = 1.0);
        for step in 1..size {
            let (here, next) = (span(step - 1), span(step));
            next.clone().for_each(|cell| cells[self.vertices[cell]] = cell);
            let sum = |arrivals: &[f32], cell| self.row(arrivals, cell).iter().sum::<f32>();
            let total: f32 = here.clone().map(|it| sum(&arrivals, it) * self.weights[it]).sum();
            for cell in here {
                let (vertex, into) = (self.vertices[cell], sum(&arrivals, cell));
                let (links, scale) = (&model.links[vertex], self.weights[cell] / total.max(1e-25));
                for slot in state.slots[vertex].open {
                    let link = links[slot];
                    if next.contains(&cells[link.to]) {
                        let onward = (into - arrivals[cell * degree + slot]) * scale;
                        arrivals[cells[link.to] * degree + usize::from(link.back)] =
                            onward.max(1e-15);
                    }
                }
            }
        }
        arrivals
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::with_context;
    use crate::puzzle::Step;
    use crate::solvers::tours::cdcl::model::Model;
    use crate::solvers::tours::instance::{Assumption, Instance};
    use crate::solvers::tours::tests::{planted, solutions};

    #[test]
    fn the_likeliest_placement_is_in_most_solutions() {
        for seed in 0..4 {
            let puzzle = planted(Step::Numbrix, "6x6", false, 7, seed);
            let (instance, paths) = (Instance::new(&puzzle), solutions(&puzzle));
            let model = Model::<2>::new(&instance);
            let mut decision = None;
            with_context::<(), ()>(|cx| {
                let poll = &mut Poll::new(cx.workers(), 1);
                decision = Beliefs::default().choose(&State::new(&model), poll);
            });
            let Assumption::At(number, vertex, true) = decision.unwrap().assumption(&model) else {
                panic!("beliefs are about placements")
            };
            let square = instance.graph.squares[vertex];
            let agreeing = paths.iter().filter(|path| path[number.index()] == square).count();
            assert!(2 * agreeing >= paths.len(), "{puzzle}");
        }
    }
}
