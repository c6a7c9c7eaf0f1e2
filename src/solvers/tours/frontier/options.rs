//! The thresholds of the frontier method. None of them changes a count.

use std::time::Duration;

/// The speed that forecasts assume. A node is one state of one layer.
pub const NODES_PER_SECOND: f64 = 16e6;

// Parts. Shards must agree on these, so a change needs a new journal version.

/// Parts repeat each other's early and late layers, so a cut that gains less is not worth making.
pub const MIN_GAIN: f64 = 0.03;
/// The first split aims at this many parts for each shard, and stops at the maximum.
pub const PARTS_PER_SHARD: usize = 4;
pub const MAX_PARTS: usize = 256;

// The search for an order. Shards must agree on these too.

/// The first beam holds so many prefixes, and each next one so many times more.
pub const MIN_BEAM_WIDTH: usize = 8;
pub const BEAM_GROWTH: usize = 4;
/// Extending one prefix takes some microseconds. A beam is tried only if the best order so far has
/// this size for each such step, and never with more than the most steps: half a second's worth.
pub const SIZE_PER_BEAM_STEP: f64 = 1e5;
pub const MAX_BEAM_STEPS: usize = 1 << 16;
/// The size is only a rough measure, so a sweep gives way only to an order this many times better.
pub const MIN_ORDER_GAIN: f64 = 2.0;

// Memory.

/// A smaller cap is raised to this. The program's own needs are of the same order.
pub const MIN_MEMORY: usize = 16 << 20;
/// Patterns cannot be spilt, so a count is cut if they would take more than this share of the cap.
pub const MAX_PATTERN_SHARE: f64 = 0.6;
/// A count that would take more than this many times the cap is cut too, if that helps.
pub const MAX_SPILL: f64 = 8.0;
/// States may take this share of what the patterns leave. The rest is for the workers' scratch
/// space, and for what the allocator cannot reuse.
pub const STATE_SHARE: f64 = 0.8;
/// The share of the cap for the scratch space of all workers.
pub const SCRATCH_SHARE: f64 = 0.2;

// Samples.

/// The layers that a sample keeps stay in memory up to this share of the cap, or this many bytes.
pub const HISTORY_MEMORY_SHARE: f64 = 0.1;
pub const MAX_HISTORY_MEMORY: usize = 64 << 20;
/// About what the sources of one draw's state take.
pub const UNRANK_SCRATCH_BYTES: usize = 2048;

// Saved layers.

/// A count with a journal saves its layer this often, as long as that takes no more than this share
/// of its time.
pub const SAVE_INTERVAL: Duration = Duration::from_secs(1);
pub const MAX_SAVE_SHARE: f64 = 0.08;
/// Whatever that share, it saves once the unsaved work is this share of the time that a limit leaves.
/// So a run keeps some work, unless one layer takes most of it.
pub const MAX_UNSAVED_SHARE: f64 = 0.5;
/// The speed that is assumed for what a layer has grown since the last save.
pub const SAVE_BYTES_PER_SECOND: f64 = 200e6;

// Decision diagrams.

/// A larger diagram is replaced by the set of all patterns, as is any past the total for all
/// stages.
pub const MAX_DIAGRAM_NODES: usize = 30_000;
pub const MAX_TOTAL_DIAGRAM_NODES: usize = 600_000;
/// A union or intersection polls for a stop after this many pairs of nodes.
pub const COMBINATIONS_PER_POLL: usize = 4096;

// Layers.

/// A parallel job is about this many states: a millisecond or so.
pub const JOB_STATES: usize = 1 << 17;
/// A pattern's own overhead takes as long as this many states.
pub const STATES_PER_PATTERN: usize = 32;
/// A worker polls for a stop after this many states' worth of work.
pub const STATES_PER_POLL: usize = 1 << 15;
/// A series saves its checkpoint this many frontier widths before a board's end, which is about
/// where the end begins to prune patterns.
pub const TAIL_WIDTHS: usize = 2;
/// A board that has this many frontiers' worth of squares gains more from that than from a better order.
pub const LONG_BOARD_WIDTHS: usize = 8;
