//! `--board`: one size, a range of them, or a box.

use std::str::FromStr;

use crate::board::{Cuboid, Shape};

#[derive(Clone, Copy)]
pub enum Size {
    Flat(Boards),
    Solid(Cuboid),
}

impl Size {
    pub fn flat(self) -> Option<Boards> {
        if let Self::Flat(boards) = self { Some(boards) } else { None }
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let sides =
            text.split(['x', 'X', '×']).map(|side| side.trim().parse().ok().filter(|&it| it > 0));
        match sides.collect::<Option<Vec<u16>>>().as_deref() {
            Some(&[layers, rows, columns]) => Ok(Self::Solid(Cuboid { layers, rows, columns })),
            _ => text.parse().map(Self::Flat),
        }
    }
}

/// From `first` to `last`, with each side that differs growing by one.
#[derive(Clone, Copy)]
pub struct Boards {
    first: Shape,
    last: Shape,
}

impl Boards {
    pub fn only(self) -> Option<Shape> {
        (self.first == self.last).then_some(self.first)
    }

    pub fn shapes(self) -> impl Iterator<Item = Shape> {
        let Self { first, last } = self;
        let grown = move |shape: &Shape| {
            let rows = shape.rows.saturating_add(1).min(last.rows);
            let columns = shape.columns.saturating_add(1).min(last.columns);
            (*shape != last).then_some(Shape::new(rows, columns))
        };
        std::iter::successors(Some(first), grown)
    }

    pub fn largest(self) -> Shape {
        self.last
    }

    /// The side of one of these boards that grows: the columns, unless only the rows do.
    pub fn growing_side(self, shape: Shape) -> u16 {
        let only_rows = self.first.columns == self.last.columns && self.only().is_none();
        if only_rows { shape.rows } else { shape.columns }
    }
}

impl FromStr for Boards {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        let shape = |text: &str| {
            text.parse().map_err(|error| {
                format!("{error}; or a range such as 5x6..5x40, or one box such as 4x4x4")
            })
        };
        let (first, last): (Shape, Shape) = (shape(first)?, shape(last.trim_start_matches('='))?);
        match (last.rows.checked_sub(first.rows), last.columns.checked_sub(first.columns)) {
            (Some(down), Some(across)) if down == 0 || across == 0 || down == across => {
                Ok(Self { first, last })
            }
            (Some(_), Some(_)) => {
                Err("where both sides grow, they must grow by as much, as in 4x5..8x9".to_owned())
            }
            _ => Err("a range runs from the smaller board to the larger".to_owned()),
        }
    }
}
