//! Local search for boards with many givens and many tours, by negotiated congestion as chip
//! routers use it (PathFinder: McMurchie and Ebeling, 1995). It may miss every tour, so it proves
//! nothing, and what it finds only guides the decisions of the CDCL solver.
//!
//! It keeps a *walk*: every number is on a vertex, a step from the one before, but vertices may be
//! shared or empty. In each round shared vertices grow dearer and empty ones cheaper, and the
//! `router` moves short windows of numbers near them to their cheapest vertices.

mod options;
mod router;

use index_vec::{IndexVec, index_vec};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use self::options::{
    DECAY_INTERVAL, IDLE_WINDOW_ODDS, MAX_WINDOW, MAX_WINDOW_IF_DENSE, MIN_GIVENS, SCHEDULE_ROUNDS,
    SCHEDULES, SPARSE_DEGREE, VERTICES_PER_STEP,
};
use self::router::{Router, Window};
use super::instance::{Candidates, Constraint, Instance, Number, Vertex};

/// The vertex of each number.
pub(super) type Walk = IndexVec<Number, Vertex>;

/// It knows no clue but givens, and relies on them to keep each stretch in its part of the board.
pub(super) fn accepts(instance: &Instance) -> bool {
    let Instance { graph: _, length: _, constraints, classes: _ } = instance;
    constraints.iter().all(|constraint| match constraint {
        Constraint::Given(..) | Constraint::Closed => true,
        Constraint::Link(..) | Constraint::Clue(_) => false,
    }) && instance.is_hamiltonian()
        && instance.given_count() >= MIN_GIVENS
}

pub(super) struct LocalSearch<'a> {
    instance: &'a Instance,
    is_closed: bool,
    /// Whether each number has only one candidate.
    is_fixed: IndexVec<Number, bool>,
    max_window: usize,
    walk: Walk,
    /// How many numbers are on each vertex.
    loads: IndexVec<Vertex, u16>,
    prices: IndexVec<Vertex, f32>,
    router: Router<'a>,
    random: ChaCha8Rng,
    rounds: usize,
}

impl<'a> LocalSearch<'a> {
    /// Each of a number's `candidates` must have a neighbour among those of the number before, and
    /// among those of the number after. Different seeds give different searches.
    pub fn new(instance: &'a Instance, candidates: Candidates<16>, seed: usize) -> Self {
        let graph = &instance.graph;
        let is_sparse = 2 * graph.edge_count() <= SPARSE_DEGREE * graph.len();
        let mut random = ChaCha8Rng::seed_from_u64(seed as u64);
        let walk = random_walk(instance, &candidates, &mut random);
        let mut loads = index_vec![0; graph.len()];
        walk.iter().for_each(|&vertex| loads[vertex] += 1);
        Self {
            instance,
            is_closed: instance.is_closed(),
            is_fixed: candidates.iter().map(|vertices| !vertices.has_several()).collect(),
            max_window: if is_sparse { MAX_WINDOW } else { MAX_WINDOW_IF_DENSE },
            walk,
            loads,
            prices: index_vec![0.0; graph.len()],
            router: Router::new(graph, candidates),
            random,
            rounds: 0,
        }
    }

    pub fn walk(&self) -> &Walk {
        &self.walk
    }

    pub fn rounds(&self) -> usize {
        self.rounds
    }

    /// Runs rounds until the walk is a tour, and returns true, or the router has tried `steps`.
    pub fn run(&mut self, steps: usize) -> bool {
        let mut tried = 0;
        while self.loads.iter().any(|&load| load != 1) {
            if tried >= steps {
                return false;
            }
            tried += self.round();
        }
        true
    }

    /// Updates the prices, and routes windows near shared and empty vertices. Returns the steps
    /// that it tried.
    fn round(&mut self) -> usize {
        self.update_prices();
        let mut steps = self.walk.len().div_ceil(VERTICES_PER_STEP);
        for number in self.numbers_to_move() {
            let window = self.window_around(number);
            window.numbers.iter().for_each(|&number| self.loads[self.walk[number]] -= 1);
            let Self { router, walk, loads, prices, random, .. } = self;
            steps += router.route(&window, walk, loads, prices, random);
            window.numbers.iter().for_each(|&number| self.loads[self.walk[number]] += 1);
        }
        steps
    }

    fn update_prices(&mut self) {
        let schedule = SCHEDULES[self.rounds / SCHEDULE_ROUNDS % SCHEDULES.len()];
        self.rounds += 1;
        let kept = if self.rounds.is_multiple_of(DECAY_INTERVAL) { schedule.decay } else { 1.0 };
        for (price, &load) in self.prices.iter_mut().zip(&self.loads) {
            *price = kept * *price + schedule.step * (f32::from(load) - 1.0);
        }
    }

    /// Those on a shared vertex, some within two steps of an empty one, and a few of the others.
    fn numbers_to_move(&mut self) -> Vec<Number> {
        let graph = &self.instance.graph;
        let random = &mut self.random;
        let mut is_chosen: IndexVec<Vertex, _> = self.loads.iter().map(|&load| load > 1).collect();
        for (mut vertex, _) in self.loads.iter_enumerated().filter(|&(_, &load)| load == 0) {
            for _ in 0..2 {
                vertex = *graph.neighbours(vertex).choose(random).unwrap_or(&vertex);
                is_chosen[vertex] = true;
            }
        }
        for _ in 0..graph.len().div_ceil(IDLE_WINDOW_ODDS) {
            is_chosen[random.random_range(0..graph.len())] = true;
        }
        let is_moved = |&number: &Number| is_chosen[self.walk[number]] && !self.is_fixed[number];
        let mut numbers: Vec<_> = self.instance.numbers().filter(is_moved).collect();
        numbers.shuffle(random);
        numbers
    }

    /// The number after this one, or before it. `None` past an end of an open tour.
    fn next(&self, number: Number, is_forwards: bool) -> Option<Number> {
        let last = self.instance.last();
        match is_forwards {
            true if number == last => self.is_closed.then_some(Number::FIRST),
            true => Some(number + 1),
            false if number == Number::FIRST => self.is_closed.then_some(last),
            false => Some(number - 1),
        }
    }

    /// The open numbers from this one on, up to the next that is fixed.
    fn open_numbers(&self, from: Number, is_forwards: bool) -> impl Iterator<Item = Number> {
        std::iter::successors(Some(from), move |&number| self.next(number, is_forwards))
            .take_while(|&number| !self.is_fixed[number])
    }

    /// A random run of open numbers that includes `number`, in a random direction.
    fn window_around(&mut self, number: Number) -> Window {
        let length = self.random.random_range(2..=self.max_window);
        let lead = self.random.random_range(1..=length);
        let is_forwards: bool = self.random.random();
        let first = self.open_numbers(number, !is_forwards).take(lead).last().unwrap_or(number);
        let last = self.open_numbers(first, is_forwards).take(length).last().unwrap_or(number);
        let mut numbers: Vec<_> = self.open_numbers(last, !is_forwards).take(length).collect();
        let before = self.next(last, is_forwards);
        let after = self.next(numbers[numbers.len() - 1], !is_forwards);
        let (from, to) = match before {
            Some(before) => (before, after),
            None => {
                numbers.reverse();
                (after.expect("a given ends the window on one side"), None)
            }
        };
        Window { from: self.walk[from], numbers, to: to.map(|number| self.walk[number]) }
    }
}

/// Walks away from the first given, preferring the vertices that it has visited least.
fn random_walk(instance: &Instance, candidates: &Candidates<16>, random: &mut ChaCha8Rng) -> Walk {
    let (first, start) = instance.givens()[0];
    let mut walk = index_vec![start; instance.length];
    let mut visits: IndexVec<Vertex, u16> = index_vec![0; instance.graph.len()];
    let backwards = if instance.is_closed() { 0 } else { first.index() };
    let ahead = (1..instance.length - backwards)
        .map(|steps| (instance.after(first, steps - 1), instance.after(first, steps)));
    let behind = (0..backwards).rev().map(|it| (Number::new(it + 1), Number::new(it)));
    for (from, number) in ahead.chain(behind) {
        let neighbours = instance.graph.neighbours(walk[from]).iter().copied();
        let options = neighbours.filter(|&vertex| candidates[number].contains(vertex));
        let vertex = options.min_by_key(|&vertex| (visits[vertex], random.random::<u32>()));
        walk[number] = vertex.expect("each candidate has a neighbour for the next number");
        visits[walk[number]] += 1;
    }
    walk
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Step;
    use crate::solvers::tours::instance::presolve::reach;
    use crate::solvers::tours::tests::planted;

    #[test]
    fn the_walk_keeps_its_steps_and_givens_and_becomes_a_tour() {
        for (step, closed) in [(Step::Hidato, false), (Step::Numbrix, true), (Step::Knight, false)]
        {
            let instance = Instance::new(&planted(step, "8x8", closed, 10, 0));
            let mut search = LocalSearch::new(&instance, reach::candidates(&instance), 0);
            while !search.run(1) {
                assert!(search.rounds < 5000);
                let walk = &search.walk.raw;
                assert!(walk.windows(2).all(|it| instance.graph.are_adjacent(it[0], it[1])));
                assert!(instance.givens().iter().all(|&(number, at)| search.walk[number] == at));
            }
            let mut visited = search.walk.raw.clone();
            visited.sort_unstable();
            assert!(visited.into_iter().eq(instance.graph.vertices()));
            assert!(instance.allows(&search.walk.raw) && search.rounds > 0);
        }
    }
}
