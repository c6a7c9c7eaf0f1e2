//! The keys of a puzzle, for TOML, JSON Lines and journals alike.
//!
//! A key is a field of [`TourKeys`] or [`TowerKeys`], with a line in its `of` and in its `read`.
//! The readers and writers learn of it from serde. Keys are written in the order of the fields,
//! and not at all if `None`. A journal knows its puzzle by that text, so a new key must be `None`
//! for every puzzle that could be stated without it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::document::{Document, Syntax};
use super::error::{InputError, Line, Reading};
use super::grid::{self, Grid, Origin};
use super::hints::Hints;
use super::json_cell::{self, JsonCell};
use super::table::Table;
use crate::board::{Leap, Shape, Square};
use crate::puzzle::{Cell, Clue, Place, Rules, Schedule, Step, Tour, Towers};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    Tour,
    Towers,
}

impl Family {
    pub fn of(kind: Option<&str>, document: &impl Document) -> Self {
        let implied = document.has("regions") && !document.has("rows");
        let is_towers = kind.map_or(implied, |kind| kind.trim().eq_ignore_ascii_case("towers"));
        if is_towers { Self::Towers } else { Self::Tour }
    }

    /// The names of its keys.
    pub fn keys(self) -> Vec<String> {
        let unset = match self {
            Self::Tour => json!(TourKeys::default()),
            Self::Towers => json!(TowerKeys::default()),
        };
        unset.as_object().into_iter().flat_map(|keys| keys.keys().cloned()).collect()
    }

    pub fn read(self, document: &impl Document, hints: &Hints) -> Reading<Rules> {
        match self {
            Self::Tour => {
                let (tour, doubts) = document.parse::<TourKeys>()?.read(document, hints)?;
                Ok((tour.into(), doubts))
            }
            Self::Towers => Ok((document.parse::<TowerKeys>()?.read(document)?.into(), Vec::new())),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct TourKeys {
    kind: Option<String>,
    moves: Option<Vec<Leap>>,
    closed: Option<bool>,
    grid: Option<Table>,
    /// JSON's form of the grid.
    rows: Option<Vec<Vec<JsonCell>>>,
}

impl TourKeys {
    pub fn of(tour: &Tour, syntax: Syntax) -> Self {
        let (cells, columns) = (tour.cells(), tour.shape().columns);
        let mark = |cell: &Cell| match *cell {
            Cell::Hole => "#".into(),
            Cell::Empty => ".".into(),
            Cell::Given(number) => number.into(),
        };
        let row = |row: &[Cell]| row.iter().copied().map(JsonCell).collect();
        Self {
            kind: Some(tour.step().kind().to_owned()),
            moves: matches!(tour.step(), Step::Leaper(_)).then(|| tour.step().leaps().to_vec()),
            closed: tour.is_closed().then_some(true),
            grid: (syntax == Syntax::Toml)
                .then(|| Table::new(cells.iter().map(mark), columns, syntax)),
            rows: (syntax == Syntax::Json).then(|| cells.chunks(columns.into()).map(row).collect()),
        }
    }

    fn read(self, document: &impl Document, flags: &Hints) -> Reading<Tour> {
        let Self { kind, moves, closed, grid, rows } = self;
        let takes_moves = kind.as_ref().is_none_or(|kind| kind == "leaper");
        let hints = Hints {
            moves: moves.or_else(|| flags.moves.clone().filter(|_| takes_moves)),
            kind: kind.or_else(|| flags.kind.clone()),
            closed: closed.unwrap_or(flags.closed),
            ..flags.clone()
        };
        hints.step().map_err(|invalid| document.locate(invalid))?;
        let grid = match rows {
            Some(rows) => numbered_grid(json_cell::cells(rows), document)?,
            None => typed_grid(grid.as_ref(), document, &hints)?,
        };
        grid.tour(|cells| hints.tour(cells), |invalid| document.locate(invalid))
    }
}

fn numbered_grid(cells: Vec<Vec<Cell>>, document: &impl Document) -> Result<Grid, InputError> {
    if cells.is_empty() {
        return Err(document.at_key("rows", "`rows` is empty"));
    }
    let lines = vec![document.line_of("rows"); cells.len()];
    Ok(Grid { cells, lines, lone_zero: None, doubts: Vec::new() })
}

fn typed_grid(
    table: Option<&Table>,
    document: &impl Document,
    hints: &Hints,
) -> Result<Grid, InputError> {
    let rows = Table::rows(table, "grid", document)?;
    let mut grids = grid::grids(Box::new(rows.into_iter().map(Ok)), Origin::Key, hints);
    match (grids.next().transpose()?, grids.next().transpose()?) {
        (_, Some(second)) => {
            let cause = "a second grid starts here, but `grid` holds just one";
            Err(InputError::at(&second.lines[0], cause))
        }
        (first, None) => first.ok_or_else(|| document.at_key("grid", "`grid` is empty")),
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct TowerKeys {
    kind: Option<String>,
    /// `[7, 0]` or `"a1"`.
    start: Option<Value>,
    erased: Option<usize>,
    schedule: Option<ScheduleKeys>,
    regions: Option<Table>,
    clues: Option<Table>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `every` and `until`")]
struct ScheduleKeys {
    every: usize,
    until: usize,
    k_min: Option<usize>,
    k_max: Option<usize>,
}

impl TowerKeys {
    pub fn of(towers: &Towers, syntax: Syntax) -> Self {
        let Schedule { every, until, .. } = towers.schedule();
        let (k_min, k_max) = towers.narrowed_intervals().map(|range| range.into_inner()).unzip();
        let label = |&region: &usize| towers.labels()[region].as_str().into();
        let mark = |(index, clue): (usize, &Clue)| match *clue {
            Clue::Score(score) => score.into(),
            Clue::Unknown => "?".into(),
            Clue::Blank if index == towers.start_index() => 0.into(),
            Clue::Blank => ".".into(),
        };
        let columns = towers.shape().columns;
        Self {
            kind: Some("towers".to_owned()),
            start: Some(json!(towers.start())),
            erased: Some(towers.erased()).filter(|&erased| erased > 0),
            schedule: Some(ScheduleKeys { every, until, k_min, k_max }),
            regions: Some(Table::new(towers.regions().iter().map(label), columns, syntax)),
            clues: Some(Table::new(towers.clues().iter().enumerate().map(mark), columns, syntax)),
        }
    }

    fn read(self, document: &impl Document) -> Result<Towers, InputError> {
        let Self { kind: _, start, erased, schedule, regions, clues } = self;
        let region_rows = Table::rows(regions.as_ref(), "regions", document)?;
        let clue_rows = Table::rows(clues.as_ref(), "clues", document)?;
        let clues: Vec<Vec<Clue>> = clue_rows.iter().map(row_of_clues).collect::<Result<_, _>>()?;
        let is_one_column = clues.iter().all(|row| row.len() == 1);
        let regions: Vec<_> =
            region_rows.iter().map(|row| labels(&row.text, is_one_column)).collect();
        let Some(ScheduleKeys { every, until, k_min, k_max }) = schedule else {
            let cause = "`schedule` is missing, with its `every` and `until`";
            return Err(document.at_key("kind", cause));
        };
        let start = square(start.unwrap_or_else(|| "a1".into()), regions.len()).ok_or_else(|| {
            let cause = "`start` must be a square of the board: [row, column] from 0, or a name like \"a1\"";
            document.at_key("start", cause)
        })?;
        let schedule = Schedule { every, until, k_min, k_max };
        Towers::new(&regions, &clues, start, schedule, erased.unwrap_or(0)).map_err(|invalid| {
            match invalid.place {
                Place::Row("regions", row) => InputError::at(&region_rows[row], invalid.cause),
                Place::Row("clues", row) => InputError::at(&clue_rows[row], invalid.cause),
                _ => document.locate(invalid),
            }
        })
    }
}

fn square(value: Value, rows: usize) -> Option<Square> {
    match value {
        Value::String(name) => {
            Shape::new(u16::try_from(rows).unwrap_or(u16::MAX).max(1), 1).chess_square(name.trim())
        }
        pair => serde_json::from_value(pair).ok(),
    }
}

/// A row of regions, typed with or without spaces.
fn labels(row: &str, is_one_column: bool) -> Vec<String> {
    let words: Vec<_> = row
        .split(|c: char| c.is_whitespace() || c == ',')
        .filter(|word| !word.is_empty())
        .collect();
    match words[..] {
        [word] if !is_one_column => word.chars().map(String::from).collect(),
        _ => words.into_iter().map(String::from).collect(),
    }
}

fn row_of_clues(row: &Line) -> Result<Vec<Clue>, InputError> {
    let clue = |mark: &str| {
        if mark.chars().all(|c| matches!(c, '.' | '-' | '_' | '·')) {
            Ok(Clue::Blank)
        } else if mark.chars().all(|c| c == '?') {
            Ok(Clue::Unknown)
        } else {
            let expected = "expected `.`, `?` or a score from 0 to 4294967295";
            let fault = |_| InputError::at(row, format!("`{mark}` is not a clue: {expected}"));
            mark.parse().map(Clue::Score).map_err(fault)
        }
    };
    row.text.split_whitespace().map(clue).collect()
}
