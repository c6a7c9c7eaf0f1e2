//! The two-factor test, which refutes many boards that pass the simpler tests, such as closed
//! knight's tours on four rows.
//!
//! In a tour every vertex has two edges, if an open tour's ends are each joined to an extra vertex.
//! So each can send two units along different edges and receive two. An edge that carries nothing
//! in any such flow is in no tour, and the remaining edges must still connect the graph.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use petgraph::unionfind::UnionFind;

use crate::solvers::tours::instance::flow::{Bounds, Network};
use crate::solvers::tours::instance::{Graph, Vertex};

pub(super) enum Failure {
    NoFlow,
    /// The edges that some flow uses do not connect these two.
    Apart(Vertex, Vertex),
}

/// `ends` are where the path may start and end, unless it is closed.
pub(super) fn failure(graph: &Graph, ends: Option<&[Vec<Vertex>; 2]>) -> Option<Failure> {
    let size = Some(graph.len()).filter(|&size| size > 2)?;
    let mut edges: Vec<_> = graph.edges().map(|(a, b)| [a.index(), b.index()]).collect();
    let real_arcs = 2 * edges.len();
    let mut demands = vec![2; size];
    for candidates in ends.into_iter().flatten() {
        edges.extend(candidates.iter().map(|vertex| [vertex.index(), demands.len()]));
        demands.push(1);
    }

    let nodes = demands.len();
    let bounds = vec![Bounds::FREE; edges.len()];
    let network = Network::new(demands, edges);
    let mut flows = Vec::new();
    if network.augment(&mut flows, &bounds).is_err() {
        return Some(Failure::NoFlow);
    }
    let arcs = || (0..flows.len()).map(|arc| (network.tail(arc), network.heads[arc], flows[arc]));

    let sender = |vertex: usize| 2 * vertex as u32;
    let receiver = |vertex: usize| 2 * vertex as u32 + 1;
    // Another flow uses an idle arc exactly if the arc lies on a cycle of the residual network.
    let residual = arcs()
        .map(|(a, b, flow)| if flow { (receiver(b), sender(a)) } else { (sender(a), receiver(b)) });
    let mut component = vec![0; 2 * nodes];
    for (id, nodes) in
        kosaraju_scc(&DiGraph::<(), ()>::from_edges(residual)).into_iter().enumerate()
    {
        nodes.into_iter().for_each(|node| component[node.index()] = id);
    }
    let mut parts = UnionFind::new(size);
    for (a, b, flow) in arcs().take(real_arcs) {
        if flow || component[sender(a) as usize] == component[receiver(b) as usize] {
            parts.union(a, b);
        }
    }
    let apart = (1..size).find(|&vertex| !parts.equiv(0, vertex))?;
    Some(Failure::Apart(Vertex::new(0), Vertex::new(apart)))
}
