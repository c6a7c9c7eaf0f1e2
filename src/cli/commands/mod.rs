//! The commands, one module each.

pub mod clues;
pub mod cnf;
pub mod count;
pub mod estimate;
pub mod examples;
pub mod explain;
pub mod generate;
pub mod merge;
pub mod render;
pub mod resume;
pub mod scale;
pub mod solve;
pub mod split;
pub mod verify;
