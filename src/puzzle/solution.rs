//! Solutions, as reports hold them.

use serde::{Deserialize, Serialize};

use super::{Cell, Tour};
use crate::board::{Shape, Square};

/// A solution of either family.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solution {
    /// Of a tower puzzle.
    Route(Route),
    /// Of a numbered tour.
    Numbering(Numbering),
}

/// How high a square is. In JSON it is 1 or 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
pub enum Height {
    /// Height 1.
    Ground,
    /// Height 2.
    Tower,
}

impl Height {
    pub(crate) const BOTH: [Self; 2] = [Self::Ground, Self::Tower];

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Ground => Self::Tower,
            Self::Tower => Self::Ground,
        }
    }
}

impl From<Height> for u8 {
    fn from(height: Height) -> Self {
        height as u8 + 1
    }
}

impl TryFrom<u8> for Height {
    type Error = String;

    fn try_from(height: u8) -> Result<Self, String> {
        match height {
            1 => Ok(Self::Ground),
            2 => Ok(Self::Tower),
            _ => Err(format!("a height is 1 or 2, not {height}")),
        }
    }
}

/// The knight's walk. The three lists have an entry for the start and one for each move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    /// The interval of the late writes, if there are any.
    pub k: Option<usize>,
    /// The squares visited.
    pub squares: Vec<Square>,
    /// Their heights.
    pub heights: Vec<Height>,
    /// The score on arriving there.
    pub scores: Vec<u64>,
}

impl Route {
    /// The move that lands on each square of the board, in reading order.
    pub(crate) fn moves_by_square(&self, shape: Shape) -> Vec<Option<usize>> {
        let mut moves = vec![None; shape.area()];
        for (at, &square) in self.squares.iter().enumerate() {
            if let Some(index) = shape.index(square) {
                moves[index] = Some(at);
            }
        }
        moves
    }

    /// Each unvisited square, with the sum of the scores on its visited orthogonal neighbours.
    pub fn neighbour_sums(&self, shape: Shape) -> Vec<(Square, u64)> {
        let moves = self.moves_by_square(shape);
        let score = |square| self.scores.get(moves[shape.index(square)?]?);
        let unvisited = shape.squares().filter(|&square| score(square).is_none());
        unvisited.map(|square| (square, shape.sides(square).filter_map(score).sum())).collect()
    }

    /// The total of the [neighbour sums](Self::neighbour_sums).
    pub fn answer(&self, shape: Shape) -> u64 {
        self.neighbour_sums(shape).iter().map(|(_, sum)| sum).sum()
    }
}

/// A filled grid, as the square of each number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Numbering {
    /// The squares of 1, 2, 3 and so on.
    pub path: Vec<Square>,
}

impl Numbering {
    /// The numbering that visits `path` in order.
    pub fn new(path: Vec<Square>) -> Self {
        Self { path }
    }

    /// The number on each square of the board in reading order, with `None` where there is none.
    pub fn numbers(&self, shape: Shape) -> Vec<Option<u16>> {
        let mut numbers = vec![None; shape.area()];
        for (&square, number) in self.path.iter().zip(1..=u16::MAX) {
            if let Some(index) = shape.index(square) {
                numbers[index] = Some(number);
            }
        }
        numbers
    }

    /// The letters along the path, if the tour has labels.
    pub fn message(&self, tour: &Tour) -> Option<String> {
        let labels = Some(&tour.clues().labels).filter(|labels| !labels.is_empty())?;
        let letter = |at: &Square| labels.get(usize::from(at.row))?.get(usize::from(at.column));
        self.path.iter().map(letter).collect()
    }

    /// The filled grid in reading order. Unlike [`numbers`](Self::numbers), it tells a square that
    /// the path skips, which is empty, from a hole.
    pub fn cells(&self, tour: &Tour) -> Vec<Cell> {
        let cell = |(number, &own): (Option<u16>, &Cell)| match own {
            Cell::Hole => Cell::Hole,
            _ => number.map_or(Cell::Empty, Cell::Given),
        };
        self.numbers(tour.shape()).into_iter().zip(tour.cells()).map(cell).collect()
    }
}
