//! The last resort: a number is taken from the solution, which a complete search proved unique.

use super::{CandidateGrid, Number, Progress, Vertex, Wording};

pub(super) fn apply<const W: usize>(
    grid: &mut CandidateGrid<W>,
    number: Number,
    square: Vertex,
    wording: &mut Wording,
) -> Progress {
    wording.add(|names| {
        format!(
            "{} goes on {}: of its {} places, a search shows that no other leads to a solution.",
            names.number(number),
            names.square(square),
            grid.places(number).len()
        )
    });
    grid.place(number, square);
    Some(())
}
