//! The fast strategy, as a problem for the engine.

use std::cell::RefCell;
use std::sync::OnceLock;

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;
use thread_local::ThreadLocal;

use super::branch::{Brancher, Snapshot, search};
use super::chain::{Chain, Model};
use super::endgame::Endgame;
use super::facts::{self, Assumptions, Fact};
use super::map::Map;
use super::packed::PackedRoute;
use super::plan::{Arithmetic, Plan};
use crate::board::Bits;
use crate::engine::{Context, Problem, Subproblem, Tuning};
use crate::puzzle::{Height, Towers};

/// The keys allowed to all plans together, and to one. They bound the memory.
const MOST_KEYS: usize = 1 << 22;
const MOST_KEYS_IN_ONE_PLAN: usize = 1 << 18;

pub(super) struct Fast<'a, const W: usize> {
    map: Map<'a, W>,
    /// By group and start height. Whichever worker first needs one makes it.
    plans: Vec<[LazyPlan<W>; 2]>,
    most_keys: usize,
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
    pub fn new(puzzle: &'a Towers) -> Self {
        let map = Map::new(puzzle);
        let plans: Vec<_> = map.timetables.iter().map(|_| Default::default()).collect();
        let most_keys = (MOST_KEYS / (2 * plans.len())).min(MOST_KEYS_IN_ONE_PLAN);
        Self { map, plans, most_keys, endgames: ThreadLocal::new() }
    }

    fn plan(
        &self,
        assumed: &Assumptions<W>,
        cx: &mut Context<Fact, PackedRoute>,
    ) -> Option<&Plan<W>> {
        let lazy = &self.plans[assumed.group][assumed.start_height as usize];
        lazy.plan.get().or_else(|| {
            let _alone = lazy.planning.lock();
            if lazy.plan.get().is_none() && !cx.is_stopping() {
                let timetable = &self.map.timetables[assumed.group];
                let plan = Plan::new(
                    &self.map,
                    timetable,
                    assumed.start_height,
                    self.most_keys,
                    &mut || cx.is_stopping(),
                )?;
                lazy.plan.get_or_init(|| plan);
            }
            lazy.plan.get()
        })
    }

    /// Calls `go` with the subproblem's chain at the start square, if the plan leaves it open.
    fn open(
        &self,
        facts: &[Fact],
        cx: &mut Context<Fact, PackedRoute>,
        go: impl FnOnce(&mut Brancher<W>, Chain<W>),
    ) {
        let Some(assumed) = Assumptions::new(self.map.puzzle, facts) else { return };
        let Some(plan) = self.plan(&assumed, cx) else { return cx.hand_back(Vec::new()) };
        // A K that arithmetic alone rules out has no nodes: that is how reports tell.
        let Arithmetic::Feasible(start) = plan.start else { return };
        if !start.squares.contains(self.map.puzzle.start_index()) {
            cx.enter();
            return;
        }
        let timetable = &self.map.timetables[assumed.group];
        let writes = (0..=timetable.last_write).filter(|&at| timetable.writes[at]).collect();
        let model = Model { map: &self.map, plan, timetable, assumed: &assumed, writes };
        let Snapshot { chain, squares: levels } = cx.inherited().cloned().unwrap_or_else(|| {
            let mut squares = vec![Bits::EMPTY; timetable.writes.len()];
            Snapshot { chain: Chain::at_start(&model, start.to, &mut squares), squares }
        });
        let endgame = &mut self.endgames.get_or_default().borrow_mut();
        go(&mut Brancher { model: &model, cx, facts: Vec::new(), levels, endgame }, chain);
    }
}

/// Hands back each square that the next move of the opening may land on.
fn split_opening<const W: usize>(brancher: &mut Brancher<W>, mut chain: Chain<W>) {
    let (model, squares) = (brancher.model, &mut brancher.levels[..]);
    let at = model.assumed.opening.len() + 1;
    if chain.propagate(model, squares).is_err() {
        brancher.cx.enter();
        return;
    }
    let landings = if at <= chain.last {
        squares[at]
    } else if chain.node(model).most_moves_left > 0 {
        chain.next_squares(model, squares, Height::Ground)
            | chain.next_squares(model, squares, Height::Tower)
    } else {
        // The opening is a whole route.
        return search(brancher, chain);
    };
    brancher.cx.enter();
    for square in landings {
        brancher.cx.hand_back(vec![model.map.landing(at, square)]);
    }
}

impl<const W: usize> Problem for Fast<'_, W> {
    type Fact = Fact;
    type Solution = PackedRoute;

    fn identity(&self) -> String {
        self.map.puzzle.to_string()
    }

    fn roots(&self) -> Vec<Subproblem<Fact>> {
        facts::roots(self.map.puzzle)
    }

    fn split(&self, facts: &[Fact], cx: &mut Context<Fact, PackedRoute>) {
        self.open(facts, cx, split_opening);
    }

    fn run(&self, facts: &[Fact], cx: &mut Context<Fact, PackedRoute>) {
        self.open(facts, cx, search);
    }

    fn tuning(&self) -> Tuning {
        let solution_bytes = PackedRoute::heap_bytes(self.map.puzzle.shape());
        Tuning {
            // Each opening move that is fixed repeats the search of the heights.
            split_depth: 1,
            node_budget: 128,
            ramp_budget: Some(8),
            nodes_per_second: 3_000_000 / W as u64,
            solution_bytes,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{self, Options};
    use crate::towers::tests::towers;

    fn solutions<const W: usize>(puzzle: &Towers, most_keys: usize) -> Vec<PackedRoute> {
        engine::solve(&Fast::<W> { most_keys, ..Fast::new(puzzle) }, None, &Options::default())
            .unwrap()
            .solutions
    }

    #[test]
    fn wider_bitboards_and_plans_without_scores_find_the_same() {
        let puzzle = towers(include_str!("../../tests/fixtures/format-1/puzzle.toml"));
        let expected = solutions::<1>(&puzzle, MOST_KEYS);
        assert_eq!(expected.len(), 177);
        assert_eq!(solutions::<1>(&puzzle, 0), expected);
        assert_eq!(solutions::<2>(&puzzle, MOST_KEYS), expected);
        assert_eq!(solutions::<4>(&puzzle, MOST_KEYS), expected);
    }
}
