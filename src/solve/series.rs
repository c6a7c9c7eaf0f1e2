//! Counts a series of boards, each from where the one before left off, with one journal for all.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::count::count_from;
use super::report::Confirmation;
use super::{Error, Method, Report, Settings};
use crate::engine::{Count, Outcome, ResultJournal, Stop, Tally};
use crate::puzzle::{Puzzle, Rules};
use crate::solvers::tours::frontier::Checkpoints;

/// What a series' journal has in place of a puzzle.
pub(super) const JOURNAL_KIND: &str = "a series of boards";

/// Counts puzzles one after another. A board that only lengthens the one before starts from where
/// that one's frontier was.
///
/// One journal serves the whole series. It keeps each count that is finished, and the count in
/// progress has a journal of its own beside it.
#[derive(Default)]
pub struct Series {
    checkpoints: Checkpoints,
    journal: Mutex<Option<ResultJournal<Term>>>,
    /// Whether some count was cut short, so that the saved layers will be needed again.
    is_unfinished: AtomicBool,
}

impl Drop for Series {
    fn drop(&mut self) {
        if !*self.is_unfinished.get_mut() {
            self.checkpoints.remove_saved();
        }
    }
}

/// A finished count. Journals store this form.
#[derive(Clone, Serialize, Deserialize)]
struct Term {
    /// A hash of the puzzle and of the classes that were counted.
    key: String,
    method: Method,
    /// The nodes, subproblems and count of each group, and why it is empty.
    groups: Vec<(u64, u64, Count, Option<String>)>,
    symmetric: Option<Count>,
    confirmed: bool,
}

impl Series {
    /// Like [`count`](crate::count).
    pub fn count(&self, puzzle: &Puzzle, settings: &Settings) -> Result<Report, Error> {
        // A shard's count is no term of the series, so it keeps a journal of the usual kind.
        let path = settings.engine.journal.as_deref().filter(|_| settings.engine.shard.is_none());
        let Some(path) = path else { return count_from(puzzle, settings, Some(&self.checkpoints)) };
        self.open(path, settings)?;
        let mut journal = self.journal.lock();
        let journal = journal.as_mut().expect("it was just opened");
        let key = key(puzzle, settings);
        let is_enough = |term: &&Term| term.key == key && (term.confirmed || !settings.confirm);
        if let Some(term) = journal.results.iter().find(is_enough) {
            return Ok(term.report(puzzle, settings));
        }

        let own = settings.with_journal_suffix(&key[..8]);
        let report = count_from(puzzle, &own, Some(&self.checkpoints));
        self.is_unfinished.fetch_or(!report.as_ref().is_ok_and(Report::is_exhaustive), Relaxed);
        let report = report?;
        if report.is_exhaustive() && report.confirmed() != Some(false) {
            journal.push(Term::new(key, &report), &Stop::new(&settings.engine))?;
            let own = [own.with_journal_suffix("confirm"), own];
            own.iter()
                .flat_map(|it| &it.engine.journal)
                .for_each(|it| drop(std::fs::remove_file(it)));
        }
        Ok(report)
    }

    /// Takes the journal, unless the series has it already.
    pub(crate) fn open(&self, path: &Path, settings: &Settings) -> Result<(), Error> {
        if settings.longest {
            return Err(Error::NeedsLength("a journal"));
        }
        let mut journal = self.journal.lock();
        if journal.is_none() {
            *journal = Some(ResultJournal::open(path, JOURNAL_KIND, &settings.engine)?);
            self.checkpoints.save_beside(path);
        }
        Ok(())
    }
}

fn key(puzzle: &Puzzle, settings: &Settings) -> String {
    let rules = match &puzzle.rules {
        Rules::Towers(towers) => towers.to_string(),
        Rules::Tour(tour) => tour.to_string(),
    };
    let classes = settings.up_to.map_or("", |up_to| up_to.method());
    blake3::hash((rules + classes).as_bytes()).to_hex()[..32].to_owned()
}

impl Term {
    fn new(key: String, report: &Report) -> Self {
        let group = |(tally, reason): (&Tally, &Option<String>)| {
            (tally.nodes, tally.subproblems, tally.count.clone(), reason.clone())
        };
        Self {
            key,
            method: report.method(),
            groups: report.outcome.groups.iter().zip(&report.ruled_out).map(group).collect(),
            symmetric: report.symmetric.clone(),
            confirmed: report.confirmed() == Some(true),
        }
    }

    fn report(&self, puzzle: &Puzzle, settings: &Settings) -> Report {
        let tally =
            |(nodes, subproblems, count, _)| Tally { nodes, count, subproblems, waiting: 0 };
        let outcome = Outcome::recorded(self.groups.iter().cloned().map(tally).collect());
        let ruled_out = |group: usize| self.groups[group].3.clone();
        let mut report =
            Report::of_count(puzzle, outcome, self.method, &ruled_out, &settings.engine);
        report.symmetric = self.symmetric.clone();
        report.confirmation = settings.confirm.then_some(Confirmation::Agreed);
        report.of_classes(settings.up_to)
    }
}
