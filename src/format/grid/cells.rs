//! The cells of a typed grid: their conversion to a tour, and the picture of them that an error
//! message shows.

use itertools::Itertools;

use super::hexagons;
use crate::board::{Indented, Shape, Square};
use crate::format::error::{Ambiguity, InputError, Line};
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
#[derive(Default)]
pub(in crate::format) struct Grid {
    pub cells: Vec<Vec<Cell>>,
    /// The line of each row.
    pub lines: Vec<Line>,
    /// The row of its `0`, if it has just one.
    pub lone_zero: Option<usize>,
    /// Those that are drawn.
    pub walls: Vec<[Square; 2]>,
    pub ambiguities: Vec<Ambiguity>,
}

impl Grid {
    /// The tour of these cells. `stated` is what a key says of hexagons' rows, and `at_key` places a
    /// fault that is not in the grid.
    pub fn tour(
        mut self,
        hints: &Hints,
        stated: Option<Indented>,
        at_key: impl FnOnce(Invalid) -> InputError,
    ) -> Result<Tour, InputError> {
        let mut step = hints.step();
        if let Ok(Step::Hex(indented)) = &mut step {
            let shown = hexagons::align(&mut self.cells, &self.lines)
                .map_err(|error| self.refusal(error))?;
            if shown.zip(stated).is_some_and(|(shown, stated)| shown != stated) {
                let cause = "the grid is indented the other way from what `indented` says";
                return self.lines[0].fault(cause);
            }
            *indented = shown.or(stated).unwrap_or_default();
        }
        let tour = step.and_then(|step| Tour::new(step, hints.closed, &self.cells));
        let invalid = match tour.and_then(|tour| hints.complete(tour.with_walls(&self.walls)?)) {
            Ok(tour) => return self.confirm(hints).map(|()| tour),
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

    pub fn confirm(&self, hints: &Hints) -> Result<(), InputError> {
        hints.confirm(&self.ambiguities, || self.picture())
    }

    /// `error`, with how the grid was read.
    pub fn refusal(&self, error: InputError) -> InputError {
        error.with_notes(self.picture()).with_ambiguities(&self.ambiguities)
    }

    /// The top left corner of the grid, as it was read.
    pub fn picture(&self) -> Vec<String> {
        const MAX_ROWS: usize = 12;
        const MAX_COLUMNS: usize = 20;
        let shown = || self.cells.iter().take(MAX_ROWS);

        let width = shown().flatten().map(|cell| cell.mark().len() + 1).max().unwrap_or(0);
        let row = |(cells, line): (&Vec<Cell>, &Line)| {
            let marks =
                cells.iter().take(MAX_COLUMNS).map(|it| format!("{:>width$}", it.mark())).join("");
            let more = if cells.len() > MAX_COLUMNS { " …" } else { "" };
            format!("{:>6} |{marks}{more}", line.number)
        };
        let size = format!("{}x{}", self.cells.len(), self.cells[0].len());
        let mut picture = vec![format!("read as {size} (. is an empty square, # a hole):")];
        picture.extend(shown().zip(&self.lines).map(row));
        picture.extend((self.cells.len() > MAX_ROWS).then(|| format!("{:>6}", "…")));
        let walls: Vec<_> = self.walls.iter().map(|[a, b]| format!("{a}|{b}")).collect();
        picture.extend((!walls.is_empty()).then(|| format!("walls: {}", walls.join(" "))));
        picture
    }
}
