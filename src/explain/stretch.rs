//! The runs of missing numbers between those on the board.

use std::iter::successors;

use super::notes::{Notes, Numbers, Squares};
use super::voice::Names;
use crate::instance::{Number, Vertex};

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
        let onwards = |from, side: usize| {
            successors(Some(from), move |&at| notes.neighbours_of(at)[side]).skip(1)
        };
        let is_missing = |&number: &Number| notes.missing.contains(number);
        let nearest =
            |side| onwards(number, side).take(notes.placed.len()).find(|n| !is_missing(n));
        let (anchor, side, goal) = match is_missing(&number).then(|| [0, 1].map(nearest))? {
            [Some(below), above] => (below, 1, above),
            [None, above] => (above?, 0, None),
        };
        let order: Vec<_> = onwards(anchor, side).take_while(is_missing).collect();
        let numbers = order.iter().copied().collect();
        Some(Self { anchor, start: notes.placed[anchor]?, order, numbers, goal })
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
