//! A grid once it is read, and refusals that show how it was read.

use super::hexagons;
use crate::board::{Indented, Shape};
use crate::format::error::{InputError, Line, Reading, Warning};
use crate::format::hints::Hints;
use crate::puzzle::{Cell, Invalid, Place, Step, Tour};

/// Where a grid stands, which settles some of its readings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::format) enum Origin {
    /// In a file of grids.
    File,
    /// Under a key, where the program writes grids too.
    Key,
    /// In a claimed solution for a board of this shape.
    Solution(Shape),
}

/// Rows of cells, not yet known to make a puzzle. There is at least one.
pub(in crate::format) struct Grid {
    pub cells: Vec<Vec<Cell>>,
    /// The line of each row.
    pub lines: Vec<Line>,
    /// The row of its `0`, if it has just one.
    pub lone_zero: Option<usize>,
    pub doubts: Vec<Warning>,
}

impl Grid {
    /// The tour of these cells. `stated` is what a key says of hexagons' rows, and `at_key` places a
    /// fault that is not in the grid.
    pub fn tour(
        mut self,
        hints: &Hints,
        stated: Option<Indented>,
        at_key: impl FnOnce(Invalid) -> InputError,
    ) -> Reading<Tour> {
        let mut step = hints.step();
        if let Ok(Step::Hex(indented)) = &mut step {
            let shown = hexagons::align(&mut self.cells, &self.lines)
                .map_err(|error| self.refusal(error))?;
            if shown.zip(stated).is_some_and(|(shown, stated)| shown != stated) {
                let cause = "the grid is indented the other way from what `indented` says";
                return Err(InputError::at(&self.lines[0], cause));
            }
            *indented = shown.or(stated).unwrap_or_default();
        }
        let tour = step.and_then(|step| Tour::new(step, hints.closed, &self.cells));
        let invalid = match tour.and_then(|tour| hints.complete(tour)) {
            Ok(tour) => return Ok((tour, self.doubts)),
            Err(invalid) => invalid,
        };
        let row = match invalid.place {
            Place::Row("grid", row) => row,
            Place::Key("grid") => 0,
            _ => return Err(at_key(invalid)),
        };
        let cause = invalid.cause.replace("`grid`", "the grid");
        Err(self.refusal(InputError::at(&self.lines[row], cause)))
    }

    pub fn refusal(&self, error: InputError) -> InputError {
        error.with_notes(self.picture()).with_doubts(&self.doubts)
    }

    /// The top left corner of the grid, as it was read.
    fn picture(&self) -> Vec<String> {
        const MOST_ROWS: usize = 12;
        const MOST_COLUMNS: usize = 20;
        let shown = || self.cells.iter().take(MOST_ROWS);
        let mark = |cell: &Cell| match cell {
            Cell::Hole => "#".to_owned(),
            Cell::Empty => ".".to_owned(),
            Cell::Given(number) => number.to_string(),
        };
        let width = shown().flatten().map(|cell| mark(cell).len() + 1).max().unwrap_or(0);
        let row = |(cells, line): (&Vec<Cell>, &Line)| {
            let marks = cells.iter().take(MOST_COLUMNS).map(mark);
            let marks: String = marks.map(|mark| format!("{mark:>width$}")).collect();
            let more = if cells.len() > MOST_COLUMNS { " …" } else { "" };
            format!("{:>6} |{marks}{more}", line.number)
        };
        let mut picture = vec!["read as (. is an empty square, # a hole):".to_owned()];
        picture.extend(shown().zip(&self.lines).map(row));
        picture.extend((self.cells.len() > MOST_ROWS).then(|| format!("{:>6}", "…")));
        picture
    }
}
