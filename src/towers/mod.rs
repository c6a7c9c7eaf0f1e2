//! The search trees of tower puzzles.
//!
//! `reference` is a plain depth-first search. `fast` does the arithmetic first (`plan`), keeps a
//! bitboard of squares for each move (`chain`), branches on towers first (`branch`), and finishes
//! with a bare walk (`endgame`).

mod branch;
mod chain;
mod endgame;
mod facts;
mod fast;
mod map;
mod plan;
mod reference;
mod trail;

pub(crate) use facts::Fact;
pub(crate) use trail::{Trail, score_after};

use crate::engine::Problem;
use crate::puzzle::Towers;

/// A search whose group `i` is the `i`th of the puzzle's intervals.
pub(crate) type Search<'a> = Box<dyn Problem<Fact = Fact, Solution = Trail> + 'a>;

pub(crate) fn fast(puzzle: &Towers) -> Search<'_> {
    match puzzle.shape().area() {
        ..=64 => Box::new(fast::Fast::<1>::new(puzzle)),
        65..=128 => Box::new(fast::Fast::<2>::new(puzzle)),
        _ => Box::new(fast::Fast::<4>::new(puzzle)),
    }
}

pub(crate) fn reference(puzzle: &Towers) -> Search<'_> {
    match puzzle.shape().area() {
        ..=64 => Box::new(reference::Reference::<1>::new(puzzle)),
        _ => Box::new(reference::Reference::<4>::new(puzzle)),
    }
}

#[cfg(test)]
mod tests {
    use crate::format::{Hints, parse_puzzle};
    use crate::puzzle::{Rules, Towers};

    pub fn towers(text: &str) -> Towers {
        match parse_puzzle(text, &Hints::default()).unwrap().rules {
            Rules::Towers(towers) => towers,
            Rules::Tour(_) => panic!("not a tower puzzle"),
        }
    }
}
