//! Restates an instance as a Hamiltonian cycle problem, and its cycles as numberings.
//!
//! An open tour is a cycle through one more node, the *hub*, which is joined to wherever it may end.
//! If every step changes colour, the colours of the ends are known. With one of each, there are two
//! hubs in a row, one for each colour.
//!
//! A path that skips squares gives the graph loops. Such an instance may have any clues: those that
//! edges cannot state are dropped, so that every solution is still one of the cycles.

use std::ops::RangeInclusive;

use index_vec::IndexVec;

use super::cdcl::{Learnt, Literal, Search};
use super::graph::{Edge, Graph, Node};
use crate::solvers::tours::instance::presolve::reach;
use crate::solvers::tours::instance::{Assumption, Clue, Constraint, Instance, Number, Vertex};

pub struct Reduction {
    /// The board's vertices and edges keep their order, and those of the hubs come last.
    pub graph: Graph,
    pub board_edges: usize,
    /// How many nodes a cycle may have, hubs included.
    pub sizes: RangeInclusive<usize>,
    /// What the links and givens say of edges. `None` if they need one that is missing.
    required: Option<Vec<Literal>>,
}

fn node(vertex: Vertex) -> Node {
    Node::new(vertex.index())
}

impl Reduction {
    pub fn new(instance: &Instance) -> Self {
        let hubs = match instance.is_hamiltonian() {
            _ if instance.is_closed() => IndexVec::new(),
            true => hubs(instance),
            false => hubs_if_skipping(instance),
        };
        Self::with_hubs(instance, &hubs, (!instance.is_hamiltonian()).then_some(instance.length))
    }

    /// The least length of which edges can speak.
    pub const MIN_LENGTH: usize = 3;

    /// For the puzzle's paths of every length from `shortest` to the instance's.
    pub fn down_to(shortest: usize, instance: &Instance) -> Self {
        let size = instance.graph.len();
        Self::with_hubs(instance, &vec![Some(Node::new(size)); size].into(), Some(shortest))
    }

    /// The graph has loops if there is a `shortest` length.
    fn with_hubs(instance: &Instance, hubs: &Hubs, shortest: Option<usize>) -> Self {
        let board = &instance.graph;
        let mut ends: IndexVec<Edge, _> = board.edges().map(|(a, b)| [node(a), node(b)]).collect();
        let board_edges = ends.len();
        let placements = instance.placements();
        let given = [Number::FIRST, instance.last()].into_iter().filter_map(|end| placements[end]);
        let given = Vec::from_iter(given.map(node));
        let mut required = Vec::new();
        let mut visited = Vec::new();
        for constraint in &instance.constraints {
            match constraint {
                &Constraint::Link(a, b) => required.push([node(a), node(b)]),
                &Constraint::Given(_, vertex) => visited.push(node(vertex)),
                Constraint::Clue(Clue::Waypoints(stops)) => {
                    visited.extend(stops.iter().copied().map(node))
                }
                Constraint::Closed | Constraint::Clue(_) => {}
            }
        }
        let mut nodes = board.len();
        if instance.is_closed() {
            required.extend(given.first_chunk());
        } else {
            let hub_of = |end: Node| hubs[Vertex::new(end.index())];
            let may_end = |end: &Node| given.len() < 2 || given.contains(end);
            let candidates = board.vertices().map(node).filter(may_end);
            ends.extend(candidates.filter_map(|end| Some([end, hub_of(end)?])));
            required.extend(given.iter().map(|&end| [end, hub_of(end).unwrap_or(end)]));
            let [first, second] = [nodes, nodes + 1].map(Node::new);
            nodes += 1;
            visited.push(first);
            if hubs.raw.contains(&Some(second)) {
                nodes += 1;
                ends.push([first, second]);
                required.push([first, second]);
            }
        }
        let hubs = nodes - board.len();
        let mut graph = Graph::new(nodes, ends);
        let literal = |[a, b]: [Node; 2]| Some(Literal::new(graph.edge(a, b)?, true));
        let mut required: Option<Vec<_>> = required.into_iter().map(literal).collect();
        if let Some(required) = required.as_mut().filter(|_| shortest.is_some()) {
            graph = graph.with_loops(hubs);
            required.extend(visited.iter().map(|&node| Literal::new(graph.loop_at(node), false)));
        }
        let sizes = shortest.unwrap_or(instance.length) + hubs..=instance.length + hubs;
        Self { graph, board_edges, sizes, required }
    }

    /// A search under the assumptions. `None` if propagation leaves no cycle.
    pub fn search(&self, assumed: &[Assumption], learnt: Option<&Learnt>) -> Option<Search<'_>> {
        let literals = self.literals(assumed)?;
        Search::new(&self.graph, self.board_edges, self.sizes.clone(), &literals, learnt)
    }

    /// The cycle's vertices in order, from one end to the other if it passes a hub.
    pub fn ring(&self, instance: &Instance, cycle: &[Edge]) -> Vec<Vertex> {
        let is_hub = |node: &Node| node.index() >= instance.graph.len();
        let mut nodes = self.graph.walk(cycle);
        let hub = nodes.iter().position(is_hub);
        nodes.rotate_left(hub.unwrap_or(0));
        nodes.iter().filter(|node| !is_hub(node)).map(|node| Vertex::new(node.index())).collect()
    }

    /// What the instance and the assumptions say of edges. `None` if that leaves no cycle.
    pub fn literals(&self, assumed: &[Assumption]) -> Option<Vec<Literal>> {
        let edges = assumed.iter().filter_map(|assumption| match *assumption {
            Assumption::Edge(a, b, holds) => {
                let edge = self.graph.edge(node(a), node(b)).expect("an assumed edge exists");
                Some(Literal::new(edge, holds))
            }
            Assumption::At(..) => None,
        });
        Some(self.required.as_ref()?.iter().copied().chain(edges).collect())
    }

    /// The literal's edge must be one of the board.
    pub fn assumption(&self, literal: Literal) -> Assumption {
        let [a, b] = self.graph.ends[literal.edge()].map(|end| Vertex::new(end.index()));
        Assumption::Edge(a, b, literal.is_used())
    }

    /// The ways to number a cycle that agree with the givens and the assumptions.
    pub fn numberings(
        &self,
        instance: &Instance,
        cycle: &[Edge],
        assumed: &[Assumption],
    ) -> Numberings {
        let size = instance.length;
        let ring = self.ring(instance, cycle);
        let mut places: IndexVec<Vertex, _> = vec![None; instance.graph.len()].into();
        ring.iter().enumerate().for_each(|(place, &vertex)| places[vertex] = Some(place));

        let mut allowed = vec![[true; 2]; size];
        let mut only = if instance.is_closed() { Vec::new() } else { vec![[0, size - 1]] };
        let givens = instance.givens().into_iter().map(|(it, at)| Assumption::At(it, at, true));
        for assumption in givens.chain(assumed.iter().copied()) {
            // What is affirmed of a vertex is a given, which every cycle visits.
            if let Assumption::At(number, vertex, holds) = assumption
                && let Some(place) = places[vertex]
            {
                let starts = [size - number.index(), number.index()];
                let starts @ [forwards, backwards] = starts.map(|by| (place + by) % size);
                if holds {
                    only.push(starts);
                } else {
                    allowed[forwards][0] = false;
                    allowed[backwards][1] = false;
                }
            }
        }
        let mut starts = Vec::from_iter((0..size).flat_map(|place| [(place, 0), (place, 1)]));
        starts
            .retain(|&(place, way)| allowed[place][way] && only.iter().all(|it| it[way] == place));
        let start = |(place, way)| Start { place, is_backwards: way == 1 };
        Numberings { ring, starts: starts.into_iter().map(start).collect() }
    }
}

/// The hub that each vertex of an open tour is joined to, if the tour may end there.
type Hubs = IndexVec<Vertex, Option<Node>>;

fn hubs(instance: &Instance) -> Hubs {
    let size = instance.length;
    let Some(is_dark) = instance.graph.colouring() else {
        return vec![Some(Node::new(size)); size].into();
    };
    let dark = is_dark.iter().filter(|&&is_dark| is_dark).count();
    let hub = |&is_dark: &bool| match 2 * dark == size {
        true => Some(Node::new(size + usize::from(is_dark))),
        false => (is_dark == (2 * dark > size)).then_some(Node::new(size)),
    };
    is_dark.iter().map(hub).collect()
}

/// A path may end only where a walk from the givens can. If every step changes colour and the length
/// is even, its ends differ in colour.
fn hubs_if_skipping(instance: &Instance) -> Hubs {
    let board = &instance.graph;
    let candidates = reach::candidates::<16>(instance);
    let ends = candidates[Number::FIRST] | candidates[instance.last()];
    let is_dark = board.colouring().filter(|_| instance.length.is_multiple_of(2));
    let hub = |vertex: Vertex| {
        let is_second = is_dark.as_ref().is_some_and(|is_dark| is_dark[vertex]);
        ends.contains(vertex).then(|| Node::new(board.len() + usize::from(is_second)))
    };
    board.vertices().map(hub).collect()
}

/// Where in its cycle a numbering has its 1, and which way it runs.
#[derive(Clone, Copy)]
pub struct Start {
    pub place: usize,
    is_backwards: bool,
}

pub struct Numberings {
    ring: Vec<Vertex>,
    /// Ordered by place.
    pub starts: Vec<Start>,
}

impl Numberings {
    pub fn path(&self, Start { place, is_backwards }: Start) -> Vec<Vertex> {
        let (early, late) = self.ring.split_at(place + usize::from(is_backwards));
        let mut path = [late, early].concat();
        if is_backwards {
            path.reverse();
        }
        path
    }

    /// That 1 stands elsewhere.
    pub fn excluding(&self, start: Start) -> Assumption {
        Assumption::At(Number::FIRST, self.ring[start.place], false)
    }
}
