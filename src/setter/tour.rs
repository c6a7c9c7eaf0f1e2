//! A random filled grid to take clues from.

use std::num::NonZeroUsize;

use rand::Rng;

use super::{SetterError, decide};
use crate::puzzle::{Cell, Numbering, Puzzle, Solution, Tour};
use crate::{Settings, tours};

/// How many tours the search lists, to draw from, on a board where luck finds none.
const FALLBACK_TOURS: usize = 64;

/// The board with every number given.
pub(super) fn filled(
    board: &Tour,
    random: &mut impl Rng,
    settings: &Settings,
) -> Result<Tour, SetterError> {
    let emptied =
        board.cells().iter().map(|&cell| if cell == Cell::Hole { cell } else { Cell::Empty });
    let board = board.with_cells(emptied.collect());
    let refusal =
        |reason: &str| SetterError::Impossible(format!("this board has no tour: {reason}"));
    if let Some(reason) = tours::obstacle(&board) {
        return Err(refusal(&reason));
    }
    let mut path = match tours::random(&board, random.random()) {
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
        path.rotate_left(random.random_range(0..board.squares()));
    }
    Ok(board.with_cells(Numbering::new(path).cells(&board)))
}
