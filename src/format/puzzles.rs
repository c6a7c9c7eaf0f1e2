//! Telling the formats apart, and reading a file's puzzles one at a time.

use std::io::Read;
use std::path::Path;

use super::error::{InputError, Reading, Warning};
use super::grid::{self, Origin};
use super::hints::Hints;
use super::lines::{Lines, MOST_BYTES, lines, opening};
use super::{graph, json, json_lines, toml_file};
use crate::puzzle::Puzzle;

/// The puzzles of one file, read as they are asked for. A bad one does not hide those after it.
pub struct Puzzles<'a> {
    file: String,
    items: Box<dyn Iterator<Item = Reading<Puzzle>> + 'a>,
    is_first: bool,
    warnings: Vec<Warning>,
}

impl Iterator for Puzzles<'_> {
    type Item = Result<Puzzle, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.warnings.clear();
        let is_first = std::mem::take(&mut self.is_first);
        let nothing =
            || is_first.then(|| Err(InputError::new("no puzzle found: the file is empty")));
        Some(match self.items.next().or_else(nothing)? {
            Ok((puzzle, doubts)) => {
                self.warnings.extend(doubts.into_iter().map(|doubt| doubt.in_file(&self.file)));
                Ok(puzzle)
            }
            Err(error) => Err(error.in_file(&self.file)),
        })
    }
}

impl Puzzles<'_> {
    /// Where the puzzle that [`next`](Iterator::next) last gave may have been misread.
    ///
    /// ```
    /// use knightsweep::format::{Hints, read_puzzles};
    ///
    /// let mut hints = Hints::default();
    /// hints.kind = Some("hidato".to_owned());
    /// let mut puzzles = read_puzzles("sheet.csv", "1,,\n,4,".as_bytes(), &hints);
    /// assert!(puzzles.next().unwrap().is_ok());
    /// assert!(puzzles.warnings()[0].to_string().contains("the last column"));
    /// ```
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The file's puzzle, where it must hold just one.
    pub fn only(mut self) -> Result<Puzzle, InputError> {
        match (self.next().transpose()?, self.next().transpose()?) {
            (Some(puzzle), None) => Ok(puzzle),
            _ => Err(InputError::new("there are several puzzles here, but just one is needed")
                .in_file(&self.file)),
        }
    }
}

/// Reads TOML, JSON Lines, typed grids or a graph. `file` is the name for messages, and for puzzles that
/// have none of their own. There is always at least one item.
pub fn read_puzzles<'a>(file: &str, input: impl Read + 'a, hints: &'a Hints) -> Puzzles<'a> {
    let (opening, lines) = opening(lines(input, MOST_BYTES));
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
    let extension =
        path.extension().map(|extension| extension.to_string_lossy().to_ascii_lowercase());
    let items: Box<dyn Iterator<Item = _>> = match extension.as_deref() {
        _ if json::begins(opening) => Box::new(json_lines::puzzles(lines, name, hints)),
        Some("jsonl" | "ndjson") => Box::new(json_lines::puzzles(lines, name, hints)),
        Some("toml") => Box::new(toml_file::puzzles(lines, name, hints)),
        _ if toml_file::begins(opening) => Box::new(toml_file::puzzles(lines, name, hints)),
        _ if hints.is_kind("graph") => Box::new(std::iter::once(graph::puzzle(lines, name, hints))),
        _ => Box::new(typed(lines, name, hints)),
    };
    Puzzles { file: file.to_owned(), items, is_first: true, warnings: Vec::new() }
}

/// Reads text that holds exactly one puzzle. For its warnings, use [`read_puzzles`].
pub fn parse_puzzle(text: &str, hints: &Hints) -> Result<Puzzle, InputError> {
    read_puzzles("puzzle", text.as_bytes(), hints).only()
}

fn typed<'a>(
    lines: Lines<'a>,
    file_name: String,
    hints: &'a Hints,
) -> impl Iterator<Item = Reading<Puzzle>> + 'a {
    grid::grids(lines, Origin::File, hints).zip(1usize..).map(move |(grid, number)| {
        let grid = grid?;
        let top = grid.lines[0].clone();
        let (tour, doubts) =
            grid.tour(hints, None, |invalid| InputError::at(&top, invalid.cause))?;
        let name = if number == 1 { file_name.clone() } else { format!("{file_name} #{number}") };
        Ok((Puzzle::new(name, tour), doubts))
    })
}
