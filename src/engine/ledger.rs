//! What a journal would have to say right now, kept in memory between its writes.

use std::sync::Arc;

use parking_lot::Mutex;

use super::Tally;
use super::journal::Record;
use super::task::Task;

struct Entry<F, S> {
    /// Its `solutions` are those not written yet.
    record: Record<F, S>,
    changed: bool,
}

/// One record for each unit. However many tasks finish in a unit between two writes, the journal
/// grows by one line.
pub(super) struct Ledger<F, S>(Vec<Mutex<Entry<F, S>>>);

impl<F: Clone, S: Clone> Ledger<F, S> {
    pub fn new(records: Vec<Record<F, S>>) -> Self {
        Self(
            records
                .into_iter()
                .map(|record| Mutex::new(Entry { record, changed: false }))
                .collect(),
        )
    }

    /// Swaps a task for its results and its children in one step, so that any record is exact.
    pub fn post(&self, task: &Task<F>, tally: Tally, solutions: &[S], children: &[Task<F>]) {
        let Entry { record, changed } = &mut *self.0[task.unit].lock();
        let position = record.left.iter().rposition(|facts| Arc::ptr_eq(facts, &task.facts));
        record.left.remove(position.expect("a running task is listed as left"));
        record.left.extend(children.iter().map(|child| Arc::clone(&child.facts)));
        record.nodes += tally.nodes;
        record.count = record.count.saturating_add(tally.count);
        record.subproblems += tally.subproblems;
        record.solutions.extend_from_slice(solutions);
        *changed = true;
    }

    pub fn take_changes(&self) -> Vec<Record<F, S>> {
        let take = |entry: &Mutex<Entry<F, S>>| {
            let Entry { record, changed } = &mut *entry.lock();
            std::mem::take(changed).then(|| {
                let solutions = std::mem::take(&mut record.solutions);
                Record { solutions, ..record.clone() }
            })
        };
        self.0.iter().filter_map(take).collect()
    }
}
