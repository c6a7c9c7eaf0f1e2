//! Bounds reasoning on a sum or a count: a square's share is what the other squares leave for it.

use super::{CandidateGrid, Progress, Squares, Total, Vertex, Wording, require};
use crate::puzzle::Measure;
use crate::render::words::{counted, listed};

pub(super) fn apply<const W: usize>(
    grid: &mut CandidateGrid<W>,
    clue: &Total,
    wording: &mut Wording,
) -> Progress {
    let &Total { ref vertices, measure, total } = clue;
    let share = |&square: &Vertex| {
        let numbers = grid.numbers(square);
        let worth = |number| measure.worth(number);
        let is_visited = grid.fills_board() || !grid.empty.contains(square);
        [numbers.first().filter(|_| is_visited).map_or(0, worth), numbers.last().map_or(0, worth)]
    };
    let shares: Vec<_> = vertices.iter().map(share).collect();
    let [least, most] = [0, 1].map(|side| shares.iter().map(|it| it[side]).sum::<usize>());
    let mut narrowed = Squares::<W>::EMPTY;
    if (least..=most).contains(&total) {
        for (&square, [low, high]) in vertices.iter().zip(shares) {
            let allowed = (total + high).saturating_sub(most)..=total + low - least;
            let fits = |number| allowed.contains(&measure.worth(number));
            let fitting = grid.numbers(square).filter(fits);
            narrowed.insert_if(square, grid.restrict(square, fitting));
        }
        require(!narrowed.is_empty())?;
    } else {
        grid.refute();
    }
    wording.add(|names| {
        let group = names.squares(Squares::<W>::from_iter(vertices.iter().copied()), "and");
        let clue = match measure {
            Measure::Sums => format!("The numbers on {group} add up to {total}"),
            Measure::Counts => format!("The path visits {} of {group}", counted(total, "square")),
        };
        let left = |square| match names.numbers(grid.numbers(square), "or") {
            none if none.is_empty() => format!("no number for {}", names.square(square)),
            numbers => format!("only {numbers} for {}", names.square(square)),
        };
        match narrowed.is_empty() {
            true if least > total => format!("{clue}, but they come to at least {least}."),
            true => format!("{clue}, but they come to at most {most}."),
            false => {
                format!("{clue}, which leaves {}.", listed(narrowed.into_iter().map(left), "and"))
            }
        }
    });
    Some(())
}
