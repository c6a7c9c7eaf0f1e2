//! Every threshold of the local search. Costs are in units of one more number on a vertex.

/// With fewer givens, stretches are too long for short windows to move them.
pub const MIN_GIVENS: usize = 10;

/// The most numbers in a window, if vertices have at most `SPARSE_DEGREE` neighbours on average,
/// and otherwise.
pub const MAX_WINDOW: usize = 13;
pub const MAX_WINDOW_IF_DENSE: usize = 6;
pub const SPARSE_DEGREE: usize = 4;
/// Each round also moves the numbers of one vertex in this many, wherever the defects are.
pub const IDLE_WINDOW_ODDS: usize = 100;

/// The router keeps this many walks for each number and vertex.
pub const BEAM_WIDTH: usize = 2;
/// A random cost of up to this much breaks ties between vertices.
pub const NOISE: f32 = 0.15;
/// What a window pays for coming back to a vertex. It would otherwise collect the same low price
/// again and again.
pub const REVISIT_COST: f32 = 20.0;

/// How prices move.
#[derive(Clone, Copy)]
pub struct Schedule {
    /// What a round adds to a vertex's price for each number too many.
    pub step: f32,
    /// The share of a price that is kept, every `DECAY_INTERVAL` rounds.
    pub decay: f32,
}

/// They take turns of `SCHEDULE_ROUNDS` rounds. Quick prices push a stretch out of a wrong place,
/// and slow ones let the last shared and empty vertices meet.
pub const SCHEDULES: [Schedule; 3] = [
    Schedule { step: 0.16, decay: 0.985 },
    Schedule { step: 0.05, decay: 0.99 },
    Schedule { step: 0.26, decay: 0.975 },
];
pub const SCHEDULE_ROUNDS: usize = 350;
pub const DECAY_INTERVAL: usize = 16;

/// A round's pass over the vertices counts as one of the router's steps for every so many.
pub const VERTICES_PER_STEP: usize = 8;
