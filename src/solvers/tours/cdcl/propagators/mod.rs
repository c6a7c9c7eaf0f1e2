//! The CDCL solver's propagators, one to a file, and which of them an instance gets.
//! `docs/search.md` says why each is sound.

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
use super::restart::is_underconstrained;
use crate::solvers::tours::instance::{Clue, Constraint, Instance};

/// This many of the first propagators are cheaper than clause propagation, and run before it.
pub(super) const BEFORE_CLAUSES: usize = 2;

pub(super) fn of<const W: usize>(instance: &Instance, model: &Model<W>) -> Propagators<W> {
    let mut all: Vec<Box<dyn Propagator<W>>> =
        vec![Box::new(permutation::Distinct), Box::new(steps::Steps), Box::new(permutation::Cover)];
    let mut links = Vec::new();
    let mut totals = Vec::new();
    let mut sights = Vec::new();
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
            Constraint::Clue(Clue::Unmet(_)) => unreachable!("the CDCL solver declines it"),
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
    if is_underconstrained(instance) && instance.is_hamiltonian() {
        all.push(Box::new(connected::Connected));
        all.push(Box::new(two_factor::TwoFactor::new(model)));
    }
    all.into()
}
