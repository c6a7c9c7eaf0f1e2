//! Telling the formats apart, and reading a file's puzzles one at a time.

use std::io::Read;
use std::path::Path;

use super::lines::{Line, Lines, MOST_BYTES, lines};
use super::{Hints, InputError, grid, json_lines, toml_file};
use crate::puzzle::Puzzle;

/// The puzzles of one file, read as they are asked for. A bad one does not hide those after it.
pub struct Puzzles<'a> {
    file: String,
    items: Box<dyn Iterator<Item = Result<Puzzle, InputError>> + 'a>,
    is_first: bool,
}

impl Iterator for Puzzles<'_> {
    type Item = Result<Puzzle, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        let is_first = std::mem::take(&mut self.is_first);
        let nothing = || {
            is_first.then(|| {
                Err(InputError::new("no puzzle found: the file is empty or holds no grid (part cells with spaces or commas)"))
            })
        };
        Some(self.items.next().or_else(nothing)?.map_err(|error| error.in_file(&self.file)))
    }
}

/// Reads TOML, JSON Lines or typed grids. `file` is the name for messages, and for puzzles that
/// have none of their own. There is always at least one item.
pub fn read_puzzles<'a>(file: &str, input: impl Read + 'a, hints: &'a Hints) -> Puzzles<'a> {
    let path = Path::new(file);
    let name = path.file_stem().map_or(file.into(), |stem| stem.to_string_lossy()).into_owned();
    let extension =
        path.extension().map(|extension| extension.to_string_lossy().to_ascii_lowercase());
    let (opening, lines) = opening(lines(input, MOST_BYTES));
    let items: Box<dyn Iterator<Item = _>> = match extension.as_deref() {
        _ if json_lines::begins(&opening) => Box::new(json_lines::puzzles(lines, name, hints)),
        Some("jsonl" | "ndjson") => Box::new(json_lines::puzzles(lines, name, hints)),
        Some("toml") => Box::new(toml_file::puzzles(lines, name, hints)),
        _ if toml_file::begins(&opening) => Box::new(toml_file::puzzles(lines, name, hints)),
        _ => Box::new(grid::puzzles(lines, name, hints)),
    };
    Puzzles { file: file.to_owned(), items, is_first: true }
}

/// Reads text that holds exactly one puzzle.
pub fn parse_puzzle(text: &str, hints: &Hints) -> Result<Puzzle, InputError> {
    read_puzzles("puzzle", text.as_bytes(), hints).only()
}

impl Puzzles<'_> {
    /// The file's puzzle, where it must hold just one.
    pub fn only(mut self) -> Result<Puzzle, InputError> {
        match (self.next().transpose()?, self.next().transpose()?) {
            (Some(puzzle), None) => Ok(puzzle),
            _ => Err(InputError::new("there are several puzzles here, but just one is needed")
                .in_file(&self.file)),
        }
    }
}

/// The start of the first lines that are not blank or comments, and all the lines, still unread.
pub(super) fn opening(mut lines: Lines<'_>) -> (String, Lines<'_>) {
    const MOST_LINES: usize = 4096;
    let (mut opening, mut seen) = (String::new(), Vec::new());
    while opening.len() < 3
        && seen.len() < MOST_LINES
        && let Some(line) = lines.next()
    {
        if let Ok(Line { text, .. }) = &line
            && !text.trim_start().starts_with('#')
        {
            opening.extend(text.chars().filter(|c| !c.is_whitespace()).take(80));
        }
        seen.push(line);
    }
    (opening, Box::new(seen.into_iter().chain(lines)))
}
