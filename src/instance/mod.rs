//! A tour puzzle as the solvers see it: a graph, a path length and constraints.

mod classes;
mod facts;
mod graph;
pub mod layers;
pub mod obstacle;
pub mod reach;
pub mod symmetry;
mod two_factor;

use index_vec::{IndexVec, index_vec};

use self::classes::Classes;
pub(crate) use self::facts::{Assumption, Fact, Path};
pub(crate) use self::graph::{Graph, Vertex, VertexSet};
pub(crate) use self::reach::Candidates;
use crate::board::index_type;
use crate::puzzle::{Cell, Tour};

index_type! {
    /// A position on the path, from 0: one less than the number that is written.
    pub(crate) struct Number = u16;
}

impl Number {
    pub const FIRST: Self = Self::from_raw_unchecked(0);
}

/// Something that a path must do, besides taking edges and visiting no vertex twice.
#[derive(Clone, Copy)]
pub(crate) enum Constraint {
    Given(Number, Vertex),
    /// The last vertex is joined to the first.
    Closed,
}

/// Whatever reasons about an instance first says whether it `accepts` it. That function names
/// every field and every constraint, so a new one does not compile until each has taken or
/// declined it.
pub(crate) struct Instance {
    pub graph: Graph,
    /// How many vertices the path visits. If that is all of them, it is Hamiltonian.
    pub length: usize,
    pub constraints: Vec<Constraint>,
    /// If there are any, only their representatives are solutions.
    pub classes: Option<Classes>,
}

impl Instance {
    pub fn new(puzzle: &Tour) -> Self {
        let cells = || puzzle.shape().squares().zip(puzzle.cells());
        let squares = cells().filter(|&(_, &cell)| cell != Cell::Hole).map(|(square, _)| square);
        let graph = Graph::new(puzzle.shape(), squares.collect(), &puzzle.edges());
        let given = |(square, &cell)| match cell {
            Cell::Given(written) => {
                Some(Constraint::Given(Number::from_raw(written - 1), graph.vertex(square)?))
            }
            Cell::Empty | Cell::Hole => None,
        };
        let closed = puzzle.is_closed().then_some(Constraint::Closed);
        let constraints = closed.into_iter().chain(cells().filter_map(given)).collect();
        Self { graph, length: puzzle.length(), constraints, classes: None }
    }

    pub fn numbers(&self) -> impl DoubleEndedIterator<Item = Number> + Clone + use<> {
        (0..self.length).map(Number::new)
    }

    pub fn last(&self) -> Number {
        Number::new(self.length - 1)
    }

    /// The number so many steps on, going round from the last to the first.
    pub fn after(&self, number: Number, steps: usize) -> Number {
        Number::new((number.index() + steps) % self.length)
    }

    pub fn is_closed(&self) -> bool {
        self.constraints.iter().any(|constraint| matches!(constraint, Constraint::Closed))
    }

    /// The vertex of each number that is given.
    pub fn placements(&self) -> IndexVec<Number, Option<Vertex>> {
        let mut placements = index_vec![None; self.length];
        for &constraint in &self.constraints {
            if let Constraint::Given(number, vertex) = constraint {
                placements[number] = Some(vertex);
            }
        }
        placements
    }

    /// The givens, ascending.
    pub fn givens(&self) -> Vec<(Number, Vertex)> {
        self.placements().into_iter_enumerated().filter_map(|(n, at)| Some((n, at?))).collect()
    }
}
