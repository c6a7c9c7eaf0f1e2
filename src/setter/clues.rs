//! Which clues uniqueness needs, and how many solutions each keeps out.

use serde::Serialize;

use super::{SetterError, decide};
use crate::board::Square;
use crate::engine::{BigUint, Stopped, Verdict, integer};
use crate::puzzle::{Puzzle, Rules};
use crate::solve::search_each;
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

/// A clue of a unique tour that stands outside its squares: a total, a first number seen, a link or
/// the message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SideClueUse {
    /// Its key in a file, such as `row_sums`.
    pub key: &'static str,
    /// Where it applies, in words.
    pub place: String,
    /// Its number, if it has one.
    pub value: Option<u32>,
    /// Whether the puzzle has several solutions once it is erased, all other clues kept.
    pub needed: bool,
    /// How many, if they were counted.
    #[serde(flatten)]
    pub left: Option<Remaining>,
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
    let clues = puzzle.clues();
    let needs = needs(puzzle, &clues, &|&(square, _)| puzzle.erasing(&[square]), settings)?;
    let examined = |((square, value), needed)| ClueUse { square, value, needed };
    Ok(clues.into_iter().zip(needs).map(examined).collect())
}

/// As [`clues`], for those outside the squares. If `counts`, it counts what each leaves.
pub fn side_clues(
    puzzle: &Puzzle,
    counts: bool,
    settings: &Settings,
) -> Result<Vec<SideClueUse>, SetterError> {
    let Rules::Tour(tour) = &puzzle.rules else { return Ok(Vec::new()) };
    let (mut uses, mut variants) = (Vec::new(), Vec::new());
    for clue in tour.side_clues() {
        variants.push(Puzzle::new(&puzzle.name, tour.clone().with_clues(clue.without)?));
        let (key, place, value) = (clue.key, clue.place, clue.value);
        uses.push(SideClueUse { key, place, value, needed: false, left: None });
    }
    if uses.is_empty() {
        return Ok(uses);
    }
    let needs = needs(puzzle, &variants, &Puzzle::clone, settings)?;
    let counted = if counts { &variants[..] } else { &[] };
    let mut left = remaining(counted, &Puzzle::clone, settings)?.into_iter();
    let examined = |(clue, needed)| SideClueUse { needed, left: left.next(), ..clue };
    Ok(uses.into_iter().zip(needs).map(examined).collect())
}

/// Whether each variant fails to have the puzzle's solution alone. It may have another instead: a
/// Zip without its last number ends elsewhere.
fn needs<T: Sync>(
    puzzle: &Puzzle,
    items: &[T],
    variant: &(dyn Fn(&T) -> Puzzle + Sync),
    settings: &Settings,
) -> Result<Vec<bool>, SetterError> {
    let whole = decide(puzzle, 2, settings)?;
    if whole.verdict() != Verdict::Unique {
        return Err(SetterError::NotUnique(whole.verdict()));
    }
    let reports = search_each(items, &|| settings.clone(), |item, settings| {
        crate::solve(&variant(item), Some(2), settings)
    })?;
    let is_needed = |report: Report| match report.stopped() {
        None | Some(Stopped::SolutionLimit) => Ok(!report.solutions().eq(whole.solutions())),
        Some(stopped) => Err(SetterError::Stopped(stopped)),
    };
    reports.into_iter().map(is_needed).collect()
}

/// Counts the solutions with each of `groups` of squares [erased](Puzzle::erasing) in turn. A time
/// limit applies to each count.
pub fn count_erasing(
    puzzle: &Puzzle,
    groups: &[impl AsRef<[Square]> + Sync],
    settings: &Settings,
) -> Result<Vec<Remaining>, SetterError> {
    remaining(groups, &|group| puzzle.erasing(group.as_ref()), settings)
}

fn remaining<T: Sync>(
    items: &[T],
    variant: &(dyn Fn(&T) -> Puzzle + Sync),
    settings: &Settings,
) -> Result<Vec<Remaining>, SetterError> {
    let reports = search_each(items, &|| settings.clone(), |item, settings| {
        crate::count(&variant(item), settings)
    })?;
    let remaining =
        |it: &Report| Remaining { count: it.exact_count().clone(), stopped: it.stopped() };
    Ok(reports.iter().map(remaining).collect())
}
