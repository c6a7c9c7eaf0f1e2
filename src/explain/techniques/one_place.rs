//! A hidden single: a number has only one square left.

use super::{CandidateGrid, Names, Number, Progress, Squares, Stretch, Vertex, Wording, require};
use crate::explain::alternatives;
use crate::render::words::counted;

/// More alternatives than this are counted, and not named.
const MAX_NAMED: usize = 6;

pub(super) fn apply<const W: usize>(
    grid: &mut CandidateGrid<W>,
    number: Number,
    wording: &mut Wording,
) -> Progress {
    let places = grid.places(number);
    require(places.len() == 1)?;
    let square = places.first()?;
    wording.add(|names| sentence(grid, number, square, names));
    grid.place(number, square);
    Some(())
}

fn sentence<const W: usize>(
    grid: &CandidateGrid<W>,
    number: Number,
    square: Vertex,
    names: &Names,
) -> String {
    let placing = format!("{} goes on {}", names.number(number), names.square(square));
    let Some(stretch) = Stretch::around(grid, number) else {
        return format!("{placing}, the only place left for it.");
    };
    let steps = 1 + stretch.order.iter().take_while(|&&earlier| earlier != number).count();
    let mut distances = format!("{} from {}", counted(steps, "step"), names.number(stretch.anchor));
    if let Some(goal) = stretch.goal {
        distances +=
            &format!(" and {} from {}", stretch.order.len() + 1 - steps, names.number(goal));
    }
    let mut rejected = grid.placed_only().places(number);
    rejected.remove(square);
    if rejected.is_empty() {
        return format!("{placing}, the only square {distances} over empty squares.");
    }
    let why_not = |(outcome, rejected): (Option<String>, Vec<(Number, Vertex)>)| {
        let squares: Squares<W> = rejected.iter().map(|&(_, square)| square).collect();
        match (outcome, squares.len()) {
            (Some(outcome), _) => {
                format!("on {} it would leave {outcome}", names.squares(squares, "or"))
            }
            (None, ..=MAX_NAMED) => {
                format!("the steps above rule out {}", names.squares(squares, "and"))
            }
            (None, many) => format!("the steps above rule out {many} other such squares"),
        }
    };
    let rejected = rejected.into_iter().map(|other| (number, other)).collect();
    let reasons = alternatives::by_contradiction(grid, rejected, names).into_iter().map(why_not);
    format!("{placing}. It must be {distances}, and {}.", Vec::from_iter(reasons).join("; "))
}
