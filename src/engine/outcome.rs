//! What a search found, and what may be concluded from it.

use std::fmt;
use std::time::Duration;

use num_bigint::BigUint;
use serde::Serialize;

use super::collector::{Collector, Sorted};
use super::integer::saturated;
use super::{Shard, Stopped, Tuning};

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
    /// The search was incomplete and found fewer than two, or its count is disputed.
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
    /// Solutions found, weights included. It saturates.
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

/// A tally, with what only the engine needs to know of it.
#[derive(Clone, Default)]
pub(super) struct Score {
    pub tally: Tally,
    /// The tally's count, which here does not saturate.
    pub count: BigUint,
    /// Those of its nodes that are in subproblems still running.
    pub running_nodes: u64,
}

impl Score {
    pub fn new(tally: Tally, count: BigUint) -> Self {
        Self { tally: Tally { count: saturated(&count), ..tally }, count, running_nodes: 0 }
    }

    pub fn add(&mut self, other: &Self) {
        self.tally.add(other.tally);
        self.count += &other.count;
        self.running_nodes += other.running_nodes;
    }

    /// Solutions that there is no room to list go back to being unexplored.
    pub fn give_back(&mut self, solutions: usize) {
        self.count -= solutions;
        self.tally.count = saturated(&self.count);
        self.tally.waiting += solutions as u64;
    }

    pub fn tallies(scores: &[Self]) -> Vec<Tally> {
        scores.iter().map(|score| score.tally).collect()
    }
}

impl From<Tally> for Score {
    fn from(tally: Tally) -> Self {
        Self::new(tally, tally.count.into())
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
    /// Which part of that share was run, if its journal came from a [`split`](super::split).
    pub part: Option<Shard>,
    /// The subproblems read back from a journal, if there was one.
    pub resumed: Option<u64>,
    /// The depth that the first split reached.
    pub split_depth: usize,
    /// The threads that worked on it: one, if it ended before others were worth starting.
    pub threads: usize,
    /// The time taken by this run, earlier ones aside.
    pub elapsed: Duration,
    pub(super) exact_count: BigUint,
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
            _ if self.stopped == Some(Stopped::Disputed) => Verdict::Unknown,
            (0, true) => Verdict::None,
            (1, true) => Verdict::Unique,
            (0 | 1, false) => Verdict::Unknown,
            _ => Verdict::Multiple,
        }
    }

    /// The number of solutions: a lower bound unless [exhaustive](Self::is_exhaustive). It
    /// saturates, which [`exact_count`](Self::exact_count) does not.
    pub fn count(&self) -> u128 {
        Tally::total(&self.groups).count
    }

    /// The [`count`](Self::count), however large.
    pub fn exact_count(&self) -> &BigUint {
        &self.exact_count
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
        mut scores: Vec<Score>,
        collector: Collector<S>,
        limit: Option<usize>,
        mut reason: Option<Stopped>,
        tuning: &Tuning,
    ) -> Self
    where
        S: Ord,
    {
        let (Sorted { mut solutions, groups }, is_disputed) =
            (collector.into_sorted(), reason == Some(Stopped::Disputed));
        // Workers racing to the limit can pass it.
        let mut surplus = limit.map_or(0, |limit| solutions.len().saturating_sub(limit));
        solutions.truncate(solutions.len() - surplus);
        reason = (surplus > 0).then_some(Stopped::SolutionLimit).or(reason);
        for (group, stored) in groups.into_iter().rev() {
            scores[group].give_back(stored.min(surplus));
            surplus = surplus.saturating_sub(stored);
        }
        let groups = Score::tallies(&scores);
        let total = Tally::total(&groups);
        let stopped = match total.count {
            _ if is_disputed => Some(Stopped::Disputed),
            u128::MAX if !tuning.has_large_counts => Some(Stopped::Overflow),
            _ => (total.waiting > 0).then(|| reason.unwrap_or(Stopped::Unfinished)),
        };
        Self {
            groups,
            solutions,
            stopped,
            shard: None,
            part: None,
            resumed: None,
            split_depth: 0,
            threads: 1,
            elapsed: Duration::ZERO,
            exact_count: scores.into_iter().map(|score| score.count).sum(),
        }
    }

    /// The same outcome, once a check has cast doubt on it.
    pub(super) fn disputed(self) -> Self {
        Self { stopped: Some(Stopped::Disputed), ..self }
    }

    /// The count of classes that each have `size` solutions. Rounded up, a part is still a lower
    /// bound.
    pub(crate) fn in_classes_of(mut self, size: u128) -> Self {
        self.exact_count = (self.exact_count + (size - 1)) / size;
        if let [only] = &mut self.groups[..] {
            only.count = saturated(&self.exact_count);
        }
        self
    }

    /// The solutions, and the rest of the outcome.
    pub(crate) fn take_solutions(self) -> (Vec<S>, Outcome<()>) {
        let outcome = Outcome {
            groups: self.groups,
            solutions: Vec::new(),
            stopped: self.stopped,
            shard: self.shard,
            part: self.part,
            resumed: self.resumed,
            split_depth: self.split_depth,
            threads: self.threads,
            elapsed: self.elapsed,
            exact_count: self.exact_count,
        };
        (self.solutions, outcome)
    }
}
