//! A square that must be filled, and has only one number left.

use super::{News, require};
use crate::explain::notes::{Notes, Numbers};
use crate::explain::objections;
use crate::explain::voice::Voice;
use crate::solvers::tours::instance::{Number, Vertex};

pub(super) fn find<const W: usize>(notes: &Notes<W>, square: Vertex) -> Option<Number> {
    let numbers = notes.numbers(square);
    require(notes.fills_board() && notes.empty.contains(square) && !numbers.has_several())?;
    numbers.first()
}

pub(super) fn apply<const W: usize>(
    notes: &mut Notes<W>,
    square: Vertex,
    voice: &mut Voice,
) -> News {
    let number = find(notes, square)?;
    voice.say(|names| {
        let placing = format!("{} goes on {}", names.number(number), names.square(square));
        let rivals = notes.unmarked().numbers(square) - notes.numbers(square);
        if rivals.is_empty() {
            return format!("{placing}, which no other number can reach.");
        }
        let objection = |(lack, rivals): (Option<String>, Vec<(Number, Vertex)>)| {
            let numbers: Numbers<W> = rivals.iter().map(|&(number, _)| number).collect();
            match lack {
                Some(lack) => format!("{} would leave {lack}", names.numbers(numbers, "or")),
                None => format!("the steps above rule out {}", names.numbers(numbers, "and")),
            }
        };
        let placings = rivals.into_iter().map(|rival| (rival, square)).collect();
        let objections = objections::against(notes, placings, names);
        if objections.keys().all(Option::is_none) {
            let rivals = names.numbers(rivals, "or");
            return format!(
                "{placing}: only {rivals} could also reach it, which is ruled out above."
            );
        }
        let objections = Vec::from_iter(objections.into_iter().map(objection)).join("; ");
        format!("{placing}. Of the others that can reach it, {objections}.")
    });
    notes.place(number, square);
    Some(())
}
