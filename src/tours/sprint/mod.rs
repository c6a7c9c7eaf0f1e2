//! Propagation without learning, on a bitboard of cells for each number.
//!
//! A node costs under a microsecond and there is next to nothing to set up, so this wins on
//! published puzzles, and wherever solutions are plentiful. When it stalls, the learner takes over.

mod grid;
mod search;
mod steps;

use self::search::attempt;
use self::steps::{Lanes, Touching};
use super::{Fact, Path};
use crate::engine::Context;
use crate::puzzle::{Step, Tour};

/// Searches what it can, and returns the rest as branches: one with no facts if it did nothing.
pub(super) fn search(
    puzzle: &Tour,
    facts: &[Fact],
    cx: &mut Context<Fact, Path>,
) -> Vec<Vec<Fact>> {
    let rest = match puzzle.shape().area() {
        ..=64 => search_in_words::<1>(puzzle, facts, cx),
        65..=128 => search_in_words::<2>(puzzle, facts, cx),
        _ => None,
    };
    rest.unwrap_or_else(|| vec![Vec::new()])
}

fn search_in_words<const W: usize>(
    puzzle: &Tour,
    facts: &[Fact],
    cx: &mut Context<Fact, Path>,
) -> Option<Vec<Vec<Fact>>> {
    match puzzle.step() {
        Step::Hidato => attempt(puzzle, Touching::<W, true>::new(puzzle.shape())?, facts, cx),
        Step::Numbrix => attempt(puzzle, Touching::<W, false>::new(puzzle.shape())?, facts, cx),
        _ => attempt(puzzle, Lanes::<W>::new(puzzle)?, facts, cx),
    }
}
