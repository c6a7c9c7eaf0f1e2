//! What a subproblem of a tour can say.

use serde::{Deserialize, Serialize};

use super::graph::Graph;
use crate::board::Square;

/// Something true of a numbering. Numbers count from 1. Journals store this form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fact {
    /// This number is on this square.
    At(u16, Square),
    NotAt(u16, Square),
    /// These squares hold consecutive numbers, or the first and last of a closed tour.
    Edge(Square, Square),
    NotEdge(Square, Square),
}

/// What a fact is about, in the graph's terms.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    Place {
        number: usize,
        vertex: usize,
    },
    Edge(usize, usize),
    /// Something off the board, which is never so.
    Nothing,
}

impl Fact {
    /// The subject, and whether the fact affirms it.
    pub(super) fn meaning(self, graph: &Graph) -> (Subject, bool) {
        let subject = match self {
            Self::At(number, square) | Self::NotAt(number, square) => {
                let number =
                    usize::from(number).checked_sub(1).filter(|&number| number < graph.len());
                number
                    .zip(graph.vertex(square))
                    .map(|(number, vertex)| Subject::Place { number, vertex })
            }
            Self::Edge(a, b) | Self::NotEdge(a, b) => {
                let ends = graph.vertex(a).zip(graph.vertex(b));
                ends.filter(|&(a, b)| graph.are_adjacent(a, b)).map(|(a, b)| Subject::Edge(a, b))
            }
        };
        (subject.unwrap_or(Subject::Nothing), matches!(self, Self::At(..) | Self::Edge(..)))
    }

    pub(super) fn place(graph: &Graph, number: usize, vertex: usize, holds: bool) -> Self {
        (if holds { Self::At } else { Self::NotAt })(number as u16 + 1, graph.squares[vertex])
    }

    #[inline(always)]
    pub(super) fn edge(graph: &Graph, a: usize, b: usize, holds: bool) -> Self {
        (if holds { Self::Edge } else { Self::NotEdge })(graph.squares[a], graph.squares[b])
    }
}
