//! What is said of a unique tour: all its steps, or a hint for a half-done copy.

use std::iter::from_fn;

use super::allowance::Allowance;
use super::grade::{self, Grade};
use super::notes::Notes;
use super::tutor::{Step, Tutor};
use super::voice::Names;
use super::{Explanation, Options};
use crate::board::Square;
use crate::instance::Instance;
use crate::puzzle::{Cell, Numbering, Tour};

pub(super) fn give(
    explanation: &mut Explanation,
    tour: &Tour,
    solution: &Numbering,
    options: &Options,
    allowance: &Allowance,
) {
    let (instance, should_stop) = (Instance::new(tour), &|| allowance.is_spent());
    let names = Names { graph: &instance.graph, letters: options.letters };
    let path: Vec<_> = solution.path.iter().filter_map(|&at| instance.graph.vertex(at)).collect();
    let steps = |entries: &[Square], most_numbers: usize| -> Vec<Step> {
        with_width!(instance, |W| {
            let mut notes = Notes::<W>::new(&instance);
            for (number, &square) in instance.numbers().zip(&path) {
                if entries.contains(&instance.graph.squares[square]) {
                    notes.place(number, square);
                }
            }
            notes.spread();
            let mut tutor = Tutor::new(notes, &path, names, should_stop);
            from_fn(|| tutor.next_number()).take(most_numbers).flatten().collect()
        })
    };
    if let Some(filled) = &options.filled {
        let [right, wrong] = marked(tour, solution, filled);
        explanation.steps = wrong.is_empty().then(|| steps(&right, 1));
        explanation.wrong = Some(wrong);
    } else {
        let grade = with_width!(instance, |W| grade::of::<W>(&instance, Grade::Hard, should_stop));
        explanation.grade = allowance.cut_short().is_none().then_some(grade);
        explanation.steps = Some(steps(&[], usize::MAX));
    }
}

/// The squares whose entries are right, and those whose entries are wrong.
fn marked(tour: &Tour, solution: &Numbering, filled: &[Cell]) -> [Vec<Square>; 2] {
    let mut marked = [Vec::new(), Vec::new()];
    for ((square, &entry), truth) in tour.shape().squares().zip(filled).zip(solution.cells(tour)) {
        if let Cell::Given(_) = entry {
            marked[usize::from(entry != truth)].push(square);
        }
    }
    marked
}
