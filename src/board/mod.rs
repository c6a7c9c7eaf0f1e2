//! Squares, sets of squares, and the shapes of boards. Nothing here depends on a puzzle's rules.

/// Defines a small integer that indexes an `IndexVec` and is a member of `Bits`.
macro_rules! index_type {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident = $raw:ident;) => {
        index_vec::define_index_type! {
            $(#[$doc])*
            $visibility struct $name = $raw;
            DISABLE_MAX_INDEX_CHECK = cfg!(not(debug_assertions));
        }

        impl $crate::board::Member for $name {
            #[inline]
            fn from_bit(bit: usize) -> Self {
                Self::from_usize(bit)
            }

            #[inline]
            fn bit(self) -> usize {
                self.index()
            }
        }
    };
}

mod bits;
mod cuboid;
mod geometry;
mod hex;
mod leap;
mod square;
mod wrap;

pub(crate) use bits::{Bits, Member};
pub use cuboid::Cuboid;
pub(crate) use geometry::Geometry;
pub use hex::Indented;
pub(crate) use index_type;
pub use leap::Leap;
pub use square::{ParseShapeError, Shape, Square};
pub use wrap::Wrap;
