//! The rules of a numbered tour.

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
    let mut path = vec![None; tour.squares()];
    for ((square, &cell), &own) in shape.squares().zip(rows.iter().flatten()).zip(tour.cells()) {
        let Cell::Given(number) = cell else {
            if own == Cell::Hole || tour.clues().length.is_some() {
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
    let gap = path.iter().position(Option::is_none).unwrap_or(path.len());
    if path[gap..].iter().any(Option::is_some) {
        return broken(gap + 1, format!("{} is missing, though a later number is there", gap + 1));
    }
    verify_path(tour, &path.into_iter().flatten().collect::<Vec<_>>())
}

pub(super) fn verify_path(tour: &Tour, path: &[Square]) -> Result<Numbering, Violation> {
    let (shape, cells, has_positions) = (tour.shape(), tour.cells(), *tour.step() != Step::Zip);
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
            && has_positions
            && usize::from(given) != number
        {
            return broken(number, format!("{number} is on {square}, where {given} is given"));
        }
        if number > 1 && !is_step(tour, path[number - 2], square) {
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
    let (least, most) = tour.lengths().into_inner();
    if last < least || last > most {
        let rule = match tour.clues().length {
            None => format!("there are {most} squares"),
            Some(_) if least == most => format!("its length must be {most}"),
            Some(_) => format!("its length must be from {least} to {most}"),
        };
        return broken(last, format!("the tour stops at {last}, but {rule}"));
    }
    if tour.is_closed() && !is_step(tour, path[last - 1], path[0]) {
        return broken(
            last,
            format!(
                "the tour is not closed: {last} at {} is not a step from 1 at {}",
                path[last - 1],
                path[0]
            ),
        );
    }
    clues::verify(tour, path)?;
    Ok(Numbering::new(path.to_vec()))
}
