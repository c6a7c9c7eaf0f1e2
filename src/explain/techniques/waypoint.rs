//! Of two marked squares that the path meets in turn, the second holds a later number, by at least
//! the distance between them.

use super::{News, require};
use crate::explain::notes::{Notes, Numbers};
use crate::explain::voice::{Names, Voice};
use crate::render::words::counted;
use crate::solvers::tours::instance::{Number, Vertex};

pub(super) fn apply<const W: usize>(
    notes: &mut Notes<W>,
    [from, to]: [Vertex; 2],
    voice: &mut Voice,
) -> News {
    let steps = notes.distance(from, to)?;
    let (earliest, latest) = (notes.numbers(from).first()?, notes.numbers(to).last()?);
    let order = |names: &Names| {
        let (from, to, steps) = (names.square(from), names.square(to), counted(steps, "step"));
        format!("The path meets {from} before {to}, which is at least {steps} on")
    };
    if earliest.index() + steps > latest.index() {
        voice.say(|names| format!("{}, but their numbers do not allow that.", order(names)));
        notes.refute();
        return Some(());
    }
    let (most, least): (Number, Number) = (latest - steps, earliest + steps);
    let is_capped = notes.keep(from, Numbers::below(most.index() + 1));
    let is_raised = notes.keep(to, Numbers::FULL - Numbers::below(least.index()));
    require(is_capped || is_raised)?;
    voice.say(|names| {
        let (most, least) = (names.number(most), names.number(least));
        format!(
            "{}. So the first holds at most {most}, and the second at least {least}.",
            order(names)
        )
    });
    Some(())
}
