//! The rules of a numbered tour.

use super::{Violation, distances};
use crate::board::{Leap, Square};
use crate::puzzle::{Cell, Numbering, Tour};

pub(super) fn is_step(tour: &Tour, a: Square, b: Square) -> bool {
    is_leap(tour.step().leaps(), a, b)
}

#[inline]
fn is_leap(leaps: &[Leap], a: Square, b: Square) -> bool {
    let apart = distances(a, b);
    leaps.iter().fold(false, |is_step, leap| is_step | (leap.distances() == apart))
}

fn broken<T>(number: usize, text: String) -> Result<T, Violation> {
    Err(Violation { at: Some(number), text })
}

pub(super) fn verify_grid(tour: &Tour, rows: &[Vec<Cell>]) -> Result<Numbering, Violation> {
    let shape = tour.shape();
    let misfit = rows.iter().map(Vec::len).find(|&width| width != usize::from(shape.columns));
    if rows.len() != usize::from(shape.rows) || misfit.is_some() {
        let read = format!("{}x{}", rows.len(), misfit.unwrap_or(shape.columns.into()));
        return Err(Violation::general(format!(
            "the grid is not {shape}, as the puzzle's is: it is read as {read}"
        )));
    }
    let mut path = vec![None; tour.squares()];
    for ((square, &cell), &own) in shape.squares().zip(rows.iter().flatten()).zip(tour.cells()) {
        let Cell::Given(number) = cell else {
            if own == Cell::Hole {
                continue;
            }
            return Err(Violation::general(format!("{square} has no number")));
        };
        let number = usize::from(number);
        match path.get_mut(number.wrapping_sub(1)).map(|slot| slot.replace(square)) {
            _ if own == Cell::Hole => {
                return broken(number, format!("{number} is on {square}, which is a hole"));
            }
            None => {
                return broken(
                    number,
                    format!("{number} at {square} is not from 1 to {}", tour.squares()),
                );
            }
            Some(Some(first)) => {
                return broken(
                    number,
                    format!("{number} is written twice, at {first} and at {square}"),
                );
            }
            Some(None) => {}
        }
    }
    verify_path(tour, &path.into_iter().flatten().collect::<Vec<_>>())
}

pub(super) fn verify_path(tour: &Tour, path: &[Square]) -> Result<Numbering, Violation> {
    let (shape, cells, leaps) = (tour.shape(), tour.cells(), tour.step().leaps());
    let mut is_visited = vec![false; cells.len()];
    for (&square, number) in path.iter().zip(1..) {
        let Some(index) = shape.index(square).filter(|&index| cells[index] != Cell::Hole) else {
            return broken(
                number,
                format!("{number} is on {square}, which is a hole or off the board"),
            );
        };
        if std::mem::replace(&mut is_visited[index], true) {
            return broken(number, format!("{number} is on {square}, which already has a number"));
        }
        if let Cell::Given(given) = cells[index]
            && usize::from(given) != number
        {
            return broken(number, format!("{number} is on {square}, where {given} is given"));
        }
        if number > 1 && !is_leap(leaps, path[number - 2], square) {
            return broken(
                number,
                format!(
                    "{number} at {square} is not a step from {} at {}",
                    number - 1,
                    path[number - 2]
                ),
            );
        }
    }
    let last = path.len();
    if last != tour.squares() {
        return broken(
            last,
            format!("the tour stops at {last}, but there are {} squares", tour.squares()),
        );
    }
    if tour.is_closed() && !is_leap(leaps, path[last - 1], path[0]) {
        return broken(
            last,
            format!(
                "the tour is not closed: {last} at {} is not a step from 1 at {}",
                path[last - 1],
                path[0]
            ),
        );
    }
    Ok(Numbering::new(path.to_vec()))
}
