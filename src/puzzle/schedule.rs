//! When the knight of a tower puzzle writes its score.

/// The knight writes every `every` moves up to move `until`, then every K moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `every` and `until`")]
#[non_exhaustive]
pub struct Schedule {
    /// The interval of the early writes.
    pub every: usize,
    /// The move of the last early write.
    pub until: usize,
    /// The smallest K to try, if not `every + 1`.
    pub k_min: Option<usize>,
    /// The largest K to try, if not the largest that fits on the board.
    pub k_max: Option<usize>,
}

impl Schedule {
    /// A schedule that leaves every K open.
    pub fn new(every: usize, until: usize) -> Self {
        Self { every, until, k_min: None, k_max: None }
    }

    /// Whether the knight writes after move `at`, if the late writes are `k` moves apart.
    pub fn is_write(self, k: Option<usize>, at: usize) -> bool {
        match k {
            Some(k) if at > self.until => (at - self.until).is_multiple_of(k),
            _ => at > 0 && at <= self.until && at.is_multiple_of(self.every),
        }
    }
}

/// A schedule with its K chosen.
#[derive(Clone, Debug)]
pub(crate) struct Timetable {
    /// For each move up to `last_move`, whether the score is written.
    pub writes: Vec<bool>,
    pub last_write: usize,
    /// The walk ends before another write is due, and before the board runs out.
    pub last_move: usize,
}
