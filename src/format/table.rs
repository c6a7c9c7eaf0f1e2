//! Values that give something for each square, such as `grid`, `regions` and `clues`.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::document::{Document, Syntax};
use super::error::{InputError, Line};

/// One text with a row on each line, a list of texts, or a list of lists.
#[derive(Serialize, Deserialize)]
pub(super) struct Table(Value);

impl Table {
    /// In TOML a text with its columns lined up, and in JSON a list of lists.
    pub fn new(marks: impl Iterator<Item = Value>, columns: u16, syntax: Syntax) -> Self {
        if syntax == Syntax::Json {
            return Self(marks.collect::<Vec<_>>().chunks(columns.into()).collect());
        }
        let words: Vec<_> = marks.map(|mark| word(&mark)).collect();
        let width = words.iter().map(|word| word.chars().count()).max().unwrap_or(0);
        let row = |row: &[String]| {
            row.iter().map(|word| format!("{word:>width$}")).collect::<Vec<_>>().join(" ") + "\n"
        };
        Self(words.chunks(columns.into()).map(row).collect::<String>().into())
    }

    /// The rows of the table under `key`, as text, without blank lines.
    pub fn rows(
        table: Option<&Self>,
        key: &str,
        document: &impl Document,
    ) -> Result<Vec<Line>, InputError> {
        let row = |row: &Value| match row {
            Value::Array(cells) => cells.iter().map(word).collect::<Vec<_>>().join(" "),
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
        Ok(rows.map(|(row, text)| Line { number: document.row_number(key, row), text }).collect())
    }
}

fn word(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
