//! The error of validating a puzzle, with the key or row at fault.

use itertools::Itertools;
/// Data that does not make a puzzle. Its text names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Invalid {
    pub(crate) place: Place,
    pub(crate) cause: String,
}

/// The part at fault, which a reader turns into a line number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// A key of the puzzle file.
    Key(&'static str),
    /// A row of the grid under that key.
    Row(&'static str, usize),
}

impl Place {
    pub fn fault<T>(self, cause: impl Into<String>) -> Result<T, Invalid> {
        Err(Invalid { place: self, cause: cause.into() })
    }
}

/// The number of rows and columns of a grid, which must be a rectangle.
pub(super) fn rectangle<T>(key: &'static str, rows: &[Vec<T>]) -> Result<(usize, usize), Invalid> {
    let Some(width) = rows.first().map(Vec::len).filter(|_| rows.iter().any(|row| !row.is_empty()))
    else {
        return Place::Key(key).fault(format!("`{key}` is empty"));
    };
    if rows.iter().all(|row| row.len() == width) {
        return Ok((rows.len(), width));
    }
    // Blame the row that differs from most, even if it is the first.
    let tally = rows.iter().map(Vec::len).counts();
    let usual =
        tally.keys().copied().max_by_key(|&len| (tally[&len], len == width, len)).unwrap_or(width);
    let odd = rows.iter().position(|row| row.len() != usual).unwrap_or(0);
    let found = rows[odd].len();
    let cells = if found == 1 { "cell" } else { "cells" };
    let hint = if key == "grid" { "; holes and empty squares each need a mark" } else { "" };
    Place::Row(key, odd)
        .fault(format!("this row of `{key}` has {found} {cells}, but others have {usual}{hint}"))
}
