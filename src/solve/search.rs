//! [`solve`]: finds solutions, and verifies each.

use super::stored::Verifier;
use super::{Error, Report, Settings};
use crate::engine;
use crate::puzzle::Puzzle;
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
