//! Grades a tour: finds the lowest grade whose techniques fill it in. Deductions are applied in
//! bulk and never worded, so this is far quicker than an explanation.

use super::candidate_grid::CandidateGrid;
use super::fixpoint::{Refuted, saturate};
use super::grade::Grade;
use super::supposition;
use crate::board::Bits;
use crate::puzzle::Tour;
use crate::solvers::tours::instance::{Compiler, Instance};

/// The grade of a tour. Any but [`Grade::Search`] shows that it has at most one solution.
///
/// ```
/// use knightsweep::explain::{Grade, grade};
/// use knightsweep::puzzle::{Cell::{Empty, Given}, Step, Tour};
///
/// let rows = [vec![Given(1), Empty], vec![Given(4), Empty]];
/// assert_eq!(grade(&Tour::new(Step::Numbrix, false, &rows)?), Grade::Easy);
/// # Ok::<(), knightsweep::puzzle::Invalid>(())
/// ```
pub fn grade(tour: &Tour) -> Grade {
    grade_up_to(tour, Grade::Hard).unwrap_or(Grade::Search)
}

/// The [`grade`], unless it is above `hardest`. With `hardest` at [`Grade::Hard`] or above,
/// a tour with several solutions is slow to fail, so rule those out with [`solve`](crate::solve).
pub fn grade_up_to(tour: &Tour, hardest: Grade) -> Option<Grade> {
    Some(grade_until(tour, hardest, &|| false)).filter(|&grade| grade <= hardest)
}

/// [`Grade::Search`] also stands for any grade above `hardest`, and for being stopped.
pub(crate) fn grade_until(tour: &Tour, hardest: Grade, should_stop: &dyn Fn() -> bool) -> Grade {
    // No technique chooses between lengths, or has room for the numbers of a large board.
    match (tour.lengths().count() == 1 && !tour.is_large()).then(|| Instance::new(tour)) {
        Some(instance) if instance.unmet().is_none() => {
            with_width!(instance, |W| lowest_grade::<W>(&instance, hardest, should_stop))
        }
        _ => Grade::Search,
    }
}

/// What the techniques of `by`, which is easy or medium, leave open on a path of this length: the
/// sum of log2(candidates) over the empty squares. It is 0 if they solve the tour.
pub(crate) fn entropy(tour: &Tour, length: usize, by: Grade) -> f64 {
    let instance = Compiler::new(tour).instance(length);
    with_width!(instance, |W| {
        let mut grid = CandidateGrid::<W>::new(&instance);
        _ = saturate(&mut grid, Grade::Easy).and_then(|()| saturate(&mut grid, by));
        let counts = grid.empty.into_iter().map(|square| grid.numbers(square).len());
        counts.map(|count| (count.max(1) as f64).log2()).sum()
    })
}

fn lowest_grade<const W: usize>(
    instance: &Instance,
    hardest: Grade,
    should_stop: &dyn Fn() -> bool,
) -> Grade {
    let mut grid = CandidateGrid::<W>::new(instance);
    for grade in [Grade::Easy, Grade::Medium, Grade::Hard].into_iter().filter(|&it| it <= hardest) {
        let outcome = match grade {
            Grade::Hard => suppose_all(&mut grid, should_stop),
            _ => saturate(&mut grid, grade),
        };
        match outcome {
            Err(Refuted { .. }) => break,
            Ok(()) if grid.is_solved() => return grade,
            Ok(()) => {}
        }
    }
    Grade::Search
}

/// Eliminates each candidate that a supposition refutes, until none is left to refute.
fn suppose_all<const W: usize>(
    grid: &mut CandidateGrid<W>,
    should_stop: &dyn Fn() -> bool,
) -> Result<(), Refuted> {
    let mut solution: Option<CandidateGrid<W>> = None;
    let mut by = Grade::Easy;
    loop {
        let mut changed = false;
        for (number, square) in supposition::candidates(grid) {
            let is_open = grid.empty.contains(square) && grid.numbers(square).contains(number);
            if !is_open || solution.as_ref().is_some_and(|it| it.placed[number] == Some(square)) {
                continue;
            }
            match supposition::consequences(grid, number, square, by) {
                _ if should_stop() => return Ok(()),
                Err(Refuted { .. }) => {
                    changed = grid.eliminate(Bits::single(square), Bits::single(number));
                    saturate(grid, Grade::Medium)?;
                }
                // No sound technique can choose between two solutions.
                Ok(filled) if filled.is_solution() && solution.is_some() => return Ok(()),
                Ok(filled) if filled.is_solution() => solution = Some(filled),
                Ok(_) => {}
            }
        }
        by = match by {
            _ if changed => Grade::Easy,
            Grade::Easy => Grade::Medium,
            _ => return Ok(()),
        };
    }
}
