//! The reference search for tower puzzles: plain backtracking from the start. It walks the same
//! tree as the published solver, so that their node counts can be compared; do not add or remove a
//! rule.

mod stage;
mod walk;

use self::stage::Stages;
use super::board::Board;
use super::facts::{self, Assumptions, Fact, Search};
use super::packed::PackedRoute;
use crate::engine::{Context, Problem, Subproblem, Tuning};
use crate::puzzle::Towers;

pub(crate) fn reference(puzzle: &Towers) -> Search<'_> {
    match puzzle.shape().area() {
        ..=64 => Box::new(Reference::<1>::new(puzzle)),
        _ => Box::new(Reference::<4>::new(puzzle)),
    }
}

struct Reference<'a, const W: usize> {
    board: Board<'a, W>,
    /// How many stages a subproblem may keep. It bounds the memory.
    max_stages: u16,
}

impl<'a, const W: usize> Reference<'a, W> {
    fn new(puzzle: &'a Towers) -> Self {
        Self { board: Board::new(puzzle), max_stages: u16::MAX }
    }
}

impl<const W: usize> Problem for Reference<'_, W> {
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

    fn run(&self, facts: &[Fact], cx: &mut Context<Fact, PackedRoute>) {
        if let Some(assumed) = Assumptions::new(self.board.puzzle, facts) {
            let stages = Stages::new(&self.board, &assumed, self.max_stages);
            walk::search(&self.board, &assumed, stages, cx);
        }
    }

    fn tuning(&self) -> Tuning {
        let solution_bytes = PackedRoute::heap_bytes(self.board.puzzle.shape());
        Tuning {
            split_depth: 6,
            node_budget: 1 << 16,
            ramp_budget: None,
            nodes_per_second: 100_000_000 / W as u64,
            solution_bytes,
            ..Tuning::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{self, Options};
    use crate::solvers::towers::testing::towers;

    #[test]
    fn forgetting_stages_changes_nothing() {
        let puzzle = towers(include_str!("../../../../configs/knight-moves-7.toml"));
        let forgetful = Reference::<1> { max_stages: 20, ..Reference::new(&puzzle) };
        let outcome = engine::count(&forgetful, &Options::default()).unwrap();
        assert_eq!((outcome.nodes(), outcome.count()), (1_754_586, 1.into()));
    }
}
