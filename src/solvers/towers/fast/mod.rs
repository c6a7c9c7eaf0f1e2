//! The fast tower search, as a problem for the engine.
//!
//! Scores depend on heights alone, so `plan` first finds the sequences of heights that fit the
//! clues. Then `branch` searches depth first with a bitboard of squares for each move, which
//! `propagate` narrows. `decide` chooses the branches, and `endgame` enumerates the last few moves.
//! A search for only a few solutions also makes `restarts`.

mod branch;
mod decide;
mod endgame;
mod marginals;
mod model;
mod options;
mod plan;
mod propagate;
mod restarts;

use std::cell::RefCell;
use std::sync::OnceLock;

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;
use thread_local::ThreadLocal;

use self::branch::{Brancher, Snapshot, search};
use self::endgame::Endgame;
use self::model::Model;
use self::options::{
    ALL_PLANS, BASE_BUDGET, Limits, NODE_BUDGET, ONE_PLAN, RAMP_BUDGET, REFERENCE_NODES_PER_KEY,
    REFERENCE_NODES_PER_NODE,
};
use self::plan::Plan;
use self::propagate::chain::Chain;
use self::restarts::search_with_restarts;
use super::board::Board;
use super::facts::{self, Assumptions, Cx, Fact, Search};
use super::indices::{Domains, Move, Squares};
use super::packed::PackedRoute;
use super::reference::reference;
use crate::engine::{Problem, Subproblem, Tuning};
use crate::puzzle::{Height, Towers};

pub(crate) fn fast(puzzle: &Towers) -> Search<'_> {
    match puzzle.shape().area() {
        ..=64 => Box::new(Fast::<1>::new(puzzle)),
        65..=128 => Box::new(Fast::<2>::new(puzzle)),
        _ => Box::new(Fast::<4>::new(puzzle)),
    }
}

struct Fast<'a, const W: usize> {
    board: Board<'a, W>,
    /// By group and start height. Whichever worker first needs one makes it.
    plans: Vec<[LazyPlan<W>; 2]>,
    limits: Limits,
    base_budget: u64,
    reference: OnceLock<Search<'a>>,
    /// Growing its buffers afresh would take a tenth of each subproblem.
    endgames: ThreadLocal<CachePadded<RefCell<Endgame<W>>>>,
}

#[derive(Default)]
struct LazyPlan<const W: usize> {
    plan: OnceLock<Plan<W>>,
    /// Planning can be stopped halfway, which `OnceLock` alone cannot express.
    planning: Mutex<()>,
}

impl<'a, const W: usize> Fast<'a, W> {
    fn new(puzzle: &'a Towers) -> Self {
        let board = Board::new(puzzle);
        let plans: Vec<_> = board.timetables.iter().map(|_| Default::default()).collect();
        let limits = Limits {
            arithmetic: ONE_PLAN.arithmetic.min(ALL_PLANS.arithmetic / (2 * plans.len())),
            geometry: ONE_PLAN.geometry.min(ALL_PLANS.geometry / (2 * plans.len())),
        };
        Self {
            board,
            plans,
            limits,
            base_budget: BASE_BUDGET,
            reference: OnceLock::new(),
            endgames: ThreadLocal::new(),
        }
    }

    /// `None` if the subproblem has been dealt with: handed back, or settled by the reference.
    ///
    /// Planning can cost far more than walking. So once arithmetic alone has proved too large, the
    /// reference races the planner for a root. Races that it loses count no nodes, so it makes no
    /// difference whether the plan was there already.
    fn plan(&self, facts: &[Fact], assumed: &Assumptions<W>, cx: &mut Cx) -> Option<&Plan<W>> {
        let lazy = &self.plans[assumed.group][assumed.start_height as usize];
        if let Some(plan) = lazy.plan.get() {
            return Some(plan);
        }
        let _alone = lazy.planning.lock();
        let mut next_race = self.limits.arithmetic;
        let mut is_settled = false;
        let mut should_stop = |keys: usize| {
            if assumed.is_root() && keys > next_race {
                next_race = 3 * keys;
                is_settled = self.race(facts, keys as u64 * REFERENCE_NODES_PER_KEY, cx);
            }
            is_settled || cx.is_stopping()
        };
        if lazy.plan.get().is_none() && !should_stop(0) {
            let timetable = &self.board.timetables[assumed.group];
            let height = assumed.start_height;
            if let Some(plan) =
                Plan::new(&self.board, timetable, height, self.limits, &mut should_stop)
            {
                return Some(lazy.plan.get_or_init(|| plan));
            }
        }
        if lazy.plan.get().is_none() && !is_settled {
            cx.hand_back(Vec::new());
        }
        lazy.plan.get()
    }

    /// Whether the reference settles the subproblem within `budget` of its own nodes.
    fn race(&self, facts: &[Fact], budget: u64, cx: &mut Cx) -> bool {
        let reference = self.reference.get_or_init(|| reference(self.board.puzzle));
        let attempt = cx.attempt(budget, &mut |cx| reference.run(facts, cx));
        if attempt.is_kept {
            cx.add_nodes(attempt.nodes.div_ceil(REFERENCE_NODES_PER_NODE));
        }
        attempt.is_kept
    }

    /// Calls `go` with the subproblem's first chain, if the plan leaves it open.
    fn open(
        &self,
        facts: &[Fact],
        cx: &mut Cx,
        go: &dyn Fn(&Model<W>, Snapshot<W>, &mut Endgame<W>, &mut Cx),
    ) {
        let Some(assumed) = Assumptions::new(self.board.puzzle, facts) else { return };
        let Some(plan) = self.plan(facts, &assumed, cx) else { return };
        let Some(start) = plan.start else { return };
        if !start.squares.contains(self.board.start) {
            cx.enter();
            return;
        }
        let timetable = &self.board.timetables[assumed.group];
        let writes =
            (0..=timetable.last_write).filter(|&at| timetable.writes[at]).map(Move::new).collect();
        let model = Model { board: &self.board, plan, timetable, assumed: &assumed, writes };
        let snapshot = cx.inherited().cloned().unwrap_or_else(|| {
            let mut squares = vec![Squares::EMPTY; timetable.writes.len()];
            let chain = Chain::at_start(&model, start.to, Domains::new_mut(&mut squares));
            Snapshot { chain, squares, history: None }
        });
        go(&model, snapshot, &mut self.endgames.get_or_default().borrow_mut(), cx);
    }
}

/// Hands back each square that the next move of the opening may land on.
fn split_opening<const W: usize>(brancher: &mut Brancher<W>, mut chain: Chain<W>) {
    let model = brancher.model;
    let squares = Domains::new_mut(&mut brancher.levels);
    let at = Move::new(model.assumed.opening.len() + 1);
    if chain.propagate(model, squares).is_err() {
        brancher.cx.enter();
        return;
    }
    let landings = if at <= chain.end.at {
        squares[at]
    } else if model.node(chain.end).max_moves_left > 0 {
        chain.next_squares(model, squares, Height::Ground)
            | chain.next_squares(model, squares, Height::Tower)
    } else {
        // The opening is a whole route.
        return search(brancher, chain);
    };
    brancher.cx.enter();
    for square in landings {
        brancher.cx.hand_back(vec![model.board.landing(at, square)]);
    }
}

impl<const W: usize> Problem for Fast<'_, W> {
    type Fact = Fact;
    type Solution = PackedRoute;

    fn identity(&self) -> String {
        self.board.puzzle.to_string()
    }

    fn roots(&self) -> Vec<Subproblem<Fact>> {
        facts::roots(self.board.puzzle)
    }

    fn groups(&self) -> Vec<String> {
        facts::groups(self.board.puzzle)
    }

    fn ruled_out(&self, group: usize) -> Option<String> {
        let has_no_scores = |height| {
            let is_empty = |plan: &Plan<W>| plan.start.is_none();
            let made = self.plans[group][height as usize].plan.get();
            made.map(is_empty).unwrap_or_else(|| {
                // A journal or the reference did the work, so only the quick pass is worth making.
                let timetable = &self.board.timetables[group];
                let limits = self.limits;
                let mut is_too_large = |keys| keys > limits.arithmetic;
                Plan::new(&self.board, timetable, height, limits, &mut is_too_large)
                    .is_some_and(|plan| is_empty(&plan))
            })
        };
        let is_ruled_out = Height::BOTH.into_iter().all(has_no_scores);
        is_ruled_out.then(|| "no sequence of heights gives the clues".to_owned())
    }

    fn split(&self, facts: &[Fact], cx: &mut Cx) {
        // A limited search may end in its first root, so it should not plan all the others first.
        if cx.has_limit() {
            return self.run(facts, cx);
        }
        self.open(facts, cx, &|model, Snapshot { chain, squares, .. }, endgame, cx| {
            split_opening(&mut Brancher::new(model, squares, endgame, cx), chain);
        });
    }

    fn run(&self, facts: &[Fact], cx: &mut Cx) {
        self.open(facts, cx, &|model, snapshot, endgame, cx| {
            if cx.has_limit() {
                let race = |budget, cx: &mut Cx| self.race(facts, budget, cx);
                search_with_restarts(model, snapshot, endgame, self.base_budget, &race, cx);
            } else {
                search(&mut Brancher::new(model, snapshot.squares, endgame, cx), snapshot.chain);
            }
        });
    }

    fn tuning(&self) -> Tuning {
        let solution_bytes = PackedRoute::heap_bytes(self.board.puzzle.shape());
        Tuning {
            // Each opening move that is fixed repeats the search of the heights.
            split_depth: 1,
            node_budget: NODE_BUDGET,
            ramp_budget: Some(RAMP_BUDGET),
            nodes_per_second: 3_000_000 / W as u64,
            solution_bytes,
            ..Tuning::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use super::*;
    use crate::engine::{self, Options};
    use crate::solvers::towers::testing::{random_towers, towers};

    fn solutions<const W: usize>(puzzle: &Towers, limits: Limits) -> Vec<PackedRoute> {
        let fast = Fast::<W> { limits, ..Fast::new(puzzle) };
        engine::solve(&fast, None, &Options::default()).unwrap().solutions
    }

    /// With limits this small, small puzzles get every kind of plan, attempt and race.
    #[test]
    fn every_plan_and_restart_agrees_with_the_reference() {
        for (seed, puzzle) in (0..90).filter_map(|seed| Some((seed, random_towers(seed)?))) {
            let options = Options { threads: NonZeroUsize::new(1), ..Options::default() };
            let expected = engine::solve(&*reference(&puzzle), None, &options).unwrap().solutions;
            let limits = [(1 << 15, 0), (0, 1 << 18), (0, 0)][seed as usize % 3];
            let limits = Limits { arithmetic: limits.0, geometry: limits.1 };
            for limit in [None, Some(expected.len() + 1)] {
                let fast = Fast::<1> { limits, base_budget: 1, ..Fast::new(&puzzle) };
                let found = engine::solve(&fast, limit, &options).unwrap();
                assert!(found.is_exhaustive() && found.solutions == expected, "{puzzle}");
            }
        }
    }

    #[test]
    fn wider_bitboards_find_the_same() {
        let puzzle = towers(include_str!("../../../../tests/fixtures/format-1/puzzle.toml"));
        let expected = solutions::<1>(&puzzle, ONE_PLAN);
        assert_eq!(expected.len(), 177);
        assert_eq!(solutions::<2>(&puzzle, ONE_PLAN), expected);
        assert_eq!(solutions::<4>(&puzzle, ONE_PLAN), expected);
    }
}
