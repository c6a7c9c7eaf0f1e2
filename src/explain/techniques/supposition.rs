//! A number is tried on a square, and the easier techniques show that it cannot stay.

use super::{Look, News, require};
use crate::board::Bits;
use crate::explain::grade::{Grade, Refuted, settle};
use crate::explain::notes::Notes;
use crate::explain::voice::{Names, Voice};
use crate::explain::{objections, trail};
use crate::render::words::listed;
use crate::solvers::tours::instance::{Number, Vertex};

/// Nobody tries more suppositions than this in the hope that one will fail.
const MOST_CANDIDATES: usize = 1000;

/// What might be supposed, starting with the numbers and squares that have the fewest choices.
pub fn candidates<const W: usize>(notes: &Notes<W>) -> Vec<(Number, Vertex)> {
    let on = |square| notes.numbers(square).into_iter().map(move |number| (number, square));
    let mut all: Vec<_> = notes.empty.into_iter().flat_map(on).collect();
    let mut places = vec![0; notes.instance.length];
    all.iter().for_each(|(number, _)| places[number.index()] += 1);
    all.sort_by_cached_key(|&(number, at)| notes.numbers(at).len().min(places[number.index()]));
    all.truncate(MOST_CANDIDATES);
    all
}

/// The marks that follow `by` the techniques of a grade.
pub fn consequences<'a, const W: usize>(
    notes: &Notes<'a, W>,
    number: Number,
    square: Vertex,
    by: Grade,
) -> Result<Notes<'a, W>, Refuted> {
    let mut supposed = notes.clone();
    supposed.place(number, square);
    settle(&mut supposed, by).map(|()| supposed)
}

pub(super) fn apply<const W: usize>(
    notes: &mut Notes<W>,
    number: Number,
    square: Vertex,
    by: Grade,
    voice: &mut Voice,
) -> News {
    require(notes.empty.contains(square) && notes.numbers(square).contains(number))?;
    require(consequences(notes, number, square, by).is_err())?;
    voice.say(|names| {
        let mut supposed = notes.clone();
        supposed.place(number, square);
        supposed.spread();
        let (number, square) = (names.number(number), names.square(square));
        format!("Suppose {number} is on {square}. {} So it is not.", refutation(supposed, names))
    });
    require(notes.strike(Bits::single(square), Bits::single(number)))
}

/// The chain from marks that have been supposed to their fault, without what it does not need.
fn refutation<const W: usize>(mut notes: Notes<W>, names: &Names) -> String {
    let goal = &|notes: &Notes<W>| notes.fault().is_some();
    let sources =
        [Look::singles, Look::at_easy_clues, Look::at_clues, Look::at_squares, Look::at_stretches];
    let mut looks = Vec::new();
    // Placing a number splits its stretch, so in another order a pattern may be lost.
    if !goal(&notes) && !trail::pursue(&mut notes.clone(), &mut looks, &sources, goal) {
        return "The techniques above then lead to a contradiction.".to_owned();
    }
    let looks = trail::shortened(&notes, &looks, goal);
    let (mut voice, mut silence) = (Voice::new(*names), Voice::silent());
    for run in looks.chunk_by(|a, b| a.is_single() == b.is_single()) {
        let mut placings = Vec::new();
        for &look in run {
            let (missing, is_single) = (notes.missing, look.is_single());
            look.apply(&mut notes, if is_single { &mut silence } else { &mut voice });
            notes.spread();
            placings.extend((missing - notes.missing).first().and_then(|number| {
                Some(format!("{} on {}", names.number(number), names.square(notes.placed[number]?)))
            }));
        }
        if !placings.is_empty() {
            voice.say(|_| format!("That forces {}.", listed(placings, "and")));
        }
    }
    if let Some(lack) = objections::lack(&notes, names) {
        voice.say(|_| format!("That leaves {lack}."));
    }
    voice.text()
}
