//! Squares that a stretch cannot avoid are closed to all other numbers.

use super::{News, require};
use crate::explain::notes::{Notes, Squares};
use crate::explain::stretch::Stretch;
use crate::explain::voice::Voice;
use crate::solvers::tours::instance::Number;

pub(super) fn apply<const W: usize>(
    notes: &mut Notes<W>,
    number: Number,
    voice: &mut Voice,
) -> News {
    let stretch = Stretch::in_sight(notes, number)?;
    let others = notes.missing - stretch.numbers;
    let is_contested = |&square: &_| notes.numbers(square).meets(others);
    let needed: Squares<W> =
        unavoidable(notes, &stretch)?.into_iter().filter(is_contested).collect();
    require(notes.strike(needed, others))?;
    voice.say(|names| {
        let (span, needed) = (stretch.span(names), names.squares(needed, "and"));
        format!("Every route {span} uses {needed}, so no other number goes there.")
    });
    Some(())
}

/// The squares of every walk along the stretch. Routes are among the walks.
fn unavoidable<const W: usize>(notes: &Notes<W>, stretch: &Stretch<W>) -> Option<Squares<W>> {
    // Each place of the latest number, with the squares of every walk that leads there.
    let (mut walks, mut longer) = (vec![(stretch.start, Squares::EMPTY)], Vec::new());
    for &number in &stretch.order {
        let near = walks.iter().fold(Squares::EMPTY, |all, &(at, _)| all | notes.ways(at));
        for to in notes.holding(near, number) {
            let arrivals = walks.iter().filter(|&&(from, _)| notes.ways(to).contains(from));
            let shared = arrivals.fold(Squares::FULL, |all, &(_, used)| all & used);
            longer.push((to, shared | Squares::single(to)));
        }
        std::mem::swap(&mut walks, &mut longer);
        longer.clear();
    }
    walks.into_iter().map(|(_, used)| used).reduce(|all, used| all & used)
}
