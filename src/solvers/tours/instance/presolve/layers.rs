//! Narrows each number's vertices on a bipartite graph by its Dulmage–Mendelsohn decomposition.
//! This generalises Pósa's second colouring, for knights on four rows.
//!
//! An open tour of even length pairs 1 with 2, 3 with 4, and so on: a perfect matching. The edges
//! that lie in some perfect matching cut the board into layers, and every
//! other edge has its light end in the earlier layer. So a tour that starts on a dark square can
//! only go forwards between layers, and must finish each before the next. There are several layers
//! exactly if half of the squares are independent without being of one colour.

use petgraph::algo::{kosaraju_scc, maximum_matching};
use petgraph::graph::{DiGraph, UnGraph};

use crate::board::Bits;
use crate::solvers::tours::instance::{Candidates, Instance, Number, Vertex};

/// Keeps each number to its layer, counted from either end.
pub(crate) fn narrow<const W: usize>(instance: &Instance, candidates: &mut Candidates<W>) {
    let graph = &instance.graph;
    let is_paired =
        instance.is_hamiltonian() && !instance.is_closed() && instance.length.is_multiple_of(2);
    let Some(is_dark) = is_paired.then(|| graph.colouring()).flatten() else { return };
    let light_first = |(a, b): (Vertex, Vertex)| if is_dark[a] { (b, a) } else { (a, b) };
    let edges = graph.edges().map(light_first).map(|(a, b)| (a.raw().into(), b.raw().into()));
    let mut arcs: Vec<(u32, u32)> = edges.collect();
    let undirected = UnGraph::<(), ()>::from_edges(&arcs);
    let matching = maximum_matching(&undirected);
    if 2 * matching.len() < graph.len() {
        return candidates.iter_mut().for_each(|vertices| *vertices = Bits::EMPTY);
    }
    let pairs = matching.edges().map(|(a, b)| (Vertex::new(a.index()), Vertex::new(b.index())));
    arcs.extend(
        pairs.map(light_first).map(|(light, dark)| (dark.raw().into(), light.raw().into())),
    );

    let mut forwards = Candidates::<W>::new();
    for layer in kosaraju_scc(&DiGraph::<(), ()>::from_edges(&arcs)).into_iter().rev() {
        let vertices = layer.iter().map(|node| Vertex::new(node.index()));
        let colours: [Bits<W, Vertex>; 2] =
            [true, false].map(|dark| vertices.clone().filter(|&at| is_dark[at] == dark).collect());
        forwards.extend(colours.into_iter().cycle().take(layer.len()));
    }
    for (number, vertices) in candidates.iter_mut_enumerated() {
        let mirrored: Number = instance.last() - number;
        *vertices &= forwards[number] | forwards[mirrored];
    }
}
