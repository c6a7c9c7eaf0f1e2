//! How a problem would like to be scheduled.

/// How a search behaves when it is split, which decides how the engine schedules and estimates it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SearchKind {
    /// It searches much the same tree however it is split.
    #[default]
    Backtracking,
    /// It learns as it goes, and a split loses what it has learnt. The engine splits it no more
    /// than it must.
    Learning,
    /// Its subproblems run one at a time, each on all the [workers](super::context::Context::workers).
    /// Only the problem's own `split` and its handing back divide them, and they are never sampled.
    DataParallel,
}

/// A problem's defaults. They must follow from the problem alone, never from the machine, so
/// that node counts and shards are the same everywhere.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// How the search behaves when it is split.
    pub kind: SearchKind,
    /// The depth of the first split. A journal or a shard goes deeper, to have enough subproblems.
    pub split_depth: usize,
    /// The nodes after which a subproblem hands its remaining branches back.
    pub node_budget: u64,
    /// A smaller budget for subproblems that are still a large part of a full sweep, so that many
    /// threads soon all have work. It suits a search that loses little by being split.
    pub ramp_budget: Option<u64>,
    /// Past its budget, a subproblem still finishes a node that has cost less than this share of the
    /// budget. More grace hands back fewer, larger branches.
    pub grace: f64,
    /// The nominal speed, by which the engine turns nodes into time in the same way on every
    /// machine. It also sets how often a search looks at the clock, so err on the low side.
    pub nodes_per_second: u64,
    /// The heap memory that one stored solution holds.
    pub solution_bytes: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            kind: SearchKind::Backtracking,
            split_depth: 4,
            node_budget: 1 << 16,
            ramp_budget: None,
            grace: 1.0 / 16.0,
            nodes_per_second: 10_000_000,
            solution_bytes: 64,
        }
    }
}

impl Tuning {
    pub(crate) fn is_data_parallel(&self) -> bool {
        self.kind == SearchKind::DataParallel
    }

    /// The nodes that take this long at the nominal speed.
    pub(crate) fn nodes_in(&self, seconds: f64) -> u64 {
        (self.nodes_per_second as f64 * seconds) as u64
    }
}
