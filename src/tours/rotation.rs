//! Finding tours of roomy boards by luck, quickly. It proves nothing: it may miss every tour.
//!
//! Each stretch between givens grows by Warnsdorff's rule, onto the square with the fewest ways
//! on. When stuck, it is rotated as Pósa did: its end joins an earlier square, and the part after
//! that square is reversed, which gives a new end.

use std::collections::BTreeSet;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::graph::Graph;
use super::{Fact, Path};
use crate::engine::Context;

/// Numbers to be placed one after another, starting next to a placed one.
#[derive(Clone, Copy)]
struct Stretch {
    from: usize,
    /// How the number changes with each step, modulo the number of squares.
    stride: usize,
    length: usize,
    /// The vertex that it has to end next to, if any.
    goal: Option<usize>,
}

struct Rotator<'a> {
    graph: &'a Graph<'a>,
    /// Rotations to make after the board is full, to wash out Warnsdorff's habits.
    mixing: usize,
    random: ChaCha8Rng,
    is_free: Vec<bool>,
    free_neighbours: Vec<u16>,
    /// The stretch being grown, and each vertex's position in it.
    trail: Vec<usize>,
    positions: Vec<usize>,
}

/// Up to `wanted` different tours, giving up after about `patience` steps without a new one.
pub(super) fn find(
    graph: &Graph,
    wanted: usize,
    patience: u64,
    cx: &mut Context<Fact, Path>,
) -> Vec<Path> {
    let (mut rotator, mut found) = (Rotator::new(graph, 0), BTreeSet::new());
    let mut steps_left = patience;
    while found.len() < wanted && steps_left > 0 && !cx.is_stopping() {
        steps_left -= 1;
        let mut step = || {
            cx.enter();
            steps_left = steps_left.saturating_sub(1);
            !cx.must_hand_back(0)
        };
        if rotator.attempt(&mut step).is_some_and(|tour| found.insert(tour)) {
            steps_left = patience;
        }
    }
    found.into_iter().map(|tour| graph.path(tour)).collect()
}

pub(super) fn random(graph: &Graph, seed: u64) -> Option<Path> {
    const ATTEMPTS: usize = 100;
    let mut rotator = Rotator { mixing: 10 * graph.len(), ..Rotator::new(graph, seed) };
    (0..ATTEMPTS).find_map(|_| rotator.attempt(&mut || true)).map(|tour| graph.path(tour))
}

impl<'a> Rotator<'a> {
    fn new(graph: &'a Graph<'a>, seed: u64) -> Self {
        let (random, positions) = (ChaCha8Rng::seed_from_u64(seed), vec![0; graph.len()]);
        Self {
            graph,
            mixing: 0,
            random,
            is_free: Vec::new(),
            free_neighbours: Vec::new(),
            trail: Vec::new(),
            positions,
        }
    }

    /// One try at a tour, as the vertex of each number. `step` is called at each step, and may
    /// call the try off.
    fn attempt(&mut self, step: &mut dyn FnMut() -> bool) -> Option<Vec<usize>> {
        let (graph, size) = (self.graph, self.graph.len());
        self.is_free = vec![true; size];
        self.free_neighbours =
            (0..size).map(|vertex| graph.neighbours(vertex).len() as u16).collect();
        let mut anchors: Vec<_> = graph.given_pairs().collect();
        if anchors.is_empty() {
            // Some boards must be begun in a corner, and some must not.
            let (a, b) = (self.random.random_range(0..size), self.random.random_range(0..size));
            let corner =
                (0..size).min_by_key(|&vertex| (self.free_neighbours[vertex], vertex ^ a))?;
            anchors.push((0, if self.random.random() { corner } else { b }));
        }
        let mut tour = vec![0; size];
        for &(number, vertex) in &anchors {
            tour[number] = vertex;
            self.set_free(vertex, false);
        }
        let stretches = self.stretches(&anchors);
        for (index, stretch) in stretches.iter().enumerate() {
            self.grow(tour[stretch.from], stretch, index + 1 == stretches.len(), step)?;
            for (steps, &vertex) in self.trail.iter().enumerate() {
                tour[(stretch.from + steps * stretch.stride) % size] = vertex;
            }
        }
        Some(tour)
    }

    /// The longest comes last, since it has to take every square that the others leave.
    fn stretches(&mut self, anchors: &[(usize, usize)]) -> Vec<Stretch> {
        let (size, (first, start), (last, _)) =
            (self.graph.len(), anchors[0], anchors[anchors.len() - 1]);
        let between = |pair: &[(usize, usize)]| Stretch {
            from: pair[0].0,
            stride: 1,
            length: pair[1].0 - pair[0].0 - 1,
            goal: Some(pair[1].1),
        };
        let mut stretches: Vec<_> = anchors.windows(2).map(between).collect();
        if self.graph.is_closed() {
            stretches.push(between(&[anchors[anchors.len() - 1], (first + size, start)]));
        } else {
            stretches.push(Stretch { from: first, stride: size - 1, length: first, goal: None });
            stretches.push(Stretch { from: last, stride: 1, length: size - 1 - last, goal: None });
        }
        stretches.shuffle(&mut self.random);
        stretches.sort_by_key(|stretch| stretch.length);
        stretches
    }

    fn grow(
        &mut self,
        from: usize,
        stretch: &Stretch,
        is_last: bool,
        step: &mut dyn FnMut() -> bool,
    ) -> Option<()> {
        let graph = self.graph;
        let distances =
            stretch.goal.map(|goal| graph.distances(goal, |vertex| self.is_free[vertex]));
        // The last stretch is steered by rotations alone: it fills all the room there is.
        let steering = distances.as_ref().filter(|_| !is_last);
        self.trail = vec![from];
        self.positions[from] = 0;
        let mut options = Vec::new();
        let mixing = if is_last { self.mixing } else { 0 };
        for steps in 0..50 * (stretch.length + 1) + mixing {
            let (end, left) = (*self.trail.last()?, stretch.length + 1 - self.trail.len());
            if left == 0
                && steps >= mixing
                && stretch.goal.is_none_or(|goal| graph.are_adjacent(end, goal))
            {
                return Some(());
            }
            step().then_some(())?;
            let is_near = |&next: &usize| {
                steering.is_none_or(|distances| distances[next].is_some_and(|steps| steps <= left))
            };
            options.clear();
            options.extend(
                graph
                    .neighbours(end)
                    .filter(|&next| left > 0 && self.is_free[next])
                    .filter(is_near),
            );
            if let Some(fewest) = options.iter().map(|&next| self.free_neighbours[next]).min() {
                options.retain(|&next| self.free_neighbours[next] == fewest);
                let &next = options.choose(&mut self.random)?;
                self.set_free(next, false);
                self.positions[next] = self.trail.len();
                self.trail.push(next);
            } else {
                self.rotate(
                    &mut options,
                    distances.as_deref().filter(|_| left == 0 && steps >= mixing),
                )?;
            }
        }
        None
    }

    /// Gives the trail another end. Now and then, or if it cannot turn, it drops its end instead.
    /// With `distances` to a goal, the end drifts that way: left to chance, it would take the
    /// square of a long board's length to get there.
    fn rotate(
        &mut self,
        pivots: &mut Vec<usize>,
        distances: Option<&[Option<usize>]>,
    ) -> Option<()> {
        let (end, length) = (*self.trail.last()?, self.trail.len());
        let positions = self.graph.neighbours(end).map(|vertex| (vertex, self.positions[vertex]));
        pivots.extend(
            positions
                .filter(|&(vertex, at)| at + 2 < length && self.trail[at] == vertex)
                .map(|(_, at)| at),
        );
        if let Some(distances) = distances.filter(|_| self.random.random_ratio(1, 2)) {
            let distance = |pivot: &usize| distances[self.trail[pivot + 1]].unwrap_or(usize::MAX);
            let least = pivots.iter().map(distance).min();
            pivots.retain(|pivot| Some(distance(pivot)) == least);
        }
        match pivots.choose(&mut self.random).filter(|_| self.random.random_ratio(31, 32)) {
            Some(&pivot) => {
                self.trail[pivot + 1..].reverse();
                (pivot + 1..length).for_each(|at| self.positions[self.trail[at]] = at);
            }
            None if length > 1 => {
                self.trail.pop();
                self.set_free(end, true);
            }
            None => return None,
        }
        Some(())
    }

    fn set_free(&mut self, vertex: usize, is_free: bool) {
        self.is_free[vertex] = is_free;
        for neighbour in self.graph.neighbours(vertex) {
            self.free_neighbours[neighbour] =
                self.free_neighbours[neighbour].wrapping_add_signed(if is_free { 1 } else { -1 });
        }
    }
}
