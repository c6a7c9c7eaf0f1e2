//! The thresholds of the fast tower search. None of them changes which solutions are found.

// The engine's budgets.

/// A subproblem's nodes before it hands back its branches, and those of the first, largest ones.
pub const NODE_BUDGET: u64 = 128;
pub const RAMP_BUDGET: u64 = 8;

// Planning.

/// How many keys a plan may have, by arithmetic alone and then with the knight followed.
#[derive(Clone, Copy)]
pub struct Limits {
    pub arithmetic: usize,
    pub geometry: usize,
}

/// The keys allowed to all plans together, and to one. They bound the time and the memory.
pub const ALL_PLANS: Limits = Limits { arithmetic: 1 << 18, geometry: 1 << 22 };
pub const ONE_PLAN: Limits = Limits { arithmetic: 1 << 15, geometry: 1 << 18 };
/// After the last write, scores only decide where the knight may come down. Tracking them for
/// more moves than this would multiply the plan for little gain.
pub const MAX_SCORED_TAIL: usize = 12;

// Exchange rates. Budgets and estimates rely on all nodes taking about as long.

/// The reference enters this many nodes in the time of a plan's key, and of a propagation.
pub const REFERENCE_NODES_PER_KEY: u64 = 2;
pub const REFERENCE_NODES_PER_NODE: u64 = 32;
/// This many of the endgame's partial routes count as one node.
pub const ROUTES_PER_NODE: usize = 32;
/// So do this many updates of belief propagation.
pub const UPDATES_PER_NODE: usize = 512;

// Decisions.

/// Damps the effect of a move's neighbours on the choice, and stands for one past the chain's end.
pub const TYPICAL_SQUARES: usize = 8;
/// A tower settles about as much as this many other moves.
pub const TOWER_WEIGHT: f32 = 3.0;
/// The rounds of belief propagation at an attempt's first node, and at each later one.
pub const FIRST_ROUNDS: usize = 10;
pub const LATER_ROUNDS: usize = 2;

// Restarts.

/// The nodes in which most puzzles are settled. The budgets of attempts are multiples of it.
pub const BASE_BUDGET: u64 = 256;
/// The reference's multiples, in its own nodes: at the top, and further down.
pub const REFERENCE_BUDGETS: [u64; 2] = [256, 1024];

// The endgame.

/// With this few moves open, enumeration is quicker than more propagation.
pub const ENDGAME_MOVES: usize = 21;
/// Past this many partial routes, branching first is quicker.
pub const MAX_ROUTES: usize = 1 << 13;
/// A gap of up to this many moves is filled last, unless more moves than `SHORT_TAIL` may follow
/// the chain: those would roam over the squares that the gap needs.
pub const SHORT_GAP: usize = 2;
pub const SHORT_TAIL: u16 = 10;
