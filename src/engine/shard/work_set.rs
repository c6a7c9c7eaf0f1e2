//! The eager splitter: a set of disjoint subproblems, refined by splitting those that look largest.
//!
//! Journals, shards and estimates need their subproblems listed in advance; other runs split
//! lazily, in the pool. Every choice here follows from the problem alone, never from the clock or
//! the threads, so shards that never communicate arrive at the same set.
//!
//! A shard that is stopped meanwhile stores its set, and shards compare hashes of it. So the stored
//! keys, their order, and the choices made here are all part of the journal format.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::engine::api::context::Terms;
use crate::engine::api::problem::group_sizes;
use crate::engine::estimate::estimator::Estimator;
use crate::engine::estimate::sample::branch_size;
use crate::engine::journal::{Split, Unit};
use crate::engine::run::runner::Runner;
use crate::engine::{Problem, Subproblem};

/// Refining ends at this many facts for each journal, which keeps its header to a few megabytes.
const MAX_FACTS_PER_JOURNAL: usize = 1 << 18;
/// Bins get so many pieces each, however small the search.
const MIN_PIECES_PER_BIN: usize = 64;
/// The most [effort](Runner::effort) that one round of partitioning may take.
const MAX_EFFORT: f64 = 2.0;
/// The rank of a piece of which nothing is known. It is above any that comes from a hint.
const TOP_RANK: f64 = 1e300;

/// The choices on which shards must agree. One that stopped while partitioning goes on by the policy
/// that it began with, so a new release adds a policy and never changes one.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Policy {
    /// That of journals which name none.
    #[default]
    #[serde(rename = "2")]
    Version2,
    /// It splits fewer pieces in each pass, and so is as even with half the effort. It also splits a
    /// [`Tree`](crate::engine::Tree) at inner nodes that are solutions.
    #[serde(rename = "3")]
    Version3,
}

impl Policy {
    pub const CURRENT: Self = Self::Version3;

    /// The position, among so many rising ranks, of the least that a pass splits.
    fn threshold(self, ranks: usize) -> usize {
        match self {
            Self::Version2 => ranks * 8 / 10,
            Self::Version3 => ranks * 9 / 10,
        }
    }

    /// The effort that all rounds together are worth, if each shard will search for so many nominal
    /// seconds. The first splits do the most good, so a short search spends a larger part on them.
    fn effort_budget(self, seconds: f64) -> f64 {
        match self {
            Self::Version2 => (seconds / 4.0).min(0.11).max(seconds / 25.0),
            Self::Version3 => (seconds / 5.0).min(0.06).max(seconds / 40.0),
        }
    }
}

/// How finely to split, beyond the fixed depth.
pub(crate) enum Target {
    /// Into about so many pieces.
    Pieces(usize),
    /// Finely enough to fill bins evenly.
    Bins {
        /// How many shards each bin stands for.
        weights: Vec<usize>,
        /// How many rounds it takes to come down to single shards.
        rounds: u32,
        policy: Policy,
    },
}

#[derive(Serialize, Deserialize)]
struct Piece<F> {
    #[serde(rename = "group")]
    group: usize,
    #[serde(rename = "weight")]
    weight: u64,
    #[serde(rename = "facts")]
    facts: Vec<F>,
    /// The higher, the larger it looks.
    #[serde(rename = "rank")]
    rank: f64,
    /// Splitting it finds a solution, which would then lie in no piece, or makes no progress.
    #[serde(rename = "stays_whole")]
    is_indivisible: bool,
}

/// What is done to each piece in turn.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Pass {
    /// One level of the fixed-depth split, of which so many remain.
    #[serde(rename = "descend")]
    Level(usize),
    /// Splits the pieces of at least this rank.
    #[serde(rename = "cut")]
    Largest(f64),
}

/// What a pass makes of one piece.
enum Change<F> {
    None,
    Indivisible,
    Split { nodes: u64, branches: Vec<Vec<F>>, deferred: Option<Vec<F>>, hint: Option<f64> },
}

/// Disjoint subproblems. Every change keeps the solutions that they hold.
#[derive(Serialize, Deserialize)]
pub(crate) struct WorkSet<F> {
    /// The nodes that splitting has entered, for each group.
    #[serde(rename = "nodes")]
    nodes: Vec<u64>,
    /// The levels of the fixed-depth split that have been made.
    #[serde(rename = "depth")]
    depth: usize,
    /// The effort that a round is worth, once the size of the search has been estimated.
    #[serde(rename = "allowance")]
    effort_budget: Option<f64>,
    #[serde(rename = "effort")]
    effort: f64,
    #[serde(rename = "facts")]
    fact_count: usize,
    /// `None` once the set is fine enough.
    #[serde(rename = "pass")]
    pass: Option<Pass>,
    #[serde(rename = "passed")]
    visited: Vec<Piece<F>>,
    #[serde(rename = "waiting")]
    unvisited: VecDeque<Piece<F>>,
}

impl<F: Clone + Send + Sync> WorkSet<F> {
    /// A set that will first be split `depth` levels deep.
    pub fn new(subproblems: Vec<Subproblem<F>>, groups: usize, depth: usize) -> Self {
        let piece = |Subproblem { group, weight, facts }| Piece {
            group,
            weight,
            facts,
            rank: TOP_RANK,
            is_indivisible: false,
        };
        Self {
            nodes: vec![0; group_sizes(&subproblems, groups).len()],
            depth: 0,
            effort_budget: None,
            effort: 0.0,
            fact_count: subproblems.iter().map(|it| it.facts.len()).sum(),
            pass: Some(Pass::Level(depth)),
            visited: Vec::new(),
            unvisited: subproblems.into_iter().map(piece).collect(),
        }
    }

    /// The whole search, split to `depth` and then into about `pieces`. If it is stopped, the split
    /// is coarser, but still holds every solution.
    pub fn split<P>(runner: &Runner<P>, depth: usize, pieces: usize) -> Split<F>
    where
        P: Problem<Fact = F> + ?Sized,
    {
        let mut set = Self::new(runner.problem.roots(), runner.problem.groups().len(), depth);
        set.refine(runner, &Target::Pieces(pieces), || false);
        set.into_split(1)
    }

    pub fn is_ready(&self) -> bool {
        self.pass.is_none()
    }

    /// Works until the set is ready, the search is stopped, or `should_pause` after some step.
    pub fn refine<P: Problem<Fact = F> + ?Sized>(
        &mut self,
        runner: &Runner<P>,
        target: &Target,
        should_pause: impl Fn() -> bool,
    ) {
        const BATCH_TIME: Duration = Duration::from_millis(2);
        const MAX_BATCH: usize = 1024;
        let mut batch = 1;
        while let Some(pass) = self.pass.filter(|_| !runner.is_stopping()) {
            let began = Instant::now();
            if self.unvisited.is_empty() || !self.wants(pass, target) {
                self.visited.extend(self.unvisited.drain(..));
                if self.begin_next_pass(pass, runner, target).is_none() {
                    return;
                }
            } else {
                let pieces = self.unvisited.iter().take(batch).collect();
                let changes = runner.workers.map(pieces, |piece| pass.apply(runner, piece, target));
                // What a stopped search hands back depends on when it stopped.
                let Some(changes) = changes.filter(|_| !runner.is_stopping()) else { return };
                // Changes that a smaller batch would not have made are dropped.
                for change in changes {
                    if self.wants(pass, target) {
                        self.commit(change, runner);
                    }
                }
                if began.elapsed() < BATCH_TIME && !runner.tuning.is_data_parallel() {
                    batch = (2 * batch).min(MAX_BATCH);
                }
            }
            if should_pause() {
                return;
            }
        }
    }

    fn has_room(&self, target: &Target) -> bool {
        let journals = if matches!(target, Target::Pieces(_)) { 1 } else { 4 };
        self.fact_count < journals * MAX_FACTS_PER_JOURNAL
    }

    /// Whether it is worth splitting another piece.
    fn wants(&self, pass: Pass, target: &Target) -> bool {
        let pieces = self.visited.len() + self.unvisited.len();
        self.has_room(target)
            && match (pass, target) {
                (Pass::Level(levels), _) => levels > 0,
                (_, Target::Pieces(wanted)) => pieces < *wanted,
                (_, Target::Bins { weights, .. })
                    if pieces < MIN_PIECES_PER_BIN * weights.len() =>
                {
                    self.effort < MAX_EFFORT
                }
                _ => self.effort < self.effort_budget.unwrap_or(0.0),
            }
    }

    fn commit<P: Problem + ?Sized>(&mut self, change: Change<F>, runner: &Runner<P>) {
        let Some(piece) = self.unvisited.pop_front() else { return };
        let Change::Split { nodes, branches, deferred, hint } = change else {
            let is_indivisible = piece.is_indivisible || matches!(change, Change::Indivisible);
            return self.visited.push(Piece { is_indivisible, ..piece });
        };
        self.nodes[piece.group] += nodes;
        self.effort += runner.effort(nodes, piece.facts.len());
        self.fact_count -= piece.facts.len();
        // A hint can be far too low, so shallow pieces are favoured. With none, depth alone counts.
        let hint = hint.map(|hint| hint - piece.facts.len() as f64 / 4.0);
        let rank = hint.map_or(piece.rank / 2.0, |hint| branch_size(hint, branches.len()));
        let branches = branches.into_iter().map(|branch| (branch, rank, false));
        for (branch, rank, is_indivisible) in branches.chain(deferred.map(|it| (it, 0.0, true))) {
            let facts = [&piece.facts[..], &branch].concat();
            self.fact_count += facts.len();
            self.visited.push(Piece { facts, rank, is_indivisible, ..piece });
        }
    }

    /// `None` if told to stop.
    fn begin_next_pass<P: Problem<Fact = F> + ?Sized>(
        &mut self,
        last: Pass,
        runner: &Runner<P>,
        target: &Target,
    ) -> Option<()> {
        let divisible = self.visited.iter().filter(|piece| !piece.is_indivisible);
        let mut ranks: Vec<f64> = divisible.map(|piece| piece.rank).collect();
        self.pass = match last {
            _ if ranks.is_empty() || !self.has_room(target) => None,
            Pass::Level(levels @ 1..) => {
                self.depth += 1;
                Some(Pass::Level(levels - 1))
            }
            _ if runner.tuning.is_data_parallel() => None,
            _ => {
                let threshold = target.policy().threshold(ranks.len());
                let pass =
                    Pass::Largest(*ranks.select_nth_unstable_by(threshold, f64::total_cmp).1);
                if let Target::Bins { weights, rounds, policy } = target
                    && self.effort_budget.is_none()
                    && !self.wants(pass, target)
                {
                    let seconds =
                        self.estimate_seconds(runner)? / weights.iter().sum::<usize>() as f64;
                    self.effort_budget =
                        Some((policy.effort_budget(seconds) / f64::from(*rounds)).min(MAX_EFFORT));
                }
                Some(pass).filter(|&pass| self.wants(pass, target))
            }
        };
        self.unvisited = std::mem::take(&mut self.visited).into();
        Some(())
    }

    /// At the nominal speed. `None` if told to stop.
    fn estimate_seconds<P: Problem<Fact = F> + ?Sized>(&self, runner: &Runner<P>) -> Option<f64> {
        const WIDTH: usize = 512;
        let pieces: Vec<_> = self.pieces().map(Piece::subproblem).collect();
        let sample =
            Estimator::rough(runner.problem, runner.workers.stop).guess(&pieces, WIDTH, 0)?;
        Some(sample.nodes / runner.tuning.nodes_per_second as f64)
    }

    fn pieces(&self) -> impl Iterator<Item = &Piece<F>> {
        self.visited.iter().chain(&self.unvisited)
    }

    /// The bin of each piece, by the longest-processing-time rule (Graham 1969): the largest piece
    /// first, each to the bin with the least load for its weight. If the problem has no forecasts,
    /// that is round robin by rank, which spreads similar pieces out.
    pub fn assign<P: Problem<Fact = F> + ?Sized>(
        &self,
        problem: &P,
        weights: &[usize],
    ) -> Vec<usize> {
        let size = |piece: &Piece<F>| (problem.forecast(&piece.facts).unwrap_or(1.0), piece.rank);
        let mut sizes: Vec<_> = self.pieces().map(size).enumerate().collect();
        sizes.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));
        let mut bins = vec![0; sizes.len()];
        let mut loads = vec![0.0; weights.len()];
        for (piece, (size, _)) in sizes {
            let load_with = |bin: usize| (loads[bin] + size) / weights[bin] as f64;
            let lightest = (0..loads.len()).min_by(|&a, &b| load_with(a).total_cmp(&load_with(b)));
            bins[piece] = lightest.unwrap_or(0);
            loads[bins[piece]] += size;
        }
        bins
    }

    /// Keeps the pieces of one bin, to be refined further. The nodes so far go to the first bin,
    /// so that the bins add up.
    pub fn keep_bin(&mut self, kept: usize, bins: &[usize]) {
        let pieces = self.visited.drain(..).chain(self.unvisited.drain(..)).zip(bins);
        self.unvisited = pieces.filter(|&(_, &bin)| bin == kept).map(|(piece, _)| piece).collect();
        self.fact_count = self.unvisited.iter().map(|piece| piece.facts.len()).sum();
        self.effort = 0.0;
        self.pass = Some(Pass::Level(0));
        if kept > 0 {
            self.nodes.fill(0);
        }
    }

    /// The pieces, as units of `shard`.
    pub fn into_split(self, shard: usize) -> Split<F> {
        let units = self.pieces().map(|piece| Unit::new(shard, piece.subproblem())).collect();
        Split { depth: self.depth, nodes: self.nodes, units }
    }
}

impl Target {
    fn policy(&self) -> Policy {
        if let Self::Bins { policy, .. } = *self { policy } else { Policy::CURRENT }
    }
}

impl<F: Clone> Piece<F> {
    fn subproblem(&self) -> Subproblem<F> {
        Subproblem { group: self.group, weight: self.weight, facts: self.facts.clone() }
    }
}

impl Pass {
    fn apply<P: Problem + ?Sized>(
        self,
        runner: &Runner<P>,
        piece: &Piece<P::Fact>,
        target: &Target,
    ) -> Change<P::Fact> {
        let defers_solutions = target.policy() != Policy::Version2;
        let terms = Terms { defers_solutions, ..Terms::one_node() };
        let results = match self {
            _ if piece.is_indivisible => return Change::None,
            Self::Largest(rank) if piece.rank < rank => return Change::None,
            Self::Largest(_) => runner.run(&piece.facts, terms),
            Self::Level(_) => runner.split(&piece.facts, terms),
        };
        if results.count(1) > 0 || results.branches.iter().any(|branch| branch.facts.is_empty()) {
            return Change::Indivisible;
        }
        let branches = results.branches.into_iter().map(|branch| branch.facts).collect();
        Change::Split {
            nodes: results.nodes,
            branches,
            deferred: results.deferred,
            hint: results.hint,
        }
    }
}
