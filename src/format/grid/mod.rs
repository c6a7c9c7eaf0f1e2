//! Grids as people type and save them.
//!
//! `scan` cuts lines into fields, `marks` says what a field means, `row` tells titles from typos,
//! `blocks` groups rows, and `layout` turns a block into cells. Where two readings are possible and
//! nothing settles it, the grid is refused.

mod blocks;
mod layout;
mod marks;
mod row;
mod scan;

use super::hints::Stated;
use super::lines::{Line, Lines};
use super::{Hints, InputError};
use crate::puzzle::{Cell, Place, Puzzle};

/// Rows of cells, not yet known to make a puzzle. There is at least one.
pub(super) struct Grid {
    pub cells: Vec<Vec<Cell>>,
    /// The line of each row.
    pub lines: Vec<Line>,
}

pub(super) fn grids<'a>(
    lines: Lines<'a>,
    hints: &'a Hints,
) -> impl Iterator<Item = Result<Grid, InputError>> + 'a {
    blocks::blocks(scan::scan(lines, hints)).map(layout::grid)
}

/// The grid of a TOML file.
pub(super) fn only(lines: Vec<Line>, hints: &Hints) -> Result<Option<Grid>, InputError> {
    let mut grids = grids(Box::new(lines.into_iter().map(Ok)), hints);
    match (grids.next().transpose()?, grids.next().transpose()?) {
        (_, Some(second)) => Err(InputError::at(
            &second.lines[0],
            "a second grid starts here, but `grid` holds just one",
        )),
        (first, None) => Ok(first),
    }
}

pub(super) fn puzzles<'a>(
    lines: Lines<'a>,
    file_name: String,
    hints: &'a Hints,
) -> impl Iterator<Item = Result<Puzzle, InputError>> + 'a {
    grids(lines, hints).zip(1usize..).map(move |(grid, number)| {
        let grid = grid?;
        let tour = hints.tour(Stated::default(), &grid.cells).map_err(|invalid| {
            let row = if let Place::Row(_, row) = invalid.place { row } else { 0 };
            InputError::at(&grid.lines[row], invalid.cause.replace("`grid`", "the grid"))
        })?;
        Ok(Puzzle::new(
            if number == 1 { file_name.clone() } else { format!("{file_name} #{number}") },
            tour,
        ))
    })
}
