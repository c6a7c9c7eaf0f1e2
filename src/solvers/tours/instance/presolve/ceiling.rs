//! Upper bounds on the length of a path that may skip squares, from the board alone: its components,
//! its blocks and its two colours.
//!
//! A *block* is a largest part that no single vertex cuts in two. A cycle stays in one block, and a
//! path that leaves one cannot return to it. They are found as by Hopcroft and Tarjan (1973).

use index_vec::{IndexVec, index_vec};

use crate::solvers::tours::instance::{Graph, Vertex};

/// The greatest length that each argument allows. Each includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ceilings {
    pub components: usize,
    pub blocks: usize,
    pub colours: usize,
}

impl Ceilings {
    /// The board must not be large, since this recurses for each vertex.
    pub fn of(graph: &Graph, is_closed: bool) -> Self {
        let is_dark = graph.colouring();
        // Steps change colour, so only a path's ends can give one colour more than the other.
        let by_colours = |vertices: &[Vertex]| {
            let Some(is_dark) = &is_dark else { return vertices.len() };
            let dark = vertices.iter().filter(|&&vertex| is_dark[vertex]).count();
            2 * dark.min(vertices.len() - dark) + usize::from(!is_closed)
        };
        let mut search = BlockSearch::new(graph);
        let mut most = Self::default();
        for root in graph.vertices() {
            if search.ranks[root].is_some() {
                continue;
            }
            let first = search.order.len();
            search.longest = 1;
            search.visit(root);
            let component = &search.order[first..];
            most.components = most.components.max(component.len());
            let mut add = |by_blocks: usize, vertices: &[Vertex]| {
                most.blocks = most.blocks.max(by_blocks);
                most.colours = most.colours.max(by_blocks.min(by_colours(vertices)));
            };
            match is_closed {
                true => search.blocks.drain(..).for_each(|block| add(block.len(), &block)),
                false => add(search.longest, component),
            }
        }
        most
    }
}

/// A depth-first search that finds the blocks, and the chain of them with the most vertices.
struct BlockSearch<'a> {
    graph: &'a Graph,
    /// The vertices as they were met, and the place of each in that order.
    order: Vec<Vertex>,
    ranks: IndexVec<Vertex, Option<usize>>,
    /// The vertices whose block is not yet complete.
    pending: Vec<Vertex>,
    blocks: Vec<Vec<Vertex>>,
    /// The most other vertices in a chain of complete blocks that begins at each vertex.
    below: IndexVec<Vertex, usize>,
    longest: usize,
}

impl<'a> BlockSearch<'a> {
    fn new(graph: &'a Graph) -> Self {
        Self {
            graph,
            order: Vec::new(),
            ranks: index_vec![None; graph.len()],
            pending: Vec::new(),
            blocks: Vec::new(),
            below: index_vec![0; graph.len()],
            longest: 0,
        }
    }

    /// Returns the least rank that an edge from the vertex or its descendants leads to.
    fn visit(&mut self, vertex: Vertex) -> usize {
        let rank = self.order.len();
        let mut least = rank;
        self.ranks[vertex] = Some(rank);
        self.order.push(vertex);
        self.pending.push(vertex);
        for &next in self.graph.neighbours(vertex) {
            let first = self.pending.len();
            let reached = self.ranks[next].unwrap_or_else(|| self.visit(next));
            least = least.min(reached);
            if self.pending.len() > first && reached >= rank {
                let block = self.pending.split_off(first);
                self.add_block(vertex, block);
            }
        }
        least
    }

    /// `block` hangs on `top`, and does not hold it yet.
    fn add_block(&mut self, top: Vertex, mut block: Vec<Vertex>) {
        let mut chains = Vec::from_iter(block.iter().map(|&vertex| self.below[vertex]));
        let onwards = block.len() + chains.iter().max().unwrap_or(&0);
        block.push(top);
        chains.push(self.below[top]);
        chains.sort_unstable();
        self.longest = self.longest.max(block.len() + chains.iter().rev().take(2).sum::<usize>());
        self.below[top] = self.below[top].max(onwards);
        self.blocks.push(block);
    }
}
