//! Depth-first search with propagation on a bitboard of cells for each number, and no learning.
//!
//! It earns its place on published puzzles, and wherever solutions are plentiful: a node costs under
//! a microsecond and there is next to nothing to set up. `docs/performance.md` has the ratio to the
//! learner alone. When it stalls, it leaves the rest to the learner.

mod domains;
mod search;
mod steps;

use self::search::Bitboard;
use self::steps::{Lanes, Steps, Touching};
use super::kernel::Kernel;
use crate::solvers::tours::instance::{Constraint, Instance};

/// The nodes without a solution after which learning is likely to pay.
const PATIENCE: u64 = 1500;

fn accepts(Instance { graph, length, constraints, classes: _ }: &Instance) -> bool {
    constraints.iter().all(|constraint| match constraint {
        Constraint::Given(..) | Constraint::Closed => true,
        Constraint::Link(..) | Constraint::Clue(_) => false,
    }) && *length == graph.len()
        && *length > 2
        && graph.shape.area() <= 128
}

/// `None` also if the graph's edges are not a few shifts of its grid.
pub(super) fn kernel(instance: &Instance) -> Option<Box<dyn Kernel>> {
    with_patience(instance, PATIENCE)
}

pub(super) fn with_patience(instance: &Instance, patience: u64) -> Option<Box<dyn Kernel>> {
    match instance.graph.shape.area() {
        _ if !accepts(instance) => None,
        ..=64 => in_words::<1>(instance, patience),
        _ => in_words::<2>(instance, patience),
    }
}

fn in_words<const W: usize>(instance: &Instance, patience: u64) -> Option<Box<dyn Kernel>> {
    fn boxed<const W: usize>(steps: impl Steps<W>, patience: u64) -> Box<dyn Kernel> {
        Box::new(Bitboard { steps, patience })
    }
    let touching = Touching::<W>::new(&instance.graph).map(|steps| boxed(steps, patience));
    touching.or_else(|| Some(boxed(Lanes::<W>::new(&instance.graph)?, patience)))
}
