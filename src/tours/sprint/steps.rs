//! A small board's steps as shifts of a bitboard of its grid.

use crate::board::{Bits, Leap, Shape};
use crate::puzzle::Tour;

const LANES: usize = 4;

/// The cells that are a step from one set, from another, and from either in two directions.
/// They may include some past the last row.
pub(super) struct Around<const W: usize> {
    pub first: Bits<W>,
    pub second: Bits<W>,
    pub two_ways: Bits<W>,
}

pub(super) trait Steps<const W: usize> {
    fn around(&self, first: Bits<W>, second: Bits<W>) -> Around<W>;

    /// The cells that are a step from `cells`.
    #[inline(always)]
    fn near(&self, cells: Bits<W>) -> Bits<W> {
        self.around(cells, Bits::EMPTY).first
    }
}

/// A step and its reverse.
#[derive(Clone, Copy)]
struct Lane<const W: usize> {
    /// How far the step goes in reading order.
    shift: usize,
    /// The cells from which it stays on the grid.
    sources: Bits<W>,
}

/// Any eight steps or fewer. Spare lanes have no sources.
pub(super) struct Lanes<const W: usize>([Lane<W>; LANES]);

impl<const W: usize> Lanes<W> {
    /// `None` if the steps are too many or too long.
    pub fn new(puzzle: &Tour) -> Option<Self> {
        let shape = puzzle.shape();
        let (rows, columns) = (usize::from(shape.rows), usize::from(shape.columns));
        let mut lanes = [Lane { shift: 1, sources: Bits::EMPTY }; LANES];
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
}

impl<const W: usize> Steps<W> for Lanes<W> {
    #[inline(always)]
    fn around(&self, first: Bits<W>, second: Bits<W>) -> Around<W> {
        let mut around = Around { first: Bits::EMPTY, second: Bits::EMPTY, two_ways: Bits::EMPTY };
        for index in 0..LANES {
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

/// Steps across a side, and with `CORNERS` across a corner too. A slide along the row and then one
/// along the column takes fewer shifts than lanes would.
pub(super) struct Touching<const W: usize, const CORNERS: bool> {
    columns: usize,
    /// The cells with another to their right.
    inner: Bits<W>,
}

impl<const W: usize, const CORNERS: bool> Touching<W, CORNERS> {
    /// `None` if a row is longer than a word.
    pub fn new(shape: Shape) -> Option<Self> {
        let columns = Some(usize::from(shape.columns)).filter(|&columns| columns < 64)?;
        let rows = (0..shape.area()).step_by(columns).map(|at| Bits::below(columns - 1).raised(at));
        Some(Self { columns, inner: rows.fold(Bits::EMPTY, |all, row| all | row) })
    }

    #[inline(always)]
    fn along_row(&self, cells: Bits<W>) -> [Bits<W>; 2] {
        [cells.lowered(1) & self.inner, (cells & self.inner).raised(1)]
    }

    #[inline(always)]
    fn along_column(&self, cells: Bits<W>) -> [Bits<W>; 2] {
        [cells.lowered(self.columns % 64), cells.raised(self.columns % 64)]
    }

    /// The cells a step from `cells`: left of one, right of one, in the row above and in that below.
    #[inline(always)]
    fn sides(&self, cells: Bits<W>) -> [Bits<W>; 4] {
        let [left, right] = self.along_row(cells);
        let [above, below] = self.along_column(cells | (left | right).when(CORNERS));
        [left, right, above, below]
    }
}

impl<const W: usize, const CORNERS: bool> Steps<W> for Touching<W, CORNERS> {
    #[inline(always)]
    fn around(&self, first: Bits<W>, second: Bits<W>) -> Around<W> {
        let (a, b) = (self.sides(first), self.sides(second));
        let [left, right, above, below] = [a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]];
        let two_sides = left & right | above & below | (left | right) & (above | below);
        let two_in_a_row = self.along_column(left & right | (left | right) & (first | second));
        Around {
            first: a[0] | a[1] | a[2] | a[3],
            second: b[0] | b[1] | b[2] | b[3],
            two_ways: two_sides | (two_in_a_row[0] | two_in_a_row[1]).when(CORNERS),
        }
    }
}
