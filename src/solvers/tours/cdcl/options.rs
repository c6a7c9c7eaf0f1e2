//! Every threshold of the CDCL solver. None of them changes which solutions are found.

/// The limits that tests lower, so that small puzzles reach them.
#[derive(Clone, Copy)]
pub struct Limits {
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
pub const MAX_EVENTS_PER_CALL: usize = 4096;

// The engine's budgets.

/// A subproblem's nodes before it hands back its branches. It must exceed the bitboard kernel's
/// `BITBOARD_MAX_IDLE_NODES`, or CDCL would never start.
pub const NODE_BUDGET: u64 = 1 << 12;
/// The same in a search for a few tours of an under-constrained board, where restarts do better
/// than branches that share no clauses.
pub const RESTARTING_BUDGET: u64 = 1 << 15;

// Decisions.

/// Each conflict adds this much more activity than the one before.
pub const ACTIVITY_GROWTH: f32 = 1.1;
/// What a value gains for being in a learnt clause. One that is resolved away gains 1.
pub const CLAUSE_BUMP: f32 = 0.5;
/// A placement's alternatives are counted up to this many.
pub const MAX_ALTERNATIVES: usize = 6;

// Reduction.

/// Clauses with no more glue than this are the last to be deleted.
pub const CORE_GLUE: u16 = 2;

// Restarts.

/// A board is under-constrained with more squares than this, or more than so many for each given.
pub const UNDERCONSTRAINED_SQUARES: usize = 256;
pub const UNDERCONSTRAINED_SQUARES_PER_GIVEN: usize = 14;
/// The unit of the Luby sequence, in conflicts.
pub const LUBY_UNIT: u64 = 100;
/// The weight of an edge's activity, in even runs and in odd ones: with at most one given, with
/// few for the board's size, and otherwise.
pub const EDGE_WEIGHTS_WITHOUT_GIVENS: [f32; 2] = [0.25, 2.5];
pub const EDGE_WEIGHTS_WITH_FEW_GIVENS: [f32; 2] = [0.0, 0.075];
pub const EDGE_WEIGHTS: [f32; 2] = [1.0, 0.25];

// Belief propagation.

/// It guides decisions only on a board with this many givens.
pub const MARGINALS_MIN_GIVENS: usize = 10;
/// A run follows the marginals for this many conflicts. The first run is as short.
pub const GUIDED_CONFLICTS: u64 = 20;
/// Belief-propagation updates allowed per conflict and square.
pub const UPDATES_PER_CONFLICT: usize = 30;
/// With more messages than this, a round would be too slow and say little.
pub const MAX_MESSAGES: usize = 1 << 21;
/// The rounds before the first decision. Later decisions get one, from the weights so far.
pub const FIRST_ROUNDS: usize = 10;
/// A round serves one decision for every so many open vertices.
pub const VERTICES_PER_DECISION: usize = 30;
