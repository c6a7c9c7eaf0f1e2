//! The rules, one technique a file. `docs/search.md` says why each is sound.

mod connected;
mod permutation;
mod steps;
mod two_factor;

use super::model::Model;
use super::propagator::{Propagator, Propagators};
use super::restarts::is_loose;
use crate::instance::{Constraint, Instance};

/// So many of the first propagators are cheaper than the clauses.
pub(super) const CHEAP: usize = 2;

pub(super) fn of<const W: usize>(instance: &Instance, model: &Model<W>) -> Propagators<W> {
    let path: [Box<dyn Propagator<W>>; 3] =
        [Box::new(permutation::Distinct), Box::new(steps::Steps), Box::new(permutation::Cover)];
    let of_clue = |constraint: &Constraint| match constraint {
        // The model's first domains and its order of numbers say all there is to these.
        Constraint::Given(..) | Constraint::Closed => None,
    };
    let global = || -> [Box<dyn Propagator<W>>; 2] {
        [Box::new(connected::Connected), Box::new(two_factor::TwoFactor::new(model))]
    };
    let global = is_loose(instance).then(global).into_iter().flatten();
    path.into_iter().chain(global).chain(instance.constraints.iter().filter_map(of_clue)).collect()
}
