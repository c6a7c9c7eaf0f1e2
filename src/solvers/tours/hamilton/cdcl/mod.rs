//! Conflict-driven clause learning with a Boolean variable for each edge. It keeps no positions, so
//! its memory is proportional to the edges.
//!
//! `rules` and `clauses` propagate what is on the `trail`. At a conflict `analyse` learns a clause,
//! and otherwise `decide` picks an edge. `search` is the main loop, which lists every cycle. In debug
//! builds, `audit` checks every reason and clause by other means.

mod analyse;
mod audit;
mod clauses;
mod decide;
mod rules;
mod search;
mod trail;

pub use self::search::{Learnt, Search, Step};
pub use self::trail::Literal;
