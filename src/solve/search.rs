//! [`solve`] and [`stream`]: find solutions, and verify each.

use std::ops::ControlFlow;

use super::stored::{Compact, Stored, Verifier};
use super::{Error, Report, Settings, longest};
use crate::engine::{self, Problem, Stopped};
use crate::puzzle::{Puzzle, Solution};
use crate::solvers::tours::Goal;

type OnSolution<'a> = &'a (dyn Fn(&Solution) -> ControlFlow<()> + Sync);

/// Searches until it has `limit` solutions or has tried everything. A limit of 2 settles whether
/// a puzzle is unique. Every solution in the report has passed [`verify`](crate::check::verify).
pub fn solve(puzzle: &Puzzle, limit: Option<usize>, settings: &Settings) -> Result<Report, Error> {
    find(puzzle, limit, settings, None)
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
    find(puzzle, limit, settings, Some(on_solution))
}

fn find(
    puzzle: &Puzzle,
    limit: Option<usize>,
    settings: &Settings,
    on_solution: Option<OnSolution>,
) -> Result<Report, Error> {
    let goal = if limit.is_some() { Goal::FirstFew } else { Goal::List };
    let search = |puzzle: &Puzzle, settings: &Settings| {
        let up_to = settings.classes(puzzle)?;
        with_search!(puzzle, settings, goal, up_to, |search| {
            run(search, puzzle, limit, settings, on_solution)
        })
    };
    if !settings.longest {
        return search(puzzle, settings);
    }
    let mut report = longest::find(puzzle, limit, settings, search)?;
    if let Some(on_solution) = on_solution {
        // These were found on the way to the length, so none has been shown.
        let _ = report.solutions().try_for_each(|solution| on_solution(&solution));
        report.solutions = None;
    }
    Ok(report)
}

fn run<P: Problem<Solution: Compact> + ?Sized>(
    search: &P,
    puzzle: &Puzzle,
    limit: Option<usize>,
    settings: &Settings,
    on_solution: Option<OnSolution>,
) -> Result<Report, Error>
where
    Vec<P::Solution>: Into<Stored>,
{
    let options = settings.options(puzzle);
    let verifier = Verifier::new(puzzle);
    let outcome = match on_solution {
        None => engine::solve_checked(search, limit, &options, &|it| verifier.passes(it)),
        Some(on_solution) => engine::stream(search, limit, &options, &|found| {
            if !verifier.passes(found) {
                return Err(Stopped::Disputed);
            }
            on_solution(&found.unpack(puzzle.shape())).continue_value().ok_or(Stopped::Interrupted)
        }),
    };
    verifier.finish()?;
    let ruled_out = |group| search.ruled_out(group);
    let report = Report::new(puzzle, outcome?, on_solution.is_none(), ruled_out, &options);
    Ok(report.of_classes(settings.up_to))
}
