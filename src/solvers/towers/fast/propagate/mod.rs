//! Constraint propagation for the fast tower search.

pub mod chain;
pub mod cover;
mod matching;
