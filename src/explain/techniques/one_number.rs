//! A square that must be filled, and has only one number left.

use super::{News, require};
use crate::explain::notes::Notes;
use crate::explain::voice::Voice;
use crate::instance::{Number, Vertex};

pub(super) fn find<const W: usize>(notes: &Notes<W>, square: Vertex) -> Option<Number> {
    let numbers = notes.numbers(square);
    require(notes.fills_board() && notes.empty.contains(square) && !numbers.has_several())?;
    numbers.first()
}

pub(super) fn apply<const W: usize>(
    notes: &mut Notes<W>,
    square: Vertex,
    voice: &mut Voice,
) -> News {
    let number = find(notes, square)?;
    voice.say(|names| {
        let placing = format!("{} goes on {}", names.number(number), names.square(square));
        let rivals = notes.unmarked().numbers(square) - notes.numbers(square);
        if rivals.is_empty() {
            return format!("{placing}, which no other number can reach.");
        }
        format!(
            "{placing}: only {} could also reach it, which the steps above rule out.",
            names.numbers(rivals, "or")
        )
    });
    notes.place(number, square);
    Some(())
}
