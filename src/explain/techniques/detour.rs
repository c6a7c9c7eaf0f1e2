//! A square that only one stretch can reach must be on its route, which keeps the rest of that
//! stretch near.

use super::{CandidateGrid, Number, Numbers, Progress, Squares, Stretch, Vertex, Wording, require};
use crate::render::words::listed;

/// More places than this are ruled out without being named.
const MAX_NAMED: usize = 5;

pub(super) fn apply<const W: usize>(
    grid: &mut CandidateGrid<W>,
    square: Vertex,
    wording: &mut Wording,
) -> Progress {
    let numbers = grid.numbers(square);
    let stretch = Stretch::short_around(grid, numbers.first()?)?;
    require(grid.fills_board() && (numbers - stretch.numbers).is_empty())?;

    // For each number in turn, where it can be if it, or one before it, is on the square.
    let onwards = |at: &mut Squares<W>, &number: &Number| {
        let near = at.into_iter().fold(Squares::single(square), |all, from| all | grid.edges(from));
        *at = grid.holding(near, number);
        Some(*at)
    };
    let after = stretch.order.iter().scan(Squares::EMPTY, onwards);
    let before: Vec<_> = stretch.order.iter().rev().scan(Squares::EMPTY, onwards).collect();
    let reach = stretch.reach(grid);
    let too_far = |(&number, (a, &b))| (number, grid.holding(reach - a - b, number));
    let mut too_far: Vec<_> =
        stretch.order.iter().zip(after.zip(before.iter().rev())).map(too_far).collect();
    too_far.retain(|(_, squares)| !squares.is_empty());
    require(!too_far.is_empty())?;

    wording.add(|names| {
        let places = |&(number, squares): &(Number, Squares<W>)| {
            format!("{} on {}", names.number(number), names.squares(squares, "or"))
        };
        let ruled_out = match too_far.iter().map(|(_, squares)| squares.len()).sum() {
            ..=MAX_NAMED => listed(too_far.iter().map(places), "and"),
            _ => "every place that is too far from it".to_owned(),
        };
        format!(
            "Only {} can fill {}, so the route {} must pass there. That rules out {ruled_out}.",
            names.numbers(numbers, "or"),
            names.square(square),
            stretch.span(names)
        )
    });
    for (number, squares) in too_far {
        grid.eliminate(squares, Numbers::single(number));
    }
    Some(())
}
