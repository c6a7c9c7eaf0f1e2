//! Propagation with conflict-driven clause learning. This is the kernel that new clues extend.
//!
//! Each vertex is a variable whose values are numbers, and each edge one that is used or not.
//! `propagators` narrow them. At a conflict, `analyse` asks each why it acted, and resolves the
//! answers to a clause: "this vertex holds one of these numbers, or that edge is used, or ...".
//! `clauses` keeps these in force, so the same conflict is not met twice. `search` drives it all
//! and lists the solutions. On a loose board it makes `restarts`, and `beliefs` guide it. In debug
//! builds, `audit` derives every reason and clause again.

mod analyse;
mod audit;
mod beliefs;
mod clauses;
mod model;
mod options;
mod order;
mod poll;
mod propagator;
mod propagators;
mod restarts;
mod search;
mod state;

pub(super) use self::options::Limits;
pub(super) use self::restarts::is_loose;
use self::search::Learner;
use super::kernel::Kernel;
use crate::solvers::tours::instance::{Clue, Constraint, Instance};

/// The propagators take it that a vertex's two neighbours on the path differ, and keep its edges in
/// one word.
fn accepts(Instance { graph, length, constraints, classes: _ }: &Instance) -> bool {
    constraints.iter().all(|constraint| match constraint {
        Constraint::Given(..) | Constraint::Closed | Constraint::Link(..) => true,
        Constraint::Clue(clue) => !matches!(clue, Clue::Unmet(_)),
    }) && *length > 2
        && graph.max_degree() <= 64
}

pub(super) fn kernel(instance: &Instance) -> Option<Box<dyn Kernel>> {
    with_limits(instance, Limits::default())
}

pub(super) fn with_limits(instance: &Instance, limits: Limits) -> Option<Box<dyn Kernel>> {
    accepts(instance).then(|| -> Box<dyn Kernel> {
        match instance.graph.len() {
            ..=128 => Box::new(Learner::<2>::new(limits)),
            129..=256 => Box::new(Learner::<4>::new(limits)),
            _ => Box::new(Learner::<16>::new(limits)),
        }
    })
}
