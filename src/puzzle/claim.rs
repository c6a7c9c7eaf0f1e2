//! Solutions as someone else states them: unchecked, and perhaps incomplete.

use super::{Cell, Solution};
use crate::board::Square;

/// Something that is said to be a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Claim {
    /// Squares in the order visited.
    Route(ClaimedRoute),
    /// A filled grid, row by row.
    Grid(Vec<Vec<Cell>>),
}

/// A list of squares. What else it states is checked too; what it leaves out is worked out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClaimedRoute {
    /// The squares, the start included.
    pub squares: Vec<Square>,
    /// The interval of the late writes.
    pub k: Option<usize>,
    /// The height of each square.
    pub heights: Option<Vec<u8>>,
    /// The score on each square.
    pub scores: Option<Vec<u64>>,
    /// The sum over the unvisited squares.
    pub answer: Option<u64>,
}

impl From<Vec<Square>> for Claim {
    fn from(squares: Vec<Square>) -> Self {
        Self::Route(ClaimedRoute { squares, ..ClaimedRoute::default() })
    }
}

impl From<Solution> for Claim {
    fn from(solution: Solution) -> Self {
        match solution {
            Solution::Numbering(numbering) => numbering.path.into(),
            Solution::Route(route) => Self::Route(ClaimedRoute {
                squares: route.squares,
                k: route.k,
                heights: Some(route.heights.into_iter().map(u8::from).collect()),
                scores: Some(route.scores),
                answer: None,
            }),
        }
    }
}
