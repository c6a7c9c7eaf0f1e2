//! What a journal would have to say right now, kept in memory between its writes.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use serde::Serialize;

use super::journal::{Journal, MOST_UNWRITTEN_BYTES, Record};
use super::outcome::Score;
use super::stop::Stop;
use super::task::Task;
use super::{Error, Stopped};

struct Entry<F, S> {
    /// Its `solutions` are those not written yet.
    record: Record<F, S>,
    changed: bool,
}

/// One record for each unit. However many tasks finish in a unit between two writes, the journal
/// grows by one line.
pub(super) struct Ledger<F, S> {
    entries: Vec<Mutex<Entry<F, S>>>,
    /// After a failed write, why it failed.
    journal: Mutex<Result<Journal, Error>>,
    unwritten_solutions: AtomicUsize,
    /// So many solutions are worth a write of their own, which bounds their memory.
    pub batch: usize,
}

impl<F: Clone + Serialize, S: Clone + Serialize> Ledger<F, S> {
    pub fn new(journal: Journal, records: Vec<Record<F, S>>, solution_bytes: usize) -> Self {
        let entry = |record| Mutex::new(Entry { record, changed: false });
        Self {
            entries: records.into_iter().map(entry).collect(),
            journal: Mutex::new(Ok(journal)),
            unwritten_solutions: AtomicUsize::new(0),
            batch: (MOST_UNWRITTEN_BYTES / solution_bytes).max(1),
        }
    }

    /// Swaps a task for its results and its children in one step, so that any record is exact.
    pub fn post(
        &self,
        task: &Task<F>,
        score: &Score,
        solutions: &[S],
        children: &[Task<F>],
        stop: &Stop,
    ) {
        {
            let Entry { record, changed } = &mut *self.entries[task.unit].lock();
            let position = record.left.iter().rposition(|facts| Arc::ptr_eq(facts, &task.facts));
            record.left.remove(position.expect("a running task is listed as left"));
            record.left.extend(children.iter().map(|child| Arc::clone(&child.facts)));
            record.nodes += score.tally.nodes;
            record.count += &score.count;
            record.subproblems += score.tally.subproblems;
            record.solutions.extend_from_slice(solutions);
            *changed = true;
        }
        if !solutions.is_empty()
            && self.unwritten_solutions.fetch_add(solutions.len(), Relaxed) + solutions.len()
                >= self.batch
        {
            self.write(stop);
        }
    }

    /// Puts what has changed on disk. A failure stops the search, whose work would be lost.
    pub fn write(&self, stop: &Stop) {
        let mut state = self.journal.lock();
        let Ok(journal) = &mut *state else { return };
        self.unwritten_solutions.store(0, Relaxed);
        let take = |entry: &Mutex<Entry<F, S>>| {
            let Entry { record, changed } = &mut *entry.lock();
            std::mem::take(changed).then(|| {
                let solutions = std::mem::take(&mut record.solutions);
                Record { solutions, ..record.clone() }
            })
        };
        if let Err(error) = journal.append(self.entries.iter().filter_map(take).collect(), stop) {
            *state = Err(error);
            stop.raise(Stopped::Unfinished);
        }
    }

    /// The last write, and any failure of those before.
    pub fn close(self, stop: &Stop) -> Result<(), Error> {
        self.write(stop);
        self.journal.into_inner().map(drop)
    }
}
