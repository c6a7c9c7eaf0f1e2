//! One report from the journals of a sweep.

use std::path::Path;

use super::stored::Verifier;
use super::{Error, Report, Strategy};
use crate::engine::{self, ThreadPool};
use crate::format::{self, Hints};
use crate::frontier::{self, Frontier, Resources};
use crate::puzzle::{Puzzle, Rules, UpTo};
use crate::tours::Goal;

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
/// and time limit of `options`; if any of it differs, the report has no verdict.
pub fn merge(
    journals: &[impl AsRef<Path>],
    recheck: Option<Sample>,
    options: &engine::Options,
) -> Result<Report, Error> {
    let (puzzle, method) = puzzle_of(journals)?;
    if let (Rules::Tour(tour), Some(frontier::METHOD)) = (&puzzle.rules, method.as_deref()) {
        let resources = Resources { memory_cap: None, checkpoints: None, options };
        let frontier = Frontier::second(tour, resources)
            .map_err(|reason| Error::Method { puzzle: puzzle.name.clone(), reason })?;
        let mut merged = engine::merge(&frontier, journals)?;
        let again = |Sample { percent, seed }| merged.recheck(&frontier, percent, seed, options);
        let (recheck, unfinished) = (recheck.map(again).transpose()?, merged.unfinished_shards());
        let mut report = Report::of_frontier(&puzzle, merged.into_outcome(), &frontier, options);
        (report.unfinished_shards, report.recheck) = (Some(unfinished), recheck);
        return Ok(report);
    }
    let up_to = method.as_deref().and_then(UpTo::of_method);
    with_search!(puzzle, Strategy::Reference, Goal::List, up_to, |search| {
        let mut merged = engine::merge(search, journals)?;
        let again = |Sample { percent, seed }| merged.recheck(search, percent, seed, options);
        let recheck = recheck.map(again).transpose()?;
        let (unfinished, has_solutions) = (merged.unfinished_shards(), merged.has_solutions());
        let outcome = merged.into_outcome();
        let verifier = Verifier::new(&puzzle);
        let batches = outcome.solutions.chunks(1000).collect();
        ThreadPool::new(options).map(batches, |batch| batch.iter().all(|it| verifier.passes(it)));
        verifier.finish()?;
        let searched: Vec<bool> = outcome.groups.iter().map(|tally| tally.nodes > 0).collect();
        let ruled_out = |group| ruled_out(&puzzle, group, searched[group]);
        let mut report = Report::new(&puzzle, outcome, has_solutions, ruled_out, options);
        (report.unfinished_shards, report.recheck) = (Some(unfinished), recheck);
        Ok(report.of_classes(up_to))
    })
}

/// Journals do not keep a solver's arguments, so the solver is asked again. A K that was searched
/// is reported as searched.
fn ruled_out(puzzle: &Puzzle, group: usize, was_searched: bool) -> Option<String> {
    if was_searched && matches!(puzzle.rules, Rules::Towers(_)) {
        return None;
    }
    with_search!(puzzle, Strategy::Fast, Goal::List, None, |search| search.ruled_out(group))
}

fn puzzle_of(journals: &[impl AsRef<Path>]) -> Result<(Puzzle, Option<String>), Error> {
    for path in journals.iter().map(AsRef::as_ref) {
        if let Some(heading) = engine::heading(path)? {
            let (name, text) = (heading.label, heading.identity);
            if !text.starts_with("kind = ") {
                let cause =
                    "this is the journal of another program's search: use `engine::merge` there";
                return Err(engine::Error::refusal(path, cause).into());
            }
            let file = format!("the puzzle in {}", path.display());
            let puzzle = format::read_puzzles(&file, text.as_bytes(), &Hints::default()).only()?;
            return Ok((Puzzle::new(name, puzzle.rules), heading.method));
        }
    }
    Err(engine::Error::NothingToMerge.into())
}
