//! Every threshold of the CDCL solver. None of them changes which solutions are found.

/// The limits that tests lower, so that small puzzles reach them.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The database is reduced when it has more clauses than this, or more bytes of literals.
    pub clauses: usize,
    pub clause_bytes: usize,
    /// The trail events that are made or explained between two polls for a stop.
    pub events_per_poll: usize,
    /// The effort without a solution after which a portfolio takes over from a lone search.
    pub solo_effort: u64,
    /// In a portfolio, the effort of a CDCL search's turn, between two exchanges of clauses.
    pub turn_effort: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            clauses: 4000,
            clause_bytes: 24 << 20,
            events_per_poll: 256,
            solo_effort: 50_000,
            turn_effort: 40_000,
        }
    }
}

/// A propagator that loops returns after this many events, so that the search can poll.
pub const MAX_EVENTS_PER_CALL: usize = 4096;

// The engine's budgets.

/// A subproblem's nodes before it hands back its branches. It must exceed the bitboard kernel's
/// `BITBOARD_MAX_IDLE_NODES`, or CDCL would never start.
pub const NODE_BUDGET: u64 = 1 << 12;
/// The same in a search for a few tours. Branches share no clauses, so a verdict that is split
/// sooner takes a third more work.
pub const VERDICT_BUDGET: u64 = 1 << 14;
/// The same on an under-constrained board, where a portfolio uses the threads until then.
pub const PORTFOLIO_BUDGET: u64 = 1 << 15;

// Decisions.

/// Each conflict adds this much more activity than the one before: where impacts are measured, and
/// elsewhere.
pub const ACTIVITY_GROWTH_WITH_IMPACTS: f32 = 1.03;
pub const ACTIVITY_GROWTH: f32 = 1.1;
/// What a value gains for being in a learnt clause. One that is resolved away gains 1.
pub const CLAUSE_BUMP: f32 = 0.5;
/// A placement's impact moves this far towards each new measurement.
pub const IMPACT_SMOOTHING: f32 = 0.15;
/// The impact of one that leads straight to a conflict. Impacts start at 1, which is one number
/// removed for each vertex.
pub const CONFLICT_IMPACT: f32 = 1.7;
/// A placement's alternatives are counted up to this many.
pub const MAX_ALTERNATIVES: usize = 6;

// Learnt clauses.

/// Clauses with no more glue than this are the last to be deleted.
pub const CORE_GLUE: u16 = 2;
/// Next come those with no more than this, unless they have gone unused for more reductions.
pub const MIDDLE_GLUE: u16 = 6;
pub const MIDDLE_IDLE_REDUCTIONS: u8 = 1;

// The portfolio. Effort is counted in trail events, of which a thread makes some millions a second.

/// From which round on it has how many members. On one thread, each more slows down the rest.
pub const PORTFOLIO_SIZES: [(usize, usize); 2] = [(0, 2), (48, 4)];
/// Clauses with no more glue than this go to the other members.
pub const SHARED_GLUE: u16 = 8;
/// In its turn, a local search tries this many steps for each event of a CDCL search's. That takes
/// about twice as long, since it is the likelier to succeed.
pub const LOCAL_STEPS_PER_EVENT: usize = 50;
/// A global propagator's call is charged one event for every so many variables, and belief
/// propagation one for every so many updates.
pub const VARIABLES_PER_EVENT: usize = 48;
pub const UPDATES_PER_EVENT: usize = 4;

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
