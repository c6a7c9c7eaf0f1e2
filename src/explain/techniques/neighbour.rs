//! A number beside one or two on the board, with only one empty square that is a step from them.

use super::{News, require};
use crate::explain::notes::{Notes, Numbers, Squares};
use crate::explain::voice::Voice;
use crate::solvers::tours::instance::{Number, Vertex};

/// The square, and the placed numbers that show it. One is better than two.
pub(super) fn find<const W: usize>(
    notes: &Notes<W>,
    number: Number,
) -> Option<(Vertex, Numbers<W>)> {
    require(notes.missing.contains(number))?;
    let around = |anchor: Option<Number>| {
        let squares = notes.instance.graph.neighbours(notes.placed[anchor?]?).iter().copied();
        Some((Squares::from_iter(squares) & notes.empty, Numbers::single(anchor?)))
    };
    let [below, above] = notes.neighbours_of(number).map(around);
    let both = below.zip(above).map(|((a, below), (b, above))| (a & b, below | above));
    let mut choices = [below, above, both].into_iter().flatten();
    let (squares, anchors) = choices.find(|(squares, _)| squares.len() == 1)?;
    Some((squares.first()?, anchors))
}

pub(super) fn apply<const W: usize>(
    notes: &mut Notes<W>,
    number: Number,
    voice: &mut Voice,
) -> News {
    let (square, anchors) = find(notes, number)?;
    voice.say(|names| {
        let both = if anchors.has_several() { "both " } else { "" };
        format!(
            "{} goes on {}, the only empty square a step from {both}{}.",
            names.number(number),
            names.square(square),
            names.numbers(anchors, "and")
        )
    });
    notes.place(number, square);
    Some(())
}
