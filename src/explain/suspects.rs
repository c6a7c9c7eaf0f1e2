//! Finding a typo: the clues that, taken away alone, leave a solution.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::board::Square;
use crate::puzzle::{Puzzle, Rules, Solution, Step};
use crate::solve::{TimeLimit, search_each};
use crate::{Error, Report};

/// The solutions from which values that would fit are taken.
const SAMPLE: usize = 8;

/// A clue without which the puzzle has a solution. A tour's is erased, and a tower puzzle's blurred.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Suspect {
    /// Where it is.
    pub square: Square,
    /// What it shows.
    pub value: u32,
    /// Some values that would do there, ascending.
    pub fits: Vec<u64>,
    /// Whether the puzzle has exactly one solution without it.
    pub unique: bool,
}

pub(super) fn find(puzzle: &Puzzle, time_limit: &TimeLimit) -> Result<Vec<Suspect>, Error> {
    let readable = puzzle.clues().into_iter().filter_map(|(square, value)| Some((square, value?)));
    let clues: Vec<_> = readable.collect();
    let reports = search_each(&clues, &|| time_limit.settings(), |&(square, _), settings| {
        let variant = puzzle.blurring(square).unwrap_or_else(|| puzzle.erasing(&[square]));
        crate::solve(&variant, Some(SAMPLE), settings)
    })?;
    // Zip's numbers are an order, which a solution's positions do not give.
    let is_zip = matches!(&puzzle.rules, Rules::Tour(tour) if *tour.step() == Step::Zip);
    let suspect = |((square, value), report): (_, Report)| {
        time_limit.note(report.stopped());
        let fits: BTreeSet<_> =
            report.solutions().filter(|_| !is_zip).filter_map(|it| value_on(&it, square)).collect();
        let unique = report.is_exhaustive() && report.count() == 1;
        (report.count() > 0).then(|| Suspect { square, value, fits: Vec::from_iter(fits), unique })
    };
    Ok(clues.into_iter().zip(reports).filter_map(suspect).collect())
}

fn value_on(solution: &Solution, square: Square) -> Option<u64> {
    let position = |squares: &[Square]| squares.iter().position(|&at| at == square);
    match solution {
        Solution::Route(route) => Some(route.scores[position(&route.squares)?]),
        Solution::Numbering(numbering) => Some(position(&numbering.path)? as u64 + 1),
    }
}
