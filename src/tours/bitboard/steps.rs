//! A small graph's edges as shifts of a bitboard of its grid.
//!
//! ```text
//! cells      0  1  2  3     a step down and left is a shift by 3,
//!            4  5  6  7     from the sources 1, 2, 3, 5, 6 and 7
//!            8  9 10 11
//! ```

use crate::board::{Bits, index_type};
use crate::instance::{Graph, Vertex};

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

/// The cells that are a step from one set, from another, and from either in two directions.
/// They may include holes, and cells past the last row.
pub(super) struct Around<const W: usize> {
    pub first: Cells<W>,
    pub second: Cells<W>,
    pub two_ways: Cells<W>,
}

pub(super) trait Steps<const W: usize>: Sync + 'static {
    fn around(&self, first: Cells<W>, second: Cells<W>) -> Around<W>;

    /// The cells that are a step from `cells`.
    #[inline(always)]
    fn near(&self, cells: Cells<W>) -> Cells<W> {
        self.around(cells, Bits::EMPTY).first
    }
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
}

impl<const W: usize> Steps<W> for Lanes<W> {
    #[inline(always)]
    fn around(&self, first: Cells<W>, second: Cells<W>) -> Around<W> {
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
        let (mut board, mut has_corners) = (Cells::<W>::EMPTY, false);
        for (vertex, square) in graph.squares.iter_enumerated() {
            board.insert(Cell::of(vertex, graph));
            for &other in graph.neighbours(vertex) {
                let other = graph.squares[other];
                let (down, across) =
                    (square.row.abs_diff(other.row), square.column.abs_diff(other.column));
                (down | across == 1).then_some(())?;
                has_corners |= down == across;
            }
        }
        // Every edge is such a step, so it is enough that there are no more steps than edges.
        let steps = Self { columns, inner, corners: Bits::FULL.when(has_corners) };
        let [left, right] = steps.along_row(board);
        let below = |cells| steps.along_column(cells)[1];
        let landings =
            [right, below(board), below(left) & steps.corners, below(right) & steps.corners];
        let pairs: usize = landings.into_iter().map(|cells| (cells & board).len()).sum();
        (pairs == graph.edge_count()).then_some(steps)
    }

    #[inline(always)]
    fn along_row(&self, cells: Cells<W>) -> [Cells<W>; 2] {
        [cells.lowered(1) & self.inner, (cells & self.inner).raised(1)]
    }

    #[inline(always)]
    fn along_column(&self, cells: Cells<W>) -> [Cells<W>; 2] {
        [cells.lowered(self.columns % 64), cells.raised(self.columns % 64)]
    }

    /// The cells a step from `cells`: left of one, right of one, in the row above and in that below.
    #[inline(always)]
    fn sides(&self, cells: Cells<W>) -> [Cells<W>; 4] {
        let [left, right] = self.along_row(cells);
        let [above, below] = self.along_column(cells | (left | right) & self.corners);
        [left, right, above, below]
    }
}

impl<const W: usize> Steps<W> for Touching<W> {
    #[inline(always)]
    fn around(&self, first: Cells<W>, second: Cells<W>) -> Around<W> {
        let (a, b) = (self.sides(first), self.sides(second));
        let [left, right, above, below] = [a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]];
        let two_sides = left & right | above & below | (left | right) & (above | below);
        let two_in_a_row = self.along_column(left & right | (left | right) & (first | second));
        Around {
            first: a[0] | a[1] | a[2] | a[3],
            second: b[0] | b[1] | b[2] | b[3],
            two_ways: two_sides | (two_in_a_row[0] | two_in_a_row[1]) & self.corners,
        }
    }
}
