//! Values that give something for each square, such as `grid`, `regions` and `clues`.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::document::{Document, Syntax};
use crate::format::error::{InputError, Line};

/// One text with a row on each line, a list of texts, or a list of lists.
#[derive(Serialize, Deserialize)]
pub(super) struct CellTable(Value);

impl CellTable {
    /// In TOML a text with its columns lined up, and in JSON a list of lists.
    pub fn new(marks: impl Iterator<Item = Value>, columns: u16, syntax: Syntax) -> Self {
        if syntax == Syntax::Json {
            return Self(marks.collect::<Vec<_>>().chunks(columns.into()).collect());
        }
        let words: Vec<_> = marks.map(|mark| word(&mark)).collect();
        let width = words.iter().map(|word| word.chars().count()).max().unwrap_or(0);
        let row =
            |row: &[String]| row.iter().map(|word| format!("{word:>width$}")).join(" ") + "\n";
        Self(words.chunks(columns.into()).map(row).collect::<String>().into())
    }

    /// Labels, as a list of lists wherever text could not keep them apart.
    pub fn of_labels(rows: &[Vec<impl ToString>], syntax: Syntax) -> Option<Self> {
        let labels: Vec<_> = rows.iter().flatten().map(ToString::to_string).collect();
        let is_plain =
            labels.iter().flat_map(|it| it.chars()).all(|c| c.is_alphanumeric() || c == '#');
        let syntax = if is_plain { syntax } else { Syntax::Json };
        Some(Self::new(labels.into_iter().map(Value::from), rows.first()?.len() as u16, syntax))
    }

    /// The labels of a board with so many columns. A list of lists is taken as it stands.
    pub fn labels(
        &self,
        key: &str,
        columns: u16,
        document: &impl Document,
    ) -> Result<Vec<Vec<String>>, InputError> {
        let listed = |row: &Value| Some(row.as_array()?.iter().map(word).collect());
        if let Some(rows) = self.0.as_array().and_then(|rows| rows.iter().map(listed).collect()) {
            return Ok(rows);
        }
        let split = |row: &Line| {
            let text = row.text.trim();
            // With one letter for each column, a comma is a label too.
            let is_packed = key == "labels"
                && text.chars().count() == usize::from(columns)
                && !text.contains(' ');
            if is_packed {
                text.chars().map(String::from).collect()
            } else {
                labels(text, columns == 1)
            }
        };
        Ok(Self::rows(Some(self), key, document)?.iter().map(split).collect())
    }

    /// Moves some rows of a text half a cell to the right.
    pub fn indent(self, columns: u16, is_indented: impl Fn(u16) -> bool) -> Self {
        let Value::String(text) = &self.0 else { return self };
        let row = |(text, row): (&str, u16)| {
            let half = (text.len() + 1) / usize::from(columns) / 2;
            format!("{}{text}\n", " ".repeat(if is_indented(row) { half } else { 0 }))
        };
        Self(text.lines().zip(0..).map(row).collect::<String>().into())
    }

    /// The rows of the table under `key`, as text, without blank lines.
    pub fn rows(
        table: Option<&Self>,
        key: &str,
        document: &impl Document,
    ) -> Result<Vec<Line>, InputError> {
        let row = |row: &Value| match row {
            Value::Array(cells) => cells.iter().map(word).join(" "),
            _ => word(row),
        };
        let rows: Vec<String> = match table.map(|table| &table.0) {
            Some(Value::String(text)) => text.lines().map(str::to_owned).collect(),
            Some(Value::Array(rows)) => rows.iter().map(row).collect(),
            Some(_) => {
                let cause =
                    format!("`{key}` must be a list of rows, or text with a row on each line");
                return Err(document.at_key(key, cause));
            }
            None => return Err(document.at_key("kind", format!("`{key}` is missing"))),
        };
        // In a typed grid, tabs alone are a row of blank cells.
        let is_visible = |c: char| !c.is_whitespace() || c == '\t' && key == "grid";
        let rows = rows.into_iter().enumerate().filter(|(_, text)| text.contains(is_visible));
        Ok(rows.map(|(row, text)| Line { text, ..document.line_of_row(key, row) }).collect())
    }
}

/// A row of labels, typed with or without spaces.
pub(super) fn labels(row: &str, is_one_column: bool) -> Vec<String> {
    let words = row.split(|c: char| c.is_whitespace() || c == ',');
    let words = words.filter(|word| !word.is_empty()).collect_vec();
    match words[..] {
        [word] if !is_one_column => word.chars().map(String::from).collect(),
        _ => words.into_iter().map(String::from).collect(),
    }
}

fn word(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
