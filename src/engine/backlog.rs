//! A view of the tasks that are waiting or running, which the pool's own queues do not give.

use std::sync::{Arc, Weak};

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;

use super::Subproblem;
use super::task::Task;

/// A task's facts live as long as it does, so nobody has to say when it is done.
struct Entry<F> {
    group: usize,
    weight: u64,
    facts: Weak<[F]>,
}

/// A list for each worker, so that none waits for another.
pub(super) struct Backlog<F>(Vec<CachePadded<Mutex<Vec<Entry<F>>>>>);

impl<F: Clone> Backlog<F> {
    pub fn new(tasks: &[Task<F>], workers: usize) -> Self {
        let backlog = Self((0..=workers).map(|_| Default::default()).collect());
        backlog.note(workers, tasks);
        backlog
    }

    pub fn note(&self, worker: usize, tasks: &[Task<F>]) {
        let mut entries = self.0[worker].lock();
        if entries.len() + tasks.len() > entries.capacity() {
            entries.retain(|entry| entry.facts.strong_count() > 0);
            // With room for as many again, the sweeps cost a constant for each task.
            let room = entries.len() + 64;
            entries.reserve(room);
        }
        entries.extend(tasks.iter().map(|&Task { group, weight, ref facts, .. }| Entry {
            group,
            weight,
            facts: Arc::downgrade(facts),
        }));
    }

    /// The unfinished tasks of a group, more or less: workers go on meanwhile.
    pub fn of(&self, group: usize) -> Vec<Subproblem<F>> {
        let mut alive = Vec::new();
        for entries in &self.0 {
            let entries = entries.lock();
            let own = entries.iter().filter(|entry| entry.group == group);
            alive.extend(own.filter_map(|entry| Some((entry.weight, entry.facts.upgrade()?))));
        }
        let subproblem =
            |(weight, facts): (_, Arc<[F]>)| Subproblem { group, weight, facts: facts.to_vec() };
        alive.into_iter().map(subproblem).collect()
    }
}
