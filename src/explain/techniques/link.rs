//! Two squares that the puzzle links hold consecutive numbers.

use super::{CandidateGrid, Progress, Vertex, Wording, require};

pub(super) fn apply<const W: usize>(
    grid: &mut CandidateGrid<W>,
    [a, b]: [Vertex; 2],
    wording: &mut Wording,
) -> Progress {
    require(!grid.links(a).contains(b))?;
    wording.add(|names| {
        let (a, b) = (names.square(a), names.square(b));
        format!("The puzzle links {a} and {b}, so they hold consecutive numbers.")
    });
    grid.link(a, b);
    Some(())
}
