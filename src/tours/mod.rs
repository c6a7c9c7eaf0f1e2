//! The searches of numbered tours.
//!
//! A puzzle is compiled once into an [`Instance`], and nothing else here sees the puzzle. `fast`
//! passes each subproblem down the kernels that accept the instance: `edges`, `bitboard`, and
//! `learn` or else `reference`. Before that, `obstacle` may refute the instance, `rotation` may
//! find enough tours by luck, and `symmetry` may shorten a count.

mod bitboard;
mod edges;
mod facts;
mod fast;
mod graph;
mod instance;
mod kernel;
mod learn;
mod obstacle;
mod reach;
mod reference;
mod rotation;
mod symmetry;
#[cfg(test)]
mod tests;
mod two_factor;

pub(crate) use facts::{Fact, Path};
pub(crate) use fast::Goal;
use instance::Instance;

use crate::engine::Problem;
use crate::puzzle::Tour;

pub(crate) type Search<'a> = Box<dyn Problem<Fact = Fact, Solution = Path> + 'a>;

pub(crate) fn fast(puzzle: &Tour, goal: Goal) -> Search<'_> {
    Box::new(fast::Portfolio::fast(puzzle, Instance::new(puzzle), goal))
}

pub(crate) fn reference(puzzle: &Tour) -> Search<'_> {
    Box::new(fast::Portfolio::plain(puzzle, Instance::new(puzzle)))
}

/// A well-mixed random tour, if luck finds one soon.
pub(crate) fn random(puzzle: &Tour, seed: u64) -> Option<Path> {
    rotation::random(&Instance::new(puzzle), seed)
}

/// Why the puzzle has no solution, if a short argument shows it.
pub(crate) fn obstacle(puzzle: &Tour) -> Option<String> {
    obstacle::find(&Instance::new(puzzle))
}
