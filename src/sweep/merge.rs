//! One report from the journals of a sweep.

use std::path::Path;

use super::{Error, Report, Strategy};
use crate::engine;
use crate::format::{self, Hints};
use crate::puzzle::Puzzle;

/// Which finished subproblems to search again with the reference strategy.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// How many of them, from 0 to 100.
    pub percent: f64,
    /// Draws the sample.
    pub seed: u64,
}

impl Sample {
    /// A random `percent` of them.
    pub fn new(percent: f64, seed: u64) -> Self {
        Self { percent, seed }
    }
}

/// Adds up the journals of one sweep, which hold their puzzle. A recheck runs with the threads
/// and time limit of `options`; if any of it differs, the report is not exhaustive.
pub fn merge(
    journals: &[impl AsRef<Path>],
    recheck: Option<Sample>,
    options: &engine::Options,
) -> Result<Report, Error> {
    let puzzle = puzzle_of(journals)?;
    with_search!(puzzle, Strategy::Reference, counting: false, |search| {
        let mut merged = engine::merge(search, journals)?;
        let again = |Sample { percent, seed }| merged.recheck(search, percent, seed, options);
        let recheck = recheck.map(again).transpose()?;
        let (unfinished, has_solutions) = (merged.unfinished_shards(), merged.has_solutions());
        let outcome = merged.into_outcome();
        let mut report = Report::new(&puzzle, outcome, has_solutions, options)?;
        (report.unfinished_shards, report.recheck) = (Some(unfinished), recheck);
        Ok(report)
    })
}

fn puzzle_of(journals: &[impl AsRef<Path>]) -> Result<Puzzle, Error> {
    for path in journals.iter().map(AsRef::as_ref) {
        if let Some((name, text)) = engine::heading(path)? {
            if !text.starts_with("kind = ") {
                let cause =
                    "this is the journal of another program's search: use `engine::merge` there";
                return Err(engine::Error::refusal(path, cause).into());
            }
            let file = format!("the puzzle in {}", path.display());
            let puzzle = format::read_puzzles(&file, text.as_bytes(), &Hints::default()).only()?;
            return Ok(Puzzle::new(name, puzzle.rules));
        }
    }
    Err(engine::Error::NothingToMerge.into())
}
