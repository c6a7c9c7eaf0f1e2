//! Verifying a numbered tour, given as a filled grid or as a path.

use super::board::is_step;
use super::{Violation, clues};
use crate::board::Square;
use crate::puzzle::{Cell, Numbering, Step, Tour};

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
    let name = |square| tour.name_of(square);
    let mut path = vec![None; tour.squares()];
    for ((square, &cell), &own) in shape.squares().zip(rows.iter().flatten()).zip(tour.cells()) {
        let Cell::Given(number) = cell else {
            if own == Cell::Hole || tour.clues().length.is_some() {
                continue;
            }
            return Err(Violation::general(format!("{} has no number", name(square))));
        };
        let number = usize::from(number);
        let fault = match path.get_mut(number.wrapping_sub(1)).map(|slot| slot.replace(square)) {
            _ if own == Cell::Hole => format!("is on {square}, which is a hole"),
            None => format!("at {} is not from 1 to {}", name(square), tour.squares()),
            Some(Some(first)) => {
                format!("is written twice, at {} and at {}", name(first), name(square))
            }
            Some(None) => continue,
        };
        return broken(number, format!("{number} {fault}"));
    }
    let gap = path.iter().position(Option::is_none).unwrap_or(path.len());
    if path[gap..].iter().any(Option::is_some) {
        return broken(gap + 1, format!("{} is missing, though a later number is there", gap + 1));
    }
    verify_path(tour, &path.into_iter().flatten().collect::<Vec<_>>())
}

pub(super) fn verify_path(tour: &Tour, path: &[Square]) -> Result<Numbering, Violation> {
    let shape = tour.shape();
    let cells = tour.cells();
    let has_positions = *tour.step() != Step::Zip;
    let name = |square| tour.name_of(square);
    let not_a_step = |from: usize, to: usize| {
        let [start, end] = [from, to].map(|number| name(path[number - 1]));
        format!("{to} at {end} is not a step from {from} at {start}")
    };
    let mut is_visited = vec![false; cells.len()];
    for (&square, number) in path.iter().zip(1..) {
        let misplaced =
            |why: &str| broken(number, format!("{number} is on {}, {why}", name(square)));
        let Some(index) = shape.index(square).filter(|&index| cells[index] != Cell::Hole) else {
            return misplaced("which is a hole or off the board");
        };
        if std::mem::replace(&mut is_visited[index], true) {
            return misplaced("which already has a number");
        }
        if let Cell::Given(given) = cells[index]
            && has_positions
            && usize::from(given) != number
        {
            return misplaced(&format!("where {given} is given"));
        }
        if number > 1 && !is_step(tour, path[number - 2], square) {
            return broken(number, not_a_step(number - 1, number));
        }
    }
    let last = path.len();
    let (min, max) = tour.lengths().into_inner();
    if last < min || last > max {
        let rule = match tour.clues().length {
            None => format!("there are {max} squares"),
            Some(_) if min == max => format!("its length must be {max}"),
            Some(_) => format!("its length must be from {min} to {max}"),
        };
        return broken(last, format!("the tour stops at {last}, but {rule}"));
    }
    if tour.is_closed() && !is_step(tour, path[last - 1], path[0]) {
        return broken(last, format!("the tour is not closed: {}", not_a_step(1, last)));
    }
    clues::verify(tour, path)?;
    Ok(Numbering::new(path.to_vec()))
}
