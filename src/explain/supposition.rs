//! The hard technique, which SAT solvers call failed-literal probing: a number is tried on a square,
//! and eliminated there if the direct techniques then reach a contradiction.

use super::candidate_grid::CandidateGrid;
use super::fixpoint::{Refuted, saturate};
use super::grade::Grade;
use super::techniques::Deduction;
use super::wording::{Names, Wording};
use super::{alternatives, chain};
use crate::board::Bits;
use crate::render::words::listed;
use crate::solvers::tours::instance::{Number, Vertex};

/// The suppositions tried in one position: already more than a person would.
const MAX_CANDIDATES: usize = 1000;

/// What might be supposed, starting with the numbers and squares that have the fewest choices.
pub(super) fn candidates<const W: usize>(grid: &CandidateGrid<W>) -> Vec<(Number, Vertex)> {
    let on = |square| grid.numbers(square).into_iter().map(move |number| (number, square));
    let mut all: Vec<_> = grid.empty.into_iter().flat_map(on).collect();
    let mut places = vec![0; grid.instance.length];
    all.iter().for_each(|(number, _)| places[number.index()] += 1);
    all.sort_by_cached_key(|&(number, at)| grid.numbers(at).len().min(places[number.index()]));
    all.truncate(MAX_CANDIDATES);
    all
}

/// The candidates that the techniques of grade `by` leave, once `number` is put on `square`.
pub(super) fn consequences<'a, const W: usize>(
    grid: &CandidateGrid<'a, W>,
    number: Number,
    square: Vertex,
    by: Grade,
) -> Result<CandidateGrid<'a, W>, Refuted> {
    let mut supposed = grid.clone();
    supposed.place(number, square);
    saturate(&mut supposed, by).map(|()| supposed)
}

/// True if the supposition is refuted, and so eliminated.
pub(super) fn apply<const W: usize>(
    grid: &mut CandidateGrid<W>,
    number: Number,
    square: Vertex,
    by: Grade,
    wording: &mut Wording,
) -> bool {
    let is_open = grid.empty.contains(square) && grid.numbers(square).contains(number);
    if !is_open || consequences(grid, number, square, by).is_ok() {
        return false;
    }
    wording.add(|names| {
        let mut supposed = grid.clone();
        supposed.place(number, square);
        supposed.propagate();
        let number = names.number(number);
        let square = names.square(square);
        format!("Suppose {number} is on {square}. {} So it is not.", refutation(supposed, names))
    });
    grid.eliminate(Bits::single(square), Bits::single(number))
}

/// Words a minimal chain from the supposition to its contradiction.
fn refutation<const W: usize>(mut grid: CandidateGrid<W>, names: &Names) -> String {
    let goal = &|grid: &CandidateGrid<W>| grid.contradiction().is_some();
    let sources = [
        Deduction::singles,
        Deduction::at_easy_clues,
        Deduction::at_clues,
        Deduction::at_squares,
        Deduction::at_stretches,
    ];
    let mut deductions: Vec<Deduction> = Vec::new();
    // Placing a number splits its stretch, so in another order a pattern may be lost.
    if !goal(&grid) && !chain::extend_to_goal(&mut grid.clone(), &mut deductions, &sources, goal) {
        return "The techniques above then lead to a contradiction.".to_owned();
    }
    let deductions = chain::minimised(&grid, &deductions, goal);
    let mut wording = Wording::new(*names);
    let mut unworded = Wording::off();
    for run in deductions.chunk_by(|a, b| a.is_single() == b.is_single()) {
        let mut placings = Vec::new();
        for &deduction in run {
            let missing = grid.missing;
            let is_single = deduction.is_single();
            deduction.apply(&mut grid, if is_single { &mut unworded } else { &mut wording });
            grid.propagate();
            placings.extend((missing - grid.missing).first().and_then(|number| {
                Some(format!("{} on {}", names.number(number), names.square(grid.placed[number]?)))
            }));
        }
        if !placings.is_empty() {
            wording.add(|_| format!("That forces {}.", listed(placings, "and")));
        }
    }
    if let Some(outcome) = alternatives::contradiction_text(&grid, names) {
        wording.add(|_| format!("That leaves {outcome}."));
    }
    wording.text()
}
