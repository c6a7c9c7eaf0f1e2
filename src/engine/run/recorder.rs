//! Writes a running search's state to its journal: one line for each unit that has changed.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use serde::Serialize;

use super::pending::Pending;
use crate::engine::journal::{Journal, MAX_UNWRITTEN_BYTES, Record};
use crate::engine::{Error, Stop, Stopped, Tally};

pub(super) struct Recorder {
    /// After a failed write, why it failed.
    state: Mutex<Result<State, Error>>,
    unwritten_solutions: AtomicUsize,
    /// So many solutions are worth a write of their own, which bounds their memory.
    pub max_unwritten: usize,
}

struct State {
    journal: Journal,
    /// What the journal says of each unit.
    totals: Vec<Tally>,
}

impl Recorder {
    pub fn new(journal: Journal, totals: Vec<Tally>, solution_bytes: usize) -> Self {
        Self {
            state: Mutex::new(Ok(State { journal, totals })),
            unwritten_solutions: AtomicUsize::new(0),
            max_unwritten: (MAX_UNWRITTEN_BYTES / solution_bytes).max(1),
        }
    }

    /// Notes more solutions, and says whether they call for a write now.
    pub fn is_due_after(&self, solutions: usize) -> bool {
        solutions > 0
            && self.unwritten_solutions.fetch_add(solutions, Relaxed) + solutions
                >= self.max_unwritten
    }

    /// Puts what has changed on disk. A failure stops the search, whose work would be lost.
    pub fn write<F, S>(&self, pending: &Pending<F, S>, stop: &Stop)
    where
        F: Clone + Serialize,
        S: Clone + Serialize,
    {
        let mut state = self.state.lock();
        let Ok(State { journal, totals }) = &mut *state else { return };
        self.unwritten_solutions.store(0, Relaxed);
        let mut now = pending.now();
        let mut changed = BTreeMap::new();
        for (unit, (tally, solutions)) in now.results.drain() {
            totals[unit].add(&tally);
            changed.insert(unit, (Record::new(unit, &totals[unit], solutions), Vec::new()));
        }
        for task in now.tasks.values() {
            changed.entry(task.unit).and_modify(|(_, left)| left.push(task.bundle.clone()));
        }
        drop(now);
        let version = journal.version();
        let records = changed.into_values().map(|(record, left)| record.with_left(&left, version));
        if let Err(error) = journal.append(records.collect(), stop) {
            *state = Err(error);
            stop.raise(Stopped::Unfinished);
        }
    }

    /// Closes the journal, and reports any write that failed.
    pub fn close(self) -> Result<(), Error> {
        self.state.into_inner().map(drop)
    }
}
