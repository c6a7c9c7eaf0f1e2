//! A numbered tour as clauses.

use super::circuit::{Circuit, Literal, TRUE};
use super::clues;
use super::path::Path;
use crate::check::board::is_step;
use crate::puzzle::{Cell, Solution, Step, Tour};

pub(super) fn encode(tour: &Tour, excluded: &[Solution], circuit: &mut Circuit) {
    assert!(!tour.is_large(), "a formula has a variable for each square and number");
    let path = variables(tour, circuit);
    let Path { squares, on, reaches, visits } = &path;
    let longest = tour.length();

    // Each number that is reached has one square, and each square that is visited has one number.
    let mut one_if = |condition: Literal, options: &[Literal]| {
        circuit.implies(&[condition], options.iter().copied());
        options.iter().for_each(|&option| circuit.implies(&[option], [condition]));
        circuit.at_most_one(options);
    };
    for (index, &visits) in visits.iter().enumerate() {
        on.get(index).into_iter().for_each(|squares| one_if(reaches[index], squares));
        one_if(visits, &on.iter().map(|number| number[index]).collect::<Vec<_>>());
    }
    for &square in squares.iter().filter(|_| *tour.step() != Step::Zip) {
        if let Cell::Given(number) = tour.cell(square) {
            circuit.any([path.on(usize::from(number) - 1, square)]);
        }
    }

    // Consecutive numbers are a step apart, seen from either of them. So are a closed path's ends.
    for from in 0..squares.len() {
        let near: Vec<_> =
            (0..squares.len()).filter(|&to| is_step(tour, squares[from], squares[to])).collect();
        let mut step = |[first, second]: [Literal; 2], this: &[Literal], next: &[Literal]| {
            circuit.implies(&[first, second, this[from]], near.iter().map(|&to| next[to]));
            circuit.implies(&[first, second, next[from]], near.iter().map(|&to| this[to]));
        };
        (1..longest).for_each(|next| step([reaches[next], TRUE], &on[next - 1], &on[next]));
        for last in tour.lengths().map(|length| length - 1).filter(|_| tour.is_closed()) {
            step(path.ends_at(last), &on[last], &on[0]);
        }
    }
    clues::encode(tour, &path, circuit);

    for solution in excluded {
        if let Solution::Numbering(numbering) = solution {
            let places = numbering.path.iter().zip(on);
            let elsewhere = places
                .filter_map(|(square, number)| Some(-number[squares.binary_search(square).ok()?]));
            circuit.any(elsewhere.chain([path.reaches(numbering.path.len())]));
        }
    }
}

fn variables(tour: &Tour, circuit: &mut Circuit) -> Path {
    let squares: Vec<_> =
        tour.shape().squares().filter(|&it| tour.cell(it) != Cell::Hole).collect();
    let (min, max) = tour.lengths().into_inner();
    let meaning = "the number n + 1 is on square i, counting from 0 and skipping holes";
    let on = circuit.table(max, squares.len(), ["n", "i"], meaning);
    let mut reaches = vec![TRUE; min];
    let mut visits = vec![TRUE; squares.len()];
    if min < max {
        let meaning = format!("the path has the number n + {}", min + 1);
        reaches.extend(circuit.list(max - min, "n", &meaning));
        reaches.windows(2).for_each(|pair| circuit.implies(&[pair[1]], [pair[0]]));
    }
    if min < squares.len() {
        visits = circuit.list(squares.len(), "i", "the path visits square i");
    }
    Path { squares, on, reaches, visits }
}
