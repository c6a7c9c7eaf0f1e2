//! Reading a half-done copy of a tour.

use std::io::Read;

use super::error::{InputError, Warning};
use super::{Claims, Hints, read_puzzles};
use crate::puzzle::{Cell, Claim, Puzzle, Rules, Step, Tour};

const MOST_BYTES: u64 = 64 << 20;

/// The entries of a half-done copy, right or wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Filled {
    /// In reading order.
    pub cells: Vec<Cell>,
    /// Where the file may have been misread.
    pub warnings: Vec<Warning>,
}

impl Filled {
    /// Reads a copy of `tour` in any form that a puzzle may have. A typed grid may also repeat a
    /// number, or go past the last. `file` is the name for messages.
    pub fn read(
        file: &str,
        input: impl Read,
        tour: &Tour,
        hints: &Hints,
    ) -> Result<Self, InputError> {
        let fault = |cause: String| InputError::new(cause).in_file(file);
        let mut bytes = Vec::new();
        input.take(MOST_BYTES).read_to_end(&mut bytes).map_err(|cause| fault(cause.to_string()))?;
        if let Some(typed) = Self::typed(file, &bytes, tour, hints.clone()) {
            return Ok(typed);
        }
        let mut hints = Hints { kind: Some(tour.step().kind().to_owned()), ..hints.clone() };
        if let Step::Leaper(leaps) = tour.step() {
            hints.moves = Some(leaps.clone());
        }
        let mut puzzles = read_puzzles(file, &bytes[..], &hints);
        let (first, warnings) = (puzzles.next().transpose(), puzzles.warnings().to_vec());
        match first?.map(|puzzle| puzzle.rules) {
            Some(_) if puzzles.next().is_some() => {
                Err(fault("there are several grids, and --filled takes one".to_owned()))
            }
            Some(Rules::Tour(copy)) if copy.shape() == tour.shape() => {
                Ok(Self { cells: copy.cells().to_vec(), warnings })
            }
            Some(Rules::Tour(copy)) => Err(fault(format!(
                "the grid is {}, but the puzzle is {}",
                copy.shape(),
                tour.shape()
            ))),
            _ => Err(fault("there is no grid of a tour here".to_owned())),
        }
    }

    /// Read as a solution is, so that its size is known and its numbers are not checked.
    fn typed(file: &str, bytes: &[u8], tour: &Tour, mut hints: Hints) -> Option<Self> {
        // Only a full grid can be renumbered from 0.
        if hints.counts_from_zero() {
            return None;
        }
        hints.empties.extend(Some("0".to_owned()).filter(|zero| !hints.holes.contains(zero)));
        let read = Claims::read(file, bytes, &Puzzle::new("", tour.clone()), &hints).ok()?;
        let [Claim::Grid(rows)] = &read.claims[..] else { return None };
        let shape = tour.shape();
        let fits = rows.len() == usize::from(shape.rows)
            && rows.iter().all(|row| row.len() == usize::from(shape.columns));
        fits.then(|| Self { cells: rows.concat(), warnings: read.warnings })
    }
}
