//! Finds cheap vertices for a window of consecutive numbers, by a beam search along them: for each
//! number and vertex, it keeps the few cheapest ways there.

use std::collections::VecDeque;

use index_vec::{IndexSlice, IndexVec, index_vec};
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::options::{BEAM_WIDTH, MAX_WINDOW, NOISE, REVISIT_COST};
use crate::solvers::tours::instance::{Candidates, Graph, Number, Vertex};

/// Numbers in the order in which they are walked, and the vertices on either side of them.
pub(super) struct Window {
    pub from: Vertex,
    pub numbers: Vec<Number>,
    /// `None` at an end of an open tour.
    pub to: Option<Vertex>,
}

/// A way through the first numbers of a window.
#[derive(Clone, Copy)]
struct Way {
    /// The marks of its vertices.
    visited: u64,
    cost: f32,
    /// The way that it extends: `BEAM_WIDTH` times its node, plus its rank there.
    parent: u32,
}

const NO_WAY: Way = Way { visited: 0, cost: f32::INFINITY, parent: 0 };

/// One number on one vertex, and the ways there, cheapest first.
#[derive(Clone, Copy)]
struct Node {
    vertex: Vertex,
    ways: [Way; BEAM_WIDTH],
}

/// What one search has noted of a vertex.
#[derive(Clone, Copy, Default)]
struct Visit {
    /// One bit, or none until the search comes here. Marks repeat after 64 vertices, which at worst
    /// makes a way seem dear.
    mark: u64,
    cost: f32,
    latest_node: u32,
}

pub(super) struct Router<'a> {
    graph: &'a Graph,
    candidates: Candidates<16>,
    /// Each vertex's neighbours that hold no fixed number.
    open_neighbours: IndexVec<Vertex, Vec<Vertex>>,
    /// From each vertex that has ended a window, the steps to the others.
    distances: IndexVec<Vertex, IndexVec<Vertex, u8>>,
    nodes: Vec<Node>,
    visits: IndexVec<Vertex, Visit>,
    visited: Vec<Vertex>,
}

impl<'a> Router<'a> {
    pub fn new(graph: &'a Graph, candidates: Candidates<16>) -> Self {
        let mut is_open: IndexVec<Vertex, _> = index_vec![true; graph.len()];
        for vertices in candidates.iter().filter(|vertices| !vertices.has_several()) {
            vertices.into_iter().for_each(|vertex| is_open[vertex] = false);
        }
        let open_neighbours =
            |vertex| graph.neighbours(vertex).iter().copied().filter(|&it| is_open[it]).collect();
        Self {
            graph,
            candidates,
            open_neighbours: graph.vertices().map(open_neighbours).collect(),
            distances: index_vec![IndexVec::new(); graph.len()],
            nodes: Vec::new(),
            visits: index_vec![Visit::default(); graph.len()],
            visited: Vec::new(),
        }
    }

    /// Moves the window's numbers in `walk`, if it finds a cheaper way for them. `loads` leaves
    /// them out. Returns the steps that it tried.
    pub fn route(
        &mut self,
        window: &Window,
        walk: &mut IndexSlice<Number, [Vertex]>,
        loads: &IndexSlice<Vertex, [u16]>,
        prices: &IndexSlice<Vertex, [f32]>,
        random: &mut ChaCha8Rng,
    ) -> usize {
        let Self { graph, candidates, open_neighbours, distances, nodes, visits, visited } = self;
        let mut visit = |visit: &mut Visit, vertex: Vertex| {
            if visit.mark == 0 {
                let crowding = if loads[vertex] == 0 { -1.0 } else { f32::from(loads[vertex]) };
                let cost = prices[vertex] + crowding / 2.0 + NOISE * random.random::<f32>();
                *visit = Visit { mark: 1 << (visited.len() % 64), cost, latest_node: 0 };
                visited.push(vertex);
            }
        };
        let mut present = Way { cost: 0.0, ..NO_WAY };
        let mut start = Node { vertex: window.from, ways: [NO_WAY; BEAM_WIDTH] };
        start.ways[0] = present;
        for vertex in window.numbers.iter().map(|&number| walk[number]) {
            visit(&mut visits[vertex], vertex);
            present = present.extended(visits[vertex], 0);
        }
        if let Some(to) = window.to.filter(|&to| distances[to].is_empty()) {
            distances[to] = distances_from(to, graph, open_neighbours);
        }
        let distances = window.to.map(|to| &distances[to]);

        nodes.clear();
        nodes.push(start);
        let mut layer = 0..1;
        let mut steps = 0;
        for (placed, &number) in window.numbers.iter().enumerate() {
            let steps_left = (window.numbers.len() - placed) as u8;
            let candidates = &candidates[number];
            for parent in layer.clone() {
                let Node { vertex, ways } = nodes[parent];
                for &next in &open_neighbours[vertex] {
                    let is_near = distances.is_none_or(|it| it[next] <= steps_left);
                    if !(is_near & candidates.contains(next)) {
                        continue;
                    }
                    steps += 1;
                    let there = &mut visits[next];
                    visit(there, next);
                    if (there.latest_node as usize) < layer.end {
                        there.latest_node = nodes.len() as u32;
                        nodes.push(Node { vertex: next, ways: [NO_WAY; BEAM_WIDTH] });
                    }
                    for (rank, way) in ways.iter().enumerate() {
                        let way = way.extended(*there, BEAM_WIDTH * parent + rank);
                        nodes[there.latest_node as usize].offer(way);
                    }
                }
            }
            layer = layer.end..nodes.len();
        }
        visited.drain(..).for_each(|vertex| visits[vertex].mark = 0);

        let cost = |&node: &usize| nodes[node].ways[0].cost;
        let best = layer.min_by(|a, b| cost(a).total_cmp(&cost(b)));
        if let Some(best) = best.filter(|best| cost(best) < present.cost) {
            let mut way = BEAM_WIDTH * best;
            for &number in window.numbers.iter().rev() {
                let node = &nodes[way / BEAM_WIDTH];
                walk[number] = node.vertex;
                way = node.ways[way % BEAM_WIDTH].parent as usize;
            }
        }
        steps
    }
}

impl Way {
    #[inline]
    fn extended(self, to: Visit, parent: usize) -> Self {
        let revisit = if self.visited & to.mark == 0 { 0.0 } else { REVISIT_COST };
        let cost = self.cost + to.cost + revisit;
        Self { visited: self.visited | to.mark, cost, parent: parent as u32 }
    }
}

impl Node {
    /// Ways through the same vertices cost the same and have the same future, so one is enough.
    #[inline]
    fn offer(&mut self, mut way: Way) {
        let is_new = self.ways.iter().all(|kept| kept.visited != way.visited);
        if is_new & (way.cost < self.ways[BEAM_WIDTH - 1].cost) {
            for kept in &mut self.ways {
                if way.cost < kept.cost {
                    std::mem::swap(kept, &mut way);
                }
            }
        }
    }
}

/// A breadth-first search through open vertices, as far as a window can reach.
fn distances_from(
    start: Vertex,
    graph: &Graph,
    open_neighbours: &IndexSlice<Vertex, [Vec<Vertex>]>,
) -> IndexVec<Vertex, u8> {
    let mut distances = index_vec![u8::MAX; graph.len()];
    distances[start] = 0;
    let mut queue = VecDeque::from([start]);
    while let Some(vertex) = queue.pop_front().filter(|&it| usize::from(distances[it]) < MAX_WINDOW)
    {
        for &next in &open_neighbours[vertex] {
            if distances[next] == u8::MAX {
                distances[next] = distances[vertex] + 1;
                queue.push_back(next);
            }
        }
    }
    distances
}
