//! Restates an instance as a Hamiltonian cycle problem, for the solvers that keep no positions.
//!
//! An open tour is a cycle through one more vertex, the hub, which is joined to wherever it may
//! end.

use index_vec::IndexVec;

use super::{Constraint, Instance, Number, Vertex};

#[derive(Clone)]
pub(crate) struct Cycles {
    /// The hub, if there is one, comes last.
    pub neighbours: IndexVec<Vertex, Vec<Vertex>>,
    /// Edges that every cycle takes. One that is not in the graph leaves no cycle.
    pub required: Vec<[Vertex; 2]>,
    /// The numberings that one cycle stands for.
    pub weight: u64,
}

impl Cycles {
    /// `Err` says why not.
    pub fn accepts(instance: &Instance) -> Result<(), String> {
        let Instance { graph, length, constraints, classes: _ } = instance;
        let is_lone_anchor = instance.is_closed() && instance.given_count() == 1;
        for constraint in constraints {
            match *constraint {
                Constraint::Closed | Constraint::Link(..) => {}
                Constraint::Clue(_) => {
                    return Err(
                        "it keeps no numbers, so of the clues it knows only links".to_owned()
                    );
                }
                Constraint::Given(number, _) => {
                    if number != Number::FIRST && number != instance.last() && !is_lone_anchor {
                        return Err(format!(
                            "it does not know how far along a square is, so only the ends may be given, not {}",
                            number.index() + 1
                        ));
                    }
                }
            }
        }
        (*length == graph.len()).then_some(()).ok_or("the path skips squares".to_owned())
    }

    pub fn new(instance: &Instance) -> Result<Self, String> {
        Self::accepts(instance)?;
        let graph = &instance.graph;
        let size = instance.length;
        let given: Vec<Vertex> = instance.givens().into_iter().map(|(_, vertex)| vertex).collect();
        let mut neighbours: IndexVec<Vertex, Vec<Vertex>> =
            graph.vertices().map(|vertex| graph.neighbours(vertex).to_vec()).collect();
        let links = instance.constraints.iter().filter_map(|constraint| match *constraint {
            Constraint::Link(a, b) => Some([a, b]),
            _ => None,
        });
        // The same step closes a tour of two squares, which is then no different from an open one.
        if instance.is_closed() && size != 2 {
            let required = links.chain(given.first_chunk().copied()).collect();
            return Ok(Self { neighbours, required, weight: [2 * size as u64, 2, 1][given.len()] });
        }
        let ends = if given.len() == 2 { given.clone() } else { graph.vertices().collect() };
        let hub = neighbours.push(ends.clone());
        ends.into_iter().for_each(|end| neighbours[end].push(hub));
        let required = links.chain(given.iter().map(|&end| [end, hub])).collect();
        if size == 1 {
            // The hub's two edges would be the same one, so a third vertex stands between.
            let around = |vertex: usize| [1, 2].map(|by| Vertex::new((vertex + by) % 3)).to_vec();
            return Ok(Self { neighbours: (0..3).map(around).collect(), required, weight: 1 });
        }
        Ok(Self { neighbours, required, weight: if given.is_empty() { 2 } else { 1 } })
    }

    pub fn requires(&self, a: Vertex, b: Vertex) -> bool {
        self.required.contains(&[a, b]) || self.required.contains(&[b, a])
    }

    pub fn remove_edge(&mut self, a: Vertex, b: Vertex) {
        self.neighbours[a].retain(|&other| other != b);
        self.neighbours[b].retain(|&other| other != a);
    }
}
