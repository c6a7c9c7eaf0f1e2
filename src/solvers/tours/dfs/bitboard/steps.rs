//! A small graph's edges as shifts of a bitboard of its grid.
//!
//! ```text
//! cells      0  1  2  3     a step down and left is a shift by 3,
//!            4  5  6  7     from the sources 1, 2, 3, 5, 6 and 7
//!            8  9 10 11
//! ```

use index_vec::IndexVec;

use crate::board::{Bits, index_type};
use crate::solvers::tours::instance::{Graph, Vertex};

index_type! {
    /// A square or a hole, in reading order.
    pub(super) struct Cell = u8;
}

pub(super) type Cells<const W: usize> = Bits<W, Cell>;

impl Cell {
    pub fn of(vertex: Vertex, graph: &Graph) -> Self {
        let square = graph.squares[vertex];
        Self::new(usize::from(square.row * graph.shape.columns + square.column))
    }
}

const LANES: usize = 4;

/// The neighbours of a whole set of cells at once. Results may include holes, and cells past the
/// last row.
pub(super) trait Steps<const W: usize>: Sync + 'static {
    /// The cells that are a step from one of `cells`.
    fn near(&self, cells: Cells<W>) -> Cells<W>;

    /// The cells that are a step from two of `cells`.
    fn near_two(&self, cells: Cells<W>) -> Cells<W>;
}

/// A step and its reverse.
#[derive(Clone, Copy)]
struct Lane<const W: usize> {
    /// How far the step goes in reading order.
    shift: usize,
    /// The cells that have such an edge.
    sources: Cells<W>,
}

/// Any eight steps or fewer. Spare lanes have no sources.
pub(super) struct Lanes<const W: usize>([Lane<W>; LANES]);

impl<const W: usize> Lanes<W> {
    /// `None` if the steps are too many or too long.
    pub fn new(graph: &Graph) -> Option<Self> {
        let mut lanes = [Lane { shift: 1, sources: Bits::EMPTY }; LANES];
        for (a, b) in graph.edges().map(|(a, b)| (Cell::of(a, graph), Cell::of(b, graph))) {
            let shift = Some(a.index().abs_diff(b.index())).filter(|&shift| shift < 64)?;
            let lane =
                lanes.iter_mut().find(|lane| lane.shift == shift || lane.sources.is_empty())?;
            *lane = Lane { shift, sources: lane.sources | Bits::single(a.min(b)) };
        }
        Some(Self(lanes))
    }

    #[inline(always)]
    fn once_and_twice(&self, cells: Cells<W>) -> [Cells<W>; 2] {
        let [mut once, mut twice] = [Bits::EMPTY; 2];
        for Lane { shift, sources } in self.0 {
            // The remainder changes nothing, but tells the compiler that no whole word is skipped.
            for landings in
                [cells.lowered(shift % 64) & sources, (cells & sources).raised(shift % 64)]
            {
                twice |= once & landings;
                once |= landings;
            }
        }
        [once, twice]
    }
}

impl<const W: usize> Steps<W> for Lanes<W> {
    #[inline(always)]
    fn near(&self, cells: Cells<W>) -> Cells<W> {
        self.once_and_twice(cells)[0]
    }

    #[inline(always)]
    fn near_two(&self, cells: Cells<W>) -> Cells<W> {
        self.once_and_twice(cells)[1]
    }
}

/// Steps across a side, and perhaps across a corner too. A slide along the row and then one
/// along the column takes fewer shifts than lanes would.
pub(super) struct Touching<const W: usize> {
    columns: usize,
    /// The cells with another to their right.
    inner: Cells<W>,
    /// Every cell if corners count, else none.
    corners: Cells<W>,
}

impl<const W: usize> Touching<W> {
    /// `None` unless these steps are exactly the graph's edges.
    pub fn new(graph: &Graph) -> Option<Self> {
        let columns = Some(usize::from(graph.shape.columns)).filter(|&columns| columns < 64)?;
        let row = |start| Bits::below(columns - 1).raised(start);
        let inner =
            (0..graph.shape.area()).step_by(columns).fold(Bits::EMPTY, |all, at| all | row(at));
        let cells: IndexVec<Vertex, _> =
            graph.vertices().map(|vertex| Cells::<W>::single(Cell::of(vertex, graph))).collect();
        let board = cells.iter().fold(Bits::EMPTY, |all, &cell| all | cell);
        let is_exact = |steps: &Self| {
            cells.iter_enumerated().all(|(vertex, &cell)| {
                let neighbours = graph.neighbours(vertex).iter();
                steps.near(cell) & board == neighbours.fold(Bits::EMPTY, |all, &to| all | cells[to])
            })
        };
        [Bits::EMPTY, Bits::FULL]
            .into_iter()
            .map(|corners| Self { columns, inner, corners })
            .find(is_exact)
    }

    #[inline(always)]
    fn along_row(&self, cells: Cells<W>) -> [Cells<W>; 2] {
        [cells.lowered(1) & self.inner, (cells & self.inner).raised(1)]
    }

    #[inline(always)]
    fn along_column(&self, cells: Cells<W>) -> [Cells<W>; 2] {
        [cells.lowered(self.columns % 64), cells.raised(self.columns % 64)]
    }
}

impl<const W: usize> Steps<W> for Touching<W> {
    #[inline(always)]
    fn near(&self, cells: Cells<W>) -> Cells<W> {
        let [left, right] = self.along_row(cells);
        let [above, below] = self.along_column(cells | (left | right) & self.corners);
        left | right | above | below
    }

    #[inline(always)]
    fn near_two(&self, cells: Cells<W>) -> Cells<W> {
        let [left, right] = self.along_row(cells);
        let either = left | right;
        let both = left & right;
        let [above, below] = self.along_column(cells | either & self.corners);
        let [two_above, two_below] = self.along_column((both | either & cells) & self.corners);
        both | above & below | either & (above | below) | two_above | two_below
    }
}
