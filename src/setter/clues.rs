//! Finds which of a puzzle's clues are needed for its solution to be unique.

use serde::Serialize;

use super::{SetterError, decide};
use crate::Settings;
use crate::board::Square;
use crate::engine::{Stopped, Verdict};
use crate::puzzle::{Puzzle, Rules, Tour};
use crate::solve::search_each;

/// One clue of a unique puzzle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ClueUse {
    /// Where it is.
    #[serde(flatten)]
    pub place: CluePlace,
    /// The given, the score or the total. `None` for a `?`, a link or the message.
    pub value: Option<u32>,
    /// Whether the puzzle loses its unique solution once it is erased, all other clues kept.
    pub needed: bool,
    /// For a clue outside the squares, the tour without it.
    #[serde(skip)]
    without: Option<Tour>,
}

/// Where a clue is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum CluePlace {
    /// A given or a score.
    Square {
        /// The square that shows it.
        square: Square,
    },
    /// A total, a first number seen, a link or the message.
    Outside {
        /// Its key in a file, such as `row_sums`.
        key: &'static str,
        /// Where it applies, in words.
        place: String,
    },
}

impl ClueUse {
    /// Its square, if it stands on one.
    pub fn square(&self) -> Option<Square> {
        if let CluePlace::Square { square } = self.place { Some(square) } else { None }
    }

    /// The puzzle that it came from, with this clue erased.
    pub(crate) fn erased_from(&self, puzzle: &Puzzle) -> Puzzle {
        match &self.without {
            Some(tour) => Puzzle::new(&puzzle.name, tour.clone()),
            None => puzzle.erasing(self.square().as_slice()),
        }
    }
}

/// Tries a unique puzzle with each clue [erased](Puzzle::erasing) in turn: first those on squares,
/// then the others. A time limit applies to each search.
pub fn clues(puzzle: &Puzzle, settings: &Settings) -> Result<Vec<ClueUse>, SetterError> {
    let whole = decide(puzzle, 2, settings)?;
    if whole.verdict() != Verdict::Unique {
        return Err(SetterError::NotUnique(whole.verdict()));
    }
    let mut clues = Vec::new();
    let mut add = |place, value, without| {
        clues.push(ClueUse { place, value, needed: false, without });
    };
    for (square, value) in puzzle.clues() {
        add(CluePlace::Square { square }, value, None);
    }
    if let Rules::Tour(tour) = &puzzle.rules {
        for clue in tour.side_clues() {
            let without = tour.clone().with_clues(clue.without)?;
            add(CluePlace::Outside { key: clue.key, place: clue.place }, clue.value, Some(without));
        }
    }
    let reports = search_each(&clues, &|| settings.clone(), |clue, settings| {
        crate::solve(&clue.erased_from(puzzle), Some(2), settings)
    })?;
    for (clue, report) in clues.iter_mut().zip(reports) {
        if let Some(stopped) = report.stopped().filter(|&it| it != Stopped::SolutionLimit) {
            return Err(SetterError::Stopped(stopped));
        }
        // One solution may be a different one: a Zip without its last number ends elsewhere.
        clue.needed = !report.solutions().eq(whole.solutions());
    }
    Ok(clues)
}
