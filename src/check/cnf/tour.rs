//! A numbered tour as clauses.

use super::circuit::Circuit;
use crate::board::Square;
use crate::check::tour::is_step;
use crate::puzzle::{Cell, Solution, Tour};

pub(super) fn encode(tour: &Tour, excluded: &[Solution], circuit: &mut Circuit) {
    let (squares, cells): (Vec<Square>, Vec<&Cell>) =
        tour.shape().squares().zip(tour.cells()).filter(|(_, cell)| **cell != Cell::Hole).unzip();
    let size = squares.len();
    let on = circuit.table(
        size,
        size,
        ["n", "i"],
        "the number n + 1 is on square i, counting from 0 and skipping holes",
    );

    // Each number has one square, each square has one number, and the givens stay.
    for index in 0..size {
        circuit.exactly_one(&on[index]);
        circuit.exactly_one(&on.iter().map(|number| number[index]).collect::<Vec<_>>());
        if let Cell::Given(number) = *cells[index] {
            circuit.any([on[usize::from(number) - 1][index]]);
        }
    }

    // Consecutive numbers are a step apart, seen from either of them.
    let steps = if tour.is_closed() { size } else { size - 1 };
    for from in 0..size {
        let near: Vec<_> =
            (0..size).filter(|&to| is_step(tour, squares[from], squares[to])).collect();
        for (this, next) in (0..steps).map(|number| (&on[number], &on[(number + 1) % size])) {
            circuit.implies(&[this[from]], near.iter().map(|&to| next[to]));
            circuit.implies(&[next[from]], near.iter().map(|&to| this[to]));
        }
    }

    for solution in excluded {
        if let Solution::Numbering(numbering) = solution {
            let places = numbering.path.iter().zip(&on);
            circuit.any(
                places.filter_map(|(square, number)| {
                    Some(-number[squares.binary_search(square).ok()?])
                }),
            );
        }
    }
}
