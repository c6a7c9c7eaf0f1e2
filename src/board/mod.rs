//! Squares, sets of squares and leaps. Nothing here knows a puzzle.

mod bits;
mod leap;
mod square;

pub(crate) use bits::Bits;
pub use leap::Leap;
pub use square::{ParseShapeError, Shape, Square};
