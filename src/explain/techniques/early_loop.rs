//! The two ends of a piece of path are not joined, since that would close a loop.

use super::{News, require};
use crate::explain::notes::{Notes, Squares};
use crate::explain::voice::Voice;
use crate::solvers::tours::instance::Vertex;

pub(super) fn apply<const W: usize>(
    notes: &mut Notes<W>,
    square: Vertex,
    voice: &mut Voice,
) -> News {
    require(notes.links(square).len() == 1)?;
    let (mut piece, mut end) = (Squares::single(square), square);
    while let Some(next) = (notes.links(end) - piece).first() {
        piece.insert(next);
        end = next;
    }
    let is_whole_tour = notes.ends.is_empty() && piece.len() == notes.instance.length;
    require(piece.len() > 2 && !is_whole_tour && notes.usable_ways(square).contains(end))?;
    voice.say(|names| {
        let ends = Squares::single(square) | Squares::single(end);
        format!(
            "{} are already joined by way of {}, so a step between them would close a loop.",
            names.squares(ends, "and"),
            names.squares(piece - ends, "and")
        )
    });
    notes.cut(square, end);
    Some(())
}
