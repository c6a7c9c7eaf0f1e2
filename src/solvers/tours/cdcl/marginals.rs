//! Estimates the probability of each placement by belief propagation. It only guides decisions.
//!
//! Constraint propagation sees that a stretch of numbers has room, but not that other stretches
//! need that room, or that none will fill a corner. Here each placement has a weight. A
//! forward-backward pass along the numbers sums the weights of all non-backtracking walks. Then a
//! placement's weight is lowered by the demand of other numbers for its vertex.

use index_vec::{IndexVec, index_vec};

use super::decide::Decision;
use super::options::{FIRST_ROUNDS, MAX_MESSAGES, VERTICES_PER_DECISION};
use super::poll::Poll;
use super::trail::State;
use crate::solvers::tours::instance::{Number, Vertex};

/// Keeps every weight positive and finite.
const TINY: f32 = 1e-6;

#[derive(Clone, Default)]
pub(super) struct Marginals {
    /// By vertex, then by number.
    weights: Vec<f32>,
    /// Each open vertex's likeliest number. The likeliest of all is last.
    pub ranked: Vec<(f32, Vertex, Number)>,
    /// Placements updated since the effort was last charged.
    pub updates: usize,
}

/// The placements that are still possible, by number.
struct Trellis {
    vertices: Vec<Vertex>,
    starts: Vec<usize>,
    weights: Vec<f32>,
    degree: usize,
}

impl Marginals {
    pub fn forget_ranking(&mut self) {
        self.ranked.clear();
    }

    /// The likeliest open placement. `None` if there is none, there are too many, or the search is
    /// ending.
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

    /// Updates every weight once, and ranks the open vertices. `None` if the board is too large.
    fn round<const W: usize>(&mut self, state: &State<W>) -> Option<()> {
        let size = state.slots.len();
        let trellis = self.trellis(state)?;
        let [before, after] = [false, true].map(|is_back| trellis.messages(state, is_back));
        let mut odds = Vec::with_capacity(trellis.vertices.len());
        let mut demand: IndexVec<Vertex, f64> = index_vec![0.0; size];
        let mut likeliest: IndexVec<Vertex, _> = index_vec![(0.0, Number::FIRST); size];
        for (number, span) in trellis.starts.windows(2).enumerate() {
            let walks = |cell: usize| {
                let [before, after] = [&before, &after].map(|it| trellis.row(it, cell));
                let into = before.iter().sum::<f32>();
                let out = after.iter().sum::<f32>();
                let returns: f32 = before.iter().zip(after).map(|(a, b)| a * b).sum();
                f64::from((into * out - returns).max(TINY * into * out)).max(1e-30)
            };
            odds.extend((span[0]..span[1]).map(walks));
            let mass = |odds: &[f64], cell: usize| odds[cell] * f64::from(trellis.weights[cell]);
            let total: f64 = (span[0]..span[1]).map(|cell| mass(&odds, cell)).sum();
            for cell in span[0]..span[1] {
                let vertex = trellis.vertices[cell];
                let own = mass(&odds, cell);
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
                let others = ((demand[vertex] - own) as f32).clamp(TINY, 1.0 / TINY);
                // Geometric damping of 0.5 prevents oscillation.
                self.weights[vertex.index() * size + number] =
                    (trellis.weights[cell] / others).sqrt();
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
        let size = state.slots.len();
        let vertices = || state.slots.indices();
        // One slot more, by which the first and last numbers are reached.
        let degree = 1 + state.model.links.iter().map(Vec::len).max()?;
        let cells: usize = vertices().map(|vertex| state.numbers(vertex).len()).sum();
        (cells * degree <= MAX_MESSAGES).then_some(())?;
        self.updates += cells;
        self.weights.resize(size * size, 1.0);
        let mut starts = vec![0; size + 1];
        vertices().flat_map(|at| state.numbers(at)).for_each(|number| starts[number.index()] += 1);
        (0..size).for_each(|number| starts[number + 1] += starts[number]);
        let mut holders = vec![Vertex::new(0); cells];
        let mut weights = vec![0.0; cells];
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
    fn row<'a>(&self, messages: &'a [f32], cell: usize) -> &'a [f32] {
        &messages[cell * self.degree..][..self.degree]
    }

    /// For each placement and each of its links, the weight of the walks that come that way from
    /// the first number, or from the last.
    fn messages<const W: usize>(&self, state: &State<W>, is_back: bool) -> Vec<f32> {
        let size = state.slots.len();
        let degree = self.degree;
        let model = state.model;
        let mut messages = vec![0.0; self.vertices.len() * degree];
        // Each vertex's cell for the next number, if it has been given one since.
        let mut cells: IndexVec<Vertex, usize> = index_vec![usize::MAX; size];
        let span = |step: usize| {
            let number = if is_back { size - 1 - step } else { step };
            self.starts[number]..self.starts[number + 1]
        };
        span(0).for_each(|cell| messages[cell * degree + degree - 1] = 1.0);
        for step in 1..size {
            let here = span(step - 1);
            let next = span(step);
            next.clone().for_each(|cell| cells[self.vertices[cell]] = cell);
            let sum = |messages: &[f32], cell| self.row(messages, cell).iter().sum::<f32>();
            let total: f32 = here.clone().map(|it| sum(&messages, it) * self.weights[it]).sum();
            for cell in here {
                let vertex = self.vertices[cell];
                let into = sum(&messages, cell);
                let links = &model.links[vertex];
                let scale = self.weights[cell] / total.max(1e-25);
                for slot in state.slots[vertex].open {
                    let link = links[slot];
                    if next.contains(&cells[link.to]) {
                        let onward = (into - messages[cell * degree + slot]) * scale;
                        messages[cells[link.to] * degree + usize::from(link.back)] =
                            onward.max(1e-15);
                    }
                }
            }
        }
        messages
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
            let instance = Instance::new(&puzzle);
            let paths = solutions(&puzzle);
            let model = Model::<2>::new(&instance);
            let mut decision = None;
            with_context::<(), ()>(|cx| {
                let poll = &mut Poll::new(cx.workers(), 1);
                decision = Marginals::default().choose(&State::new(&model), poll);
            });
            let Assumption::At(number, vertex, true) = decision.unwrap().assumption(&model) else {
                panic!("marginals are of placements")
            };
            let square = instance.graph.squares[vertex];
            let agreeing = paths.iter().filter(|path| path[number.index()] == square).count();
            assert!(2 * agreeing >= paths.len(), "{puzzle}");
        }
    }
}
