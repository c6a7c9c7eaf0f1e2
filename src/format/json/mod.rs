//! Reading JSON: a stream of objects, and the puzzles that they state.

mod objects;
mod puzzles;

pub(super) use objects::{Objects, begins};
pub(super) use puzzles::puzzles;
