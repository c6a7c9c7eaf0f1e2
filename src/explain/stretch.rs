//! The runs of missing numbers between those on the board.

use super::notes::{Notes, Numbers, Squares};
use super::voice::Names;
use crate::solvers::tours::instance::{Number, Vertex};

/// Nobody sees every route of a longer stretch at a glance.
const MOST_IN_SIGHT: usize = 12;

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
    /// One number of each stretch.
    pub fn leaders(notes: &Notes<W>) -> Numbers<W> {
        let [after_a_missing_one, _] = notes.beside(notes.missing);
        notes.missing - after_a_missing_one
    }

    /// `None` if `number` is on the board, or no number is.
    pub fn around(notes: &Notes<W>, number: Number) -> Option<Self> {
        Self::of_at_most(notes, number, usize::MAX)
    }

    /// The same, if it is short enough for a pattern.
    pub fn in_sight(notes: &Notes<W>, number: Number) -> Option<Self> {
        Self::of_at_most(notes, number, MOST_IN_SIGHT)
    }

    fn of_at_most(notes: &Notes<W>, number: Number, most: usize) -> Option<Self> {
        let (length, is_closed) = (notes.placed.len(), notes.ends.is_empty());
        let placed = Numbers::below(length) - notes.missing;
        let lower = placed & Numbers::below(number.index());
        let below = lower.last().or(placed.last().filter(|_| is_closed));
        let above = (placed - lower).first().or(placed.first().filter(|_| is_closed));
        let (anchor, stride, size) = match (below, above) {
            _ if placed.contains(number) => return None,
            (Some(from), Some(to)) => (from, 1, (to.index() + length - from.index() - 1) % length),
            (Some(from), None) => (from, 1, length - 1 - from.index()),
            (None, to) => (to?, length - 1, to?.index()),
        };
        let start = notes.placed[anchor].filter(|_| size <= most)?;
        let order: Vec<_> =
            (1..=size).map(|it| notes.instance.after(anchor, it * stride)).collect();
        let numbers = order.iter().copied().collect();
        Some(Self { anchor, start, order, numbers, goal: below.and(above) })
    }

    /// The squares that may hold one of its numbers.
    pub fn reach(&self, notes: &Notes<W>) -> Squares<W> {
        notes.empty.into_iter().filter(|&at| notes.numbers(at).meets(self.numbers)).collect()
    }

    /// The squares that must be filled, and that only one stretch can reach.
    pub fn duties(notes: &Notes<W>) -> Squares<W> {
        let is_duty = |&square: &Vertex| {
            let numbers = notes.numbers(square);
            let (first, last) = (numbers.first()?, numbers.last()?);
            let placed = Numbers::below(notes.placed.len()) - notes.missing;
            let between = (Numbers::below(last.index()) - Numbers::below(first.index())) & placed;
            // Only a loop has a stretch that runs on from the last number to the first.
            let spanned =
                Numbers::below(placed.last()?.index()) - Numbers::below(placed.first()?.index());
            Some(between.is_empty() || (notes.ends.is_empty() && !numbers.meets(spanned)))
        };
        let squares = notes.empty.when(notes.fills_board()).into_iter();
        squares.filter(|square| is_duty(square) == Some(true)).collect()
    }

    /// `from 12 to 17`, where the second may be an end of the path.
    pub fn span(&self, names: &Names) -> String {
        let last = self.goal.or(self.order.last().copied()).unwrap_or(self.anchor);
        format!("from {} to {}", names.number(self.anchor), names.number(last))
    }
}
