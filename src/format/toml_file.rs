//! Puzzles as TOML: one to a file, or several, each under `[[puzzle]]`.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::error::{InputError, Line};
use super::hints::Hints;
use super::lines::{Lines, MAX_BYTES};
use super::schema::{Document, Family, Syntax};
use crate::puzzle::Puzzle;

const SEPARATOR: &str = "[[puzzle]]";

#[derive(Deserialize)]
struct Heading {
    name: Option<String>,
    kind: Option<String>,
}

pub(super) fn begins(opening: &str) -> bool {
    let is_setting = opening.split_once('=').is_some_and(|(key, value)| {
        let key = key.trim();
        let value = value.trim();
        // A program's source may give these names to a grid.
        let is_known =
            Family::any_has(key) && !matches!(key, "rows" | "grid" | "clues" | "givens" | "box");
        let is_word = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic());
        is_known || key == "name" || is_word && value.starts_with(['"', '\''])
    });
    let opening = opening.replace(char::is_whitespace, "");
    is_setting || [SEPARATOR, "[schedule]", "grid=["].iter().any(|start| opening.starts_with(start))
}

pub(super) fn puzzles<'a>(
    mut lines: Lines<'a>,
    file_name: String,
    hints: &'a Hints,
) -> impl Iterator<Item = Result<Puzzle, InputError>> + 'a {
    std::iter::from_fn(move || {
        let source = next_source(&mut lines).transpose()?;
        Some(source.and_then(|source| source.puzzle(&file_name, hints)))
    })
}

/// The lines up to the next puzzle. Each is parsed alone, so that a bad one spoils no other.
fn next_source(lines: &mut Lines) -> Result<Option<Source>, InputError> {
    let mut kept = Vec::new();
    let mut bytes = 0;
    let mut has_keys = false;
    let mut open_name: Option<&str> = None;
    while let Some(mut line) = lines.next().transpose()? {
        bytes += line.text.len() + size_of::<Line>();
        if bytes > MAX_BYTES {
            *lines = Box::new(std::iter::empty());
            return line.fault("the puzzle is longer than the limit of 16 MiB");
        }
        match line.text.trim() {
            text if open_name.is_some() => {
                open_name = open_name.filter(|quotes| !closes(text, quotes))
            }
            SEPARATOR if has_keys => break,
            SEPARATOR => line.text.clear(),
            text if text.starts_with("[puzzle.") => line.text = text.replacen("puzzle.", "", 1),
            text => open_name = opens_name(text),
        }
        has_keys |= line.text.trim_start().starts_with(|first| first != '#');
        kept.push(line);
    }
    Ok(has_keys.then(|| Source::new(kept)))
}

/// The quotes of a name that runs on past this line. Only a name can hold a line like a header.
fn opens_name(line: &str) -> Option<&'static str> {
    let value = line.strip_prefix("name")?.trim_start().strip_prefix('=')?.trim_start();
    let is_open =
        |quotes: &&str| value.strip_prefix(quotes).is_some_and(|rest| !closes(rest, quotes));
    ["\"\"\"", "'''"].into_iter().find(is_open)
}

fn closes(text: &str, quotes: &str) -> bool {
    text.replace(r"\\", " ").replace(r#"\""#, " ").contains(quotes)
}

/// The text of one puzzle.
struct Source {
    text: String,
    /// Never empty.
    lines: Vec<Line>,
    /// The offset at which each line starts.
    starts: Vec<usize>,
}

/// A source that is well-formed.
struct Parsed<'a> {
    source: &'a Source,
    root: Spanned<DeTable<'a>>,
}

impl Source {
    fn new(lines: Vec<Line>) -> Self {
        let start = |next: &mut usize, line: &Line| {
            Some(std::mem::replace(next, *next + line.text.len() + 1))
        };
        let text = lines.iter().flat_map(|line| [line.text.as_str(), "\n"]).collect();
        Self { text, starts: lines.iter().scan(0, start).collect(), lines }
    }

    fn puzzle(&self, file_name: &str, hints: &Hints) -> Result<Puzzle, InputError> {
        let root = DeTable::parse(&self.text).map_err(|error| self.fault(&error))?;
        let parsed = Parsed { source: self, root };
        let Heading { name, kind } = parsed.parse()?;
        let family = Family::of(kind.as_deref(), &parsed, hints);
        let rules = family.read(kind.as_deref(), &parsed, hints)?;
        Ok(Puzzle::new(name.unwrap_or_else(|| file_name.to_owned()), rules))
    }

    fn index_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    fn line_at(&self, offset: usize) -> &Line {
        &self.lines[self.index_at(offset)]
    }

    fn fault(&self, error: &toml::de::Error) -> InputError {
        let line = self.line_at(error.span().map_or(0, |span| span.start));
        let is_curly = line.text.contains(['“', '”', '‘', '’']);
        let hint = if is_curly { " (type straight quotes, not curly ones)" } else { "" };
        let cause = error.message().replace("field", "key").replace("usize", "a whole number");
        InputError::at(line, cause + hint)
    }
}

impl Document for Parsed<'_> {
    const SYNTAX: Syntax = Syntax::Toml;

    fn parse<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        T::deserialize(toml::Deserializer::from(self.root.clone()))
            .map_err(|error| self.source.fault(&error))
    }

    fn keys(&self) -> impl Iterator<Item = &str> {
        self.root.get_ref().keys().map(|key| &**key.get_ref())
    }

    fn line_of(&self, key: &str) -> Line {
        let root = self.root.get_ref();
        let inner_tables = root.values().filter_map(|value| value.get_ref().as_table());
        let found =
            [root].into_iter().chain(inner_tables).find_map(|table| table.get_key_value(key));
        let first = || root.keys().map(|key| key.span().start).min();
        let offset = found.map(|(key, _)| key.span().start).or_else(first);
        self.source.line_at(offset.unwrap_or(0)).clone()
    }

    fn line_of_row(&self, key: &str, row: usize) -> Line {
        let Some(value) = self.root.get_ref().get(key) else { return self.line_of(key) };
        let span = value.span();
        let source = self.source;
        let index = match value.get_ref() {
            DeValue::Array(rows) => {
                source.index_at(rows.get(row).map_or(span.start, |row| row.span().start))
            }
            _ => {
                // A line end right after the opening quotes is not part of the text.
                let text = &source.text[span.clone()];
                let skipped =
                    usize::from(text.starts_with("\"\"\"\n") || text.starts_with("'''\n"));
                (source.index_at(span.start) + skipped + row).min(source.index_at(span.end))
            }
        };
        source.lines[index].clone()
    }
}
