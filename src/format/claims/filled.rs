//! Reading a half-done copy of a tour, for hints.

use std::io::Read;

use crate::format::error::InputError;
use crate::format::{Claims, Hints, read_puzzles};
use crate::puzzle::{Cell, Claim, Puzzle, Rules, Step, Tour};

const MAX_BYTES: u64 = 64 << 20;

/// The entries of a copy of `tour`, right or wrong, in reading order. It may have any form that a
/// puzzle may, and a typed grid may also repeat a number, or go past the last.
pub(crate) fn read_filled(
    file: &str,
    input: impl Read,
    tour: &Tour,
    hints: &Hints,
) -> Result<Vec<Cell>, InputError> {
    let fault = |cause: String| InputError::new(cause).in_file(file);
    let mut bytes = Vec::new();
    input.take(MAX_BYTES).read_to_end(&mut bytes).map_err(|cause| fault(cause.to_string()))?;
    if let Some(cells) = typed(file, &bytes, tour, hints.clone()) {
        return Ok(cells);
    }
    let mut hints = Hints { kind: Some(tour.step().kind().to_owned()), ..hints.clone() };
    if let Step::Leaper(leaps) = tour.step() {
        hints.moves = Some(leaps.clone());
    }
    match read_puzzles(file, &bytes[..], &hints).only()?.rules {
        Rules::Tour(copy) if copy.shape() == tour.shape() => Ok(copy.cells().to_vec()),
        Rules::Tour(copy) => {
            Err(fault(format!("the grid is {}, but the puzzle is {}", copy.shape(), tour.shape())))
        }
        Rules::Towers(_) => Err(fault("there is no grid of a tour here".to_owned())),
    }
}

/// Read as a solution is, so that its size is known and its numbers are not checked.
fn typed(file: &str, bytes: &[u8], tour: &Tour, mut hints: Hints) -> Option<Vec<Cell>> {
    // Only a full grid can be renumbered from 0.
    if hints.counts_from_zero() {
        return None;
    }
    hints.empties.extend(Some("0".to_owned()).filter(|zero| !hints.holes.contains(zero)));
    let read = Claims::read(file, bytes, &Puzzle::new("", tour.clone()), &hints).ok()?;
    let [Claim::Grid(rows)] = &read.claims[..] else { return None };
    tour.shape().is_shape_of(rows).then(|| rows.concat())
}
