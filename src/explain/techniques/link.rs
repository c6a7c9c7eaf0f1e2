//! A step that the puzzle draws in itself.

use super::{News, require};
use crate::explain::notes::Notes;
use crate::explain::voice::Voice;
use crate::solvers::tours::instance::Vertex;

pub(super) fn apply<const W: usize>(
    notes: &mut Notes<W>,
    [a, b]: [Vertex; 2],
    voice: &mut Voice,
) -> News {
    require(!notes.links(a).contains(b))?;
    voice.say(|names| {
        let (a, b) = (names.square(a), names.square(b));
        format!("The puzzle links {a} and {b}, so they hold consecutive numbers.")
    });
    notes.link(a, b);
    Some(())
}
