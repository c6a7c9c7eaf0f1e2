//! The clues of a tour as clauses.

use super::circuit::{Circuit, FALSE, Literal, constant};
use super::path::Path;
use crate::board::Square;
use crate::check::board::is_step;
use crate::check::clues::{givens, group_totals, sight_lines};
use crate::puzzle::{Groups, Measure, PathClues, Step, Totals, Tour};

pub(super) fn encode(tour: &Tour, path: &Path, circuit: &mut Circuit) {
    let PathClues { links, length: _, regions: _, totals, first_seen, labels, spells } =
        tour.clues();
    if *tour.step() == Step::Zip {
        waypoints(&Vec::from_iter(givens(tour).into_iter().map(|(_, at)| at)), path, circuit);
    }
    links.iter().for_each(|&ends| link(tour, ends, path, circuit));
    totals.iter().for_each(|(&key, wanted)| add_up(tour, key, wanted, path, circuit));
    for (_, _, squares, number) in sight_lines(tour, first_seen) {
        circuit.any(squares.iter().map(|&square| path.on(number - 1, square)));
        for (position, &square) in squares.iter().enumerate() {
            for &nearer in &squares[..position] {
                circuit.implies(&[path.on(number - 1, square)], [-path.visits[path.index(nearer)]]);
            }
        }
    }
    for (number, letter) in spells.chars().enumerate() {
        let label = |at: &Square| labels[usize::from(at.row)][usize::from(at.column)];
        let fitting = path.squares.iter().filter(|at| letter == '?' || label(at) == letter);
        circuit.any(fitting.map(|&square| path.on(number, square)));
    }
}

/// Zip: the path starts on the first of `stops`, meets them in order, and ends on the last.
fn waypoints(stops: &[Square], path: &Path, circuit: &mut Circuit) {
    let Some((&first, &last)) = stops.first().zip(stops.last()) else { return };
    circuit.any([path.on(0, first)]);
    for number in 0..path.on.len() {
        circuit.implies(&path.ends_at(number), [path.on(number, last)]);
    }
    for pair in stops.windows(2) {
        let mut has_passed = FALSE;
        for number in 0..path.on.len() {
            circuit.implies(&[path.on(number, pair[1])], [has_passed]);
            has_passed = circuit.or(&[has_passed, path.on(number, pair[0])]);
        }
    }
}

/// The two squares of a link hold consecutive numbers, or the two ends of a closed path.
fn link(tour: &Tour, [a, b]: [Square; 2], path: &Path, circuit: &mut Circuit) {
    circuit.any(is_step(tour, a, b).then(|| path.visits[path.index(a)]));
    let closing = |(from, to): (Square, Square), circuit: &mut Circuit| {
        // The gate is true only if the path starts on `from` and ends on `to`.
        let gate = circuit.fresh();
        circuit.implies(&[gate], [path.on(0, from)]);
        for number in 0..path.on.len() {
            let [has_this, lacks_next] = path.ends_at(number);
            circuit.implies(&[gate, has_this, lacks_next], [path.on(number, to)]);
        }
        gate
    };
    let closes =
        [(a, b), (b, a)].map(|ends| if tour.is_closed() { closing(ends, circuit) } else { FALSE });
    for number in 0..path.on.len() {
        let beside = [number.wrapping_sub(1), number + 1].map(|other| path.on(other, b));
        circuit.implies(&[path.on(number, a)], beside.into_iter().chain(closes));
    }
}

/// The total of each row, column or region: a tree of adders over its squares' numbers in binary.
fn add_up(
    tour: &Tour,
    key: (Groups, Measure),
    wanted: &Totals,
    path: &Path,
    circuit: &mut Circuit,
) {
    let weight = |square: Square, circuit: &mut Circuit| -> Vec<Literal> {
        let bit = |place: u32| {
            let numbers = (0..path.on.len()).filter(|number| (number + 1) >> place & 1 == 1);
            circuit.or(&numbers.map(|number| path.on(number, square)).collect::<Vec<_>>())
        };
        match key.1 {
            Measure::Sums => (0..=path.on.len().ilog2()).map(bit).collect(),
            Measure::Counts => vec![path.visits[path.index(square)]],
        }
    };
    let mut first = None;
    for (squares, stated) in group_totals(tour, key.0, wanted).into_values() {
        if stated.is_some() || *wanted == Totals::Equal {
            let weights: Vec<_> =
                squares.into_iter().map(|square| weight(square, circuit)).collect();
            let total = circuit.total(&weights);
            let expected = stated.map(|it| constant(it.into()));
            let expected = expected.as_ref().unwrap_or(first.get_or_insert(total.clone()));
            circuit.equal_if(&[], &total, expected);
        }
    }
}
