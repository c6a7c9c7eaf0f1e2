//! Every threshold of the CDCL solver. None of them changes which solutions are found.

/// The limits that tests lower, so that small puzzles reach them.
#[derive(Clone, Copy)]
pub(in crate::solvers::tours) struct Limits {
    /// The database is reduced when it has more clauses than this, or more bytes of literals.
    pub clauses: usize,
    pub clause_bytes: usize,
    /// The trail events that are made or explained between two polls for a stop.
    pub events_per_poll: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { clauses: 4000, clause_bytes: 24 << 20, events_per_poll: 256 }
    }
}

/// A propagator that loops returns after this many events, so that the search can poll.
pub(super) const MAX_EVENTS_PER_CALL: usize = 4096;
