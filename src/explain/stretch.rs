//! Stretches: the runs of missing numbers between those on the board.

use super::candidate_grid::{CandidateGrid, Numbers, Squares};
use super::wording::Names;
use crate::solvers::tours::instance::{Number, Vertex};

/// The patterns skip a longer stretch, since a person could not survey its routes.
const MAX_PATTERN_LENGTH: usize = 12;

/// Consecutive missing numbers, with a placed number at one end or both.
pub(super) struct Stretch<const W: usize> {
    /// The placed number that it is walked from.
    pub anchor: Number,
    pub start: Vertex,
    /// In the order walked.
    pub order: Vec<Number>,
    pub numbers: Numbers<W>,
    /// The placed number that it leads to, unless the path ends first.
    pub goal: Option<Number>,
}

impl<const W: usize> Stretch<W> {
    /// The first number of each stretch.
    pub fn first_numbers(grid: &CandidateGrid<W>) -> Numbers<W> {
        let [after_a_missing_one, _] = grid.beside(grid.missing);
        grid.missing - after_a_missing_one
    }

    /// `None` if `number` is on the board, or no number is.
    pub fn around(grid: &CandidateGrid<W>, number: Number) -> Option<Self> {
        Self::of_at_most(grid, number, usize::MAX)
    }

    /// The same, if it is short enough for a pattern.
    pub fn short_around(grid: &CandidateGrid<W>, number: Number) -> Option<Self> {
        Self::of_at_most(grid, number, MAX_PATTERN_LENGTH)
    }

    fn of_at_most(grid: &CandidateGrid<W>, number: Number, most: usize) -> Option<Self> {
        let length = grid.placed.len();
        let is_closed = grid.ends.is_empty();
        let placed = Numbers::below(length) - grid.missing;
        let lower = placed & Numbers::below(number.index());
        let below = lower.last().or(placed.last().filter(|_| is_closed));
        let above = (placed - lower).first().or(placed.first().filter(|_| is_closed));
        let (anchor, stride, size) = match (below, above) {
            _ if placed.contains(number) => return None,
            (Some(from), Some(to)) => (from, 1, (to.index() + length - from.index() - 1) % length),
            (Some(from), None) => (from, 1, length - 1 - from.index()),
            (None, to) => (to?, length - 1, to?.index()),
        };
        let start = grid.placed[anchor].filter(|_| size <= most)?;
        let order: Vec<_> = (1..=size).map(|it| grid.instance.after(anchor, it * stride)).collect();
        let numbers = order.iter().copied().collect();
        Some(Self { anchor, start, order, numbers, goal: below.and(above) })
    }

    /// The squares that may hold one of its numbers.
    pub fn reach(&self, grid: &CandidateGrid<W>) -> Squares<W> {
        grid.empty.filter(|at| grid.numbers(at).meets(self.numbers))
    }

    /// The squares that must be filled, and that only one stretch can reach.
    pub fn forced_squares(grid: &CandidateGrid<W>) -> Squares<W> {
        let is_forced = |square: Vertex| {
            let numbers = grid.numbers(square);
            let (first, last) = (numbers.first()?, numbers.last()?);
            let placed = Numbers::below(grid.placed.len()) - grid.missing;
            let between = (Numbers::below(last.index()) - Numbers::below(first.index())) & placed;
            // Only a loop has a stretch that runs on from the last number to the first.
            let spanned =
                Numbers::below(placed.last()?.index()) - Numbers::below(placed.first()?.index());
            Some(between.is_empty() || (grid.ends.is_empty() && !numbers.meets(spanned)))
        };
        grid.empty.when(grid.fills_board()).filter(|square| is_forced(square) == Some(true))
    }

    /// `from 12 to 17`, where the second may be an end of the path.
    pub fn span(&self, names: &Names) -> String {
        let last = self.goal.or(self.order.last().copied()).unwrap_or(self.anchor);
        format!("from {} to {}", names.number(self.anchor), names.number(last))
    }
}
