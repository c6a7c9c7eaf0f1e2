//! The searches of numbered tours.
//!
//! They see a puzzle only as an [`Instance`]. `portfolio` passes each subproblem down the kernels
//! that accept it: `narrow`, `edges`, `bitboard`, and `learn` or else `reference`. Before that, `rotation` may
//! find enough tours by luck, and `roots` may shorten a count by symmetry. `lengths` does all that
//! for each length of a path that may skip squares.

mod bitboard;
mod cdcl;
mod edges;
pub(crate) mod frontier;
pub(crate) mod instance;
mod kernel;
mod lengths;
mod narrow;
mod portfolio;
mod reference;
mod roots;
mod rotation;
#[cfg(test)]
mod tests;

pub(crate) use portfolio::Goal;

use crate::engine::Problem;
use crate::puzzle::{Tour, UpTo};
use crate::solvers::tours::instance::{Fact, Instance, Path, obstacle};

pub(crate) type Search<'a> = Box<dyn Problem<Fact = Fact, Solution = Path> + 'a>;

pub(crate) fn fast(puzzle: &Tour, goal: Goal, up_to: Option<UpTo>) -> Search<'_> {
    search(puzzle, Some(goal), up_to)
}

pub(crate) fn reference(puzzle: &Tour, up_to: Option<UpTo>) -> Search<'_> {
    search(puzzle, None, up_to)
}

fn search(puzzle: &Tour, goal: Option<Goal>, up_to: Option<UpTo>) -> Search<'_> {
    match puzzle.lengths().count() {
        1 => Box::new(portfolio::Portfolio::new(puzzle, Instance::new(puzzle).up_to(up_to), goal)),
        _ => Box::new(lengths::Lengths::new(puzzle, goal, up_to)),
    }
}

/// A well-mixed random tour, if luck finds one soon.
pub(crate) fn random(puzzle: &Tour, seed: u64) -> Option<Path> {
    rotation::random(&Instance::new(puzzle), seed)
}

/// Why the puzzle has no solution, if a short argument shows it.
pub(crate) fn obstacle(puzzle: &Tour) -> Option<String> {
    obstacle::find(puzzle, &Instance::new(puzzle))
}
