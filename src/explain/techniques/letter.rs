//! A number that spells a letter of the message stands on that letter.

use super::{CandidateGrid, Number, Numbers, Progress, Squares, Vertex, Wording, require};

pub(super) fn apply<const W: usize>(
    grid: &mut CandidateGrid<W>,
    number: Number,
    lettered: &[Vertex],
    wording: &mut Wording,
) -> Progress {
    let lettered: Squares<W> = lettered.iter().copied().collect();
    match grid.placed[number] {
        Some(square) => require(!lettered.contains(square)).map(|()| grid.refute())?,
        None => require(grid.eliminate(grid.empty - lettered, Numbers::single(number)))?,
    }
    wording.add(|names| {
        let number = names.number(number);
        let squares = names.squares(lettered, "or");
        format!("To spell the message, {number} must be on {squares}.")
    });
    Some(())
}
