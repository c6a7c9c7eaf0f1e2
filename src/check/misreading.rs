//! Telling a wrong route from a right one that is written down another way.

use super::{Violation, route};
use crate::board::Square;
use crate::puzzle::{ClaimedRoute, Towers};

/// The violation, with a hint if the route looks misread.
pub(super) fn explain(violation: Violation, puzzle: &Towers, claim: &ClaimedRoute) -> Violation {
    match hint(&violation, puzzle, claim) {
        Some(hint) => Violation { text: format!("{}; {hint}", violation.text), ..violation },
        None => violation,
    }
}

/// Another way to name the squares: what it is, and how to undo it.
type Reading<'a> = (&'static str, &'a dyn Fn(Square) -> Option<Square>);

/// Whether the route was written for a board that is turned or numbered another way.
fn hint(violation: &Violation, puzzle: &Towers, claim: &ClaimedRoute) -> Option<String> {
    let start = Some(&puzzle.start());
    if claim.squares.first() != start && claim.squares.last() == start {
        return Some("the route ends there, so it may be listed backwards".to_owned());
    }
    let (bottom, right) = (puzzle.shape().rows - 1, puzzle.shape().columns - 1);
    let readings: [Reading; 5] = [
        ("is flipped top to bottom", &|at| {
            Some(Square::new(bottom.checked_sub(at.row)?, at.column))
        }),
        ("is flipped left to right", &|at| {
            Some(Square::new(at.row, right.checked_sub(at.column)?))
        }),
        ("is flipped along its diagonal, with the column first", &|at| {
            Some(Square::new(at.column, at.row))
        }),
        ("is flipped and turned, with x before y", &|at| {
            Some(Square::new(bottom.checked_sub(at.column)?, at.row))
        }),
        ("is counted from 1", &|at| {
            Some(Square::new(at.row.checked_sub(1)?, at.column.checked_sub(1)?))
        }),
    ];
    let progress = |claim: &ClaimedRoute| {
        route::verify(puzzle, claim).map_or_else(|violation| violation.at, |_| Some(usize::MAX))
    };
    let reread = |(how, turn): Reading| {
        let squares = claim.squares.iter().map(|&square| turn(square)).collect::<Option<_>>()?;
        Some((progress(&ClaimedRoute { squares, ..claim.clone() })?, how))
    };
    let (reached, how) =
        readings.into_iter().rev().filter_map(reread).max_by_key(|&(reached, _)| reached)?;
    // Getting a little further can be luck, unless the start itself was wrong.
    let own = violation.at?;
    let advice = "squares are [row, column], from 0, with row 0 at the top";
    (reached == usize::MAX || (own == 0 && reached > 0))
        .then(|| format!("the route fits better if the board {how} ({advice})"))
}
