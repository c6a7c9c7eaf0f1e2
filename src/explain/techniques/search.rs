//! The last resort: a number is taken from the solution, which a complete search proved unique.

use super::News;
use crate::explain::notes::Notes;
use crate::explain::voice::Voice;
use crate::solvers::tours::instance::{Number, Vertex};

pub(super) fn apply<const W: usize>(
    notes: &mut Notes<W>,
    number: Number,
    square: Vertex,
    voice: &mut Voice,
) -> News {
    voice.say(|names| {
        format!(
            "{} goes on {}: of its {} places, a search shows that no other leads to a solution.",
            names.number(number),
            names.square(square),
            notes.places(number).len()
        )
    });
    notes.place(number, square);
    Some(())
}
