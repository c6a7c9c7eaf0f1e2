//! Hexagons in rows, every other row half a cell to the right.
//!
//! ```text
//! row 0   a b c       With the odd rows indented, e touches
//! row 1    d e f      b and c above, and h and i below.
//! row 2   g h i
//! ```

use serde::{Deserialize, Serialize};

use super::Square;

/// Which rows of hexagons stand half a cell to the right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Indented {
    /// Rows 1, 3, 5 and so on.
    #[default]
    Odd,
    /// Rows 0, 2, 4 and so on.
    Even,
}

impl Indented {
    /// Whether `row` is one of them.
    pub fn includes(self, row: u16) -> bool {
        (row % 2 == 1) == (self == Self::Odd)
    }

    /// The rows down and columns right to each neighbour of a cell in `row`.
    pub(crate) fn offsets(self, row: u16) -> [(i32, i32); 6] {
        let right = i32::from(self.includes(row));
        [(-1, right - 1), (-1, right), (0, -1), (0, 1), (1, right - 1), (1, right)]
    }

    /// Cube coordinates, which add up to 0. The board's turns and reflections permute them.
    pub(crate) fn cube(self, square: Square) -> [i32; 3] {
        let row = i32::from(square.row);
        let slant = i32::from(square.column) - self.lag(square.row);
        [row, slant, -row - slant]
    }

    pub(crate) fn square(self, [row, slant, third]: [i32; 3]) -> Option<Square> {
        let on_row = u16::try_from(row).ok().filter(|_| row + slant + third == 0)?;
        Some(Square::new(on_row, u16::try_from(slant + self.lag(on_row)).ok()?))
    }

    /// The columns that a line down and to the right has crossed by `row`.
    fn lag(self, row: u16) -> i32 {
        (i32::from(row) + i32::from(self == Self::Even)) / 2
    }
}
