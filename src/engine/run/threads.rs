//! The rayon thread pool of a search, and the handle by which a subproblem may use it.

use std::num::NonZeroUsize;
use std::sync::OnceLock;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::stop::Stop;
use crate::engine::{Error, Options, cores};

/// The threads that some [`Options`] allow. They start when they are first needed.
#[derive(Debug)]
pub(crate) struct ThreadPool {
    asked: Option<NonZeroUsize>,
    started: OnceLock<Result<rayon::ThreadPool, String>>,
}

impl ThreadPool {
    /// No thread is started yet.
    pub fn new(options: &Options) -> Self {
        Self { asked: options.threads, started: OnceLock::new() }
    }

    /// How many threads work. Idle ones look for work in each other's queues, at a cost that grows
    /// with the square of their number, so there are at most 32, or four for each core.
    pub fn size(&self) -> usize {
        match self.asked.map(NonZeroUsize::get) {
            Some(few @ ..=32) => few,
            Some(many) => many.min((4 * cores()).max(32)),
            None => cores(),
        }
    }

    /// `work` on each item, with the results in order. If the threads cannot be started, the
    /// caller does it all.
    pub fn map<T: Send, R: Send>(&self, items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
        let Some(Ok(pool)) = (items.len() > 1 && self.size() > 1).then(|| self.start()) else {
            return items.into_iter().map(work).collect();
        };
        let slots: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
        for_each_index(pool, slots.len(), &|index| {
            let (item, result) = &mut *slots[index].lock();
            *result = item.take().map(&work);
        });
        slots.into_iter().map(|slot| slot.into_inner().1.expect("each had its turn")).collect()
    }

    pub(crate) fn start(&self) -> Result<&rayon::ThreadPool, Error> {
        // Searches may recurse once for each square of a board.
        const STACK_BYTES: usize = 8 << 20;
        let threads = self.size();
        let build = || {
            let builder = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES);
            builder.num_threads(threads).build().map_err(|cause| cause.to_string())
        };
        let started = self.started.get_or_init(build).as_ref();
        started.map_err(|cause| Error::Threads { threads, cause: cause.clone() })
    }

    /// How many threads have had a part in the work.
    pub(crate) fn used(&self) -> usize {
        if matches!(self.started.get(), Some(Ok(_))) { self.size() } else { 1 }
    }
}

/// Not generic, so that rayon is compiled once and not for every caller.
fn for_each_index(pool: &rayon::ThreadPool, count: usize, work: &(dyn Fn(usize) + Sync)) {
    pool.install(|| (0..count).into_par_iter().with_max_len(1).for_each(work));
}

/// The search's threads and its signal to stop, for parallel work inside one subproblem. It comes
/// from [`Context::workers`](crate::engine::Context::workers).
#[derive(Clone, Copy)]
pub struct Workers<'a> {
    pub(crate) threads: Option<&'a ThreadPool>,
    pub(crate) stop: &'a Stop,
}

impl<'a> Workers<'a> {
    pub(crate) fn new(threads: &'a ThreadPool, stop: &'a Stop) -> Self {
        Self { threads: Some(threads), stop }
    }

    /// The calling thread alone.
    pub(crate) fn alone(stop: &'a Stop) -> Self {
        Self { threads: None, stop }
    }

    /// How many calls of [`map`](Self::map)'s work may run at once.
    pub fn size(&self) -> usize {
        self.threads.map_or(1, ThreadPool::size)
    }

    /// Whether the whole search is ending.
    pub fn is_stopping(&self) -> bool {
        self.stop.poll()
    }

    /// `work` on each item, with the results in order. `None` if the search is ending, in which
    /// case some items were skipped.
    pub fn map<T: Send, R: Send>(
        &self,
        items: Vec<T>,
        work: impl Fn(T) -> R + Sync,
    ) -> Option<Vec<R>> {
        let work = |item| (!self.is_stopping()).then(|| work(item));
        match self.threads {
            Some(threads) => threads.map(items, work).into_iter().collect(),
            None => items.into_iter().map(work).collect(),
        }
    }
}
