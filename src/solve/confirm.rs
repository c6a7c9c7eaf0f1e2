//! A second count of a whole puzzle, by a route that shares as little as it can with the first.
//!
//! That is the other method if it is quick. Otherwise the frontier takes the squares in another
//! order, and the search gets the board turned by half.

use super::report::Confirmation;
use super::{Error, Method, Report, Settings};
use crate::engine::{self, Count, Outcome, Stop, bounded};
use crate::puzzle::{Puzzle, Rules};
use crate::solvers::tours::frontier::{Frontier, NODES_PER_SECOND};
use crate::solvers::tours::{self, Goal};
use crate::solvers::towers;

/// The other method is taken if it needs no longer than this, at its nominal speed.
const QUICK_SECONDS: f64 = 0.2;

/// `first` is exhaustive. A journal in `settings` is the second count's own.
pub(super) fn confirm(
    puzzle: &Puzzle,
    first: &Report,
    settings: &Settings,
) -> Result<Confirmation, Error> {
    let options = &settings.options(puzzle);
    let (up_to, class_size) = settings.counted_classes(puzzle)?;
    let compare = |mut second: Outcome<()>, symmetric: Option<Count>| {
        second.divide_into_classes(class_size);
        let has_other_classes = first.symmetric().zip(symmetric).is_some_and(|(a, b)| *a != b);
        match second.stopped {
            Some(reason) => Confirmation::Stopped(reason),
            None if second.count() == first.count() && !has_other_classes => Confirmation::Agreed,
            None => Confirmation::Differed(second.count()),
        }
    };
    let tour = match &puzzle.rules {
        Rules::Tour(tour) => tour,
        Rules::Towers(towers) => {
            let second = engine::count(&*towers::fast(&towers.half_turned()), options)?;
            return Ok(compare(second.take_solutions().1, None));
        }
    };
    let search = tours::half_turned(tour, Goal::Count, up_to);
    let resources = settings.resources(up_to, options);
    let frontier =
        Frontier::may_count(tour).then(|| Frontier::second(tour, resources).ok()).flatten();
    // The choice must not depend on a stop, since the second count's journal keeps it.
    let stop = Stop::new(&options.for_setup());
    let frontier = frontier.filter(|frontier| match first.method() {
        Method::Frontier => {
            bounded::count_within(&*search, search.tuning().nodes_in(QUICK_SECONDS), None).is_none()
        }
        _ => frontier
            .size(&|| stop.poll())
            .is_some_and(|[nodes, _]| nodes.estimate < QUICK_SECONDS * NODES_PER_SECOND),
    });
    if let Some(reason) = stop.reason() {
        return Ok(Confirmation::Stopped(reason));
    }
    let Some(frontier) = frontier else {
        return Ok(compare(engine::count(&*search, options)?.take_solutions().1, None));
    };
    let mut second = frontier.count_all(options)?;
    let symmetric = frontier.plan.combine(&mut second.groups);
    Ok(compare(second, symmetric))
}
