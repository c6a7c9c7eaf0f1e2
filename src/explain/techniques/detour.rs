//! A square that only one stretch can reach must be on its route, which keeps the rest of that
//! stretch near.

use super::{News, require};
use crate::explain::notes::{Notes, Numbers, Squares};
use crate::explain::stretch::Stretch;
use crate::explain::voice::Voice;
use crate::render::words::listed;
use crate::solvers::tours::instance::{Number, Vertex};

/// More places than this are ruled out without being named.
const MOST_NAMED: usize = 5;

pub(super) fn apply<const W: usize>(
    notes: &mut Notes<W>,
    square: Vertex,
    voice: &mut Voice,
) -> News {
    let numbers = notes.numbers(square);
    let stretch = Stretch::in_sight(notes, numbers.first()?)?;
    require(notes.fills_board() && (numbers - stretch.numbers).is_empty())?;

    // For each number in turn, where it can be if it, or one before it, is on the square.
    let onwards = |at: &mut Squares<W>, &number: &Number| {
        let near = at.into_iter().fold(Squares::single(square), |all, from| all | notes.ways(from));
        *at = notes.holding(near, number);
        Some(*at)
    };
    let after = stretch.order.iter().scan(Squares::EMPTY, onwards);
    let before: Vec<_> = stretch.order.iter().rev().scan(Squares::EMPTY, onwards).collect();
    let reach = stretch.reach(notes);
    let astray = |(&number, (a, &b))| (number, notes.holding(reach - a - b, number));
    let mut astray: Vec<_> =
        stretch.order.iter().zip(after.zip(before.iter().rev())).map(astray).collect();
    astray.retain(|(_, squares)| !squares.is_empty());
    require(!astray.is_empty())?;

    voice.say(|names| {
        let places = |&(number, squares): &(Number, Squares<W>)| {
            format!("{} on {}", names.number(number), names.squares(squares, "or"))
        };
        let ruled_out = match astray.iter().map(|(_, squares)| squares.len()).sum() {
            ..=MOST_NAMED => listed(astray.iter().map(places), "and"),
            _ => "every place that is too far from it".to_owned(),
        };
        format!(
            "Only {} can fill {}, so the route {} must pass there. That rules out {ruled_out}.",
            names.numbers(numbers, "or"),
            names.square(square),
            stretch.span(names)
        )
    });
    for (number, squares) in astray {
        notes.strike(squares, Numbers::single(number));
    }
    Some(())
}
