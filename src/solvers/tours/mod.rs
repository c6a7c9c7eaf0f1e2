//! The solvers for tours: numbered paths through a graph, such as knight's tours, Hidato and Zip.
//!
//! They see a puzzle only as an [`Instance`]. `cascade` passes each subproblem through the complete
//! searches (*kernels*) that accept it: those of `dfs`, and then `cdcl`. Before that, the heuristic
//! in `rotation` may find enough tours, and `roots` may shorten a count by symmetry. `lengths`
//! repeats all that for each length of a path that may skip squares. `frontier` counts without
//! searching.

mod cascade;
mod cdcl;
mod dfs;
pub(crate) mod frontier;
pub(crate) mod instance;
mod kernel;
mod lengths;
mod options;
mod roots;
mod rotation;
#[cfg(test)]
mod tests;

pub(crate) use cascade::Goal;

use self::instance::presolve::obstacle;
use self::instance::{Fact, Instance, Path};
use crate::engine::Problem;
use crate::puzzle::{Tour, UpTo};

pub(crate) type Search<'a> = Box<dyn Problem<Fact = Fact, Solution = Path> + 'a>;

pub(crate) fn fast(puzzle: &Tour, goal: Goal, up_to: Option<UpTo>) -> Search<'_> {
    search(puzzle, Some(goal), up_to)
}

pub(crate) fn reference(puzzle: &Tour, up_to: Option<UpTo>) -> Search<'_> {
    search(puzzle, None, up_to)
}

fn search(puzzle: &Tour, goal: Option<Goal>, up_to: Option<UpTo>) -> Search<'_> {
    match puzzle.lengths().count() {
        1 => Box::new(cascade::Cascade::new(puzzle, Instance::new(puzzle).up_to(up_to), goal)),
        _ => Box::new(lengths::Lengths::new(puzzle, goal, up_to)),
    }
}

/// A random tour, if the rotation heuristic soon finds one.
pub(crate) fn random(puzzle: &Tour, seed: u64) -> Option<Path> {
    rotation::random(&Instance::new(puzzle), seed)
}

/// Why the puzzle has no solution, if a short argument shows it.
pub(crate) fn obstacle(puzzle: &Tour) -> Option<String> {
    obstacle::find(puzzle, &Instance::new(puzzle))
}
