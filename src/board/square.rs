//! Coordinates, and the rectangle they live in.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A square, counted from 0 with row 0 at the top. In JSON it is `[row, column]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[u16; 2]", into = "[u16; 2]")]
pub struct Square {
    /// The row, from the top.
    pub row: u16,
    /// The column, from the left.
    pub column: u16,
}

impl Square {
    /// The square in `row` and `column`.
    pub const fn new(row: u16, column: u16) -> Self {
        Self { row, column }
    }
}

/// Reading order.
impl Ord for Square {
    // As one number, since sorting a long list of tours is mostly this.
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |square: &Self| u32::from(square.row) << 16 | u32::from(square.column);
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Square {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<[u16; 2]> for Square {
    fn from([row, column]: [u16; 2]) -> Self {
        Self { row, column }
    }
}

impl From<Square> for [u16; 2] {
    fn from(square: Square) -> Self {
        [square.row, square.column]
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}]", self.row, self.column)
    }
}

/// The size of a rectangular board.
///
/// ```
/// use knightsweep::board::{Shape, Square};
///
/// let shape: Shape = "3x4".parse()?;
/// assert_eq!(shape.index(Square::new(2, 1)), Some(9));
/// assert_eq!(shape.index(Square::new(0, 4)), None);
/// # Ok::<(), knightsweep::board::ParseShapeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// The number of rows.
    pub rows: u16,
    /// The number of columns.
    pub columns: u16,
}

impl Shape {
    /// Where a half turn of the board takes a square. One that is off the board stays off it.
    pub(crate) fn opposite(self, square: Square) -> Square {
        let mirror = |length: u16, at: u16| (length - 1).wrapping_sub(at);
        Square::new(mirror(self.rows, square.row), mirror(self.columns, square.column))
    }

    /// A board of `rows` by `columns`.
    pub const fn new(rows: u16, columns: u16) -> Self {
        Self { rows, columns }
    }

    /// The number of squares.
    pub fn area(self) -> usize {
        usize::from(self.rows) * usize::from(self.columns)
    }

    /// The square's position in reading order, if it is on the board.
    pub fn index(self, square: Square) -> Option<usize> {
        (square.row < self.rows && square.column < self.columns).then(|| {
            usize::from(square.row) * usize::from(self.columns) + usize::from(square.column)
        })
    }

    /// Every square, in reading order.
    pub fn squares(self) -> impl Iterator<Item = Square> + Clone {
        (0..self.rows)
            .flat_map(move |row| (0..self.columns).map(move |column| Square { row, column }))
    }

    pub(crate) fn is_shape_of<T>(self, rows: &[Vec<T>]) -> bool {
        rows.len() == usize::from(self.rows)
            && rows.iter().all(|row| row.len() == usize::from(self.columns))
    }

    /// The square at a position in reading order.
    pub(crate) fn square(self, index: usize) -> Square {
        let columns = usize::from(self.columns);
        Square::new((index / columns) as u16, (index % columns) as u16)
    }

    /// The square so many rows down and columns right, if it is on the board.
    pub(crate) fn offset(self, from: Square, (down, right): (i32, i32)) -> Option<Square> {
        let row = u32::from(from.row).wrapping_add_signed(down);
        let column = u32::from(from.column).wrapping_add_signed(right);
        (row < self.rows.into() && column < self.columns.into())
            .then_some(Square::new(row as u16, column as u16))
    }

    /// The squares that share a side with `square`.
    pub(crate) fn sides(self, square: Square) -> impl Iterator<Item = Square> {
        [(-1, 0), (0, -1), (0, 1), (1, 0)].into_iter().filter_map(move |by| self.offset(square, by))
    }

    /// Reads a chess name, where `a1` is the bottom-left square. A file past the board's edge
    /// is left for the caller to report.
    pub fn chess_square(self, name: &str) -> Option<Square> {
        let file = name.bytes().next().filter(u8::is_ascii_alphabetic)?.to_ascii_lowercase();
        let rank = name[1..].parse::<u16>().ok().filter(|&rank| rank > 0)?;
        Some(Square::new(self.rows.checked_sub(rank)?, u16::from(file - b'a')))
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}

/// The text was not of the form `8x8`.
#[derive(Clone, Debug, thiserror::Error)]
#[error("expected ROWSxCOLUMNS, such as 8x8, each from 1 to 65,535")]
#[non_exhaustive]
pub struct ParseShapeError;

impl FromStr for Shape {
    type Err = ParseShapeError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let side =
            |text: &str| text.trim().parse().ok().filter(|&side| side > 0).ok_or(ParseShapeError);
        let (rows, columns) = text.split_once(['x', 'X', '×']).ok_or(ParseShapeError)?;
        Ok(Self::new(side(rows)?, side(columns)?))
    }
}
