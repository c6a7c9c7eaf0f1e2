//! What a search found, and what may be concluded from it.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde::Serialize;

use crate::engine::run::collector::{Collector, Sorted};
use crate::engine::{Count, Shard, Stopped, Tally};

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
    /// Which part of that share was run, if its journal came from a [`split`](crate::engine::split).
    pub part: Option<Shard>,
    /// The subproblems read back from a journal, if there was one.
    pub resumed: Option<u64>,
    /// The depth that the first split reached.
    pub split_depth: usize,
    /// The threads that worked on it: one, if it ended before others were worth starting.
    pub threads: usize,
    /// The time taken by this run, earlier ones aside.
    pub elapsed: Duration,
    /// The search's [own counters](crate::engine::Context::add_statistic) that are above zero, for
    /// this run alone: journals do not keep them.
    pub statistics: BTreeMap<&'static str, u64>,
}

impl<S> Outcome<S> {
    /// Whether every subproblem of the whole search was run. Never true of a shard, which is
    /// finished when [`stopped`](Self::stopped) is `None`.
    pub fn is_exhaustive(&self) -> bool {
        self.stopped.is_none() && self.shard.is_none()
    }

    /// What may be said of the number of solutions.
    pub fn verdict(&self) -> Verdict {
        match (self.count().to_u128(), self.is_exhaustive()) {
            _ if self.stopped == Some(Stopped::Disputed) => Verdict::Unknown,
            (Some(0), true) => Verdict::None,
            (Some(1), true) => Verdict::Unique,
            (Some(0 | 1), false) => Verdict::Unknown,
            _ => Verdict::Multiple,
        }
    }

    /// The number of solutions: a lower bound unless [exhaustive](Self::is_exhaustive).
    pub fn count(&self) -> Count {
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
    pub(crate) fn conclude(
        mut groups: Vec<Tally>,
        collector: Collector<S>,
        limit: Option<usize>,
        reason: Option<Stopped>,
    ) -> Self
    where
        S: Ord,
    {
        let Sorted { mut solutions, groups: stored } = collector.into_sorted();
        // Workers racing to the limit can pass it.
        let mut surplus = limit.map_or(0, |limit| solutions.len().saturating_sub(limit));
        solutions.truncate(solutions.len() - surplus);
        let stopped = match reason {
            Some(Stopped::Disputed) => reason,
            _ if surplus > 0 => Some(Stopped::SolutionLimit),
            _ if Tally::total(&groups).waiting == 0 => None,
            _ => reason.or(Some(Stopped::Unfinished)),
        };
        for (group, stored) in stored.into_iter().rev() {
            groups[group].drop_solutions(stored.min(surplus));
            surplus = surplus.saturating_sub(stored);
        }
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
            statistics: BTreeMap::new(),
        }
    }

    /// The outcome of a complete count that an earlier run made.
    pub(crate) fn recorded(groups: Vec<Tally>) -> Self
    where
        S: Ord,
    {
        let outcome = Self::conclude(groups, Collector::new(), None, None);
        Self { resumed: Some(outcome.subproblems()), ..outcome }
    }

    /// The same outcome, once a check has cast doubt on it.
    pub(crate) fn disputed(self) -> Self {
        Self { stopped: Some(Stopped::Disputed), ..self }
    }

    /// Turns the count into one of classes that each have `size` solutions. It rounds up, so the
    /// count of an unfinished search is still a lower bound.
    pub(crate) fn divide_into_classes(&mut self, size: u128) {
        for Tally { count, .. } in &mut self.groups {
            count.0 = (&count.0 + (size - 1)) / size;
        }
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
            statistics: self.statistics,
        };
        (self.solutions, outcome)
    }
}
