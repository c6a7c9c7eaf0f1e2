//! One report from the journals of a sweep.

use std::path::Path;

use super::recheck::{Sample, SecondOpinion};
use super::stored::Verifier;
use super::{Error, Recorded, Remainder, Report, Settings, Strategy};
use crate::engine::{self, Merged, ThreadPool};
use crate::puzzle::{Puzzle, Rules};
use crate::solvers::tours::Goal;
use crate::solvers::tours::frontier::Frontier;

/// Adds up the journals of one sweep, which hold their puzzle. A recheck runs with the threads
/// and time limit of `options`; if any of it differs, the report has no verdict.
pub fn merge(
    journals: &[impl AsRef<Path>],
    recheck: Option<Sample>,
    options: &engine::Options,
) -> Result<Report, Error> {
    let started = journals.iter().find_map(|path| Recorded::if_started(path.as_ref()).transpose());
    let recorded = started.ok_or(engine::Error::NothingToMerge)??;
    let puzzle = &recorded.puzzle;
    let resources = Settings::default().resources(recorded.up_to, options);
    if let Some(frontier) = recorded.frontier(Frontier::second, resources)? {
        let mut merged = engine::merge(&frontier, journals)?;
        let remainder = remainder(&merged, &recorded, journals, options)?;
        let again = |Sample { percent, seed }| merged.recheck(&frontier, percent, seed, options);
        let recheck = recheck.map(again).transpose()?;
        let mut report = Report::of_frontier(puzzle, merged.into_outcome(), &frontier, options);
        report.recheck = recheck;
        report.remainder = Some(remainder);
        return Ok(report.of_classes(recorded.up_to));
    }
    let up_to = recorded.up_to;
    let reference = Settings { strategy: Strategy::Reference, ..Settings::default() };
    with_search!(puzzle, reference, Goal::List, up_to, |search| {
        let mut merged = engine::merge(search, journals)?;
        let remainder = remainder(&merged, &recorded, journals, options)?;
        let recheck =
            recheck.map(|it| merged.second_opinion(&recorded, it, options)).transpose()?;
        let has_solutions = merged.has_solutions();
        let outcome = merged.into_outcome();
        let verifier = Verifier::new(puzzle);
        let batches = outcome.solutions.chunks(1000).collect();
        ThreadPool::new(options).map(batches, |batch| batch.iter().all(|it| verifier.passes(it)));
        verifier.finish()?;
        let searched: Vec<bool> = outcome.groups.iter().map(|tally| tally.nodes > 0).collect();
        let ruled_out = |group| ruled_out(puzzle, group, searched[group]);
        let mut report = Report::new(puzzle, outcome, has_solutions, ruled_out, options);
        report.recheck = recheck;
        report.remainder = Some(remainder);
        Ok(report.of_classes(up_to))
    })
}

/// Journals do not keep a solver's arguments, so the solver is asked again. A K that was searched
/// is reported as searched.
fn ruled_out(puzzle: &Puzzle, group: usize, was_searched: bool) -> Option<String> {
    if was_searched && matches!(puzzle.rules, Rules::Towers(_)) {
        return None;
    }
    with_search!(puzzle, Settings::default(), Goal::List, None, |search| search.ruled_out(group))
}

fn remainder<F, S: Ord>(
    merged: &Merged<F, S>,
    recorded: &Recorded,
    journals: &[impl AsRef<Path>],
    options: &engine::Options,
) -> Result<Remainder, Error> {
    for path in merged.set_aside() {
        let path = path.display();
        options.warn(format_args!("{path} is not counted, since other journals hold its work"));
    }
    let settings = Settings::default();
    let resources = settings.resources(recorded.up_to, options);
    let fraction = if merged.unfinished_shards().is_empty() {
        Some(1.0)
    } else if let Some(frontier) = recorded.frontier(Frontier::new, resources)? {
        engine::fraction_done(&frontier, journals, options)?
    } else {
        with_search!(recorded.puzzle, settings, recorded.goal(), recorded.up_to, |search| {
            engine::fraction_done(search, journals, options)?
        })
    };
    Ok(Remainder {
        fraction,
        shards: merged.unfinished_shards(),
        journals: merged.unfinished_journals(),
        missing_parts: merged.missing_parts(),
    })
}
