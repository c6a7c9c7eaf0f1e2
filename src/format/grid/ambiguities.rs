//! Looks for signs that a grid's cells mean something other than they were read as.
//!
//! A sign never changes the reading. Its text states that reading, and the flag or edit that selects
//! each meaning.

use super::block::{Block, is_size_of};
use super::cells::Origin;
use super::drawing::misalignment;
use super::marks::{Mark, whole_number};
use super::row::{Form, Row};
use crate::board::Shape;
use crate::format::error::Ambiguity;
use crate::format::hints::Hints;

pub(super) fn of_cells(block: &Block, origin: Origin, hints: &Hints) -> Vec<Ambiguity> {
    let rows = &block.rows[..];
    if rows.is_empty() || matches!(origin, Origin::Solution(_)) {
        return Vec::new();
    }
    let mut found =
        vec![absent_mark(rows, hints), misalignment(rows).filter(|_| !hints.is_kind("hex"))];
    // The program's own spelling under a key leaves nothing to guess.
    let is_own = |field: &str| {
        matches!(field, "." | "#") || !field.starts_with('0') && field.parse::<u16>().is_ok()
    };
    if origin != Origin::Key || !rows.iter().flat_map(|row| &row.fields).all(is_own) {
        found.extend([zero_as_empty(block), empties_as_holes(block, hints)]);
        if block.size.is_none() {
            found.extend([blank_edge(block), numbered_edge(block)]);
            found.extend([unfolded(rows), size_as_cells(rows)]);
        }
        found.push(list_of_givens(block));
    }
    found.into_iter().flatten().collect()
}

/// The row of the grid's `0`, if it has just one.
pub(super) fn lone_zero(rows: &[Row]) -> Option<usize> {
    let mut zeros = rows.iter().enumerate().flat_map(|(index, row)| {
        row.marks.iter().filter(|&&mark| mark == Mark::Empty('0')).map(move |_| index)
    });
    zeros.next().filter(|_| zeros.next().is_none())
}

/// The edit that confirms the size of the board.
fn size_advice(rows: &[Row]) -> String {
    let columns = rows.last().map_or(0, |row| row.marks.len());
    format!("put the line {}x{columns} above the grid", rows.len())
}

/// A flag that names a mark was perhaps meant to name a square.
fn absent_mark(rows: &[Row], hints: &Hints) -> Option<Ambiguity> {
    let is_absent = |mark: &&String| {
        let is_it = |field: &str| {
            field == mark.trim()
                || whole_number(field).is_some_and(|it| whole_number(mark) == Some(it))
        };
        !hints.has_second_file && !rows.iter().flat_map(|row| &row.fields).any(is_it)
    };
    let is_square =
        |mark: &&String| mark.contains(',') || Shape::new(u16::MAX, 1).chess_square(mark).is_some();
    let end = hints.first.iter().filter(|_| !hints.counts_from_zero()).chain(&hints.last);
    let mark =
        end.chain(hints.holes.iter().chain(&hints.empties).filter(is_square)).find(is_absent)?;
    let text = format!(
        "no cell has the mark `{mark}`, so its flag is skipped; to put 1 or the last number on a square, use --start or --end"
    );
    Some(Ambiguity::at(&rows[0].line, text))
}

/// Whether a given would be out of range if so many squares were no part of the board.
fn is_needed(block: &Block, squares: usize) -> bool {
    let all = block.marks().filter(|&mark| mark != Mark::Hole).count();
    (all.saturating_sub(squares) + 1..=all).contains(&block.highest_given())
}

fn zero_as_empty(block: &Block) -> Option<Ambiguity> {
    let line = &block.rows[lone_zero(&block.rows)?].line;
    let text = "the only 0 is read as an empty square; if the tour is numbered from 0, add --first 0; if not, add --empty 0";
    (!is_needed(block, 1)).then(|| Ambiguity::at(line, text))
}

/// If a grid has next to nothing to fill in, or too few squares, its holes may be meant as empty.
fn empties_as_holes(block: &Block, hints: &Hints) -> Option<Ambiguity> {
    let rows = &block.rows;
    let holes = block.marks().filter(|&mark| mark == Mark::Hole).count();
    let empties = block.marks().filter(|mark| mark.is_empty()).count();
    let first_hole = |row: &Row| row.marks.iter().position(|&mark| mark == Mark::Hole);
    let row = rows.iter().find(|row| hints.holes.is_empty() && first_hole(row).is_some())?;
    let mark = &row.fields[first_hole(row)?];
    let cells = block.marks().count();
    // Filled grids, and boards of any outline, are printed with #.
    let is_usual = mark.starts_with('#');
    let is_most = 2 * holes > cells;
    let is_full = empties <= usize::from(lone_zero(rows).is_some());
    let is_odd =
        if is_usual { is_full && is_most } else { is_full || is_most && holes > 2 * empties };
    let needs_them = block.overflows() && block.highest_given() <= cells;
    let quoted = if mark == "-1" { mark.to_owned() } else { format!("'{mark}'") };
    let text = format!(
        "`{mark}` is read as a hole; if it is an empty square, add --empty {quoted}; if not, add --hole {quoted}"
    );
    (is_odd || needs_them).then(|| Ambiguity::at(&row.line, text))
}

/// Where blank cells are squares, a stray separator adds a row or a column.
fn blank_edge(block: &Block) -> Option<Ambiguity> {
    let rows = &block.rows;
    if block.tally.has_written_empty || rows.iter().any(|row| row.form != Form::Bare) {
        return None;
    }
    let top = rows.first()?;
    let bottom = rows.last()?;
    let blank = Some(&Mark::Blank);
    let (height, width) = (rows.len(), top.marks.len());
    let is_double_spaced = height > 4 && rows[1..].iter().step_by(2).all(Row::is_blank);
    let edges = [
        ("the last column", top, height, rows.iter().all(|row| row.marks.last() == blank)),
        ("the last row", bottom, width, bottom.is_blank()),
        ("the first column", top, height, rows.iter().all(|row| row.marks.first() == blank)),
        ("the first row", top, width, top.is_blank()),
        ("every second row", top, height / 2 * width, is_double_spaced),
    ];
    let blank_edges =
        || edges.iter().filter(|&&(_, _, cells, is_blank)| is_blank && !is_needed(block, cells));
    let names: Vec<_> = blank_edges().map(|(name, ..)| *name).collect();
    let text = format!(
        "the blank cells that fill {} are read as empty squares; if they are no part of the board, delete their separators; if they are, {}",
        names.join(" and "),
        size_advice(rows)
    );
    blank_edges().next().map(|(_, row, ..)| Ambiguity::at(&row.line, text))
}

/// A first row or column that counts from 0 or 1 may be a table's labels.
fn numbered_edge(block: &Block) -> Option<Ambiguity> {
    let rows = &block.rows;
    let numbers = |fields: Vec<&str>| -> Option<Vec<i64>> {
        let corner = usize::from(whole_number(fields.first()?).is_none());
        fields[corner..].iter().map(|field| whole_number(field)).collect()
    };
    let counts = |numbers: &[i64]| {
        matches!(numbers, [0 | 1, _, _, ..])
            && numbers.iter().zip(numbers[0]..).all(|(&a, b)| a == b)
    };
    let across = numbers(rows.first()?.fields.iter().collect()).unwrap_or_default();
    let down = rows.iter().filter_map(|row| row.fields.get(0)).collect();
    let down = numbers(down).unwrap_or_default();
    // The ranks of a chessboard count upwards.
    let up: Vec<_> = down.iter().rev().copied().collect();
    let is_row = counts(&across) && !is_needed(block, rows[0].marks.len());
    let is_column = (counts(&down) || counts(&up) && up[0] == 1) && !is_needed(block, rows.len());
    let edge = match (is_row, is_column) {
        (true, true) => "row and column",
        (true, false) => "row",
        (false, true) => "column",
        (false, false) => return None,
    };

    let text = format!(
        "the numbers that run along the first {edge} are read as cells; if they are labels, delete them; if not, {}",
        size_advice(rows)
    );
    block.marks().any(Mark::is_empty).then(|| Ambiguity::at(&rows[0].line, text))
}

/// One row or one column of cells may be a rectangle written out in order, after its size or not.
fn unfolded(rows: &[Row]) -> Option<Ambiguity> {
    let is_column = rows.len() > 1 && rows[1..].iter().all(|row| row.marks.len() == 1);
    if !is_column && rows.len() > 1 || rows.iter().any(|row| row.is_boxed()) {
        return None;
    }
    let fields: Vec<_> = rows.iter().flat_map(|row| &row.fields).collect();
    let cells = fields.len();
    let side = |index: usize| fields.get(index).and_then(|field| field.parse::<u16>().ok());
    let area = |a, b| side(a).zip(side(b)).map(|(a, b)| usize::from(a) * usize::from(b));
    let is_run = |field: &&str| field.len() > 1 && field.starts_with(['0', '.', '_', '?']);
    let fold =
        "if they fill a rectangle, put each of its rows on a line, and write any size as RxC";
    if is_column && rows[0].marks.len() > 1 {
        let text = format!("the cells from here on are read as one column; {fold}");
        return (rows.len() > 3).then(|| Ambiguity::at(&rows[1].line, text));
    }
    let other = if (is_column || cells == 1) && fields.iter().any(is_run) {
        "if a line holds several cells, part them with spaces or commas"
    } else if (2..=cells.isqrt()).any(|side| cells.is_multiple_of(side))
        || cells > 3 && (area(0, 0) == Some(cells - 1) || area(0, 1) == Some(cells - 2))
    {
        fold
    } else {
        return None;
    };
    let line = if is_column { "column" } else { "row" };
    let text = format!("the cells are read as one {line}; {other}; if not, {}", size_advice(rows));
    Some(Ambiguity::at(&rows[0].line, text))
}

/// Leading lines of numbers alone may be a header that starts with the size.
fn size_as_cells(rows: &[Row]) -> Option<Ambiguity> {
    let (header, rest) = rows.split_at_checked(if rows[0].marks.len() == 1 { 2 } else { 1 })?;
    let given = |mark: &Mark| if let Mark::Given(number) = *mark { Some(number) } else { None };
    let numbers: Vec<_> =
        header.iter().flat_map(|row| &row.marks).map(given).collect::<Option<_>>()?;
    let size = Shape::new(*numbers.first()?, *numbers.get(1)?);
    let is_filled = rest.iter().flat_map(|row| &row.marks).all(|mark| given(mark).is_some());
    let text = format!(
        "the numbers here are read as cells; if they are a header, write {size} in their place; if not, {}",
        size_advice(rows)
    );
    (!is_filled && is_size_of(size, rest.len(), rest.last()?.marks.len()))
        .then(|| Ambiguity::at(&rows[0].line, text))
}

/// Triples that make no grid may be the row, column and number of each given.
fn list_of_givens(block: &Block) -> Option<Ambiguity> {
    let start = block.rows.iter().take(3).position(|row| row.marks.len() == 3)?;
    let is_triple = |row: &Row| {
        let is_index = |mark: &Mark| matches!(mark, Mark::Given(_) | Mark::Empty('0'));
        matches!(&row.marks[..], [place @ .., Mark::Given(_)] if place.len() == 2 && place.iter().all(is_index))
    };
    let text = "the lines from here on are read as rows; if each is a row, a column and a given, draw the grid instead";
    let is_list = (start > 0 || block.overflows()) && block.rows[start..].iter().all(is_triple);
    is_list.then(|| Ambiguity::at(&block.rows[start].line, text))
}
