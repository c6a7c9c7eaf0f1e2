//! The nodes, solutions and subproblems of one part of a search.

use crate::engine::Count;

/// The work on one group of subproblems.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Nodes entered.
    pub nodes: u64,
    /// Solutions found, weights included.
    pub count: Count,
    /// Subproblems run.
    pub subproblems: u64,
    /// Subproblems not run yet. The group is complete when there are none.
    pub waiting: u64,
}

impl Tally {
    pub(crate) fn of_nodes(nodes: u64) -> Self {
        Self { nodes, ..Self::default() }
    }

    pub(crate) fn of_waiting(subproblems: usize) -> Self {
        Self { waiting: subproblems as u64, ..Self::default() }
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.count += &other.count;
        self.subproblems = self.subproblems.saturating_add(other.subproblems);
        // One worker may run what another handed back, so a worker's own figure may be "negative".
        self.waiting = self.waiting.wrapping_add(other.waiting);
    }

    /// Solutions that there is no room to list count as unexplored, so that the search is not
    /// taken for complete.
    pub(crate) fn drop_solutions(&mut self, solutions: usize) {
        self.count.0 -= solutions;
        self.waiting += solutions as u64;
    }

    pub(crate) fn total(groups: &[Self]) -> Self {
        let mut total = Self::default();
        groups.iter().for_each(|group| total.add(group));
        total
    }
}
