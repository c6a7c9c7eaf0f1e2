//! A number beside one or two on the board, with only one empty square that is a step from them.

use super::{CandidateGrid, Number, Numbers, Progress, Squares, Vertex, Wording, require};

/// The square, and the placed numbers that show it. One is better than two.
pub(super) fn find<const W: usize>(
    grid: &CandidateGrid<W>,
    number: Number,
) -> Option<(Vertex, Numbers<W>)> {
    require(grid.missing.contains(number))?;
    let around = |anchor: Option<Number>| {
        let squares = grid.instance.graph.neighbours(grid.placed[anchor?]?).iter().copied();
        Some((Squares::from_iter(squares) & grid.empty, Numbers::single(anchor?)))
    };
    let [below, above] = grid.neighbours_of(number).map(around);
    let both = below.zip(above).map(|((a, below), (b, above))| (a & b, below | above));
    let mut choices = [below, above, both].into_iter().flatten();
    let (squares, anchors) = choices.find(|(squares, _)| squares.len() == 1)?;
    Some((squares.first()?, anchors))
}

pub(super) fn apply<const W: usize>(
    grid: &mut CandidateGrid<W>,
    number: Number,
    wording: &mut Wording,
) -> Progress {
    let (square, anchors) = find(grid, number)?;
    wording.add(|names| {
        let both = if anchors.has_several() { "both " } else { "" };
        format!(
            "{} goes on {}, the only empty square a step from {both}{}.",
            names.number(number),
            names.square(square),
            names.numbers(anchors, "and")
        )
    });
    grid.place(number, square);
    Some(())
}
