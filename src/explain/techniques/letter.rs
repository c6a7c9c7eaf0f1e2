//! A number that spells a letter of the message stands on that letter.

use super::{News, require};
use crate::explain::notes::{Notes, Numbers, Squares};
use crate::explain::voice::Voice;
use crate::solvers::tours::instance::{Number, Vertex};

pub(super) fn apply<const W: usize>(
    notes: &mut Notes<W>,
    number: Number,
    lettered: &[Vertex],
    voice: &mut Voice,
) -> News {
    let lettered: Squares<W> = lettered.iter().copied().collect();
    match notes.placed[number] {
        Some(square) => require(!lettered.contains(square)).map(|()| notes.refute())?,
        None => require(notes.strike(notes.empty - lettered, Numbers::single(number)))?,
    }
    voice.say(|names| {
        let (number, squares) = (names.number(number), names.squares(lettered, "or"));
        format!("To spell the message, {number} must be on {squares}.")
    });
    Some(())
}
