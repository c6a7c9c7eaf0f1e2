//! A number needs two different squares beside it: one for the number before, and one for the next.

use super::{News, require};
use crate::explain::notes::{Notes, Numbers, Squares};
use crate::explain::voice::Voice;
use crate::render::words::listed;
use crate::solvers::tours::instance::Vertex;

pub(super) fn apply<const W: usize>(
    notes: &mut Notes<W>,
    square: Vertex,
    voice: &mut Voice,
) -> News {
    require(notes.instance.length > 2 && notes.empty.contains(square))?;
    let [mut entered, mut left, mut through] = [Numbers::EMPTY; 3];
    for way in notes.ways(square) {
        let [enters, leaves] = notes.beside(notes.numbers(way));
        through |= (entered & leaves) | (left & enters);
        (entered, left) = (entered | enters, left | leaves);
    }
    let trapped = (notes.numbers(square) & entered & left) - through;
    require(!trapped.is_empty())?;
    voice.say(|names| {
        let doors = notes.ways(square).into_iter().filter_map(|door| {
            let numbers = trapped & notes.beside(notes.numbers(door))[0];
            let [before, after] = notes.neighbours_of(numbers.first()?);
            let both = match numbers.has_several() {
                true => format!("the numbers on either side of {}", names.numbers(numbers, "or")),
                false => format!("{} and {}", names.number(before?), names.number(after?)),
            };
            Some(format!("{both} would both need {}", names.square(door)))
        });
        let (square, trapped) = (names.square(square), names.numbers(trapped, "or"));
        format!("{square} cannot hold {trapped}: {}.", listed(doors, "and"))
    });
    require(notes.strike(Squares::single(square), trapped))
}
