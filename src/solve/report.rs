//! The result of searching a puzzle.

use std::num::NonZeroUsize;
use std::time::Duration;

use indexmap::IndexSet;
use serde::Serialize;

use super::stored::Stored;
use super::{Method, Remainder};
use crate::engine::integer::saturated;
use crate::engine::{BigUint, Options, Outcome, Problem, Recheck, Shard, Stopped, Tally, Verdict};
use crate::puzzle::{Puzzle, Rules, Solution, UpTo};
use crate::solvers::tours::frontier::Frontier;

/// What a search of a puzzle found. It serialises as the JSON report of `docs/formats.md`.
#[derive(Clone, Debug)]
pub struct Report {
    puzzle: Puzzle,
    up_to: Option<UpTo>,
    pub(super) outcome: Outcome<()>,
    method: Method,
    /// `None` after counting.
    solutions: Option<Stored>,
    /// The threads that the search was allowed, if not all cores.
    pub(super) threads: Option<NonZeroUsize>,
    /// For each group, the solver's argument that it is empty, if it has one.
    ruled_out: Vec<Option<String>>,
    reason: Option<String>,
    pub(super) unfinished_shards: Option<Vec<Shard>>,
    pub(super) remainder: Option<Remainder>,
    pub(super) recheck: Option<Recheck>,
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

/// The search of one length of a path that may skip squares.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LengthSearch {
    /// How many squares the path numbers.
    pub length: usize,
    /// How far the search got.
    pub status: Status,
    /// Nodes entered.
    pub nodes: u64,
    /// Solutions found.
    pub count: u128,
    /// The argument that rules it out, if one does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// How far the search of one K or one length got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// Arithmetic alone shows that nothing matches the clues.
    RuledOut,
    /// Every route was tried.
    Complete,
    /// Some routes were not tried.
    Partial,
}

impl Report {
    /// The `format` of the JSON that this release writes.
    pub const FORMAT: u32 = 1;

    /// The solutions have been verified. `ruled_out` is asked about each group that is finished
    /// and has none.
    pub(super) fn new<S>(
        puzzle: &Puzzle,
        outcome: Outcome<S>,
        has_solutions: bool,
        ruled_out: impl Fn(usize) -> Option<String>,
        options: &Options,
    ) -> Self
    where
        Vec<S>: Into<Stored>,
    {
        let (solutions, outcome) = outcome.take_solutions();
        let solutions = has_solutions.then(|| solutions.into());
        Self { solutions, ..Self::of_count(puzzle, outcome, Method::Search, &ruled_out, options) }
    }

    pub(super) fn of_frontier(
        puzzle: &Puzzle,
        outcome: Outcome<()>,
        frontier: &Frontier,
        options: &Options,
    ) -> Self {
        Self::of_count(
            puzzle,
            outcome,
            Method::Frontier,
            &|group| frontier.ruled_out(group),
            options,
        )
    }

    fn of_count(
        puzzle: &Puzzle,
        outcome: Outcome<()>,
        method: Method,
        ruled_out: &dyn Fn(usize) -> Option<String>,
        options: &Options,
    ) -> Self {
        let is_whole = outcome.shard.is_none() && outcome.stopped != Some(Stopped::Disputed);
        let argument = |(group, tally): (usize, &Tally)| {
            (is_whole && tally.waiting == 0 && tally.count == 0).then(|| ruled_out(group))?
        };
        let ruled_out: Vec<_> = outcome.groups.iter().enumerate().map(argument).collect();
        let reasons: Option<IndexSet<&str>> = ruled_out.iter().map(Option::as_deref).collect();
        let reasons = reasons.filter(|_| matches!(puzzle.rules, Rules::Tour(_)));
        Self {
            puzzle: puzzle.clone(),
            up_to: None,
            reason: reasons.map(|reasons| Vec::from_iter(reasons).join("; at other lengths, ")),
            ruled_out,
            outcome,
            method,
            solutions: None,
            threads: options.threads,
            unfinished_shards: None,
            remainder: None,
            recheck: None,
        }
    }

    pub(super) fn of_classes(self, up_to: Option<UpTo>) -> Self {
        Self { up_to, ..self }
    }

    /// The classes that the count, the verdict and the solutions speak of, if any.
    pub fn up_to(&self) -> Option<UpTo> {
        self.up_to
    }

    /// How the search ran: its subproblems, split depth, threads and so on.
    pub fn outcome(&self) -> &Outcome<()> {
        &self.outcome
    }

    /// The method that ran, which is never [`Method::Auto`].
    pub fn method(&self) -> Method {
        self.method
    }

    /// Whether solutions were stored, rather than only counted.
    pub fn has_solutions(&self) -> bool {
        self.solutions.is_some()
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

    /// The number of solutions: a lower bound unless [exhaustive](Self::is_exhaustive). It
    /// saturates, which [`exact_count`](Self::exact_count) does not.
    pub fn count(&self) -> u128 {
        self.outcome.count()
    }

    /// The [`count`](Self::count), however large.
    pub fn exact_count(&self) -> &BigUint {
        self.outcome.exact_count()
    }

    /// The number of undirected paths or cycles, for a tour with no givens that was fully counted.
    /// It saturates, which [`exact_undirected`](Self::exact_undirected) does not.
    pub fn undirected(&self) -> Option<u128> {
        self.exact_undirected().as_ref().map(saturated)
    }

    /// The [`undirected`](Self::undirected) count, however large.
    pub fn exact_undirected(&self) -> Option<BigUint> {
        let Rules::Tour(tour) = &self.puzzle.rules else { return None };
        let has_every_numbering = self.is_exhaustive() && self.up_to.is_none();
        Some(self.exact_count() / tour.numberings_per_tour().filter(|_| has_every_numbering)?)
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
        static NONE: Stored = Stored::Paths(Vec::new());
        self.solutions.as_ref().unwrap_or(&NONE).unpack(self.puzzle.shape())
    }

    /// Every K of a tower puzzle, in order. Empty for a tour.
    pub fn intervals(&self) -> Vec<Interval> {
        let Rules::Towers(towers) = &self.puzzle.rules else { return Vec::new() };
        let interval = |(group, (k, tally)): (usize, (_, &Tally))| Interval {
            k,
            status: self.status(group),
            nodes: tally.nodes,
            count: tally.count,
        };
        towers.intervals().into_iter().zip(&self.outcome.groups).enumerate().map(interval).collect()
    }

    /// Every length of a tour that states its `length`, in order. Empty for any other puzzle.
    pub fn lengths(&self) -> Vec<LengthSearch> {
        let Rules::Tour(tour) = &self.puzzle.rules else { return Vec::new() };
        let search = |(group, (length, &Tally { nodes, count, .. }))| {
            let (status, reason) = (self.status(group), self.ruled_out[group].clone());
            LengthSearch { length, status, nodes, count, reason }
        };
        let lengths = tour.lengths().take_while(|_| tour.clues().length.is_some());
        lengths.zip(&self.outcome.groups).enumerate().map(search).collect()
    }

    fn status(&self, group: usize) -> Status {
        let is_whole = self.outcome.shard.is_none() && self.stopped() != Some(Stopped::Disputed);
        match self.ruled_out[group] {
            Some(_) => Status::RuledOut,
            None if is_whole && self.outcome.groups[group].waiting == 0 => Status::Complete,
            None => Status::Partial,
        }
    }

    /// Why a tour has no solution, if short arguments show it.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// After a [`merge`](super::merge), the shards that still have to be run.
    pub fn unfinished_shards(&self) -> &[Shard] {
        self.unfinished_shards.as_deref().unwrap_or_default()
    }

    /// After a [`merge`](super::merge), how far the sweep has got.
    pub fn remainder(&self) -> Option<&Remainder> {
        self.remainder.as_ref()
    }

    /// After a [`merge`](super::merge) with a sample, how that fared.
    pub fn recheck(&self) -> Option<&Recheck> {
        self.recheck.as_ref()
    }
}
