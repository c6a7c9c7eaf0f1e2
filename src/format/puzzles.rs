//! Telling the formats apart, and reading a file's puzzles one at a time.

use std::io::Read;
use std::path::Path;

use super::error::InputError;
use super::grid::{self, Origin};
use super::hints::Hints;
use super::lines::{Lines, MAX_BYTES, lines, opening};
use super::{graph, json, toml_file};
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
        let nothing =
            || is_first.then(|| Err(InputError::new("no puzzle found: the file is empty")));
        Some(self.items.next().or_else(nothing)?.map_err(|error| error.in_file(&self.file)))
    }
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

/// Reads TOML, JSON Lines, typed grids or graphs. `file` is the name for messages, and for puzzles
/// that have none of their own. There is always at least one item.
pub fn read_puzzles<'a>(file: &str, input: impl Read + 'a, hints: &'a Hints) -> Puzzles<'a> {
    let (opening, lines) = opening(lines(input, MAX_BYTES));
    of_lines(file, &opening, lines, hints)
}

pub(super) fn of_lines<'a>(
    file: &str,
    opening: &str,
    lines: Lines<'a>,
    hints: &'a Hints,
) -> Puzzles<'a> {
    let path = Path::new(file);
    let name = path.file_stem().map_or(file.into(), |stem| stem.to_string_lossy()).into_owned();
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let items: Box<dyn Iterator<Item = _>> =
        if json::begins(opening) || matches!(&*extension, "jsonl" | "ndjson") {
            Box::new(json::puzzles(lines, name, hints))
        } else if let Err(invalid) = hints.refuse_ignore_keys() {
            Box::new(std::iter::once(Err(InputError::new(invalid.cause))))
        } else if extension == "toml" || toml_file::begins(opening) {
            Box::new(toml_file::puzzles(lines, name, hints))
        } else if hints.is_kind("graph") {
            graph::puzzles(lines, name, hints)
        } else {
            Box::new(typed(lines, name, hints))
        };
    Puzzles { file: file.to_owned(), items, is_first: true }
}

/// Reads text that holds exactly one puzzle.
pub fn parse_puzzle(text: &str, hints: &Hints) -> Result<Puzzle, InputError> {
    read_puzzles("puzzle", text.as_bytes(), hints).only()
}

fn typed<'a>(
    lines: Lines<'a>,
    file_name: String,
    hints: &'a Hints,
) -> impl Iterator<Item = Result<Puzzle, InputError>> + 'a {
    grid::grids(lines, Origin::File, hints).zip(1usize..).map(move |(grid, number)| {
        let grid = grid?;
        let top = grid.lines[0].clone();
        let tour = grid.tour(hints, None, |invalid| InputError::at(&top, invalid.cause))?;
        let name = if number == 1 { file_name.clone() } else { format!("{file_name} #{number}") };
        Ok(Puzzle::new(name, tour))
    })
}
