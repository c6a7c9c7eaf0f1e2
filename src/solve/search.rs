//! [`solve`] and [`stream`]: find solutions, and verify each.

use std::ops::ControlFlow;

use super::stored::{Compact, Verifier};
use super::{Error, Report, Settings};
use crate::engine::{self, Stopped};
use crate::puzzle::{Puzzle, Solution};
use crate::solvers::tours::Goal;

/// Searches until it has `limit` solutions or has tried everything. A limit of 2 settles whether
/// a puzzle is unique. Every solution in the report has passed [`verify`](crate::check::verify).
pub fn solve(puzzle: &Puzzle, limit: Option<usize>, settings: &Settings) -> Result<Report, Error> {
    let goal = if limit.is_some() { Goal::FirstFew } else { Goal::List };
    let up_to = settings.classes(puzzle)?;
    with_search!(puzzle, settings.strategy, goal, up_to, |search| {
        let options = settings.options(puzzle);
        let verifier = Verifier::new(puzzle);
        let outcome = engine::solve_checked(search, limit, &options, &|it| verifier.passes(it));
        verifier.finish()?;
        let report = Report::new(puzzle, outcome?, true, |group| search.ruled_out(group), &options);
        Ok(report.of_classes(up_to))
    })
}

/// Like [`solve`], but shows each verified solution to `on_solution` at once, and stores none.
///
/// It is called on the thread that found the solution, so a slow one holds the search back. A
/// `Break` stops the search as an interrupt would. A journal is refused.
pub fn stream(
    puzzle: &Puzzle,
    limit: Option<usize>,
    settings: &Settings,
    on_solution: &(dyn Fn(&Solution) -> ControlFlow<()> + Sync),
) -> Result<Report, Error> {
    let goal = if limit.is_some() { Goal::FirstFew } else { Goal::List };
    let up_to = settings.classes(puzzle)?;
    with_search!(puzzle, settings.strategy, goal, up_to, |search| {
        let options = &settings.engine;
        let verifier = Verifier::new(puzzle);
        let outcome = engine::stream(search, limit, options, &|found| {
            if !verifier.passes(found) {
                return Err(Stopped::Disputed);
            }
            on_solution(&found.unpack(puzzle.shape())).continue_value().ok_or(Stopped::Interrupted)
        });
        verifier.finish()?;
        let report = Report::new(puzzle, outcome?, false, |group| search.ruled_out(group), options);
        Ok(report.of_classes(up_to))
    })
}
