//! A random filled grid to take clues from.

use std::num::NonZeroUsize;

use rand::Rng;
use rand::seq::SliceRandom;

use super::restate::restated;
use super::{SetterError, decide, is_unique};
use crate::board::Square;
use crate::puzzle::{Cell, Length, PathClues, Puzzle, Solution, Tour};
use crate::{Settings, tours};

/// How many tours the search lists, to draw from, on a board where luck finds none.
const FALLBACK_TOURS: usize = 64;

/// The board with every number given, and with its kinds of clue made true of that path.
pub(super) fn filled(
    board: &Tour,
    random: &mut impl Rng,
    settings: &Settings,
) -> Result<Tour, SetterError> {
    let emptied =
        board.cells().iter().map(|&cell| if cell == Cell::Hole { cell } else { Cell::Empty });
    let emptied = board.with_cells(emptied.collect());
    // Very short paths make dull puzzles, so the longer half of a range comes first.
    let mut lengths: Vec<_> =
        board.lengths().filter(|&it| it >= board.clues().spells.chars().count()).rev().collect();
    if let longer @ 2.. = lengths.len().div_ceil(2) {
        lengths[..longer].shuffle(random);
    }
    let mut failure =
        SetterError::Impossible("no length leaves room for what the path spells".to_owned());
    for length in lengths {
        let length = board.clues().length.map(|_| Length::Between(length, length));
        let bare = emptied.clone().with_clues(PathClues { length, ..PathClues::default() })?;
        match random_path(&bare, random, settings) {
            Ok(path) => {
                let tour = restated(board, path, random)?;
                // If the path could go on, only its length can tell the solver to stop.
                let is_pinned = board.lengths().count() == 1
                    || is_unique(&Puzzle::new("", tour.clone()), settings)?;
                let clues = PathClues { length, ..tour.clues().clone() };
                return Ok(if is_pinned { tour } else { tour.with_clues(clues)? });
            }
            Err(impossible @ SetterError::Impossible(_)) => failure = impossible,
            Err(other) => return Err(other),
        }
    }
    Err(failure)
}

fn random_path(
    board: &Tour,
    random: &mut impl Rng,
    settings: &Settings,
) -> Result<Vec<Square>, SetterError> {
    let refusal =
        |reason: &str| SetterError::Impossible(format!("this board has no tour: {reason}"));
    if let Some(reason) = tours::obstacle(board) {
        return Err(refusal(&reason));
    }
    let mut path = match tours::random(board, random.random()) {
        Some(path) => path.into_vec(),
        None => {
            // One thread, so that the same tours are listed every time.
            let mut alone = settings.clone();
            alone.engine.threads = Some(NonZeroUsize::MIN);
            let report = decide(&Puzzle::new("", board.clone()), FALLBACK_TOURS, &alone)?;
            match report.solutions().nth(random.random_range(0..report.solutions().len().max(1))) {
                Some(Solution::Numbering(numbering)) => numbering.path,
                _ => return Err(refusal("a complete search found none")),
            }
        }
    };
    if random.random() {
        path.reverse();
    }
    if board.is_closed() {
        path.rotate_left(random.random_range(0..board.length()));
    }
    Ok(path)
}
