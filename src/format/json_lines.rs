//! Tours as JSON Lines. The same objects are also taken pretty-printed, or as the lines of a list.

use std::fmt;

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};

use super::hints::Stated;
use super::lines::{Line, Lines};
use super::{Hints, InputError};
use crate::board::Leap;
use crate::puzzle::{Cell, Puzzle};

#[derive(Deserialize)]
#[serde(expecting = "an object with `id`, `kind` and `rows`, one a line")]
struct Entry {
    id: Option<serde_json::Value>,
    kind: Option<String>,
    rows: Vec<Vec<JsonCell>>,
    closed: Option<bool>,
    moves: Option<Vec<Leap>>,
}

pub(super) fn begins(opening: &str) -> bool {
    opening.starts_with("{\"") || opening.starts_with("[{\"")
}

pub(super) fn puzzles<'a>(
    lines: Lines<'a>,
    file_name: String,
    hints: &'a Hints,
) -> impl Iterator<Item = Result<Puzzle, InputError>> + 'a {
    objects(lines, super::lines::MOST_BYTES).map(move |object| {
        let (line, Entry { id, kind, rows, closed, moves }) = object?;
        let name = match id {
            Some(serde_json::Value::String(id)) => id,
            Some(id) => id.to_string(),
            None => format!("{file_name}:{}", line.number),
        };
        let tour = hints.tour(Stated { kind: kind.as_deref(), closed, moves }, &cells(rows));
        Ok(Puzzle::new(
            name,
            tour.map_err(|invalid| {
                InputError::at(&line, invalid.cause.replace("`grid`", "`rows`"))
            })?,
        ))
    })
}

/// Each object, with the line that it starts on.
pub(super) fn objects<'a, T: DeserializeOwned>(
    mut lines: Lines<'a>,
    most_bytes: usize,
) -> impl Iterator<Item = Result<(Line, T), InputError>> + 'a {
    let holds_nothing =
        |text: &str| matches!(text.trim(), "" | "[" | "]") || text.trim_start().starts_with('#');
    std::iter::from_fn(move || {
        let first =
            lines.find(|line| !line.as_ref().is_ok_and(|line| holds_nothing(&line.text)))?;
        Some(first.and_then(|first| object(first, &mut lines, most_bytes)))
    })
}

fn object<T: DeserializeOwned>(
    first: Line,
    rest: &mut Lines,
    most_bytes: usize,
) -> Result<(Line, T), InputError> {
    let mut pretty = String::new();
    if first.text.trim() == "{" {
        // A pretty printer closes an object at the indentation where it opened it.
        let close = first.text.trim_end().replace('{', "}");
        pretty.push('{');
        for line in rest {
            let line = line?;
            pretty.extend(["\n", &line.text]);
            if line.text.starts_with(&close) || pretty.len() > most_bytes {
                break;
            }
        }
    }
    let text = if pretty.is_empty() { &first.text } else { &pretty };
    match serde_json::from_str(text.trim_end().trim_end_matches(',')) {
        Ok(value) => Ok((first, value)),
        Err(error) => {
            let (offset, message) = (error.line().saturating_sub(1), error.to_string());
            let line = Line {
                number: first.number + offset,
                text: text.lines().nth(offset).unwrap_or("").to_owned(),
            };
            let cause = message.rsplit_once(" at line ").map_or(&message[..], |(cause, _)| cause);
            Err(InputError::at(&line, format!("bad JSON at column {}: {cause}", error.column())))
        }
    }
}

pub(super) fn cells(rows: Vec<Vec<JsonCell>>) -> Vec<Vec<Cell>> {
    rows.into_iter().map(|row| row.into_iter().map(|cell| cell.0).collect()).collect()
}

pub(super) struct JsonCell(Cell);

impl<'de> Deserialize<'de> for JsonCell {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CellVisitor).map(Self)
    }
}

struct CellVisitor;

impl de::Visitor<'_> for CellVisitor {
    type Value = Cell;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a given from 1 to 1,024, 0 for an empty square or -1 for a hole")
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Cell, E> {
        match number {
            -1 => Ok(Cell::Hole),
            0 => Ok(Cell::Empty),
            _ => u16::try_from(number)
                .map(Cell::Given)
                .map_err(|_| E::invalid_value(de::Unexpected::Signed(number), &self)),
        }
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Cell, E> {
        let signed = i64::try_from(number)
            .map_err(|_| E::invalid_value(de::Unexpected::Unsigned(number), &self))?;
        self.visit_i64(signed)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Cell, E> {
        if number.fract() != 0.0 || number.abs() > 1e9 {
            return Err(E::invalid_value(de::Unexpected::Float(number), &self));
        }
        self.visit_i64(number as i64)
    }

    fn visit_unit<E: de::Error>(self) -> Result<Cell, E> {
        Ok(Cell::Empty)
    }
}
