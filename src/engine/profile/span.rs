//! The record of when one task ran. A search with no [`Profiler`] reads no clock for it.

use std::time::Instant;

use serde_json::value::RawValue;

use crate::engine::Tally;

/// One task's time on one worker.
pub(crate) struct Span<'a> {
    pub worker: usize,
    pub began: Instant,
    pub ended: Instant,
    /// Whether it was a step of the fixed-depth split, and so no subproblem.
    pub is_split: bool,
    pub group: Option<&'a str>,
    /// Gives the task's facts as JSON.
    pub facts: &'a dyn Fn() -> serde_json::Result<Box<RawValue>>,
    pub tally: &'a Tally,
    pub handed_back: usize,
}

/// A reader of spans: a trace, or the stopwatch of a scaling experiment.
pub(crate) trait Profiler: Sync {
    /// The serial start is over: from now on, all of `workers` may take tasks.
    fn go_parallel(&self, workers: usize);

    fn record(&self, span: &Span);
}
