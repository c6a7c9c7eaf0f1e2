//! The lock-free store that all workers put their solutions in.

use std::sync::atomic::{AtomicUsize, Ordering};

use crossbeam::queue::SegQueue;

use super::Stopped;

/// How many solutions are worth storing.
pub(super) struct Quota {
    taken: AtomicUsize,
    size: usize,
    when_full: Stopped,
}

impl Quota {
    /// Room for `limit` solutions, or for `fit` if memory runs out first.
    pub fn new(limit: Option<usize>, fit: usize) -> Self {
        let (size, when_full) = match limit {
            Some(limit) if limit <= fit => (limit, Stopped::SolutionLimit),
            _ => (fit, Stopped::MemoryCap),
        };
        Self { taken: AtomicUsize::new(0), size, when_full }
    }

    pub fn is_limit(&self) -> bool {
        self.when_full == Stopped::SolutionLimit
    }

    /// Takes room for some solutions, and gives the reason to stop if none is left.
    pub fn take(&self, solutions: usize) -> Option<Stopped> {
        (self.taken.fetch_add(solutions, Ordering::Relaxed) + solutions >= self.size)
            .then_some(self.when_full)
    }
}

pub(super) struct Collector<S>(SegQueue<(usize, S)>);

impl<S: Ord> Collector<S> {
    pub fn new() -> Self {
        Self(SegQueue::new())
    }

    pub fn add(&self, group: usize, solutions: Vec<S>) {
        for solution in solutions {
            self.0.push((group, solution));
        }
    }

    /// Each solution with its group, in an order that does not depend on who found it first.
    pub fn into_sorted(self) -> Vec<(usize, S)> {
        let mut solutions: Vec<_> = self.0.into_iter().collect();
        solutions.sort_unstable();
        solutions
    }
}
