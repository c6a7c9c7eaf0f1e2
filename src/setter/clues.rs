//! Which clues uniqueness needs.

use serde::Serialize;

use super::{SetterError, decide, is_unique};
use crate::Settings;
use crate::board::Square;
use crate::engine::Verdict;
use crate::puzzle::{Cell, Clue, Puzzle, Rules};

/// One clue of a unique puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ClueUse {
    /// Where it is.
    pub square: Square,
    /// The given or the score. `None` for a `?`.
    pub value: Option<u32>,
    /// Whether the puzzle has several solutions without it, all other clues kept.
    pub needed: bool,
}

/// Tries a unique puzzle without each clue in turn. A tower puzzle's clue is erased, so that the
/// schedule stays. A time limit applies to each search.
pub fn clues(puzzle: &Puzzle, settings: &Settings) -> Result<Vec<ClueUse>, SetterError> {
    match decide(puzzle, 2, settings)?.verdict() {
        Verdict::Unique => {}
        other => return Err(SetterError::NotUnique(other)),
    }
    let examine = |(index, value)| {
        Ok(ClueUse {
            square: puzzle.shape().square(index),
            value,
            needed: !is_unique(&without(puzzle, index), settings)?,
        })
    };
    shown(puzzle).into_iter().map(examine).collect()
}

/// Each clue's position in reading order, and its value.
pub(super) fn shown(puzzle: &Puzzle) -> Vec<(usize, Option<u32>)> {
    let value = |index: usize| match &puzzle.rules {
        Rules::Towers(towers) => match towers.clues()[index] {
            Clue::Blank => None,
            Clue::Unknown => Some(None),
            Clue::Score(score) => Some(Some(score)),
        },
        Rules::Tour(tour) => match tour.cells()[index] {
            Cell::Given(number) => Some(Some(number.into())),
            Cell::Empty | Cell::Hole => None,
        },
    };
    (0..puzzle.shape().area()).filter_map(|index| Some((index, value(index)?))).collect()
}

pub(super) fn without(puzzle: &Puzzle, index: usize) -> Puzzle {
    let rules = match &puzzle.rules {
        Rules::Towers(towers) => Rules::from(towers.without_clue(index)),
        Rules::Tour(tour) => {
            let mut cells = tour.cells().to_vec();
            cells[index] = Cell::Empty;
            tour.with_cells(cells).into()
        }
    };
    Puzzle::new(&puzzle.name, rules)
}
