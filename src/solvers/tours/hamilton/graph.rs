//! An undirected graph with numbered edges, in memory proportional to them.

use index_vec::{IndexVec, index_vec};

use crate::board::index_type;

index_type! {
    /// A vertex of the board, or a hub that joins the ends of an open tour.
    pub struct Node = u32;
}

index_type! {
    pub struct Edge = u32;
}

/// Whether each edge is in the cycle, where that is settled.
pub type Fixed = IndexVec<Edge, Option<bool>>;

/// The edges of a Hamiltonian cycle, in any order.
pub type Cycle = Vec<Edge>;

pub struct Graph {
    pub ends: IndexVec<Edge, [Node; 2]>,
    /// Each node's neighbours, ascending, with the edges to them.
    arcs: Vec<(Node, Edge)>,
    first_arcs: Vec<u32>,
}

impl Graph {
    pub fn new(nodes: usize, ends: IndexVec<Edge, [Node; 2]>) -> Self {
        let mut first_arcs = vec![0; nodes + 1];
        ends.iter().flatten().for_each(|node| first_arcs[node.index()] += 1);
        (0..nodes).for_each(|node| first_arcs[node + 1] += first_arcs[node]);
        let mut arcs = vec![(Node::new(0), Edge::new(0)); 2 * ends.len()];
        for (edge, &[a, b]) in ends.iter_enumerated().rev() {
            for (from, to) in [(a, b), (b, a)] {
                first_arcs[from.index()] -= 1;
                arcs[first_arcs[from.index()] as usize] = (to, edge);
            }
        }
        for span in first_arcs.windows(2) {
            arcs[span[0] as usize..span[1] as usize].sort_unstable();
        }
        Self { ends, arcs, first_arcs }
    }

    pub fn len(&self) -> usize {
        self.first_arcs.len() - 1
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node> + use<> {
        (0..self.len()).map(Node::new)
    }

    #[inline]
    pub fn arcs(&self, node: Node) -> &[(Node, Edge)] {
        let span = &self.first_arcs[node.index()..][..2];
        &self.arcs[span[0] as usize..span[1] as usize]
    }

    #[inline]
    pub fn edge(&self, a: Node, b: Node) -> Option<Edge> {
        let arcs = self.arcs(a);
        arcs.binary_search_by_key(&b, |&(to, _)| to).ok().map(|at| arcs[at].1)
    }

    /// The end of `edge` that is not `node`.
    #[inline]
    pub fn across(&self, edge: Edge, node: Node) -> Node {
        let [a, b] = self.ends[edge];
        Node::from_raw(a.raw() ^ b.raw() ^ node.raw())
    }

    pub fn per_node<T: Clone>(&self, value: T) -> IndexVec<Node, T> {
        index_vec![value; self.len()]
    }

    pub fn per_edge<T: Clone>(&self, value: T) -> IndexVec<Edge, T> {
        index_vec![value; self.ends.len()]
    }

    /// The nodes in the order of the cycle, from node 0.
    pub fn walk(&self, cycle: &[Edge]) -> Vec<Node> {
        // Each node's two neighbours, combined so that either gives the other.
        let mut sides = self.per_node(0);
        let mut previous = 0;
        for &edge in cycle {
            let [a, b] = self.ends[edge];
            sides[a] ^= b.raw();
            sides[b] ^= a.raw();
            if a == 0 || b == 0 {
                previous = previous.max(a.raw() ^ b.raw());
            }
        }
        let mut here = Node::new(0);
        let step = |_| {
            let next = Node::from_raw(sides[here] ^ previous);
            previous = here.raw();
            std::mem::replace(&mut here, next)
        };
        (0..cycle.len()).map(step).collect()
    }
}
