//! A number that has only one place left.

use super::{News, require};
use crate::explain::notes::{Notes, Squares};
use crate::explain::objections;
use crate::explain::stretch::Stretch;
use crate::explain::voice::{Names, Voice};
use crate::render::words::counted;
use crate::solvers::tours::instance::{Number, Vertex};

/// More rivals than this are counted, and not named.
const MOST_NAMED: usize = 6;

pub(super) fn apply<const W: usize>(
    notes: &mut Notes<W>,
    number: Number,
    voice: &mut Voice,
) -> News {
    let places = notes.places(number);
    require(places.len() == 1)?;
    let square = places.first()?;
    voice.say(|names| sentence(notes, number, square, names));
    notes.place(number, square);
    Some(())
}

fn sentence<const W: usize>(
    notes: &Notes<W>,
    number: Number,
    square: Vertex,
    names: &Names,
) -> String {
    let placing = format!("{} goes on {}", names.number(number), names.square(square));
    let Some(stretch) = Stretch::around(notes, number) else {
        return format!("{placing}, the only place left for it.");
    };
    let steps = 1 + stretch.order.iter().take_while(|&&earlier| earlier != number).count();
    let mut distances = format!("{} from {}", counted(steps, "step"), names.number(stretch.anchor));
    if let Some(goal) = stretch.goal {
        distances +=
            &format!(" and {} from {}", stretch.order.len() + 1 - steps, names.number(goal));
    }
    let mut rivals = notes.unmarked().places(number);
    rivals.remove(square);
    if rivals.is_empty() {
        return format!("{placing}, the only square {distances} over empty squares.");
    }
    let objection = |(lack, rivals): (Option<String>, Vec<(Number, Vertex)>)| {
        let squares: Squares<W> = rivals.iter().map(|&(_, square)| square).collect();
        match (lack, squares.len()) {
            (Some(lack), _) => format!("on {} it would leave {lack}", names.squares(squares, "or")),
            (None, ..=MOST_NAMED) => {
                format!("the steps above rule out {}", names.squares(squares, "and"))
            }
            (None, many) => format!("the steps above rule out {many} other such squares"),
        }
    };
    let rivals = rivals.into_iter().map(|rival| (number, rival)).collect();
    let objections = objections::against(notes, rivals, names).into_iter().map(objection);
    format!("{placing}. It must be {distances}, and {}.", Vec::from_iter(objections).join("; "))
}
