//! Solutions as the solvers store them: unpacking them, and passing each through the verifier.

use std::sync::OnceLock;

use crate::board::Shape;
use crate::check::{self, Violation};
use crate::puzzle::{Numbering, Puzzle, Solution};
use crate::solvers::tours::instance::Path;
use crate::solvers::towers::PackedRoute;

/// A solution as a solver reports it.
pub(super) trait Compact {
    fn unpack(&self, shape: Shape) -> Solution;

    /// Tells it from the puzzle's other solutions, in the same way on every machine.
    fn bytes(&self) -> Vec<u8>;

    fn verify(&self, puzzle: &Puzzle) -> Result<(), Violation> {
        check::verify(puzzle, &self.unpack(puzzle.shape()).into()).map(drop)
    }
}

impl Compact for PackedRoute {
    fn unpack(&self, shape: Shape) -> Solution {
        Solution::Route(self.route(shape))
    }

    fn bytes(&self) -> Vec<u8> {
        let k = self.k.map_or(0, |k| k as u64).to_le_bytes();
        [&k[..], &[self.height as u8], &self.squares].concat()
    }
}

impl Compact for Path {
    fn unpack(&self, _: Shape) -> Solution {
        Solution::Numbering(Numbering::new(self.to_vec()))
    }

    fn bytes(&self) -> Vec<u8> {
        let squares = self.iter().map(|square| [square.row, square.column].map(u16::to_le_bytes));
        Vec::from_iter(squares).into_flattened().into_flattened()
    }
}

/// The solutions of a report.
#[derive(Clone, Debug)]
pub(super) enum Stored {
    Routes(Vec<PackedRoute>),
    Paths(Vec<Path>),
}

impl Stored {
    pub fn unpack(&self, shape: Shape) -> impl ExactSizeIterator<Item = Solution> {
        let length = match self {
            Self::Routes(routes) => routes.len(),
            Self::Paths(paths) => paths.len(),
        };
        (0..length).map(move |index| match self {
            Self::Routes(routes) => routes[index].unpack(shape),
            Self::Paths(paths) => paths[index].unpack(shape),
        })
    }
}

impl From<Vec<PackedRoute>> for Stored {
    fn from(routes: Vec<PackedRoute>) -> Self {
        Self::Routes(routes)
    }
}

impl From<Vec<Path>> for Stored {
    fn from(paths: Vec<Path>) -> Self {
        Self::Paths(paths)
    }
}

/// Checks solutions from any thread, and remembers the first rule that one broke.
pub(super) struct Verifier<'a> {
    puzzle: &'a Puzzle,
    violation: OnceLock<Violation>,
}

impl<'a> Verifier<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, violation: OnceLock::new() }
    }

    pub fn passes(&self, solution: &impl Compact) -> bool {
        solution.verify(self.puzzle).map_err(|broken| self.violation.set(broken)).is_ok()
    }

    pub fn finish(self) -> Result<(), Violation> {
        self.violation.into_inner().map_or(Ok(()), Err)
    }
}
