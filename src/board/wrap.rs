//! Grids whose edges meet: cylinders and tori.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Shape, Square};

/// Which numbers are taken modulo the size of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wrap {
    /// The top row follows the bottom one.
    Rows,
    /// The left column follows the right one.
    Columns,
    /// A torus.
    Both,
}

impl Wrap {
    /// Whether the rows wrap, and whether the columns do.
    pub fn axes(self) -> [bool; 2] {
        [self != Self::Columns, self != Self::Rows]
    }

    /// The square so many rows down and columns right, unless that is past an edge that does not wrap.
    pub(crate) fn offset(self, shape: Shape, from: Square, by: (i32, i32)) -> Option<Square> {
        let along = |wraps, at: u16, by: i32, size: u16| match wraps {
            true => (i32::from(at) + by).rem_euclid(size.into()) - i32::from(at),
            false => by,
        };
        let [rows, columns] = self.axes();
        let down = along(rows, from.row, by.0, shape.rows);
        shape.offset(from, (down, along(columns, from.column, by.1, shape.columns)))
    }
}

impl FromStr for Wrap {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_ascii_lowercase().as_str() {
            "rows" => Ok(Self::Rows),
            "columns" => Ok(Self::Columns),
            "both" => Ok(Self::Both),
            _ => Err("expected rows, columns or both"),
        }
    }
}
