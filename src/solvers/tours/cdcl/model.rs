//! The CDCL solver's variables: one for each vertex, then one for each edge that the givens allow.
//!
//! ```text
//! variable   0 ... vertices - 1        vertices ... variables - 1
//! values     the numbers it may hold   UNUSED, USED
//! ```
//!
//! If the path is shorter than the board, a vertex may also hold [`Instance::skipped`].

use index_vec::{IndexVec, index_vec};

use crate::board::{Bits, index_type};
use crate::solvers::tours::instance::presolve::{layers, reach};
use crate::solvers::tours::instance::{Candidates, Instance, Number, Vertex};

index_type! {
    pub(super) struct Variable = u16;
}

impl From<Vertex> for Variable {
    #[inline]
    fn from(vertex: Vertex) -> Self {
        Self::from_raw(vertex.raw())
    }
}

pub(super) type Values<const W: usize> = Bits<W, Number>;

/// An edge's value is the number of times that the path takes it.
pub(super) const UNUSED: Number = Number::from_raw_unchecked(0);
pub(super) const USED: Number = Number::from_raw_unchecked(1);

/// "The variable takes one of these values."
#[derive(Clone, Copy)]
pub(super) struct Literal<const W: usize> {
    pub variable: Variable,
    pub values: Values<W>,
}

/// An edge, seen from one of its vertices.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub to: Vertex,
    pub edge: Variable,
    /// Its position among the links of `to`.
    pub back: u8,
}

/// One end of an edge: a vertex, and the edge's position among its links.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub vertex: Vertex,
    pub slot: u8,
}

/// The variables and their first domains, shared by all subproblems.
pub(super) struct Model<const W: usize> {
    /// The numbers that each vertex starts with, and the vertices that each number starts with.
    pub numbers: IndexVec<Vertex, Values<W>>,
    pub candidates: Candidates<W>,
    pub links: IndexVec<Vertex, Vec<Link>>,
    edges: Vec<[End; 2]>,
    /// The numbers, and the value of a skipped vertex if there are any.
    pub all: Values<W>,
    pub skipped: Values<W>,
    pub last_number: Number,
    /// The first and the last number if the tour is open, else nothing.
    pub first: Values<W>,
    pub last: Values<W>,
    /// The last number, if the first comes after it.
    wraps_at: Option<Number>,
}

impl<const W: usize> Model<W> {
    pub fn new(instance: &Instance) -> Self {
        let graph = &instance.graph;
        let is_closed = instance.is_closed();
        let skipped = Bits::from_iter((!instance.is_hamiltonian()).then(|| instance.skipped()));
        let mut model = Self {
            numbers: index_vec![skipped; graph.len()],
            skipped,
            last_number: instance.last(),
            candidates: reach::candidates(instance),
            links: index_vec![Vec::new(); graph.len()],
            edges: Vec::new(),
            all: Bits::below(instance.length),
            first: Bits::single(Number::FIRST).when(!is_closed),
            last: Bits::single(instance.last()).when(!is_closed),
            wraps_at: is_closed.then_some(instance.last()),
        };
        layers::narrow(instance, &mut model.candidates);
        for (number, &vertices) in model.candidates.iter_enumerated() {
            vertices.into_iter().for_each(|vertex| model.numbers[vertex].insert(number));
        }
        for (a, b) in graph.edges() {
            if model.beside(model.numbers[a]).meets(model.numbers[b]) {
                let edge = Variable::new(model.variables());
                let [a, b] =
                    [a, b].map(|vertex| End { vertex, slot: model.links[vertex].len() as u8 });
                for (from, to) in [(a, b), (b, a)] {
                    model.links[from.vertex].push(Link { to: to.vertex, edge, back: to.slot });
                }
                model.edges.push([a, b]);
            }
        }
        model
    }

    pub fn variables(&self) -> usize {
        self.numbers.len() + self.edges.len()
    }

    /// `None` if the givens leave it impossible.
    pub fn edge(&self, a: Vertex, b: Vertex) -> Option<Variable> {
        self.links[a].iter().find(|link| link.to == b).map(|link| link.edge)
    }

    /// `None` for an edge.
    #[inline]
    pub fn vertex(&self, variable: Variable) -> Option<Vertex> {
        (variable < self.numbers.len()).then(|| Vertex::from_raw(variable.raw()))
    }

    #[inline]
    pub fn ends(&self, edge: Variable) -> [End; 2] {
        self.edges[edge.index() - self.numbers.len()]
    }

    /// The numbers that come right after any of `numbers`.
    #[inline(always)]
    pub fn after(&self, numbers: Values<W>) -> Values<W> {
        let after = numbers.raised(1) & self.all;
        match self.wraps_at {
            Some(last) => after | Bits::single(Number::FIRST).when(numbers.contains(last)),
            None => after,
        }
    }

    #[inline(always)]
    pub fn before(&self, numbers: Values<W>) -> Values<W> {
        let numbers = numbers & self.all;
        match self.wraps_at {
            Some(last) => {
                numbers.lowered(1) | Bits::single(last).when(numbers.contains(Number::FIRST))
            }
            None => numbers.lowered(1),
        }
    }

    #[inline(always)]
    pub fn beside(&self, numbers: Values<W>) -> Values<W> {
        self.after(numbers) | self.before(numbers)
    }
}
