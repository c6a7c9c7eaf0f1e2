//! A small board's steps as shifts of a bitboard of its grid.

use crate::board::{Bits, Leap};
use crate::puzzle::Tour;

/// A step and its reverse.
#[derive(Clone, Copy)]
struct Lane<const W: usize> {
    /// How far the step goes in reading order.
    shift: usize,
    /// The cells from which it stays on the grid.
    sources: Bits<W>,
}

/// Up to `2 * L` steps. Spare lanes have no sources.
pub(super) struct Lanes<const W: usize, const L: usize>([Lane<W>; L]);

/// The cells that are a step from one set, from another, and from either in two directions.
pub(super) struct Around<const W: usize> {
    pub first: Bits<W>,
    pub second: Bits<W>,
    pub two_ways: Bits<W>,
}

impl<const W: usize, const L: usize> Lanes<W, L> {
    /// `None` if the grid or its steps do not fit.
    pub fn new(puzzle: &Tour) -> Option<Self> {
        let shape = Some(puzzle.shape()).filter(|shape| shape.area() <= 64 * W)?;
        let (rows, columns) = (usize::from(shape.rows), usize::from(shape.columns));
        let mut lanes = [Lane { shift: 1, sources: Bits::EMPTY }; L];
        let fits = |&(down, right): &(i32, i32)| {
            (down, right) > (0, 0)
                && (down as usize) < rows
                && (right.unsigned_abs() as usize) < columns
        };
        for (index, (down, right)) in
            Leap::offsets(puzzle.step().leaps()).into_iter().filter(fits).enumerate()
        {
            let shift =
                Some((down * columns as i32 + right) as usize).filter(|&shift| shift < 64)?;
            let row = Bits::below(columns - right.unsigned_abs() as usize)
                .raised(right.min(0).unsigned_abs() as usize);
            let sources = (0..rows - down as usize)
                .fold(Bits::EMPTY, |all, index| all | row.raised(index * columns));
            *lanes.get_mut(index)? = Lane { shift, sources };
        }
        Some(Self(lanes))
    }

    #[inline(always)]
    pub fn around(&self, first: Bits<W>, second: Bits<W>) -> Around<W> {
        let mut around = Around { first: Bits::EMPTY, second: Bits::EMPTY, two_ways: Bits::EMPTY };
        for index in 0..L {
            // The remainder changes nothing, but tells the compiler that no whole word is skipped.
            let (shift, sources) = (self.0[index].shift % 64, self.0[index].sources);
            let back = (first.lowered(shift) & sources, second.lowered(shift) & sources);
            let on = ((first & sources).raised(shift), (second & sources).raised(shift));
            for (first, second) in [back, on] {
                around.two_ways |= (around.first | around.second) & (first | second);
                around.first |= first;
                around.second |= second;
            }
        }
        around
    }
}
