//! Removes givens from a filled tour while it stays unique, in symmetric pairs if asked.

use rand::seq::SliceRandom;

use super::context::GeneratorContext;
use super::{Layout, SetterError, impossible};
use crate::board::Square;
use crate::explain::Grade;
use crate::puzzle::{Cell, Step, Tour};

/// Removals that need suppositions are slow to test, and a few are enough to make a puzzle hard.
const MAX_HARD_REMOVALS: usize = 3;

/// Squares that are givens together or not at all.
pub(super) type Orbit = Vec<Square>;

pub(super) fn orbits(board: &Tour, layout: &Layout) -> Result<Vec<Orbit>, SetterError> {
    let squares: Vec<_> =
        board.shape().squares().filter(|&square| board.cell(square) != Cell::Hole).collect();

    let name = match layout {
        Layout::HalfTurn => "half a turn",
        Layout::Mirror => "a mirror",
        _ => return Ok(squares.into_iter().map(|square| vec![square]).collect()),
    };
    if let Step::Graph(_) = board.step() {
        return impossible(format!("only a flat board has {name}, not a box or a graph"));
    }
    // In half cells, since rows of hexagons are staggered.
    let centre = |square: &Square| {
        let is_indented = matches!(board.step(), Step::Hex(rows) if rows.includes(square.row));
        (square.row, 2 * square.column + u16::from(is_indented))
    };
    let centres: Vec<_> = squares.iter().map(centre).collect();
    let span = |axis: fn(&(u16, u16)) -> u16| {
        let values = || centres.iter().map(axis);
        values().min().unwrap_or(0) + values().max().unwrap_or(0)
    };
    let down = span(|it| it.0);
    let across = span(|it| it.1);
    let mut orbits = Vec::new();
    for (&square, &(y, x)) in squares.iter().zip(&centres) {
        let image = (if *layout == Layout::HalfTurn { down - y } else { y }, across - x);
        match centres.binary_search(&image).map(|index| squares[index]) {
            Ok(twin) if twin > square => orbits.push(vec![square, twin]),
            Ok(twin) => orbits.extend((twin == square).then(|| vec![square])),
            Err(_) => {
                return impossible(format!(
                    "the board itself is not symmetric: {name} takes {square} off it"
                ));
            }
        }
    }
    Ok(orbits)
}

/// Tries each orbit once, in random order. For uniqueness one pass is enough: a given that is
/// needed stays needed when others go. `None` if this order does not meet the request.
pub(super) fn minimised(
    cx: &mut GeneratorContext,
    filled: &Tour,
    orbits: &[Orbit],
    ends: &[Square],
) -> Result<Option<Tour>, SetterError> {
    let is_visited = |&square: &Square| filled.cell(square) != Cell::Empty;
    let (mut spare, broken): (Vec<_>, Vec<_>) =
        orbits.iter().cloned().partition(|orbit| orbit.iter().all(is_visited));
    let mut tour = filled.erasing(&broken.concat());
    let mut left = spare.concat().len();
    if ends.iter().any(|&end| tour.cell(end) == Cell::Empty) {
        return Ok(None);
    }
    spare.retain(|orbit| !orbit.iter().any(|square| ends.contains(square)));
    spare.shuffle(&mut cx.random);

    let passes = match cx.request.grade {
        Some(Grade::Hard) => {
            vec![(Some(Grade::Medium), usize::MAX), (Some(Grade::Hard), MAX_HARD_REMOVALS)]
        }
        Some(Grade::Search) | None => vec![(None, usize::MAX)],
        grade => vec![(grade, usize::MAX)],
    };
    for (hardest, mut removals) in passes {
        for orbit in std::mem::take(&mut spare) {
            if removals == 0 || left - orbit.len() < cx.request.clues {
                continue;
            }
            let fewer = tour.erasing(&orbit);
            if cx.stays_solvable(&fewer, hardest)? {
                tour = fewer;
                left -= orbit.len();
                removals -= 1;
            } else {
                spare.push(orbit);
            }
        }
    }
    Ok(cx.meets_request(&tour)?.then_some(tour))
}
