//! Runs a command over many puzzles. One that fails is reported, and the rest go on.

mod arrivals;
mod parallel;
mod sequential;
mod tally;

pub use parallel::{Batch, ReportFormat};
pub use sequential::Analysis;
