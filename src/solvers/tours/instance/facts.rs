//! The assumptions that define a tour's subproblem: as a journal stores them ([`Fact`], in squares)
//! and as kernels take them ([`Assumption`], in vertices).

use serde::{Deserialize, Serialize};

use super::graph::Vertex;
use super::{Instance, Number};
use crate::board::Square;

/// The squares of 1, 2, 3 and so on. Journals store this form.
pub(crate) type Path = Box<[Square]>;

/// Something true of a numbering. Numbers count from 1. Journals store this form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fact {
    /// This number is on this square. A square that the path skips has 0.
    At(u16, Square),
    NotAt(u16, Square),
    /// These squares hold consecutive numbers, or the first and last of a closed tour.
    Edge(Square, Square),
    NotEdge(Square, Square),
    /// The path numbers so many squares.
    Length(u16),
}

/// A fact in the graph's terms, with whether it is affirmed or denied.
#[derive(Clone, Copy)]
pub(crate) enum Assumption {
    /// The number may be [`Instance::skipped`].
    At(Number, Vertex, bool),
    /// The vertices are adjacent.
    Edge(Vertex, Vertex, bool),
}

impl Instance {
    /// `None` if a fact affirms something that is off the board. To deny that says nothing.
    pub fn assumptions(&self, facts: &[Fact]) -> Option<Vec<Assumption>> {
        let vertex = |square| self.graph.vertex(square);
        let meaning = |fact, holds| match fact {
            Fact::Length(_) => None,
            Fact::At(0, square) | Fact::NotAt(0, square) if !self.is_hamiltonian() => {
                Some(Assumption::At(self.skipped(), vertex(square)?, holds))
            }
            Fact::At(written, square) | Fact::NotAt(written, square) => {
                let number = Number::from_raw(written.checked_sub(1)?);
                (number <= self.last()).then_some(Assumption::At(number, vertex(square)?, holds))
            }
            Fact::Edge(a, b) | Fact::NotEdge(a, b) => {
                let (a, b) = (vertex(a)?, vertex(b)?);
                self.graph.are_adjacent(a, b).then_some(Assumption::Edge(a, b, holds))
            }
        };
        let mut assumptions = Vec::with_capacity(facts.len());
        for &fact in facts.iter().filter(|&&fact| fact != Fact::Length(self.length as u16)) {
            let holds = !matches!(fact, Fact::NotAt(..) | Fact::NotEdge(..));
            match meaning(fact, holds) {
                None if holds => return None,
                assumption => assumptions.extend(assumption),
            }
        }
        Some(assumptions)
    }

    pub fn fact(&self, assumption: Assumption) -> Fact {
        let squares = &self.graph.squares;
        let written = |number: Number| if number == self.skipped() { 0 } else { number.raw() + 1 };
        match assumption {
            Assumption::At(number, vertex, true) => Fact::At(written(number), squares[vertex]),
            Assumption::At(number, vertex, false) => Fact::NotAt(written(number), squares[vertex]),
            Assumption::Edge(a, b, true) => Fact::Edge(squares[a], squares[b]),
            Assumption::Edge(a, b, false) => Fact::NotEdge(squares[a], squares[b]),
        }
    }

    pub fn facts(&self, assumptions: &[Assumption]) -> Vec<Fact> {
        assumptions.iter().map(|&assumption| self.fact(assumption)).collect()
    }

    pub fn path(&self, vertices: impl IntoIterator<Item = Vertex>) -> Path {
        vertices.into_iter().map(|vertex| self.graph.squares[vertex]).collect()
    }
}
