//! Flags that several commands share, and the puzzles that they name.

pub mod boards;
pub mod generator;
pub mod input;
pub mod running;
pub mod search;
pub mod variant;
