//! The rules, one technique a file. `docs/search.md` says why each is sound.

mod connected;
mod first_seen;
mod links;
mod permutation;
mod steps;
mod totals;
mod two_factor;
mod waypoints;

use super::model::Model;
use super::propagator::{Propagator, Propagators};
use super::restarts::is_loose;
use crate::solvers::tours::instance::{Clue, Constraint, Instance};

/// So many of the first propagators are cheaper than the clauses.
pub(super) const CHEAP: usize = 2;

pub(super) fn of<const W: usize>(instance: &Instance, model: &Model<W>) -> Propagators<W> {
    let mut all: Vec<Box<dyn Propagator<W>>> =
        vec![Box::new(permutation::Distinct), Box::new(steps::Steps), Box::new(permutation::Cover)];
    let (mut links, mut totals, mut sights) = (Vec::new(), Vec::new(), Vec::new());
    for constraint in &instance.constraints {
        match constraint {
            // The model's first domains and its order of numbers say all there is to these.
            Constraint::Given(..) | Constraint::Closed | Constraint::Clue(Clue::Among(..)) => {}
            &Constraint::Link(a, b) => links.push([a, b]),
            Constraint::Clue(Clue::Total(total)) => totals.push(total.clone()),
            Constraint::Clue(Clue::FirstSeen(line, number)) => sights.push((line.clone(), *number)),
            Constraint::Clue(Clue::Waypoints(stops)) => {
                all.push(Box::new(waypoints::Waypoints::new(instance, stops)))
            }
            Constraint::Clue(Clue::Unmet(_)) => unreachable!("the learner declines it"),
        }
    }
    if !links.is_empty() {
        all.push(Box::new(links::Links(links)));
    }
    if !sights.is_empty() {
        all.push(Box::new(first_seen::FirstSeen(sights)));
    }
    if !totals.is_empty() {
        all.push(Box::new(totals::Totals(totals)));
    }
    if is_loose(instance) && instance.is_hamiltonian() {
        all.push(Box::new(connected::Connected));
        all.push(Box::new(two_factor::TwoFactor::new(model)));
    }
    all.into()
}
