//! The lock-free store that all workers put their solutions in.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::sync::atomic::{AtomicUsize, Ordering};

use crossbeam::queue::SegQueue;

use crate::engine::{Stopped, ThreadPool, Tuning};

/// Takes each solution in place of the store, on the thread that found it, which waits meanwhile.
/// An error stops the search.
pub(crate) type Sink<'a, S> = &'a (dyn Fn(&S) -> Result<(), Stopped> + Sync);

/// How many solutions may be stored: the caller's limit, or what the memory cap allows.
pub(crate) struct Quota {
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

    /// Takes room for some solutions, and says how much has been taken in all. Workers racing to
    /// the end can take more than there is.
    pub fn take(&self, solutions: usize) -> usize {
        self.taken.fetch_add(solutions, Ordering::Relaxed) + solutions
    }

    pub fn reason_to_stop(&self, taken: usize) -> Option<Stopped> {
        (taken >= self.size).then_some(self.when_full)
    }
}

/// The most bytes that a stored solution takes. It is first in a batch, perhaps of one, and is then
/// moved to the sorted list while the batch still exists.
pub(crate) fn footprint<S>(tuning: &Tuning) -> usize {
    const BATCH_BYTES: usize = 48;
    tuning.solution_bytes + 2 * size_of::<S>() + BATCH_BYTES
}

/// Sorted batches of solutions, each with its group.
pub(crate) struct Collector<S>(SegQueue<(usize, Box<[S]>)>);

/// Solutions by group and then by value, an order that does not depend on who found them first.
pub(crate) struct Sorted<S> {
    pub solutions: Vec<S>,
    /// Each group that has any, with how many.
    pub groups: Vec<(usize, usize)>,
}

impl<S: Ord> Collector<S> {
    pub fn new() -> Self {
        Self(SegQueue::new())
    }

    /// The caller sorts the batch, while it is still in that thread's cache.
    pub fn add(&self, group: usize, mut solutions: Vec<S>) {
        if !solutions.is_empty() {
            solutions.sort_unstable();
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

    /// A k-way merge of the batches.
    pub fn into_sorted(self) -> Sorted<S> {
        let mut batches: Vec<_> =
            self.0.into_iter().map(|(group, batch)| (group, batch.into_iter())).collect();
        let total = batches.iter().map(|(_, batch)| batch.len()).sum();
        let mut sorted = Sorted { solutions: Vec::with_capacity(total), groups: Vec::new() };
        let batch_count = batches.len();
        let mut least_of = |index: usize| {
            let (group, batch) = &mut batches[index];
            Some(Reverse((*group, batch.next()?, index)))
        };
        let mut heads: BinaryHeap<_> = (0..batch_count).filter_map(&mut least_of).collect();
        while let Some(mut head) = heads.peek_mut() {
            let Reverse((group, solution, _)) = match least_of(head.0.2) {
                Some(next) => std::mem::replace(&mut *head, next),
                None => PeekMut::pop(head),
            };
            sorted.solutions.push(solution);
            match sorted.groups.last_mut() {
                Some((last, stored)) if *last == group => *stored += 1,
                _ => sorted.groups.push((group, 1)),
            }
        }
        sorted
    }
}
