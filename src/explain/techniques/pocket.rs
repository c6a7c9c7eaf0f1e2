//! Empty squares that are cut off from the others are filled by whole stretches, whose lengths must
//! add up to their number.

use super::{News, require};
use crate::board::Bits;
use crate::explain::notes::{Notes, Numbers, Squares};
use crate::explain::stretch::Stretch;
use crate::explain::voice::Voice;
use crate::render::words::{counted, listed};
use crate::solvers::tours::instance::Vertex;

/// With more stretches at its mouth, the sums are no longer plain to see.
const MOST_STRETCHES: usize = 6;

/// One square of each pocket.
pub(super) fn seeds<const W: usize>(notes: &Notes<W>) -> Squares<W> {
    let (mut unseen, mut seeds) = (notes.empty, Squares::EMPTY);
    while let Some(seed) = unseen.first() {
        seeds.insert(seed);
        unseen -= around(notes, seed);
    }
    seeds.when(seeds.has_several())
}

fn around<const W: usize>(notes: &Notes<W>, seed: Vertex) -> Squares<W> {
    let (mut pocket, mut edge) = (Squares::single(seed), Squares::single(seed));
    while let Some(square) = edge.pop_first() {
        let further = (notes.ways(square) & notes.empty) - pocket;
        (pocket, edge) = (pocket | further, edge | further);
    }
    pocket
}

pub(super) fn apply<const W: usize>(notes: &mut Notes<W>, seed: Vertex, voice: &mut Voice) -> News {
    require(notes.fills_board() && notes.empty.contains(seed))?;
    let pocket = around(notes, seed);
    let [inside, outside] = [pocket, notes.empty - pocket]
        .map(|squares| squares.into_iter().fold(Numbers::EMPTY, |all, at| all | notes.numbers(at)));
    let leaders = Stretch::leaders(notes) & inside;
    require(!leaders.is_empty() && leaders.len() <= MOST_STRETCHES)?;
    let stretch = |leader| Some(Stretch::around(notes, leader)?.numbers);
    let stretches: Vec<_> = leaders.into_iter().map(stretch).collect::<Option<_>>()?;

    let choices = (0..1 << stretches.len()).map(|choice: usize| {
        let chosen = stretches.iter().enumerate().filter(|(bit, _)| choice >> bit & 1 == 1);
        chosen.fold(Numbers::EMPTY, |all, (_, &numbers)| all | numbers)
    });
    let fits = |it: &Numbers<W>| it.len() == pocket.len() && (inside - outside - *it).is_empty();
    let (always, ever) = choices
        .filter(fits)
        .fold((Bits::FULL, Bits::EMPTY), |(always, ever), it| (always & it, ever | it));
    let (barred, bound) = (inside - ever, always & outside);
    require(!barred.is_empty() || !bound.is_empty())?;

    voice.say(|names| {
        let entrant = |&numbers: &Numbers<W>| names.numbers(numbers, "and").replace(" and ", "–");
        let trapped = match inside - outside {
            none if none.is_empty() => String::new(),
            numbers => format!(", and {} can go nowhere else", names.numbers(numbers, "and")),
        };
        let verdict = match (ever.is_empty(), barred.is_empty(), bound.is_empty()) {
            (true, ..) => "Their lengths cannot add up to that".to_owned(),
            _ if always == ever => format!("So it holds {}", names.numbers(ever, "and")),
            (_, false, true) => format!("The lengths cannot add up with {}", names.numbers(barred, "or")),
            (_, true, _) => format!("The lengths add up only with {}", names.numbers(bound, "and")),
            _ => format!(
                "The lengths add up only with {}, and without {}",
                names.numbers(bound, "and"),
                names.numbers(barred, "or")
            ),
        };
        format!(
            "The empty area at {} has {}, which whole runs of numbers must fill. Only {} can enter it{trapped}. {verdict}.",
            names.square(seed),
            counted(pocket.len(), "square"),
            listed(stretches.iter().map(entrant), "and")
        )
    });
    if ever.is_empty() {
        notes.refute();
    } else {
        notes.strike(pocket, barred);
        notes.strike(notes.empty - pocket, bound);
    }
    Some(())
}
