//! The plain search. It walks the same tree as the published solver, so its node counts can be
//! compared with the published table; do not add or remove a rule here.

mod walk;

use super::facts::{self, Demands};
use super::map::Map;
use super::{Fact, Trail};
use crate::engine::{Context, Problem, Subproblem, Tuning};
use crate::puzzle::Towers;

pub(super) struct Reference<'a, const W: usize> {
    map: Map<'a, W>,
}

impl<'a, const W: usize> Reference<'a, W> {
    pub fn new(puzzle: &'a Towers) -> Self {
        Self { map: Map::new(puzzle) }
    }
}

impl<const W: usize> Problem for Reference<'_, W> {
    type Fact = Fact;
    type Solution = Trail;

    fn identity(&self) -> String {
        self.map.puzzle.to_string()
    }

    fn roots(&self) -> Vec<Subproblem<Fact>> {
        facts::roots(self.map.puzzle)
    }

    fn run(&self, facts: &[Fact], cx: &mut Context<Fact, Trail>) {
        if let Some(demands) = Demands::new(self.map.puzzle, facts) {
            walk::search(&self.map, &demands, cx);
        }
    }

    fn tuning(&self) -> Tuning {
        let solution_bytes = Trail::heap_bytes(self.map.puzzle.shape());
        Tuning {
            split_depth: 6,
            node_budget: 1 << 16,
            ramp_budget: None,
            nodes_per_second: 60_000_000 / W as u64,
            solution_bytes,
        }
    }
}
