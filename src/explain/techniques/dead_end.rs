//! A square with two ways in must use both, and one with a single way is an end of the path.

use super::{News, require};
use crate::explain::notes::Notes;
use crate::explain::voice::Voice;
use crate::solvers::tours::instance::Vertex;

/// A square with more numbers than this is a dead end by its shape, whatever they are.
const MOST_NAMED: usize = 6;

pub(super) fn apply<const W: usize>(
    notes: &mut Notes<W>,
    square: Vertex,
    voice: &mut Voice,
) -> News {
    // A loop of two squares goes out and back by the same way.
    require(notes.fills_board() && notes.instance.length > 2 && notes.empty.contains(square))?;
    let (ways, ends) = (notes.usable_ways(square), notes.numbers(square) & notes.ends);
    match (ways.len(), ends.is_empty()) {
        (1, true) => {
            voice.say(|names| {
                let (square, way) = (names.square(square), names.squares(ways, "and"));
                format!(
                    "{square} can be joined only to {way}, but it needs a way in and a way out."
                )
            });
            notes.refute();
            return Some(());
        }
        (1, false) => {
            require(notes.keep(square, ends) || notes.links(square) != ways)?;
            voice.say(|names| {
                let (square, way) = (names.square(square), names.squares(ways, "and"));
                let ends = names.numbers(ends, "or");
                format!(
                    "{square} can be joined only to {way}, so it is an end of the path: {ends}."
                )
            });
        }
        (2, true) => {
            require(!(ways - notes.links(square)).is_empty())?;
            voice.say(|names| {
                let numbers = notes.numbers(square);
                let aside = match numbers.len() {
                    ..=MOST_NAMED => format!(", which must hold {},", names.numbers(numbers, "or")),
                    _ => String::new(),
                };
                let (square, ways) = (names.square(square), names.squares(ways, "and"));
                format!("{square}{aside} can be joined only to {ways}, so it is joined to both.")
            });
        }
        _ => return None,
    }
    ways.into_iter().for_each(|to| notes.link(square, to));
    Some(())
}
