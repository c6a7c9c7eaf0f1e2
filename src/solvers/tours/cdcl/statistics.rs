//! What the CDCL solver counts besides nodes, for the report.

use crate::solvers::tours::kernel::Context;

#[derive(Clone, Copy, Default)]
pub(super) struct Statistics {
    pub conflicts: u64,
    pub decisions: u64,
    /// Removals of values, by any rule or clause.
    pub propagations: u64,
    pub restarts: u64,
    /// The literals of learnt clauses, and those that minimisation took out of them before.
    pub learnt_literals: u64,
    pub minimised_literals: u64,
    pub reductions: u64,
    pub deleted_clauses: u64,
    /// Clauses that one search of a portfolio offered to the others.
    pub shared_clauses: u64,
    pub local_search_rounds: u64,
}

impl Statistics {
    /// The names are keys of the JSON report, so they must not change.
    pub fn report(self, cx: &mut Context) {
        for (name, count) in [
            ("conflicts", self.conflicts),
            ("decisions", self.decisions),
            ("propagations", self.propagations),
            ("restarts", self.restarts),
            ("learnt_literals", self.learnt_literals),
            ("minimised_literals", self.minimised_literals),
            ("reductions", self.reductions),
            ("deleted_clauses", self.deleted_clauses),
            ("shared_clauses", self.shared_clauses),
            ("local_search_rounds", self.local_search_rounds),
        ] {
            cx.add_statistic(name, count);
        }
    }
}
