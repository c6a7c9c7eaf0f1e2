//! The number that is seen first along a line has only unvisited squares in front of it.

use super::{CandidateGrid, Number, Numbers, Progress, Squares, Vertex, Wording, require};

pub(super) fn apply<const W: usize>(
    grid: &mut CandidateGrid<W>,
    line: &[Vertex],
    number: Number,
    wording: &mut Wording,
) -> Progress {
    let is_visited = |&square: &Vertex| grid.fills_board() || !grid.empty.contains(square);
    let in_view = line.split_inclusive(is_visited).next()?;
    let places = grid.holding(in_view.iter().copied().collect(), number);
    let front = in_view.split_inclusive(|&square| places.contains(square)).next()?;
    let front = Squares::from_iter(front.iter().copied());
    let seen = Numbers::single(number);
    if places.is_empty() {
        grid.refute();
    } else {
        let changed = grid.eliminate(grid.empty - places, seen);
        require(grid.eliminate(front & grid.empty, Numbers::FULL - seen) || changed)?;
    }
    wording.add(|names| {
        let sight =
            format!("{} is seen first from {}", names.number(number), names.square(line[0]));
        match places.is_empty() {
            true => format!("{sight}, but it has no place in view."),
            false => format!(
                "{sight}, so it is on {}, with no number in front of it.",
                names.squares(places, "or")
            ),
        }
    });
    Some(())
}
