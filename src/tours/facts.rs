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

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::engine::testing::count_under;
    use crate::engine::{self, Options};
    use crate::puzzle::{Cell, Step, Tour};
    use crate::tours::{fast, reference};

    fn holds(fact: Fact, path: &[Square], closed: bool) -> bool {
        let joined = |a, b| {
            let mut steps =
                path.iter().zip(path[1..].iter().chain(path.first().filter(|_| closed)));
            steps.any(|step| step == (&a, &b) || step == (&b, &a))
        };
        match fact {
            Fact::At(number, square) => path[usize::from(number) - 1] == square,
            Fact::NotAt(number, square) => path[usize::from(number) - 1] != square,
            Fact::Edge(a, b) => joined(a, b),
            Fact::NotEdge(a, b) => !joined(a, b),
        }
    }

    #[test]
    fn any_facts_select_the_tours_that_they_hold_of() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(0);
        let boards = [(Step::Hidato, 2, 3), (Step::Hidato, 3, 3), (Step::Numbrix, 3, 4)];
        for ((step, rows, columns), closed, corner) in boards.iter().flat_map(|board| {
            [
                (board, true, Cell::Empty),
                (board, true, Cell::Given(3)),
                (board, false, Cell::Given(3)),
            ]
        }) {
            let mut grid = vec![vec![Cell::Empty; *columns]; *rows];
            grid[0][0] = corner;
            let puzzle = Tour::new(step.clone(), closed, &grid).unwrap();
            let paths =
                engine::solve(&*reference(&puzzle), None, &Options::default()).unwrap().solutions;
            for _ in 0..300 {
                let (facts, kinds) = (random.random_range(1..12), random.random_range(8..=10));
                let fact = |_| {
                    let (path, at) = (
                        paths.choose(&mut random).unwrap(),
                        random.random_range(1..puzzle.squares()),
                    );
                    let number = at - random.random_range(0..2);
                    match random.random_range(0..kinds) {
                        0 => Fact::At(number as u16 + 1, path[number]),
                        1..8 => Fact::NotAt(number as u16 + 1, path[number]),
                        8 => Fact::Edge(path[at - 1], path[at]),
                        _ => Fact::NotEdge(path[at - 1], path[at]),
                    }
                };
                let facts: Vec<_> = (0..facts).map(fact).collect();
                let expected = paths
                    .iter()
                    .filter(|path| facts.iter().all(|&fact| holds(fact, path, closed)))
                    .count();
                for search in [fast(&puzzle, false), fast(&puzzle, true), reference(&puzzle)] {
                    assert_eq!(count_under(&*search, &facts), expected, "{puzzle}{facts:?}");
                }
            }
        }
    }
}
