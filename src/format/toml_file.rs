//! Puzzles as TOML: one to a file, or several, each under `[[puzzle]]`.

use serde::Deserialize;
use toml::{Spanned, Value};

use super::hints::Stated;
use super::lines::{Line, Lines, MOST_BYTES, joined};
use super::{Hints, InputError, grid};
use crate::board::{Leap, Shape, Square};
use crate::puzzle::{Clue, Invalid, Place, Puzzle, Rules, Schedule, Towers};

const SEPARATOR: &str = "[[puzzle]]";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    kind: Option<String>,
    name: Option<String>,
    grid: Option<Spanned<Value>>,
    closed: Option<bool>,
    moves: Option<Vec<Leap>>,
    regions: Option<Spanned<Value>>,
    clues: Option<Spanned<Value>>,
    start: Option<Value>,
    erased: Option<usize>,
    schedule: Option<ScheduleKeys>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScheduleKeys {
    every: usize,
    until: usize,
    k_min: Option<usize>,
    k_max: Option<usize>,
}

/// `opening` has no white space.
pub(super) fn begins(opening: &str) -> bool {
    let is_setting = opening.split_once('=').is_some_and(|(key, value)| {
        let is_known =
            ["kind", "name", "closed", "moves", "start", "erased", "regions", "schedule"]
                .contains(&key);
        is_known
            || (key.chars().all(|c| c.is_ascii_alphabetic())
                && value.starts_with(['"', '\''])
                && !key.is_empty())
    });
    is_setting
        || opening.starts_with(SEPARATOR)
        || opening.starts_with("[schedule]")
        || opening.starts_with("grid=[")
}

pub(super) fn puzzles<'a>(
    mut lines: Lines<'a>,
    file_name: String,
    hints: &'a Hints,
) -> impl Iterator<Item = Result<Puzzle, InputError>> + 'a {
    let mut next_document = move || {
        let (mut document, mut bytes) = (Vec::new(), 0);
        let has_keys = |document: &[Line]| document.iter().any(|line| !is_comment(&line.text));
        while let Some(mut line) = lines.next().transpose()? {
            bytes += line.text.len() + size_of::<Line>();
            if bytes > MOST_BYTES {
                lines = Box::new(std::iter::empty());
                return Err(InputError::at(&line, "the puzzle is longer than the limit of 4 MiB"));
            }
            match line.text.trim() {
                SEPARATOR if has_keys(&document) => break,
                SEPARATOR => line.text.clear(),
                "[puzzle.schedule]" => line.text = "[schedule]".to_owned(),
                _ => {}
            }
            document.push(line);
        }
        Ok(has_keys(&document).then(|| Document { text: joined(&document), lines: document }))
    };
    std::iter::from_fn(move || {
        Some(next_document().transpose()?.and_then(|document| document.puzzle(&file_name, hints)))
    })
}

fn is_comment(text: &str) -> bool {
    text.trim_start().chars().next().is_none_or(|first| first == '#')
}

struct Document {
    text: String,
    /// Never empty.
    lines: Vec<Line>,
}

impl Document {
    fn puzzle(&self, file_name: &str, hints: &Hints) -> Result<Puzzle, InputError> {
        let mut keys: Keys = toml::from_str(&self.text).map_err(|error| {
            let line = self.line_at(error.span().map_or(0, |span| span.start));
            let hint = if line.text.contains(['“', '”', '‘', '’']) {
                " (type straight quotes, not curly ones)"
            } else {
                ""
            };
            InputError::at(
                line,
                format!(
                    "{}{hint}",
                    error.message().replace("field", "key").replace("usize", "a whole number")
                ),
            )
        })?;
        let name = keys.name.take().unwrap_or_else(|| file_name.to_owned());
        let is_towers = keys
            .kind
            .as_ref()
            .map_or(keys.regions.is_some(), |kind| kind.trim().eq_ignore_ascii_case("towers"));
        let rules = if is_towers { self.towers(keys)? } else { self.tour(keys, hints)? };
        Ok(Puzzle::new(name, rules))
    }

    fn tour(&self, keys: Keys, hints: &Hints) -> Result<Rules, InputError> {
        let stated = || Stated {
            kind: keys.kind.as_deref(),
            closed: keys.closed,
            moves: keys.moves.clone(),
        };
        hints.step(stated()).map_err(|invalid| self.locate(invalid, &[]))?;
        let strays = [
            keys.regions.is_some(),
            keys.clues.is_some(),
            keys.start.is_some(),
            keys.erased.is_some(),
            keys.schedule.is_some(),
        ];
        self.refuse_strays(["regions", "clues", "start", "erased", "schedule"], strays, "a tour")?;
        let rows = self.rows("grid", keys.grid.as_ref())?;
        let grid =
            grid::only(rows, hints)?.ok_or_else(|| self.at_key("grid", "`grid` is empty"))?;
        let tour = hints.tour(stated(), &grid.cells);
        Ok(tour.map_err(|invalid| self.locate(invalid, &[("grid", &grid.lines)]))?.into())
    }

    fn towers(&self, keys: Keys) -> Result<Rules, InputError> {
        let strays = [keys.grid.is_some(), keys.closed.is_some(), keys.moves.is_some()];
        self.refuse_strays(["grid", "closed", "moves"], strays, "a tower puzzle")?;
        let (region_rows, clue_rows) = (
            self.rows("regions", keys.regions.as_ref())?,
            self.rows("clues", keys.clues.as_ref())?,
        );
        let clues = clue_rows
            .iter()
            .map(|row| row.text.split_whitespace().map(|mark| clue(mark, row)).collect());
        let clues: Vec<Vec<Clue>> = clues.collect::<Result<_, _>>()?;
        let is_one_column = clues.iter().all(|row| row.len() == 1);
        let regions: Vec<_> =
            region_rows.iter().map(|row| labels(&row.text, is_one_column)).collect();

        let Some(ScheduleKeys { every, until, k_min, k_max }) = keys.schedule else {
            return Err(
                self.at_key("kind", "`[schedule]` is missing, with its `every` and `until`")
            );
        };
        let start = self.start(keys.start, regions.len())?;
        let towers = Towers::new(
            &regions,
            &clues,
            start,
            Schedule { every, until, k_min, k_max },
            keys.erased.unwrap_or(0),
        );
        Ok(towers
            .map_err(|invalid| {
                self.locate(invalid, &[("regions", &region_rows), ("clues", &clue_rows)])
            })?
            .into())
    }

    fn start(&self, value: Option<Value>, rows: usize) -> Result<Square, InputError> {
        let shape = Shape::new(u16::try_from(rows).unwrap_or(u16::MAX).max(1), 1);
        let square = match value.unwrap_or_else(|| "a1".into()) {
            Value::String(name) => shape.chess_square(name.trim()),
            Value::Array(pair) if pair.len() == 2 => Value::Array(pair).try_into().ok(),
            _ => None,
        };
        square.ok_or_else(|| self.at_key("start", "`start` must be a square of the board: [row, column] from 0, or a name like \"a1\""))
    }

    fn refuse_strays<const N: usize>(
        &self,
        keys: [&str; N],
        present: [bool; N],
        family: &str,
    ) -> Result<(), InputError> {
        let stray = keys.into_iter().zip(present).find(|&(_, present)| present);
        stray.map_or(Ok(()), |(key, _)| {
            Err(self.at_key(key, format!("`{key}` is not a key of {family}")))
        })
    }

    /// The rows of a grid that is written as one text, or as a list of texts or of lists.
    fn rows(&self, key: &str, value: Option<&Spanned<Value>>) -> Result<Vec<Line>, InputError> {
        let value = value.ok_or_else(|| self.at_key("kind", format!("`{key}` is missing")))?;
        let (first, last) =
            (self.line_at(value.span().start).number, self.line_at(value.span().end).number);
        let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let row = |row: &Value| {
            row.as_array().map_or_else(
                || word(row),
                |cells| cells.iter().map(word).collect::<Vec<_>>().join(" "),
            )
        };
        let rows: Vec<String> = match value.get_ref() {
            Value::String(text) => text.lines().map(str::to_owned).collect(),
            Value::Array(rows) => rows.iter().map(row).collect(),
            _ => {
                return Err(self.at_key(
                    key,
                    format!("`{key}` must be rows of text between \"\"\" and \"\"\""),
                ));
            }
        };
        let opening = self.text[value.span()].lines().next().unwrap_or("").trim_end();
        let first = first + usize::from(matches!(opening, "\"\"\"" | "'''" | "["));
        let lines = rows
            .into_iter()
            .zip(first..)
            .map(|(text, number)| Line { number: number.min(last), text });
        Ok(lines
            .filter(|line| {
                line.text.contains(|c: char| !c.is_whitespace() || c == '\t' && key == "grid")
            })
            .collect())
    }

    fn line_at(&self, offset: usize) -> &Line {
        let index = self.text.as_bytes()[..offset.min(self.text.len())]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        &self.lines[index.min(self.lines.len() - 1)]
    }

    fn at_key(&self, key: &str, cause: impl Into<String>) -> InputError {
        let sets_key = |text: &str| {
            let mut settings =
                text.split(['{', ',']).map(|part| part.trim_start_matches([' ', '\t', '[']));
            settings.any(|part| {
                part.strip_prefix(key).is_some_and(|rest| rest.trim_start().starts_with(['=', ']']))
            })
        };
        let mut settings = self.lines.iter().filter(|line| !is_comment(&line.text));
        let line = settings.clone().find(|line| sets_key(&line.text)).or(settings.next());
        InputError::at(line.unwrap_or(&self.lines[0]), cause)
    }

    fn locate(&self, invalid: Invalid, grids: &[(&str, &[Line])]) -> InputError {
        let (Place::Key(key) | Place::Row(key, _)) = invalid.place;
        let rows = grids.iter().find(|(name, _)| *name == key).map(|(_, rows)| rows);
        match (invalid.place, rows) {
            (Place::Row(_, row), Some(rows)) => InputError::at(&rows[row], invalid.cause),
            _ => self.at_key(key, invalid.cause),
        }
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

fn clue(mark: &str, row: &Line) -> Result<Clue, InputError> {
    if mark.chars().all(|c| matches!(c, '.' | '-' | '_' | '·')) {
        Ok(Clue::Blank)
    } else if mark.chars().all(|c| c == '?') {
        Ok(Clue::Unknown)
    } else {
        let cause =
            || format!("`{mark}` is not a clue: expected `.`, `?` or a score from 0 to 4294967295");
        mark.parse().map(Clue::Score).map_err(|_| InputError::at(row, cause()))
    }
}
