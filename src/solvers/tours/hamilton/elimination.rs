//! Finds a tree decomposition of small width, as an order in which to eliminate the nodes.
//!
//! Eliminating a node joins all its neighbours to each other. The minimum fill-in heuristic takes
//! the node that adds the fewest edges, and among those the one nearest the last, so that a long,
//! thin graph is swept along its length however its nodes are numbered.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use super::graph::{Fixed, Graph, Node};

/// `None` if the heuristic meets a node with over `max_width` neighbours, or once `spend` refuses some
/// ticks of work.
pub fn order(
    graph: &Graph,
    fixed: &Fixed,
    max_width: usize,
    spend: &mut dyn FnMut(u64) -> bool,
) -> Option<Vec<Node>> {
    let open = |node| graph.arcs(node).iter().filter(|&&(_, edge)| fixed[edge] != Some(false));
    let mut neighbours: IndexVec<Node, FxHashSet<Node>> =
        graph.nodes().map(|node| open(node).map(|&(to, _)| to).collect()).collect();
    let fill_in = |neighbours: &IndexVec<Node, FxHashSet<Node>>, node: Node| {
        let near = &neighbours[node];
        let missing =
            |&a: &Node| near.iter().filter(move |&b| a < *b && !neighbours[a].contains(b));
        (near.len() <= max_width).then(|| near.iter().flat_map(missing).count())
    };
    // Each node's latest entry in the heap. Any other is stale.
    let mut keys = graph.per_node(None);
    let mut heap = BinaryHeap::new();
    let mut touched = Vec::from_iter(graph.nodes());
    let mut order = Vec::with_capacity(graph.len());
    while order.len() < graph.len() {
        for node in touched.drain(..) {
            keys[node] = fill_in(&neighbours, node).map(|fill| (Reverse(fill), order.len(), node));
            heap.extend(keys[node]);
        }
        let (.., node) = std::iter::from_fn(|| heap.pop()).find(|&key| keys[key.2] == Some(key))?;
        spend(neighbours[node].len().pow(3) as u64).then_some(())?;
        keys[node] = None;
        order.push(node);
        touched.extend(std::mem::take(&mut neighbours[node]));
        for &near in &touched {
            neighbours[near].remove(&node);
            neighbours[near].extend(touched.iter().filter(|&&other| other != near));
        }
    }
    Some(order)
}
