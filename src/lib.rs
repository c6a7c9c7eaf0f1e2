//! Parallel exhaustive search for path puzzles on grids.
pub mod board;
pub mod puzzle;
pub mod engine;
pub mod format;
pub mod check;
mod towers;
mod tours;
