//! The keys that give a tour's squares and givens.

use serde::{Deserialize, Serialize};

use super::cell::{self, JsonCell};
use super::document::{Document, Syntax};
use super::table::CellTable;
use crate::board::Indented;
use crate::format::error::InputError;
use crate::format::grid::{self, Grid, Origin};
use crate::format::hints::Hints;
use crate::puzzle::{Cell, Step, Tour};

#[derive(Default, Serialize, Deserialize)]
pub(in crate::format) struct GridKeys {
    indented: Option<Indented>,
    grid: Option<CellTable>,
    /// JSON's form of the grid.
    rows: Option<Vec<Vec<JsonCell>>>,
}

impl GridKeys {
    pub fn of(tour: &Tour, syntax: Syntax) -> Self {
        let cells = tour.cells();
        let columns = tour.shape().columns;
        let indented = if let Step::Hex(indented) = *tour.step() { Some(indented) } else { None };
        // Half of an even pitch is a whole number of spaces.
        let width = if indented.is_some() { 3 } else { 0 };
        let mark = |cell: &Cell| format!("{:>width$}", cell.mark()).into();
        let table = || {
            let table = CellTable::new(cells.iter().map(mark), columns, syntax);
            table.indent(columns, |row| indented.is_some_and(|it| it.includes(row)))
        };
        let row = |row: &[Cell]| row.iter().copied().map(JsonCell).collect();
        Self {
            indented: indented.filter(|&it| it != Indented::default()),
            grid: (syntax == Syntax::Toml).then(table),
            rows: (syntax == Syntax::Json).then(|| cells.chunks(columns.into()).map(row).collect()),
        }
    }

    pub fn read<D: Document>(self, document: &D, hints: &Hints) -> Result<Tour, InputError> {
        let Self { indented, grid, rows } = self;
        if indented.is_some() && !hints.is_kind("hex") {
            return Err(document.at_key("indented", "`indented` goes with the kind `hex`"));
        }
        let grid = match rows {
            Some(rows) if rows.is_empty() => return Err(document.at_key("rows", "`rows` is empty")),
            Some(rows) => {
                let lines = vec![document.line_of("rows"); rows.len()];
                Grid { cells: cell::cells(rows), lines, ..Grid::default() }
            }
            None if grid.is_none() && D::SYNTAX == Syntax::Json => {
                return Err(document.at_key("rows", "`rows` is missing"));
            }
            None => typed_grid(grid.as_ref(), document, hints)?,
        };
        grid.tour(hints, indented, |invalid| document.locate(invalid))
    }
}

fn typed_grid(
    table: Option<&CellTable>,
    document: &impl Document,
    hints: &Hints,
) -> Result<Grid, InputError> {
    let rows = CellTable::rows(table, "grid", document)?;
    let mut grids = grid::grids(Box::new(rows.into_iter().map(Ok)), Origin::Key, hints);
    match (grids.next().transpose()?, grids.next().transpose()?) {
        (_, Some(second)) => {
            let cause = "a second grid starts here, but `grid` holds just one";
            second.lines[0].fault(cause)
        }
        (first, None) => first.ok_or_else(|| document.at_key("grid", "`grid` is empty")),
    }
}
