//! Subtour elimination: the two ends of a piece of path are not joined, as that would close a loop.

use super::{CandidateGrid, Progress, Squares, Vertex, Wording, require};

pub(super) fn apply<const W: usize>(
    grid: &mut CandidateGrid<W>,
    square: Vertex,
    wording: &mut Wording,
) -> Progress {
    require(grid.links(square).len() == 1)?;
    let mut piece = Squares::single(square);
    let mut end = square;
    while let Some(next) = (grid.links(end) - piece).first() {
        piece.insert(next);
        end = next;
    }
    let is_whole_tour = grid.ends.is_empty() && piece.len() == grid.instance.length;
    require(piece.len() > 2 && !is_whole_tour && grid.usable_edges(square).contains(end))?;
    wording.add(|names| {
        let ends = Squares::single(square) | Squares::single(end);
        format!(
            "{} are already joined by way of {}, so a step between them would close a loop.",
            names.squares(ends, "and"),
            names.squares(piece - ends, "and")
        )
    });
    grid.cut(square, end);
    Some(())
}
