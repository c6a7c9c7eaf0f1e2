//! The registry of unfinished tasks, which rayon's queues cannot list. Journals and forecasts read it.
//!
//! Each worker logs its own changes, so that none waits for another. A reader folds the logs in.

use std::sync::Arc;

use crossbeam::utils::CachePadded;
use parking_lot::{Mutex, MutexGuard};
use rustc_hash::FxHashMap;

use super::task::Task;
use crate::engine::api::bundle::Bundle;
use crate::engine::{Subproblem, Tally};

pub(crate) struct Pending<F, S> {
    logs: Vec<CachePadded<Mutex<Log<F, S>>>>,
    folded: Mutex<Log<F, S>>,
}

pub(super) struct Log<F, S> {
    /// The tasks that are waiting or running, by the address of their bundle.
    pub tasks: FxHashMap<usize, Task<F>>,
    /// The bundles of tasks that are finished, but listed in another log.
    finished: Vec<Arc<Bundle<F>>>,
    /// For each unit, the results that the journal does not have yet.
    pub results: FxHashMap<usize, (Tally, Vec<S>)>,
}

/// No two live tasks share it, and a log keeps the bundle alive for as long as it uses it.
fn address<F>(bundle: &Arc<Bundle<F>>) -> usize {
    Arc::as_ptr(bundle).addr()
}

impl<F: Clone, S> Log<F, S> {
    fn new() -> Self {
        Self { tasks: FxHashMap::default(), finished: Vec::new(), results: FxHashMap::default() }
    }

    fn add_tasks(&mut self, tasks: &[Task<F>]) {
        self.tasks.extend(tasks.iter().map(|task| (address(&task.bundle), task.listing())));
    }

    fn add_results(&mut self, unit: usize, tally: &Tally, solutions: Vec<S>) {
        let results = self.results.entry(unit).or_default();
        results.0.add(tally);
        results.1.extend(solutions);
    }
}

impl<F: Clone, S: Clone> Pending<F, S> {
    pub(super) fn new(tasks: &[Task<F>], workers: usize) -> Self {
        let mut folded = Log::new();
        folded.add_tasks(tasks);
        let logs = (0..workers).map(|_| Mutex::new(Log::new()).into()).collect();
        Self { logs, folded: Mutex::new(folded) }
    }

    /// Swaps a task for its results and its children in one step, so that a reader sees each
    /// solution either as found or as pending.
    pub(super) fn finish(
        &self,
        worker: usize,
        task: &Task<F>,
        (tally, solutions): (&Tally, &[S]),
        children: &[Task<F>],
    ) {
        let mut log = self.logs[worker].lock();
        if log.tasks.remove(&address(&task.bundle)).is_none() {
            log.finished.push(task.bundle.clone());
        }
        log.add_tasks(children);
        log.add_results(task.unit, tally, solutions.to_vec());
    }

    /// The state of all workers at one instant.
    pub(super) fn now(&self) -> MutexGuard<'_, Log<F, S>> {
        let mut folded = self.folded.lock();
        let mut locked: Vec<_> = self.logs.iter().map(|log| log.lock()).collect();
        let logs: Vec<_> =
            locked.iter_mut().map(|log| std::mem::replace(&mut **log, Log::new())).collect();
        drop(locked);
        let mut finished = Vec::new();
        for log in logs {
            folded.tasks.extend(log.tasks);
            finished.extend(log.finished);
            for (unit, (tally, solutions)) in log.results {
                folded.add_results(unit, &tally, solutions);
            }
        }
        for bundle in finished {
            folded.tasks.remove(&address(&bundle)).expect("a task is listed before it is run");
        }
        folded
    }

    /// The unfinished subproblems of a group.
    pub fn of_group(&self, group: usize) -> Vec<Subproblem<F>> {
        let in_group = |task: &&Task<F>| task.group == group;
        let tasks: Vec<_> = self.now().tasks.values().filter(in_group).map(Task::listing).collect();
        tasks.iter().flat_map(Task::subproblems).collect()
    }
}
