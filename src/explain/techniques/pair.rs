//! Naked and hidden pairs: two numbers must take two squares, in one order or the other.

use super::{CandidateGrid, Number, Numbers, Progress, Squares, Vertex, Wording, require};

/// Two squares with the same two numbers left.
pub(super) fn of_squares<const W: usize>(
    grid: &mut CandidateGrid<W>,
    square: Vertex,
    wording: &mut Wording,
) -> Progress {
    let numbers = grid.numbers(square);
    require(grid.fills_board() && numbers.len() == 2)?;
    let twin = grid.empty.into_iter().find(|&at| at != square && grid.numbers(at) == numbers)?;
    let squares = Squares::single(square) | Squares::single(twin);
    require(grid.eliminate(grid.empty - squares, numbers))?;
    wording.add(|names| {
        let squares = names.squares(squares, "and");
        let numbers = names.numbers(numbers, "and");
        format!("Only {numbers} can fill {squares}, so those two numbers go nowhere else.")
    });
    Some(())
}

/// Two numbers with the same two places left.
pub(super) fn of_numbers<const W: usize>(
    grid: &mut CandidateGrid<W>,
    number: Number,
    wording: &mut Wording,
) -> Progress {
    let squares = grid.places(number);
    require(squares.len() == 2)?;
    let mut twins = squares.into_iter().fold(grid.missing, |all, at| all & grid.numbers(at));
    twins.remove(number);
    let twin = twins.into_iter().find(|&twin| grid.places(twin) == squares)?;
    let numbers = Numbers::single(number) | Numbers::single(twin);
    require(grid.eliminate(squares, Numbers::FULL - numbers))?;
    wording.add(|names| {
        let squares = names.squares(squares, "and");
        let numbers = names.numbers(numbers, "and");
        format!("{numbers} have only {squares} between them, so no other number goes there.")
    });
    Some(())
}
