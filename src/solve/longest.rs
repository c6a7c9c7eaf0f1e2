//! [`Settings::longest`]: finds the greatest length, and then solves or counts the puzzle at that one.

use std::time::Instant;

use super::stored::Compact;
use super::{Error, Report, Settings, Strategy};
use crate::engine::{Outcome, Stopped, Tally};
use crate::puzzle::{Puzzle, Rules, Tour};
use crate::solvers::tours::instance::Path;
use crate::solvers::tours::longest;

/// `search` is given the puzzle at its greatest length, unless `limit` solutions are known by then.
/// If anything is cut short before it has a solution, the report has the best path that was found.
pub(super) fn find(
    puzzle: &Puzzle,
    limit: Option<usize>,
    settings: &Settings,
    search: impl FnOnce(&Puzzle, &Settings) -> Result<Report, Error>,
) -> Result<Report, Error> {
    let started = Instant::now();
    let tour = checked(puzzle, settings)?;
    let is_reference = settings.strategy == Strategy::Reference;
    let (bounds, stopped) = longest::bounds(&tour.of_any_length(), is_reference, &settings.engine)?;
    let mut report = if bounds.best.is_empty() {
        of_known(puzzle, Vec::new(), stopped, settings)
    } else {
        let tour = tour.of_length(bounds.best.len());
        let mut known = longest::renumberings(&tour, &bounds.best, settings.up_to).into_iter();
        let puzzle = &Puzzle::new(&puzzle.name, tour);
        known.as_slice().iter().chain([&bounds.best]).try_for_each(|path| path.verify(puzzle))?;
        let wanted = limit.filter(|&limit| limit <= known.len());
        if let (None, Some(wanted)) = (stopped, wanted) {
            of_known(puzzle, known.take(wanted).collect(), Some(Stopped::SolutionLimit), settings)
        } else {
            let engine = settings.engine.after(started.elapsed());
            let rest = Settings { engine, ..settings.clone() };
            match stopped.is_none().then(|| search(puzzle, &rest)).transpose()? {
                Some(report) if report.count() > 0 => report,
                // One path is all that is shown, since two would pass for a verdict on the longest.
                cut_short => {
                    let stopped = stopped.or(cut_short.and_then(|report| report.stopped()));
                    assert!(stopped.is_some(), "a complete search missed a known path");
                    of_known(puzzle, Vec::from_iter(known.next()), stopped, settings)
                }
            }
        }
    };
    report.outcome.elapsed = started.elapsed();
    report.outcome.threads = report.outcome.threads.max(bounds.threads);
    Ok(report.of_longest(bounds))
}

/// `count` counts a puzzle of one length.
pub(super) fn count(
    puzzle: &Puzzle,
    settings: &Settings,
    count: impl FnOnce(&Puzzle, &Settings) -> Result<Report, Error>,
) -> Result<Report, Error> {
    let mut report = find(puzzle, None, settings, count)?;
    // A count shows a path only in place of a result.
    let best = report.bounds.as_ref().map(|bounds| bounds.best.clone());
    let best = Vec::from_iter(best.filter(|best| !best.is_empty() && !report.is_exhaustive()));
    report.solutions = (!best.is_empty()).then(|| best.into());
    Ok(report)
}

fn checked<'a>(puzzle: &'a Puzzle, settings: &Settings) -> Result<&'a Tour, Error> {
    let Rules::Tour(tour) = &puzzle.rules else { return Err(Error::NoLongest) };
    Error::if_large(puzzle, "the longest path")?;
    settings.classes(puzzle)?;
    let refused = [
        (settings.engine.journal.is_some(), "a journal"),
        (settings.engine.shard.is_some(), "a shard"),
        // It would confirm the count alone, and seem to confirm the length.
        (settings.confirm, "a second count"),
    ];
    match refused.into_iter().find(|&(is_asked, _)| is_asked) {
        Some((_, what)) => Err(Error::NeedsLength(what)),
        None => Ok(tour),
    }
}

/// A report of paths that were found on the way to the length.
fn of_known(
    puzzle: &Puzzle,
    solutions: Vec<Path>,
    stopped: Option<Stopped>,
    settings: &Settings,
) -> Report {
    let count = (solutions.len() as u128).into();
    let tally = Tally { count, ..Tally::of_waiting(stopped.iter().len()) };
    let outcome = Outcome { solutions, stopped, resumed: None, ..Outcome::recorded(vec![tally]) };
    Report::new(puzzle, outcome, true, |_| None, &settings.engine).of_classes(settings.up_to)
}
