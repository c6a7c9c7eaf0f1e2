//! Index types for a tower puzzle's squares and moves, and bit sets of them.

use index_vec::IndexSlice;

use crate::board::{Bits, index_type};

index_type! {
    /// A square's position in reading order.
    pub(super) struct SquareId = u8;
}

index_type! {
    /// The number of a move. The start is move 0.
    pub(super) struct Move = u16;
}

impl Move {
    pub const START: Self = Self::from_raw_unchecked(0);
}

pub(super) type Squares<const W: usize> = Bits<W, SquareId>;
pub(super) type Moves<const W: usize> = Bits<W, Move>;
/// Regions, by their position in the puzzle's labels.
pub(super) type Regions = Bits<1>;
/// The squares that each move may land on.
pub(super) type Domains<const W: usize> = IndexSlice<Move, [Squares<W>]>;
