//! A number needs two different squares beside it: one for the number before, and one for the next.

use super::{CandidateGrid, Numbers, Progress, Squares, Vertex, Wording, require};
use crate::render::words::listed;

pub(super) fn apply<const W: usize>(
    grid: &mut CandidateGrid<W>,
    square: Vertex,
    wording: &mut Wording,
) -> Progress {
    require(grid.instance.length > 2 && grid.empty.contains(square))?;
    let [mut entered, mut left, mut through] = [Numbers::EMPTY; 3];
    for way in grid.edges(square) {
        let [enters, leaves] = grid.beside(grid.numbers(way));
        through |= (entered & leaves) | (left & enters);
        (entered, left) = (entered | enters, left | leaves);
    }
    let trapped = (grid.numbers(square) & entered & left) - through;
    require(!trapped.is_empty())?;
    wording.add(|names| {
        let doors = grid.edges(square).into_iter().filter_map(|door| {
            let numbers = trapped & grid.beside(grid.numbers(door))[0];
            let [before, after] = grid.neighbours_of(numbers.first()?);
            let both = match numbers.has_several() {
                true => format!("the numbers on either side of {}", names.numbers(numbers, "or")),
                false => format!("{} and {}", names.number(before?), names.number(after?)),
            };
            Some(format!("{both} would both need {}", names.square(door)))
        });
        let square = names.square(square);
        let trapped = names.numbers(trapped, "or");
        format!("{square} cannot hold {trapped}: {}.", listed(doors, "and"))
    });
    require(grid.eliminate(Squares::single(square), trapped))
}
