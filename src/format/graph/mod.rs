//! Graphs in the formats of other programs: graph6, TSPLIB, DIMACS and edge lists.

mod dimacs;
mod edge_list;
mod graph6;
mod header;
mod listing;
mod other_formats;
mod records;
mod tsplib;

use super::error::{InputError, Line};
use super::hints::Hints;
use super::lines::{Lines, MAX_BYTES};
use crate::puzzle::Puzzle;

/// A graph for each line of graph6, and otherwise one for the file.
pub(super) fn puzzles<'a>(
    lines: Lines<'a>,
    file_name: String,
    hints: &'a Hints,
) -> Box<dyn Iterator<Item = Result<Puzzle, InputError>> + 'a> {
    let mut lines = lines.filter(|line| !line.as_ref().is_ok_and(|it| it.text.trim().is_empty()));
    let first: Vec<_> = lines.by_ref().take(2).collect();
    let is_graph6 = graph6::begins(first.iter().flatten());
    let lines = first.into_iter().chain(lines);
    if !is_graph6 {
        return Box::new(std::iter::once(whole_file(lines, file_name, hints)));
    }
    Box::new(lines.map(move |line| {
        let line = line?;
        graph6::read(&line)?.puzzle(format!("{file_name}:{}", line.number), &line, hints)
    }))
}

fn whole_file(
    input: impl Iterator<Item = Result<Line, InputError>>,
    file_name: String,
    hints: &Hints,
) -> Result<Puzzle, InputError> {
    let mut lines = Vec::new();
    let mut bytes = 0;
    for line in input {
        let line = line?;
        bytes += line.text.len() + 1;
        if bytes > MAX_BYTES {
            return line.fault("the graph is longer than the limit of 16 MiB");
        }
        lines.push(line);
    }
    let top = lines.first().ok_or_else(|| InputError::new("no graph found: the file is empty"))?;
    let listing = if tsplib::begins(top) {
        tsplib::read(&lines)
    } else if lines.iter().any(dimacs::is_problem_line) {
        dimacs::read(&lines)
    } else {
        edge_list::read(&lines)
    };
    listing?.puzzle(file_name, top, hints)
}
