//! Paths as sets of edges: when to search for them so, and how to number one.

use itertools::Itertools;

use super::options::{MAX_RENUMBERINGS, MAX_SQUARES_PER_NUMBER};
use crate::board::Square;
use crate::puzzle::{Tour, UpTo};
use crate::solvers::tours::cascade::Goal;
use crate::solvers::tours::hamilton::Solver;
use crate::solvers::tours::instance::presolve::ceiling::Ceilings;
use crate::solvers::tours::instance::{Constraint, Instance, Number, Path, Vertex};
use crate::solvers::tours::large::Large;
use crate::solvers::tours::{self, Search};

/// The fast search of a puzzle at its greatest length: by edges alone, if that suits it. Unlike the
/// cascade, that takes a path which is long for its own part of the board, however large the others are.
pub(crate) fn search(puzzle: &Tour, goal: Goal, up_to: Option<UpTo>) -> Search<'_> {
    let instance = Instance::new(puzzle).up_to(up_to);
    match suits_edges(&instance) {
        true => Box::new(Large::new(puzzle, instance, goal == Goal::FirstFew)),
        false => tours::fast(puzzle, goal, up_to),
    }
}

pub(super) fn suits_edges(instance: &Instance) -> bool {
    let room = || Ceilings::of(&instance.graph, instance.is_closed()).colours;
    !instance.is_hamiltonian()
        && Solver::accepts(instance)
        && MAX_SQUARES_PER_NUMBER * instance.length >= room()
}

/// Some solutions that take the same steps as this one, of a puzzle of its length: one of each class.
pub(crate) fn renumberings(puzzle: &Tour, path: &[Square], up_to: Option<UpTo>) -> Vec<Path> {
    let instance = Instance::new(puzzle).up_to(up_to);
    let all = numberings(&instance, instance.graph.vertices_at(path));
    all.map(|path| instance.path(instance.representative(&path)))
        .take(MAX_RENUMBERINGS)
        .unique()
        .collect()
}

/// The instance with the steps of a solution as links, from the first given to the last, or from its
/// start if it is open. However the rest is changed, every given then keeps its number. `None` if it has
/// no given to keep.
pub(super) fn pinned(mut instance: Instance, solution: &[Square]) -> Option<Instance> {
    let path = instance.graph.vertices_at(solution);
    let givens = instance.givens();
    let first = if instance.is_closed() { givens.first()?.0 } else { Number::FIRST };
    let stretch = path.get(first.index()..=givens.last()?.0.index())?;
    let links = stretch.windows(2).map(|it| Constraint::Link(it[0].min(it[1]), it[0].max(it[1])));
    instance.constraints.extend(links);
    if givens[0].0 != first {
        instance.constraints.push(Constraint::Given(first, stretch[0]));
    }
    Some(instance)
}

/// The solutions that run along `ring`, either way, and from anywhere if it is closed.
pub(super) fn numberings(
    instance: &Instance,
    mut ring: Vec<Vertex>,
) -> impl Iterator<Item = Vec<Vertex>> {
    let starts = if instance.is_closed() { ring.len() } else { 1 };
    let both_ways = move |_| {
        let forwards = ring.clone();
        let backwards = Vec::from_iter(ring.iter().rev().copied());
        ring.rotate_left(1);
        [forwards, backwards]
    };
    (0..starts).flat_map(both_ways).filter(|path| instance.allows(path))
}
