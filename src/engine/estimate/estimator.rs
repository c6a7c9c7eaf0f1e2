//! Estimates the size of subproblems by the best method that their problem allows: its own
//! forecast, else stochastic enumeration, else Knuth's random probes.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::knuth::{self, Limits};
use super::sample::Sample;
use super::stochastic_enumeration;
use crate::engine::run::runner::Runner;
use crate::engine::{Problem, SearchKind, Stop, Subproblem, Workers};

/// How long a probe searches each branch before it picks one, at the problem's nominal speed.
const LOOKAHEAD_SECONDS: f64 = 20e-6;
/// How long a rough probe searches at the end of its walk.
const ROUGH_LEAF_SECONDS: f64 = 100e-6;

pub(crate) struct Estimator<'a, P: ?Sized> {
    runner: Runner<'a, P>,
    limits: Limits,
}

impl<'a, P: Problem + ?Sized> Estimator<'a, P> {
    pub fn new(problem: &'a P, stop: &'a Stop) -> Self {
        let runner = Runner::new(problem, Workers::alone(stop));
        let leaf_budget = runner.tuning.node_budget;
        let lookahead_budget = runner.tuning.nodes_in(LOOKAHEAD_SECONDS).min(leaf_budget);
        Self { runner, limits: Limits { leaf_budget, lookahead_budget, effort: f64::INFINITY } }
    }

    /// Cheaper estimates, for use while a search runs or starts.
    pub fn rough(problem: &'a P, stop: &'a Stop) -> Self {
        Self::new(problem, stop).with_leaf_seconds(ROUGH_LEAF_SECONDS)
    }

    /// The cheapest estimates, whose probes do not look ahead.
    pub fn hasty(problem: &'a P, stop: &'a Stop) -> Self {
        let mut hasty = Self::new(problem, stop).with_leaf_seconds(LOOKAHEAD_SECONDS);
        hasty.limits.lookahead_budget = 0;
        hasty
    }

    /// An estimate then goes no deeper once it has taken a thousand times this long.
    fn with_leaf_seconds(mut self, seconds: f64) -> Self {
        self.limits.leaf_budget = self.runner.tuning.nodes_in(seconds) + 1;
        self.limits.effort = 1000.0 * seconds;
        self
    }

    /// Stochastic enumeration expands single nodes, which shows the real tree only if the search
    /// does not learn.
    pub fn can_enumerate(&self) -> bool {
        self.runner.tuning.kind == SearchKind::Backtracking
    }

    /// An estimate of the sum of `roots`. A greater `width` costs more and errs less. `None` if
    /// told to stop, or if no method applies.
    pub fn guess(&self, roots: &[Subproblem<P::Fact>], width: usize, seed: u64) -> Option<Sample> {
        if let Some(forecast) = self.forecast(roots) {
            return Some(forecast);
        }
        if self.runner.is_stopping() {
            return None;
        }
        if self.can_enumerate() {
            let effort = self.limits.effort;
            return stochastic_enumeration::estimate(&self.runner, roots, width, seed, effort);
        }
        let root = roots.choose(&mut ChaCha8Rng::seed_from_u64(!seed))?;
        Some(self.probe(&root.facts, seed)?.times(roots.len(), root.weight))
    }

    /// The problem's own forecast. `None` if it has none, or if told to stop.
    pub fn forecast(&self, roots: &[Subproblem<P::Fact>]) -> Option<Sample> {
        let Runner { problem, tuning, .. } = self.runner;
        let forecast = |facts| (!self.runner.is_stopping()).then(|| problem.forecast(facts))?;
        let nodes = roots.iter().map(|root| forecast(&root.facts)).sum::<Option<f64>>()?;
        let seconds = nodes / tuning.nodes_per_second as f64;
        Some(Sample { nodes, count: 0.0, seconds, effort: self.runner.effort(0, 0) })
    }

    /// One of Knuth's probes, which alone measure time. `None` if told to stop, or if the problem
    /// is never sampled.
    pub fn probe(&self, facts: &[P::Fact], seed: u64) -> Option<Sample> {
        if self.runner.tuning.is_data_parallel() {
            return None;
        }
        knuth::probe(&self.runner, &self.limits, facts, seed)
    }
}
