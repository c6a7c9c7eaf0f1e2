//! Finds the greatest length at which a tour puzzle has a solution, by closing in from both sides.
//!
//! From above, short arguments rule out lengths, and then a complete search takes the rest one by one.
//! From below, heuristics find ever longer paths. On a narrow board, dynamic programming settles both
//! at once. No method suits every board, so they take turns, which grow longer. The clock thus decides
//! who finds the answer, but never what it is.

mod bounds;
mod descent;
mod edges;
mod options;

pub(crate) use self::bounds::{Bounds, Refutation};
pub(crate) use self::descent::bounds;
pub(crate) use self::edges::{renumberings, search};
