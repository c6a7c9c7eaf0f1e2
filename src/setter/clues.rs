//! Which clues uniqueness needs, and how many solutions each keeps out.

use serde::Serialize;

use super::{SetterError, decide};
use crate::board::Square;
use crate::engine::{BigUint, Stopped, Verdict, integer};
use crate::puzzle::Puzzle;
use crate::sweep::search_each;
use crate::{Report, Settings};

/// One clue of a unique puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ClueUse {
    /// Where it is.
    pub square: Square,
    /// The given or the score. `None` for a `?`.
    pub value: Option<u32>,
    /// Whether the puzzle has several solutions once it is erased, all other clues kept.
    pub needed: bool,
}

/// The solutions that are left when some clues are erased.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Remaining {
    /// How many: a lower bound if the count was stopped.
    #[serde(serialize_with = "integer::serialize")]
    pub count: BigUint,
    /// Why the count is incomplete, if it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stopped>,
}

/// Tries a unique puzzle with each clue [erased](Puzzle::erasing) in turn. A time limit applies to
/// each search.
pub fn clues(puzzle: &Puzzle, settings: &Settings) -> Result<Vec<ClueUse>, SetterError> {
    match decide(puzzle, 2, settings)?.verdict() {
        Verdict::Unique => {}
        other => return Err(SetterError::NotUnique(other)),
    }
    let clues = puzzle.clues();
    let reports = search_each(&clues, &|| settings.clone(), |&(square, _), settings| {
        crate::solve(&puzzle.erasing(&[square]), Some(2), settings)
    })?;
    let examine = |((square, value), report): (_, Report)| match report.stopped() {
        None | Some(Stopped::SolutionLimit) => {
            Ok(ClueUse { square, value, needed: report.verdict() != Verdict::Unique })
        }
        Some(stopped) => Err(SetterError::Stopped(stopped)),
    };
    clues.into_iter().zip(reports).map(examine).collect()
}

/// Counts the solutions with each of `groups` of squares [erased](Puzzle::erasing) in turn. A time
/// limit applies to each count.
pub fn count_erasing(
    puzzle: &Puzzle,
    groups: &[impl AsRef<[Square]> + Sync],
    settings: &Settings,
) -> Result<Vec<Remaining>, SetterError> {
    let reports = search_each(groups, &|| settings.clone(), |group, settings| {
        crate::count(&puzzle.erasing(group.as_ref()), settings)
    })?;
    let remaining =
        |it: &Report| Remaining { count: it.exact_count().clone(), stopped: it.stopped() };
    Ok(reports.iter().map(remaining).collect())
}
