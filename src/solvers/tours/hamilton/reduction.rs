//! Restates an instance as a Hamiltonian cycle problem, and its cycles as numberings.
//!
//! An open tour is a cycle through one more node, the *hub*, which is joined to wherever it may end.
//! If every step changes colour, the colours of the ends are known. With one of each, there are two
//! hubs in a row, one for each colour.

use index_vec::IndexVec;

use super::cdcl::Literal;
use super::graph::{Edge, Graph, Node};
use crate::solvers::tours::instance::{Assumption, Constraint, Instance, Number, Vertex};

pub struct Reduction {
    /// The board's vertices and edges keep their order, and those of the hubs come last.
    pub graph: Graph,
    pub board_edges: usize,
    /// What the links and givens say of edges. `None` if they need one that is missing.
    required: Option<Vec<Literal>>,
}

fn node(vertex: Vertex) -> Node {
    Node::new(vertex.index())
}

impl Reduction {
    pub fn new(instance: &Instance) -> Self {
        let board = &instance.graph;
        let mut ends: IndexVec<Edge, _> = board.edges().map(|(a, b)| [node(a), node(b)]).collect();
        let board_edges = ends.len();
        let given = Vec::from_iter(instance.givens().into_iter().map(|(_, vertex)| node(vertex)));
        let links = instance.constraints.iter().filter_map(|constraint| match *constraint {
            Constraint::Link(a, b) => Some([node(a), node(b)]),
            _ => None,
        });
        let mut required = Vec::from_iter(links);
        let mut nodes = board.len();
        if instance.is_closed() {
            required.extend(given.first_chunk());
        } else {
            let hubs = hubs(instance);
            let hub_of = |end: Node| hubs[Vertex::new(end.index())];
            let may_end = |end: &Node| given.len() < 2 || given.contains(end);
            let candidates = board.vertices().map(node).filter(may_end);
            ends.extend(candidates.filter_map(|end| Some([end, hub_of(end)?])));
            required.extend(given.iter().map(|&end| [end, hub_of(end).unwrap_or(end)]));
            let [first, second] = [nodes, nodes + 1].map(Node::new);
            nodes += 1;
            if hubs.raw.contains(&Some(second)) {
                nodes += 1;
                ends.push([first, second]);
                required.push([first, second]);
            }
        }
        let graph = Graph::new(nodes, ends);
        let literal = |[a, b]: [Node; 2]| Some(Literal::new(graph.edge(a, b)?, true));
        Self { required: required.into_iter().map(literal).collect(), graph, board_edges }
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
        let mut nodes = self.graph.walk(cycle);
        let hub = nodes.iter().position(|node| node.index() >= size);
        nodes.rotate_left(hub.unwrap_or(0));
        let on_board = nodes.into_iter().filter(|node| node.index() < size);
        let ring = Vec::from_iter(on_board.map(|node| Vertex::new(node.index())));
        let mut places: IndexVec<Vertex, _> = vec![0; size].into();
        ring.iter().enumerate().for_each(|(place, &vertex)| places[vertex] = place);

        let mut allowed = vec![[true; 2]; size];
        let mut only = if instance.is_closed() { Vec::new() } else { vec![[0, size - 1]] };
        let givens = instance.givens().into_iter().map(|(it, at)| Assumption::At(it, at, true));
        for assumption in givens.chain(assumed.iter().copied()) {
            if let Assumption::At(number, vertex, holds) = assumption {
                let starts = [size - number.index(), number.index()];
                let starts @ [forwards, backwards] = starts.map(|by| (places[vertex] + by) % size);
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
fn hubs(instance: &Instance) -> IndexVec<Vertex, Option<Node>> {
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
