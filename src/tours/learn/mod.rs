//! Propagation with clause learning.
//!
//! Each square is a variable whose values are numbers, and each edge one that is used or not.
//! `rules` narrows them. At a dead end, `explain` asks each rule why it acted and `analyse` boils
//! the answers down to a clause: "this square holds one of these numbers, or that edge is used,
//! or ...". `clauses` keeps these in force, so the same dead end is not entered twice. `search`
//! drives it all and lists the solutions.

mod analyse;
mod clauses;
mod explain;
mod model;
mod order;
mod rules;
mod search;
mod state;

pub(super) use model::Model;
pub(super) use search::{has_lessons, search};
