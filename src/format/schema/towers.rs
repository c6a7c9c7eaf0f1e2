//! The keys of a tower puzzle.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::document::{Document, Syntax};
use super::table::{self, CellTable};
use crate::board::{Shape, Square};
use crate::format::error::{InputError, Line};
use crate::puzzle::{Clue, Place, Schedule, Towers};

#[derive(Default, Serialize, Deserialize)]
pub(in crate::format) struct TowerKeys {
    kind: Option<String>,
    /// `[7, 0]` or `"a1"`.
    start: Option<Value>,
    erased: Option<usize>,
    schedule: Option<Schedule>,
    regions: Option<CellTable>,
    clues: Option<CellTable>,
}

impl TowerKeys {
    pub fn of(towers: &Towers, syntax: Syntax) -> Self {
        let (k_min, k_max) = towers.narrowed_intervals().map(|range| range.into_inner()).unzip();
        let label = |&region: &usize| towers.labels()[region].as_str().into();
        let mark = |(index, clue): (usize, &Clue)| match *clue {
            Clue::Score(score) => score.into(),
            Clue::Unknown => "?".into(),
            Clue::Blank if index == towers.start_index() => 0.into(),
            Clue::Blank => ".".into(),
        };
        let columns = towers.shape().columns;
        let marks = towers.clues().iter().enumerate().map(mark);
        Self {
            kind: Some("towers".to_owned()),
            start: Some(json!(towers.start())),
            erased: Some(towers.erased()).filter(|&erased| erased > 0),
            schedule: Some(Schedule { k_min, k_max, ..towers.schedule() }),
            regions: Some(CellTable::new(towers.regions().iter().map(label), columns, syntax)),
            clues: Some(CellTable::new(marks, columns, syntax)),
        }
    }

    pub fn read(self, document: &impl Document) -> Result<Towers, InputError> {
        let Self { kind: _, start, erased, schedule, regions, clues } = self;
        let region_rows = CellTable::rows(regions.as_ref(), "regions", document)?;
        let clue_rows = CellTable::rows(clues.as_ref(), "clues", document)?;
        let clues: Vec<Vec<Clue>> = clue_rows.iter().map(row_of_clues).collect::<Result<_, _>>()?;
        let is_one_column = clues.iter().all(|row| row.len() == 1);
        let regions: Vec<_> =
            region_rows.iter().map(|row| table::labels(&row.text, is_one_column)).collect();
        let Some(schedule) = schedule else {
            let cause = "`schedule` is missing, with its `every` and `until`";
            return Err(document.at_key("kind", cause));
        };
        let start = square(start.unwrap_or_else(|| "a1".into()), regions.len()).ok_or_else(|| {
            let cause = "`start` must be a square of the board: [row, column] from 0, or a name like \"a1\"";
            document.at_key("start", cause)
        })?;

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
