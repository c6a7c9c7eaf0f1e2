//! The counting argument behind many impossible boards, such as Pósa's for closed knight's tours
//! with four rows, found by a flow instead of by insight.
//!
//! In a tour every square has two edges, if an open tour's ends are each joined to a token. So
//! each square can send two units along different edges and receive two. An edge that carries
//! nothing in any such flow is in no tour, and the remaining edges must still connect the board.

use petgraph::algo::{dinics, kosaraju_scc};
use petgraph::graph::DiGraph;
use petgraph::unionfind::UnionFind;

use super::{Graph, Vertex, VertexSet};

/// `ends` are where the path may start and end, unless it is closed.
pub(super) fn obstacle(graph: &Graph, ends: Option<[VertexSet; 2]>) -> Option<String> {
    let size = Some(graph.len()).filter(|&size| size > 2)?;
    let both_ways = |a: usize, b: usize| [(a, b), (b, a)];
    let mut arcs: Vec<_> =
        graph.edges().flat_map(|(a, b)| both_ways(a.index(), b.index())).collect();
    let (real_arcs, mut demands) = (arcs.len(), vec![2; size]);
    for candidates in ends.into_iter().flatten() {
        let token = demands.len();
        arcs.extend(candidates.into_iter().flat_map(|vertex| both_ways(vertex.index(), token)));
        demands.push(1);
    }

    let (sender, receiver) =
        (|vertex: usize| 2 * vertex as u32, |vertex: usize| 2 * vertex as u32 + 1);
    let (source, sink) = (sender(demands.len()), receiver(demands.len()));
    let supplies = demands.iter().enumerate().flat_map(|(vertex, &units)| {
        [(source, sender(vertex), units), (receiver(vertex), sink, units)]
    });
    let network = DiGraph::<(), u32>::from_edges(
        arcs.iter().map(|&(a, b)| (sender(a), receiver(b), 1)).chain(supplies),
    );
    let (total, flows) = dinics(&network, source.into(), sink.into());
    if total < demands.iter().sum() {
        return Some("some squares compete for too few neighbours: they cannot all have a way in and a way out".to_owned());
    }

    // Another flow uses an idle arc exactly if the arc lies on a cycle of the residual network.
    let residual = arcs.iter().zip(&flows).map(|(&(a, b), &flow)| {
        if flow == 0 { (sender(a), receiver(b)) } else { (receiver(b), sender(a)) }
    });
    let mut component = vec![0; 2 * demands.len()];
    for (id, nodes) in
        kosaraju_scc(&DiGraph::<(), ()>::from_edges(residual)).into_iter().enumerate()
    {
        nodes.into_iter().for_each(|node| component[node.index()] = id);
    }
    let mut parts = UnionFind::new(size);
    for (&(a, b), &flow) in arcs[..real_arcs].iter().zip(&flows) {
        if flow > 0 || component[sender(a) as usize] == component[receiver(b) as usize] {
            parts.union(a, b);
        }
    }
    let apart = (1..size).find(|&vertex| !parts.equiv(0, vertex))?;
    Some(format!(
        "some squares use up all the steps of their neighbours, and the steps that this allows do not connect {} to {}",
        graph.squares[Vertex::new(0)],
        graph.squares[Vertex::new(apart)]
    ))
}
