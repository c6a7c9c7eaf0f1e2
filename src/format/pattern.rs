//! Reading a pattern: the squares on which the generator is to put its givens.

use std::io::Read;

use super::error::{InputError, Line};
use super::grid::{self, Origin};
use super::lines::{MAX_BYTES, lines, opening};
use super::{Hints, json, puzzles, toml_file};
use crate::puzzle::{Cell, Rules};

/// A grid whose givens matter only by where they stand.
pub(crate) struct Pattern {
    /// Its rows, all of one length.
    pub rows: Vec<Vec<Cell>>,
}

impl Pattern {
    /// Reads a puzzle, or a typed grid in which numbers may repeat. In a grid with no number,
    /// `o`, `@`, `+` and the marks of a hole stand for givens. `file` is the name for messages.
    pub fn read(file: &str, input: impl Read, hints: &Hints) -> Result<Self, InputError> {
        Self::parse(file, input, hints).map_err(|error| error.in_file(file))
    }

    fn parse(file: &str, input: impl Read, hints: &Hints) -> Result<Self, InputError> {
        let (opening, lines) = opening(lines(input, MAX_BYTES));
        if json::begins(&opening) || toml_file::begins(&opening) {
            let Hints { as_shown, ignore_keys, .. } = hints.clone();
            let none = Hints { as_shown, ignore_keys, has_second_file: true, ..Hints::default() };
            let Rules::Tour(tour) = puzzles::of_lines(file, &opening, lines, &none).only()?.rules
            else {
                return Err(InputError::new(
                    "a pattern is a grid or a tour, and this is a tower puzzle",
                ));
            };
            let rows = tour.cells().chunks(tour.shape().columns.into()).map(<[_]>::to_vec);
            return Ok(Self { rows: rows.collect() });
        }
        let mut hints = hints.clone();
        hints.holes.extend(["o", "O", "@", "+"].map(str::to_owned));
        let lines = Box::new(lines.map(|line| line.map(spaced)));
        let grids: Result<Vec<_>, _> = grid::grids(lines, Origin::Key, &hints).take(2).collect();
        let Ok([mut grid]) = <[_; 1]>::try_from(grids?) else {
            return Err(InputError::new("a pattern is one grid, such as `x . .` on each line"));
        };
        if hints.is_kind("hex") {
            grid::align(&mut grid.cells, &grid.lines)?;
        }
        let width = grid.cells[0].len();
        if let Some(row) = grid.cells.iter().position(|row| row.len() != width) {
            let cause = format!("this row has {} squares, not {width}", grid.cells[row].len());
            return Err(grid.refusal(InputError::at(&grid.lines[row], cause)));
        }
        grid.confirm(&hints)?;
        if !grid.cells.iter().flatten().any(|cell| matches!(cell, Cell::Given(_))) {
            let marks = grid.cells.iter_mut().flatten().filter(|cell| **cell == Cell::Hole);
            marks.for_each(|cell| *cell = Cell::Given(1));
        }
        Ok(Self { rows: grid.cells })
    }
}

/// A pattern has no numbers of two digits, so its marks need nothing between them.
fn spaced(line: Line) -> Line {
    let marks = line.text.trim();
    if !marks.chars().all(|mark| ".-_0xX#*oO@+1".contains(mark)) {
        return line;
    }
    Line { text: marks.chars().flat_map(|mark| [mark, ' ']).collect(), ..line }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_reads_alike_however_it_is_typed() {
        let rows = [[Cell::Given(1), Cell::Empty], [Cell::Empty, Cell::Given(1)]];
        for text in ["x .\n. x", "10\r\n01"] {
            assert_eq!(Pattern::read("", text.as_bytes(), &Hints::default()).unwrap().rows, rows);
        }
    }
}
