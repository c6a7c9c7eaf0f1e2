//! Counting without visiting: the frontier, or transfer-matrix, method.
//!
//! Every tour is made a Hamiltonian cycle, whose vertices are finished one at a time, in a good
//! order. The frontier is the unfinished vertices that finished ones are joined to, and all
//! that the future depends on is their degrees (the `pattern`) and which loose ends belong to one
//! fragment (the `pairing`). Equal states add their counts, `layer` by layer. Decision `diagram`s
//! say which patterns can be `live`, and give a `forecast` before any counting. `problem` cuts the
//! count into `parts` for the engine. `docs/counting.md` has the reasons and the limits.

mod diagram;
mod forecast;
mod layer;
mod live;
mod memory;
mod pairing;
mod parts;
mod pattern;
mod problem;
mod schedule;
mod store;
mod sweep;
mod table;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use problem::{Frontier, METHOD, NODES_PER_SECOND, Resources};
pub(crate) use sweep::Checkpoints;
