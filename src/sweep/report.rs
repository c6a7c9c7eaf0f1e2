//! The result of searching a puzzle.

use std::num::NonZeroUsize;
use std::time::Duration;

use rayon::prelude::*;
use serde::Serialize;

use super::Error;
use crate::engine::{Options, Outcome, Recheck, Shard, Stopped, Tally, Verdict};
use crate::puzzle::{Numbering, Puzzle, Rules, Solution};
use crate::towers::PackedRoute;
use crate::{check, tours};

/// What a search of a puzzle found. It serialises as the JSON report of `docs/formats.md`.
#[derive(Clone, Debug)]
pub struct Report {
    puzzle: Puzzle,
    pub(crate) outcome: Outcome<Stored>,
    pub(crate) has_solutions: bool,
    /// The threads that the search was allowed, if not all cores.
    pub(super) threads: Option<NonZeroUsize>,
    reason: Option<String>,
    pub(super) unfinished_shards: Option<Vec<Shard>>,
    pub(super) recheck: Option<Recheck>,
}

/// A solution in its solver's compact form.
#[derive(Clone, Debug)]
pub(crate) enum Stored {
    PackedRoute(PackedRoute),
    Path(tours::Path),
}

impl From<PackedRoute> for Stored {
    fn from(packed: PackedRoute) -> Self {
        Self::PackedRoute(packed)
    }
}

impl From<tours::Path> for Stored {
    fn from(path: tours::Path) -> Self {
        Self::Path(path)
    }
}

/// The search of one K of a tower puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Interval {
    /// K, or `None` if the puzzle has none to find.
    pub k: Option<usize>,
    /// How far the search got.
    pub status: Status,
    /// Nodes entered.
    pub nodes: u64,
    /// Solutions found.
    pub count: u128,
}

/// How far the search of one K got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// Arithmetic alone shows that no scores match the clues.
    RuledOut,
    /// Every route was tried.
    Complete,
    /// Some routes were not tried.
    Partial,
}

impl Report {
    pub(super) fn new(
        puzzle: &Puzzle,
        outcome: Outcome<impl Into<Stored>>,
        has_solutions: bool,
        options: &Options,
    ) -> Result<Self, Error> {
        let reason = match &puzzle.rules {
            Rules::Tour(tour) if outcome.verdict() == Verdict::None => tours::obstacle(tour),
            _ => None,
        };
        let outcome = outcome.map(Into::into);
        let report = Self {
            puzzle: puzzle.clone(),
            outcome,
            has_solutions,
            threads: options.threads,
            reason,
            unfinished_shards: None,
            recheck: None,
        };
        report.verify(options)?;
        Ok(report)
    }

    fn verify(&self, options: &Options) -> Result<(), Error> {
        // Fewer take less time than starting threads.
        const WORTH_SHARING: usize = 1000;
        let stored = &self.outcome.solutions;
        let verify = |stored| check::verify(&self.puzzle, &self.unpack(stored).into()).map(drop);
        if stored.len() < WORTH_SHARING || options.thread_count() == 1 {
            return Ok(stored.iter().try_for_each(verify)?);
        }
        Ok(options.thread_pool()?.install(|| stored.par_iter().try_for_each(verify))?)
    }

    fn unpack(&self, stored: &Stored) -> Solution {
        match stored {
            Stored::PackedRoute(packed) => Solution::Route(packed.route(self.puzzle.shape())),
            Stored::Path(path) => Solution::Numbering(Numbering::new(path.to_vec())),
        }
    }

    /// The puzzle that was searched.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// What may be said of the number of solutions. For a tower puzzle it covers only the
    /// [searched intervals](crate::puzzle::Towers::searched_intervals).
    pub fn verdict(&self) -> Verdict {
        self.outcome.verdict()
    }

    /// Whether everything was tried.
    pub fn is_exhaustive(&self) -> bool {
        self.outcome.is_exhaustive()
    }

    /// Why work is left, if any is.
    pub fn stopped(&self) -> Option<Stopped> {
        self.outcome.stopped
    }

    /// The number of solutions: a lower bound unless [exhaustive](Self::is_exhaustive).
    pub fn count(&self) -> u128 {
        self.outcome.count()
    }

    /// The number of undirected paths or cycles, for a tour with no givens that was fully counted.
    pub fn undirected(&self) -> Option<u128> {
        let Rules::Tour(tour) = &self.puzzle.rules else { return None };
        Some(self.count() / tour.numberings_per_tour().filter(|_| self.is_exhaustive())?)
    }

    /// The nodes entered.
    pub fn nodes(&self) -> u64 {
        self.outcome.nodes()
    }

    /// The time that the search took.
    pub fn elapsed(&self) -> Duration {
        self.outcome.elapsed
    }

    /// The solutions, in an order that does not depend on threads. None after counting.
    pub fn solutions(&self) -> impl ExactSizeIterator<Item = Solution> {
        self.outcome.solutions.iter().map(|stored| self.unpack(stored))
    }

    /// Every K of a tower puzzle, in order. Empty for a tour.
    pub fn intervals(&self) -> Vec<Interval> {
        let Rules::Towers(towers) = &self.puzzle.rules else { return Vec::new() };
        let interval = |(k, tally): (_, &Tally)| {
            let status = match tally.nodes {
                _ if tally.waiting > 0 || self.outcome.shard.is_some() => Status::Partial,
                0 => Status::RuledOut,
                _ => Status::Complete,
            };
            Interval { k, status, nodes: tally.nodes, count: tally.count }
        };
        towers.intervals().into_iter().zip(&self.outcome.groups).map(interval).collect()
    }

    /// Why there is no solution, if a short argument shows it.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// After a [`merge`](super::merge), the shards that still have to be run.
    pub fn unfinished_shards(&self) -> &[Shard] {
        self.unfinished_shards.as_deref().unwrap_or_default()
    }

    /// After a [`merge`](super::merge) with a sample, how that fared.
    pub fn recheck(&self) -> Option<&Recheck> {
        self.recheck.as_ref()
    }
}
