//! A naked single: a square that must be filled has only one candidate left.

use super::{CandidateGrid, Number, Numbers, Progress, Vertex, Wording, require};
use crate::explain::alternatives;

pub(super) fn find<const W: usize>(grid: &CandidateGrid<W>, square: Vertex) -> Option<Number> {
    let numbers = grid.numbers(square);
    require(grid.fills_board() && grid.empty.contains(square) && !numbers.has_several())?;
    numbers.first()
}

pub(super) fn apply<const W: usize>(
    grid: &mut CandidateGrid<W>,
    square: Vertex,
    wording: &mut Wording,
) -> Progress {
    let number = find(grid, square)?;
    wording.add(|names| {
        let placing = format!("{} goes on {}", names.number(number), names.square(square));
        let rejected = grid.placed_only().numbers(square) - grid.numbers(square);
        if rejected.is_empty() {
            return format!("{placing}, which no other number can reach.");
        }
        let why_not = |(outcome, rejected): (Option<String>, Vec<(Number, Vertex)>)| {
            let numbers: Numbers<W> = rejected.iter().map(|&(number, _)| number).collect();
            match outcome {
                Some(outcome) => format!("{} would leave {outcome}", names.numbers(numbers, "or")),
                None => format!("the steps above rule out {}", names.numbers(numbers, "and")),
            }
        };
        let placings = rejected.into_iter().map(|other| (other, square)).collect();
        let reasons = alternatives::by_contradiction(grid, placings, names);
        if reasons.keys().all(Option::is_none) {
            let rejected = names.numbers(rejected, "or");
            return format!(
                "{placing}: only {rejected} could also reach it, which is ruled out above."
            );
        }
        let reasons = Vec::from_iter(reasons.into_iter().map(why_not)).join("; ");
        format!("{placing}. Of the others that can reach it, {reasons}.")
    });
    grid.place(number, square);
    Some(())
}
