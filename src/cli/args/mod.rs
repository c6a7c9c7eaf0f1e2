//! Flags that several commands share, and the puzzles that they name.

pub mod boards;
pub mod flags;
pub mod generator;
pub mod help;
pub mod input;
pub mod variant;
