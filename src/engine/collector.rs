//! The lock-free store that all workers put their solutions in.

use std::sync::atomic::{AtomicUsize, Ordering};

use crossbeam::queue::SegQueue;

use super::{Stopped, ThreadPool, Tuning};

/// How many solutions are worth storing.
pub(super) struct Quota {
    taken: AtomicUsize,
    pub size: usize,
    when_full: Stopped,
}

impl Quota {
    /// Room for `limit` solutions, or for fewer if they would pass `memory_cap`.
    pub fn new<S>(limit: Option<usize>, memory_cap: usize, tuning: &Tuning) -> Self {
        let fit = memory_cap / footprint::<S>(tuning);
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

/// The most bytes that a stored solution takes: it stands in a batch, perhaps alone, and at the end
/// in the sorted list as well.
pub(super) fn footprint<S>(tuning: &Tuning) -> usize {
    const BATCH_BYTES: usize = 48;
    tuning.solution_bytes + 2 * size_of::<S>() + BATCH_BYTES
}

/// Batches of solutions, each with its group.
pub(super) struct Collector<S>(SegQueue<(usize, Box<[S]>)>);

/// Solutions by group and then by value, an order that does not depend on who found them first.
pub(super) struct Sorted<S> {
    pub solutions: Vec<S>,
    /// Each group that has any, with how many.
    pub groups: Vec<(usize, usize)>,
}

impl<S: Ord> Collector<S> {
    pub fn new() -> Self {
        Self(SegQueue::new())
    }

    pub fn add(&self, group: usize, solutions: Vec<S>) {
        if !solutions.is_empty() {
            self.0.push((group, solutions.into()));
        }
    }

    /// Whether every solution so far passes `check`.
    pub fn all(&mut self, threads: &ThreadPool, check: impl Fn(&S) -> bool + Sync) -> bool
    where
        S: Send,
    {
        let batches = std::mem::take(&mut self.0).into_iter().collect();
        let put_back = |batch: (usize, Box<[S]>)| {
            let passes = batch.1.iter().all(&check);
            self.0.push(batch);
            passes
        };
        threads.map(batches, put_back).into_iter().all(|passes| passes)
    }

    pub fn into_sorted(self) -> Sorted<S> {
        let mut batches: Vec<_> = self.0.into_iter().collect();
        batches.sort_unstable_by_key(|&(group, _)| group);
        let total = batches.iter().map(|(_, batch)| batch.len()).sum();
        let mut sorted = Sorted { solutions: Vec::with_capacity(total), groups: Vec::new() };
        for batches in batches.chunk_by_mut(|a, b| a.0 == b.0) {
            let (group, start) = (batches[0].0, sorted.solutions.len());
            for (_, batch) in batches {
                sorted.solutions.extend(std::mem::take(batch));
            }
            sorted.solutions[start..].sort_unstable_by(S::cmp);
            sorted.groups.push((group, sorted.solutions.len() - start));
        }
        sorted
    }
}
