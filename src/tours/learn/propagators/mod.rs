//! The rules, one technique a file. `docs/search.md` says why each is sound.

mod permutation;
mod steps;

use super::propagator::{Propagator, Propagators};
use crate::instance::{Constraint, Instance};

/// So many of the first propagators are cheaper than the clauses.
pub(super) const CHEAP: usize = 2;

pub(super) fn of<const W: usize>(instance: &Instance) -> Propagators<W> {
    let path: [Box<dyn Propagator<W>>; 3] =
        [Box::new(permutation::Distinct), Box::new(steps::Steps), Box::new(permutation::Cover)];
    let of_clue = |constraint: &Constraint| match constraint {
        // The model's first domains and its order of numbers say all there is to these.
        Constraint::Given(..) | Constraint::Closed => None,
    };
    path.into_iter().chain(instance.constraints.iter().filter_map(of_clue)).collect()
}
