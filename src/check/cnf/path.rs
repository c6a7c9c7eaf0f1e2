//! The variables of a tour in the direct encoding: one for each number on each square.

use super::circuit::{FALSE, Literal};
use crate::board::Square;

pub(super) struct Path {
    /// In reading order, without holes.
    pub squares: Vec<Square>,
    /// By number from 0, then by square.
    pub on: Vec<Vec<Literal>>,
    /// Whether the path has each number.
    pub reaches: Vec<Literal>,
    /// Whether it has each square.
    pub visits: Vec<Literal>,
}

impl Path {
    pub fn index(&self, square: Square) -> usize {
        self.squares.binary_search(&square).expect("a clue is on a square of the board")
    }

    /// The number, from 0, is on this square.
    pub fn on(&self, number: usize, square: Square) -> Literal {
        self.on.get(number).map_or(FALSE, |squares| squares[self.index(square)])
    }

    pub fn reaches(&self, number: usize) -> Literal {
        self.reaches.get(number).copied().unwrap_or(FALSE)
    }

    /// Literals that are all true if the path ends with this number, from 0.
    pub fn ends_at(&self, number: usize) -> [Literal; 2] {
        [self.reaches(number), -self.reaches(number + 1)]
    }
}
