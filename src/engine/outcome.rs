//! What a search found, and what may be concluded from it.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use super::{Shard, Stopped};

/// What is known of the number of solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// A complete search found none.
    None,
    /// A complete search found exactly one.
    Unique,
    /// There are at least two.
    Multiple,
    /// The search was incomplete, and found fewer than two.
    Unknown,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The work on one group of subproblems.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Nodes entered.
    pub nodes: u64,
    /// Solutions found, weights included.
    pub count: u128,
    /// Subproblems run.
    pub subproblems: u64,
    /// Subproblems not run yet. The group is complete when there are none.
    pub waiting: u64,
}

impl Tally {
    pub(super) fn add(&mut self, other: Self) {
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.count = self.count.saturating_add(other.count);
        self.subproblems = self.subproblems.saturating_add(other.subproblems);
        // One worker may run what another handed back, so a worker's own figure may be "negative".
        self.waiting = self.waiting.wrapping_add(other.waiting);
    }

    pub(crate) fn total(groups: &[Self]) -> Self {
        let mut total = Self::default();
        groups.iter().for_each(|&group| total.add(group));
        total
    }
}

/// The result of a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome<S> {
    /// The work on each group of subproblems.
    pub groups: Vec<Tally>,
    /// The stored solutions, sorted by group and then by value. Empty after counting.
    pub solutions: Vec<S>,
    /// Why work is left, if any is.
    pub stopped: Option<Stopped>,
    /// The share that was run, if not the whole.
    pub shard: Option<Shard>,
    /// The subproblems read back from a journal, if there was one.
    pub resumed: Option<u64>,
    /// The depth that the first split reached.
    pub split_depth: usize,
    /// The threads that worked on it: one, if it ended before others were worth starting.
    pub threads: usize,
    /// The time taken by this run, earlier ones aside.
    pub elapsed: Duration,
}

impl<S> Outcome<S> {
    /// Whether every subproblem of the whole search was run. Never true of a shard, which is
    /// finished when [`stopped`](Self::stopped) is `None`.
    pub fn is_exhaustive(&self) -> bool {
        self.stopped.is_none() && self.shard.is_none()
    }

    /// What may be said of the number of solutions.
    pub fn verdict(&self) -> Verdict {
        match (self.count(), self.is_exhaustive()) {
            (0, true) => Verdict::None,
            (1, true) => Verdict::Unique,
            (0 | 1, false) => Verdict::Unknown,
            _ => Verdict::Multiple,
        }
    }

    /// The number of solutions: a lower bound unless [exhaustive](Self::is_exhaustive).
    pub fn count(&self) -> u128 {
        Tally::total(&self.groups).count
    }

    /// The nodes entered.
    pub fn nodes(&self) -> u64 {
        Tally::total(&self.groups).nodes
    }

    /// The subproblems run.
    pub fn subproblems(&self) -> u64 {
        Tally::total(&self.groups).subproblems
    }

    /// The only place that decides whether a search is complete: it is if nothing is waiting.
    pub(super) fn conclude(
        mut groups: Vec<Tally>,
        mut solutions: Vec<(usize, S)>,
        limit: Option<usize>,
        mut reason: Option<Stopped>,
    ) -> Self {
        // Workers racing to the limit can pass it. A surplus solution goes back to being unexplored.
        for (group, _) in solutions.drain(limit.unwrap_or(usize::MAX).min(solutions.len())..) {
            groups[group].count -= 1;
            groups[group].waiting += 1;
            reason = Some(Stopped::SolutionLimit);
        }
        let total = Tally::total(&groups);
        let stopped = match total.count {
            u128::MAX => Some(Stopped::Overflow),
            _ => (total.waiting > 0).then(|| reason.unwrap_or(Stopped::Unfinished)),
        };
        let solutions = solutions.into_iter().map(|(_, solution)| solution).collect();
        Self {
            groups,
            solutions,
            stopped,
            shard: None,
            resumed: None,
            split_depth: 0,
            threads: 1,
            elapsed: Duration::ZERO,
        }
    }

    /// The same outcome with its solutions in another form.
    pub(crate) fn map<T>(self, convert: impl FnMut(S) -> T) -> Outcome<T> {
        let Self { groups, solutions, stopped, shard, resumed, split_depth, threads, elapsed } =
            self;
        let solutions = solutions.into_iter().map(convert).collect();
        Outcome { groups, solutions, stopped, shard, resumed, split_depth, threads, elapsed }
    }
}
