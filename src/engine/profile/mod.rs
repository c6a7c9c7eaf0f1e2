//! Timing each task of a search: for a trace viewer, and for scaling experiments.

pub(super) mod projection;
pub(super) mod span;
pub(super) mod stopwatch;
pub(super) mod trace;
