//! JSON: a stream of objects, puzzles read from those, and the cells of a grid.

mod cell;
mod objects;
mod puzzles;

pub(super) use cell::{JsonCell, cells};
pub(super) use objects::{Objects, begins};
pub(super) use puzzles::puzzles;
