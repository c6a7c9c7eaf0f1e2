//! A journal that holds no search, but the results of whole searches: those of a series.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Contents, Goal, Header, Journal, Record, Resumed, Split, Subject, Unit};
use crate::engine::{Error, Options, Stop, Subproblem, Tally};

/// The results are the solutions of one unit, which is never finished.
pub(crate) struct ResultJournal<T> {
    journal: Journal,
    pub results: Vec<T>,
}

impl<T: Clone + Serialize + DeserializeOwned> ResultJournal<T> {
    /// `kind` tells these journals from all others.
    pub fn open(path: &Path, kind: &str, options: &Options) -> Result<Self, Error> {
        let subject = Subject {
            problem: kind.to_owned(),
            method: None,
            goal: Goal::Solutions,
            shard: None,
            limit: None,
            min_version: 3,
        };
        let mut journal = Journal::lock(path, options)?;
        let results = match journal.resume::<(), (), T>(&subject, usize::MAX)? {
            Resumed::Running(Contents { records, .. }, _) => {
                records.into_iter().flat_map(|record| record.solutions).collect()
            }
            _ => {
                let units = vec![Unit::new(1, Subproblem::<()>::new(Vec::new()))];
                let split = Split { depth: 0, nodes: vec![0], units };
                journal.begin(Header::new(kind, &subject, &split, Vec::new()))?;
                Vec::new()
            }
        };
        Ok(Self { journal, results })
    }

    /// Returns once the result is on disk.
    pub fn push(&mut self, result: T, stop: &Stop) -> Result<(), Error> {
        let record = Record::new(0, &Tally::default(), vec![result.clone()]);
        self.journal.append(vec![Record { left: vec![Vec::<()>::new()], ..record }], stop)?;
        self.results.push(result);
        Ok(())
    }
}
