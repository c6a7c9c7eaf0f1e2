//! The hook for whatever wants to know when each task ran. A search that has none reads no clock.

use std::time::Instant;

use serde::Serialize;

use super::stopwatch::Stopwatch;
use super::task::Task;
use super::{Options, Problem, Tally, Trace};

/// One task's time on one worker.
pub(super) struct Span<'a, F> {
    pub task: &'a Task<F>,
    pub worker: usize,
    pub began: Instant,
    pub ended: Instant,
    /// Whether it was a step of the fixed-depth split, and so no subproblem.
    pub is_split: bool,
    pub tally: Tally,
    pub handed_back: usize,
}

pub(super) struct Watch<'a> {
    trace: Option<&'a Trace>,
    stopwatch: Option<&'a Stopwatch>,
    groups: Vec<String>,
}

impl<'a> Watch<'a> {
    /// `None` if nothing is watching.
    pub fn new<P: Problem + ?Sized>(
        problem: &P,
        options: &'a Options,
        stopwatch: Option<&'a Stopwatch>,
    ) -> Option<Self> {
        let trace = options.trace.as_deref();
        let groups = trace.map(|_| problem.groups()).unwrap_or_default();
        (trace.is_some() || stopwatch.is_some()).then_some(Self { trace, stopwatch, groups })
    }

    /// Notes that the serial start is over: from now on, all of `workers` may take tasks.
    pub fn share(&self, workers: usize) {
        self.trace.inspect(|trace| trace.name_workers(workers));
        self.stopwatch.inspect(|stopwatch| stopwatch.share());
    }

    #[cold]
    pub fn record<F: Serialize>(&self, span: &Span<F>) {
        let group = self.groups.get(span.task.group).map(String::as_str);
        self.trace.inspect(|trace| trace.task(span, group));
        self.stopwatch.inspect(|stopwatch| stopwatch.lap(span));
    }
}
