//! The number that is seen first along a line has only unvisited squares in front of it.

use super::{News, require};
use crate::explain::notes::{Notes, Numbers, Squares};
use crate::explain::voice::Voice;
use crate::solvers::tours::instance::{Number, Vertex};

pub(super) fn apply<const W: usize>(
    notes: &mut Notes<W>,
    line: &[Vertex],
    number: Number,
    voice: &mut Voice,
) -> News {
    let is_visited = |&square: &Vertex| notes.fills_board() || !notes.empty.contains(square);
    let in_view = line.split_inclusive(is_visited).next()?;
    let places = notes.holding(in_view.iter().copied().collect(), number);
    let front = in_view.split_inclusive(|&square| places.contains(square)).next()?;
    let (front, seen) = (Squares::from_iter(front.iter().copied()), Numbers::single(number));
    if places.is_empty() {
        notes.refute();
    } else {
        let is_news = notes.strike(notes.empty - places, seen);
        require(notes.strike(front & notes.empty, Numbers::FULL - seen) || is_news)?;
    }
    voice.say(|names| {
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
