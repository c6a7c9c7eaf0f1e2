//! Explains a unique tour: its grade and all its steps, or a hint for a half-done copy.

use std::iter::from_fn;

use super::candidate_grid::CandidateGrid;
use super::grade::Grade;
use super::step_solver::{Step, StepSolver};
use super::wording::Names;
use super::{Explanation, Options, grading};
use crate::board::Square;
use crate::puzzle::{self, Cell, Numbering, Tour};
use crate::render::words::counted;
use crate::solve::TimeLimit;
use crate::solvers::tours::instance::Compiler;

pub(super) fn add_to(
    explanation: &mut Explanation,
    tour: &Tour,
    solution: &Numbering,
    options: &Options,
    time_limit: &TimeLimit,
) {
    let length = solution.path.len();
    let should_stop = &|| time_limit.is_spent();
    let instance = Compiler::new(tour).instance(length);
    let names = Names { tour, graph: &instance.graph, letters: options.letters };
    let path = instance.graph.vertices_at(&solution.path);
    let steps = |entries: &[Square], max_numbers: usize| -> Vec<Step> {
        with_width!(instance, |W| {
            let mut grid = CandidateGrid::<W>::new(&instance);
            for (number, &square) in instance.numbers().zip(&path) {
                if entries.contains(&instance.graph.squares[square]) {
                    grid.place(number, square);
                }
            }
            grid.propagate();
            let opening =
                (tour.lengths().count() > 1 && !grid.is_solved()).then(|| choice_of(length));
            let mut solver = StepSolver::new(grid, &path, names, should_stop);
            let steps = from_fn(|| solver.next_number()).take(max_numbers).flatten();
            opening.into_iter().chain(steps).collect()
        })
    };
    if let Some(filled) = &options.filled {
        let [right, wrong] = right_and_wrong(tour, solution, filled);
        explanation.steps = wrong.is_empty().then(|| steps(&right, 1));
        explanation.wrong = Some(wrong);
    } else {
        let grade = grading::grade_until(tour, Grade::Hard, should_stop);
        explanation.grade = time_limit.cut_short().is_none().then_some(grade);
        explanation.steps = Some(steps(&[], usize::MAX));
    }
}

fn choice_of(length: usize) -> Step {
    let squares = counted(length, "square");
    let text = format!("The path has {squares}: a search finds no solution of another length.");
    Step { technique: "search", grade: Grade::Search, text, square: None, number: None }
}

/// The squares whose entries are right, and those whose entries are wrong.
fn right_and_wrong(tour: &Tour, solution: &Numbering, filled: &[Cell]) -> [Vec<Square>; 2] {
    let mut right_and_wrong = [Vec::new(), Vec::new()];
    for ((square, &entry), truth) in tour.shape().squares().zip(filled).zip(solution.cells(tour)) {
        // Zip's printed numbers give only an order, so they are not the user's entries.
        let is_mark = *tour.step() == puzzle::Step::Zip && entry == tour.cell(square);
        if matches!(entry, Cell::Given(_)) && !is_mark {
            right_and_wrong[usize::from(entry != truth)].push(square);
        }
    }
    right_and_wrong
}
