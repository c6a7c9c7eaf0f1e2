//! Taking clues away for as long as the puzzle stays unique.

use rand::Rng;
use rand::seq::SliceRandom;

use super::{SetterError, is_unique};
use crate::Settings;
use crate::puzzle::Puzzle;

/// Tries each clue once, in random order, until only `keep` are left. One pass is enough: a clue
/// that is needed stays needed when others go.
pub(super) fn minimise(
    mut puzzle: Puzzle,
    keep: usize,
    random: &mut impl Rng,
    settings: &dyn Fn() -> Settings,
) -> Result<Puzzle, SetterError> {
    let mut clues = puzzle.clues();
    clues.shuffle(random);
    let mut left = clues.len();
    for (square, _) in clues {
        let fewer = puzzle.erasing(&[square]);
        if left > keep && is_unique(&fewer, &settings())? {
            (puzzle, left) = (fewer, left - 1);
        }
    }
    Ok(puzzle)
}
