//! Counts a search's effort, and polls for a stop inside a node. On a large graph, one propagation
//! or analysis can take seconds.

use crate::engine::Workers;

#[derive(Clone)]
pub(super) struct Poll<'a> {
    workers: Workers<'a>,
    /// The trail events between two polls, and those since the last.
    interval: usize,
    events: usize,
    /// All events so far, and other work as the events that would take as long.
    pub effort: u64,
}

impl<'a> Poll<'a> {
    pub fn new(workers: Workers<'a>, interval: usize) -> Self {
        Self { workers, interval, events: 0, effort: 0 }
    }

    /// Counts trail events that were made or explained, and says whether the search is ending.
    #[inline]
    pub fn is_stopping_after(&mut self, events: usize) -> bool {
        self.events += events;
        self.effort += events as u64;
        self.events >= self.interval && self.is_stopping()
    }

    pub fn is_stopping(&mut self) -> bool {
        self.events = 0;
        self.workers.is_stopping()
    }
}
