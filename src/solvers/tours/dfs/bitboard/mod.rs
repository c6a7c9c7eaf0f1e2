//! The bitboard kernel: depth-first search with propagation on a bitboard of cells for each number,
//! and no learning.
//!
//! A node costs under a microsecond and there is next to nothing to set up, so it suits published
//! puzzles and boards with many solutions. When it stalls, it leaves the rest to CDCL.

mod domains;
mod search;
mod steps;

use self::search::Bitboard;
use self::steps::{Lanes, Steps, Touching};
use crate::solvers::tours::instance::{Constraint, Instance};
use crate::solvers::tours::kernel::Kernel;
use crate::solvers::tours::options::BITBOARD_MAX_IDLE_NODES;

fn accepts(Instance { graph, length, constraints, classes: _ }: &Instance) -> bool {
    constraints.iter().all(|constraint| match constraint {
        Constraint::Given(..) | Constraint::Closed => true,
        Constraint::Link(..) | Constraint::Clue(_) => false,
    }) && *length == graph.len()
        && *length > 2
        && graph.shape.area() <= 128
}

/// `None` also if the graph's edges are not a few shifts of its grid.
pub fn kernel(instance: &Instance) -> Option<Box<dyn Kernel>> {
    with_max_idle_nodes(instance, BITBOARD_MAX_IDLE_NODES)
}

pub fn with_max_idle_nodes(instance: &Instance, max_idle: u64) -> Option<Box<dyn Kernel>> {
    match instance.graph.shape.area() {
        _ if !accepts(instance) => None,
        ..=64 => in_words::<1>(instance, max_idle),
        _ => in_words::<2>(instance, max_idle),
    }
}

fn in_words<const W: usize>(instance: &Instance, max_idle: u64) -> Option<Box<dyn Kernel>> {
    fn boxed<const W: usize>(steps: impl Steps<W>, max_idle: u64) -> Box<dyn Kernel> {
        Box::new(Bitboard { steps, max_idle })
    }
    let touching = Touching::<W>::new(&instance.graph).map(|steps| boxed(steps, max_idle));
    touching.or_else(|| Some(boxed(Lanes::<W>::new(&instance.graph)?, max_idle)))
}
