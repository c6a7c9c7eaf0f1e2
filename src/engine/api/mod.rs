//! What a search implements and calls, and what it gets back.

pub(super) mod bundle;
pub(super) mod context;
pub(super) mod count;
pub(super) mod depth_first;
pub(super) mod error;
pub(super) mod options;
pub(super) mod outcome;
pub(super) mod problem;
pub(super) mod progress;
pub(super) mod self_check;
pub(super) mod tally;
pub(super) mod tree;
mod tree_search;
pub(super) mod tuning;
