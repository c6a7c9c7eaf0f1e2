//! The thresholds of the cascade, the rotation heuristic and the depth-first kernels. They decide
//! which search runs, in what order and for how long, and never which solutions exist.

// The cascade.

/// Tours are probably plentiful, if there are any, with this many squares for each given past the
/// first; or, on a board of over `LARGE_BOARD` squares, with the smaller number for each given.
pub const PLENTIFUL_SQUARES_PER_GIVEN: usize = 64;
pub const PLENTIFUL_SQUARES_PER_GIVEN_IF_LARGE: usize = 20;
pub const LARGE_BOARD: usize = 100;
/// The incomplete searches are tried only if no more tours than this are wanted.
pub const MAX_HEURISTIC_TOURS: usize = 1000;

/// A subproblem's nodes in the reference, before it hands back its branches.
pub const REFERENCE_BUDGET: u64 = 1 << 17;
/// The edge kernel's first, largest subproblems get this, so that all threads soon have work.
pub const EDGES_RAMP_BUDGET: u64 = 256;
/// Its budget and ramp budget in a count. They are short, since the other threads wait for a branch
/// that is begun late. With givens CDCL may take over, which needs longer to pay.
pub const EDGES_COUNT_BUDGETS: (u64, u64) = (384, 128);
pub const EDGES_COUNT_BUDGETS_WITH_GIVENS: (u64, u64) = (768, 512);
/// The grace that keeps those short budgets from making many more subproblems.
pub const EDGES_COUNT_GRACE: f64 = 0.5;

// The rotation heuristic.

/// The steps without a new tour after which it gives up, for each pair of squares.
pub const ROTATION_IDLE_STEPS: u64 = 4;
/// One attempt at a stretch takes at most this many steps for each of its squares.
pub const ROTATION_STEPS_PER_SQUARE: usize = 50;
/// One time in this many, a stuck path drops its last vertex instead of rotating.
pub const ROTATION_RETREAT_ODDS: u32 = 32;
/// A random tour gets this many attempts, and then this many rotations for each square.
pub const RANDOM_TOUR_ATTEMPTS: usize = 100;
pub const RANDOM_TOUR_MIXING: usize = 10;

// The reference.

/// A number with more candidates than this has two children: the first candidate, and all the
/// others. A deep search of a dense graph would otherwise hand back a million branches.
pub const REFERENCE_MAX_CHILDREN: usize = 8;

// The bitboard kernel.

/// After this many nodes without a solution, it leaves the rest to CDCL.
pub const BITBOARD_MAX_IDLE_NODES: u64 = 1500;
/// A cell with few numbers is this much better to branch on than a number with as few cells.
pub const CELL_PREFERENCE: f32 = 2.0;
/// Each failure weighs this much more than the one before.
pub const FAILURE_GROWTH: f32 = 1.01;
/// The weight that a number with no cell left adds to the one before, itself and the one after. A
/// cell with no number left gets 1.
pub const NUMBER_FAILURE_WEIGHTS: [f32; 3] = [0.1, 0.5, 0.1];
