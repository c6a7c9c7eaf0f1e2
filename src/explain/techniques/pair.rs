//! Two numbers and two squares that must take each other, in one order or the other.

use super::{News, require};
use crate::explain::notes::{Notes, Numbers, Squares};
use crate::explain::voice::Voice;
use crate::solvers::tours::instance::{Number, Vertex};

/// Two squares with the same two numbers left.
pub(super) fn of_squares<const W: usize>(
    notes: &mut Notes<W>,
    square: Vertex,
    voice: &mut Voice,
) -> News {
    let numbers = notes.numbers(square);
    require(notes.fills_board() && numbers.len() == 2)?;
    let twin = notes.empty.into_iter().find(|&at| at != square && notes.numbers(at) == numbers)?;
    let squares = Squares::single(square) | Squares::single(twin);
    require(notes.strike(notes.empty - squares, numbers))?;
    voice.say(|names| {
        let (squares, numbers) = (names.squares(squares, "and"), names.numbers(numbers, "and"));
        format!("Only {numbers} can fill {squares}, so those two numbers go nowhere else.")
    });
    Some(())
}

/// Two numbers with the same two places left.
pub(super) fn of_numbers<const W: usize>(
    notes: &mut Notes<W>,
    number: Number,
    voice: &mut Voice,
) -> News {
    let squares = notes.places(number);
    require(squares.len() == 2)?;
    let mut twins = squares.into_iter().fold(notes.missing, |all, at| all & notes.numbers(at));
    twins.remove(number);
    let twin = twins.into_iter().find(|&twin| notes.places(twin) == squares)?;
    let numbers = Numbers::single(number) | Numbers::single(twin);
    require(notes.strike(squares, Numbers::FULL - numbers))?;
    voice.say(|names| {
        let (squares, numbers) = (names.squares(squares, "and"), names.numbers(numbers, "and"));
        format!("{numbers} have only {squares} between them, so no other number goes there.")
    });
    Some(())
}
