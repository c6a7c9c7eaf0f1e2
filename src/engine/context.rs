//! A running subproblem's line to the engine.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::BigUint;

use super::collector::Quota;
use super::stop::Stop;
use super::{Stopped, ThreadPool, Tuning, Workers};

pub(super) type Inheritance = Arc<dyn Any + Send + Sync>;

/// Part of a subproblem that was handed back.
pub(super) struct Branch<F> {
    /// The facts that it adds to its parent's.
    pub facts: Vec<F>,
    pub inheritance: Option<Inheritance>,
}

/// All that running a subproblem gave.
pub(super) struct Results<F, S> {
    pub nodes: u64,
    count: u128,
    large_count: BigUint,
    pub solutions: Vec<S>,
    pub branches: Vec<Branch<F>>,
    pub hint: Option<f64>,
}

impl<F, S> Results<F, S> {
    fn new() -> Self {
        let (solutions, branches) = (Vec::new(), Vec::new());
        Self { nodes: 0, count: 0, large_count: BigUint::ZERO, solutions, branches, hint: None }
    }

    pub fn count(&self) -> BigUint {
        &self.large_count + self.count
    }
}

/// What came of [`Context::attempt`].
pub(crate) struct Attempt {
    /// Not yet counted, since they may be another search's and of another size.
    pub nodes: u64,
    pub is_kept: bool,
}

/// Counts a subproblem's nodes, takes its solutions, and says when to give up the rest.
///
/// The budget and every reason to stop look alike from inside: [`must_hand_back`] turns true.
/// So a search that is stopped has accounted for all it did not do, and cannot pass for complete.
///
/// [`must_hand_back`]: Self::must_hand_back
pub struct Context<'a, F, S> {
    results: Results<F, S>,
    /// Below this many nodes there is nothing to check.
    next_check: u64,
    next_poll: u64,
    poll_interval: u64,
    budget: u64,
    /// A node that has cost fewer nodes than this may finish past the budget.
    grace: u64,
    stopping: bool,
    wants_hint: bool,
    stop: &'a Stop,
    /// `None` while only counting.
    pub(super) quota: Option<&'a Quota>,
    /// After storing this many solutions, the subproblem has spent its budget.
    pub(super) batch: usize,
    pub(super) threads: Option<&'a ThreadPool>,
    pub(super) live_nodes: Option<&'a AtomicU64>,
    pub(super) inheritance: Option<&'a Inheritance>,
}

impl<'a, F, S> Context<'a, F, S> {
    pub(super) fn new(budget: u64, tuning: &Tuning, stop: &'a Stop) -> Self {
        const POLLS_PER_SECOND: u64 = 2000;
        let poll_interval = (tuning.nodes_per_second / POLLS_PER_SECOND).max(1);
        Self {
            results: Results::new(),
            next_check: budget.min(poll_interval),
            next_poll: poll_interval,
            poll_interval,
            budget,
            grace: (budget as f64 * tuning.grace) as u64,
            stopping: false,
            wants_hint: false,
            stop,
            quota: None,
            batch: usize::MAX,
            threads: None,
            live_nodes: None,
            inheritance: None,
        }
    }

    pub(super) fn with_hints(self) -> Self {
        Self { wants_hint: true, ..self }
    }

    pub(super) fn finish(self) -> Results<F, S> {
        self.results
    }

    /// Counts a node. Returns a mark to give to [`must_hand_back`](Self::must_hand_back) before
    /// each of this node's branches.
    #[inline(always)]
    pub fn enter(&mut self) -> u64 {
        self.results.nodes += 1;
        self.results.nodes
    }

    /// Counts nodes that were dealt with in bulk, and so cannot be handed back.
    #[inline(always)]
    pub fn add_nodes(&mut self, nodes: u64) {
        self.results.nodes += nodes;
    }

    /// Whether the remaining branches of the node entered at `mark` must be
    /// [handed back](Self::hand_back). Cheap enough for the innermost loop.
    ///
    /// Just past the budget, a node that has cost little may still finish, so that the pool is
    /// not flooded with crumbs. A mark of 0 never gets that grace.
    #[inline(always)]
    pub fn must_hand_back(&mut self, mark: u64) -> bool {
        self.results.nodes >= self.next_check && self.check(mark)
    }

    #[cold]
    #[inline(never)]
    fn check(&mut self, mark: u64) -> bool {
        let nodes = self.results.nodes;
        if nodes >= self.next_poll {
            self.is_stopping();
        }
        let over = nodes >= self.budget && (nodes - mark >= self.grace || nodes / 2 >= self.budget);
        self.stopping || over
    }

    /// Whether the whole search is ending. For long work that enters no nodes; after a `true`,
    /// the subproblem may be handed back whole, as a branch with no facts.
    pub fn is_stopping(&mut self) -> bool {
        if let Some(live) = self.live_nodes {
            live.store(self.results.nodes, Ordering::Relaxed);
        }
        self.stopping |= self.stop.poll();
        self.next_poll = self.results.nodes + self.poll_interval;
        self.next_check = if self.stopping { 0 } else { self.budget.min(self.next_poll) };
        self.stopping
    }

    /// Reports a solution. It is built only if solutions are being stored.
    #[inline(always)]
    pub fn found(&mut self, solution: impl FnOnce() -> S) {
        self.results.count = self.results.count.saturating_add(1);
        if let Some(quota) = self.quota {
            self.store(solution(), quota);
        }
    }

    #[inline(never)]
    fn store(&mut self, solution: S, quota: &Quota) {
        self.results.solutions.push(solution);
        if self.results.solutions.len() >= self.batch {
            (self.budget, self.next_check) = (0, 0);
        }
        if let Some(reason) = quota.take(1) {
            self.stop.raise(reason);
            self.is_stopping();
        }
    }

    /// Whether solutions are only counted, so that [`add_count`](Self::add_count) may be used.
    pub fn is_counting(&self) -> bool {
        self.quota.is_none()
    }

    /// Whether the search ends once it has some number of solutions.
    pub(crate) fn has_limit(&self) -> bool {
        self.quota.is_some_and(Quota::is_limit)
    }

    /// Runs `search` on the whole subproblem with a budget of its own. If it finishes or stores a
    /// solution, its result is the subproblem's. Otherwise it leaves no trace.
    pub(crate) fn attempt(&mut self, budget: u64, search: &mut dyn FnMut(&mut Self)) -> Attempt {
        debug_assert!(self.results.count == 0 && self.results.branches.is_empty());
        let results = Results::new();
        let (next_check, next_poll) = (budget.min(self.poll_interval), self.poll_interval);
        let mut inner = Self { results, next_check, next_poll, budget, live_nodes: None, ..*self };
        search(&mut inner);
        let Results { nodes, ref solutions, ref branches, .. } = inner.results;
        let is_kept = branches.is_empty() || !solutions.is_empty();
        if is_kept {
            self.results = Results { nodes: self.results.nodes, ..inner.results };
        }
        Attempt { nodes, is_kept }
    }

    /// Reports many solutions at once.
    ///
    /// # Panics
    /// Unless [`is_counting`](Self::is_counting).
    #[inline(always)]
    pub fn add_count(&mut self, solutions: u128) {
        assert!(self.is_counting(), "solutions are being stored: report each with `found`");
        self.results.count = self.results.count.saturating_add(solutions);
    }

    /// Like [`add_count`](Self::add_count), for a problem with [`Tuning::has_large_counts`].
    pub fn add_large_count(&mut self, solutions: &BigUint) {
        self.add_count(0);
        self.results.large_count += solutions;
    }

    /// The search's threads, for a subproblem with parallel work of its own. Its results must not
    /// depend on how many there are.
    pub fn workers(&self) -> Workers<'a> {
        Workers { threads: self.threads, stop: self.stop }
    }

    /// Says roughly how large the subproblem is, as the base-2 logarithm of its nodes, give or take
    /// a constant. Where a tree is very uneven, this makes shards and estimates much better.
    ///
    /// It may be called at every node: `log_size` is worked out only for the first, and only when
    /// it is wanted. It must be the same on every machine, so use no `log2` or `powf`.
    #[inline(always)]
    pub fn hint(&mut self, log_size: impl FnOnce() -> f64) {
        if self.wants_hint {
            (self.wants_hint, self.results.hint) = (false, Some(log_size()));
        }
    }

    /// Leaves to the pool the part of this subproblem in which `facts` hold as well.
    pub fn hand_back(&mut self, facts: Vec<F>) {
        self.results.branches.push(Branch { facts, inheritance: None });
    }

    /// Like [`hand_back`](Self::hand_back), passing on something learnt. It may only make the
    /// branch faster: journals do not keep it.
    pub fn hand_back_with<T: Any + Send + Sync>(&mut self, facts: Vec<F>, inheritance: Arc<T>) {
        self.results.branches.push(Branch { facts, inheritance: Some(inheritance) });
    }

    /// Runs `search` on the part of the subproblem in which `facts` hold, adding them to whatever
    /// it hands back.
    pub(crate) fn under(&mut self, facts: &[F], search: impl FnOnce(&mut Self))
    where
        F: Clone,
    {
        let earlier = self.results.branches.len();
        search(self);
        for branch in &mut self.results.branches[earlier..] {
            branch.facts.splice(..0, facts.iter().cloned());
        }
    }

    /// Ends the whole search, which this subproblem finds that it cannot carry on.
    pub(crate) fn stop(&self, reason: Stopped) {
        self.stop.raise(reason);
    }

    pub(crate) fn has_inheritance(&self) -> bool {
        self.inheritance.is_some()
    }

    /// What this subproblem's parent passed on, if anything.
    pub fn inherited<T: Any>(&self) -> Option<&'a T> {
        self.inheritance?.downcast_ref()
    }
}
