//! The first domains: the vertices that each number can be on, judging only by walks from the
//! givens.

use index_vec::IndexVec;

use crate::board::Bits;
use crate::solvers::tours::instance::graph::Vertex;
use crate::solvers::tours::instance::{Clue, Instance, Number};

/// For each number, the vertices that it may be on.
pub(crate) type Candidates<const W: usize> = IndexVec<Number, Bits<W, Vertex>>;

/// A given number is on its vertex, and any other on a vertex without a given. A clue may list
/// fewer.
pub(crate) fn unnarrowed<const W: usize>(instance: &Instance) -> Candidates<W> {
    let placements = instance.placements();
    let free = Bits::below(instance.graph.len()) - placements.iter().flatten().copied().collect();
    let mut candidates: Candidates<W> =
        placements.iter().map(|given| given.map_or(free, Bits::single)).collect();
    for clue in instance.clues() {
        if let Clue::Among(number, vertices) = clue {
            candidates[*number] &= vertices.iter().copied().collect();
        }
    }
    candidates
}

/// The vertices that a walk between the givens could put each number on. Givens stay, so that one
/// impossible stretch does not spread to the others.
pub(crate) fn candidates<const W: usize>(instance: &Instance) -> Candidates<W> {
    let mut candidates = unnarrowed(instance);
    let placements = instance.placements();
    let givens = instance.givens();
    let size = instance.length;
    if let Some((&(first, _), &(last, _))) = givens.first().zip(givens.last()) {
        let neighbours = instance.graph.neighbour_sets();
        for (from, stride, room) in
            [(first, 1, size - 1 - first.index()), (last, size - 1, last.index())]
        {
            let number = |steps| instance.after(from, steps * stride);
            let steps = (0..if instance.is_closed() { size - 1 } else { room })
                .map(|steps| (number(steps), number(steps + 1)));
            narrow(&mut candidates, &neighbours, steps.filter(|&(_, to)| placements[to].is_none()));
        }
    }
    candidates
}

/// For each pair of consecutive numbers in turn, keeps the second a step from the first.
pub(crate) fn narrow<const W: usize>(
    candidates: &mut Candidates<W>,
    neighbours: &IndexVec<Vertex, Bits<W, Vertex>>,
    pairs: impl Iterator<Item = (Number, Number)>,
) {
    // On an open board the sets soon repeat with period two, which saves most of the work.
    let mut recent = [(Bits::EMPTY, Bits::EMPTY); 2];
    for (from, to) in pairs {
        let (known, near) = &mut recent[from.index() % 2];
        if *known != candidates[from] {
            *known = candidates[from];
            *near = known.into_iter().fold(Bits::EMPTY, |all, vertex| all | neighbours[vertex]);
        }
        candidates[to] &= *near;
    }
}
