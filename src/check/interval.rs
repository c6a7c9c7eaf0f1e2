//! Which K a tower puzzle allows, from its rules alone.
//!
//! "Unique across all K" is only as good as this range. The search has it from a formula; here
//! each K is tried, by counting the writes of the longest route that the board has room for.

use crate::puzzle::{Clue, Towers};

/// Whether the knight writes after move `number`.
pub(super) fn is_write(puzzle: &Towers, k: Option<usize>, number: usize) -> bool {
    let schedule = puzzle.schedule();
    match number.checked_sub(schedule.until) {
        None | Some(0) => number > 0 && number.is_multiple_of(schedule.every),
        Some(since) => k.is_some_and(|k| since.is_multiple_of(k)),
    }
}

/// Every write is a clue, or was erased.
pub(super) fn writes(puzzle: &Towers) -> usize {
    puzzle.clues().iter().filter(|&&clue| clue != Clue::Blank).count() + puzzle.erased()
}

/// `None` stands for a route with no late writes.
pub(super) fn is_allowed(puzzle: &Towers, k: Option<usize>) -> bool {
    let schedule = puzzle.schedule();
    let moves = 1..puzzle.shape().area();
    let can_write_all =
        |k| moves.clone().filter(|&number| is_write(puzzle, k, number)).count() >= writes(puzzle);
    let Some(k) = k else { return can_write_all(None) };
    k > schedule.every
        && schedule.k_min.is_none_or(|least| k >= least)
        && schedule.k_max.is_none_or(|most| k <= most)
        && can_write_all(Some(k))
        && !can_write_all(None)
}

/// Every K that is allowed, ascending.
pub(super) fn allowed(puzzle: &Towers) -> Vec<Option<usize>> {
    let candidates = std::iter::once(None).chain((1..=puzzle.shape().area()).map(Some));
    candidates.filter(|&k| is_allowed(puzzle, k)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Square;
    use crate::puzzle::Schedule;

    #[test]
    fn the_search_sweeps_exactly_the_allowed_intervals() {
        let bounds = [(None, None), (Some(4), None), (None, Some(5)), (Some(0), Some(99))];
        let mut compared = 0;
        for (squares, every) in (2..30).flat_map(|size| (1..5).map(move |every| (size, every))) {
            for (early, erased) in (0..5).flat_map(|early| (0..9).map(move |all| (early, all))) {
                for (k_min, k_max) in bounds {
                    let schedule = Schedule { every, until: every * early, k_min, k_max };
                    let mut clues = vec![Clue::Blank; squares];
                    clues[1] = if erased % 2 == 0 { Clue::Unknown } else { Clue::Blank };
                    let regions = [vec!["A".to_owned(); squares]];
                    let puzzle =
                        Towers::new(&regions, &[clues], Square::new(0, 0), schedule, erased);
                    if let Ok(puzzle) = puzzle {
                        assert_eq!(allowed(&puzzle), puzzle.intervals(), "{puzzle}");
                        compared += 1;
                    }
                }
            }
        }
        assert!(compared > 5000);
    }
}
