//! One random walk down a search tree, which guesses its size, after Knuth (1975).

use std::time::Instant;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::stop::Stop;
use super::{Context, Problem, Tuning};

/// How long a probe looks into each branch before it picks one, at the problem's nominal speed.
const LOOKAHEAD_SECONDS: f64 = 20e-6;
const SETUP_SECONDS: f64 = 4e-6;

/// One probe's guess at a whole subproblem.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    pub nodes: f64,
    pub seconds: f64,
    /// What the probe cost, in seconds at the problem's nominal speed.
    pub effort: f64,
}

/// A node on a probe's way down.
struct Waypoint {
    facts: usize,
    /// One over the chance of having come here.
    odds: f64,
    /// The guess at the nodes that are above it, or beside the way and small.
    nodes_passed: f64,
}

/// Part of the tree that was really searched.
struct Searched<F> {
    nodes: f64,
    seconds: f64,
    /// The facts that each unsearched branch adds, and how much it draws the walk.
    left: Vec<(Vec<F>, f64)>,
}

pub(super) struct Prober<'a, P: ?Sized> {
    problem: &'a P,
    stop: &'a Stop,
    tuning: Tuning,
    leaf_budget: u64,
    lookahead_budget: Option<u64>,
}

impl<'a, P: Problem + ?Sized> Prober<'a, P> {
    pub fn new(problem: &'a P, stop: &'a Stop) -> Self {
        let tuning = problem.tuning();
        let lookahead = (tuning.nodes_per_second as f64 * LOOKAHEAD_SECONDS) as u64;
        let lookahead_budget = Some(lookahead.min(tuning.node_budget)).filter(|&nodes| nodes > 1);
        Self { problem, stop, tuning, leaf_budget: tuning.node_budget, lookahead_budget }
    }

    /// Cheaper and rougher probes.
    pub fn with_leaf_seconds(self, seconds: f64) -> Self {
        Self { leaf_budget: (self.tuning.nodes_per_second as f64 * seconds) as u64 + 1, ..self }
    }

    /// Cheaper and rougher still.
    pub fn without_lookahead(self) -> Self {
        Self { lookahead_budget: None, ..self }
    }

    /// Walks down at random to a leaf, then climbs back to the largest subtree that fits in the
    /// node budget and searches that for real. Solvers change method near the leaves, where
    /// nearly all nodes are, so a walk of single nodes would measure the wrong tree.
    pub fn probe(&self, facts: &[P::Fact], seed: u64) -> Option<Sample> {
        if let Some(nodes) = self.problem.forecast(facts) {
            let seconds = nodes / self.tuning.nodes_per_second as f64;
            return Some(Sample { nodes, seconds, effort: SETUP_SECONDS });
        }
        if self.tuning.takes_all_threads {
            return None;
        }
        let (mut random, mut effort) = (ChaCha8Rng::seed_from_u64(seed), 0.0);
        let (mut facts, mut way) = (facts.to_vec(), Vec::new());
        let mut here = Waypoint { facts: facts.len(), odds: 1.0, nodes_passed: 0.0 };
        let mut leaf = loop {
            let node = self.expand(&facts, &mut effort)?;
            let Ok((branch, pull)) = node.left.choose_weighted(&mut random, |&(_, pull)| pull)
            else {
                break node;
            };
            facts.extend_from_slice(branch);
            let below = Waypoint {
                facts: facts.len(),
                odds: (here.odds * node.left.iter().map(|(_, pull)| pull).sum::<f64>() / pull)
                    .min(1e250),
                nodes_passed: here.nodes_passed + here.odds * node.nodes,
            };
            way.push(std::mem::replace(&mut here, below));
        };
        while let Some(parent) = way.pop() {
            let wider = self.search(&facts[..parent.facts], self.leaf_budget, &mut effort)?;
            if !wider.left.is_empty() {
                // A full budget shows the real pace, where a tiny subtree shows mostly set-up.
                let nodes = here.nodes_passed + here.odds * leaf.nodes;
                return Some(Sample {
                    nodes,
                    seconds: nodes * wider.seconds / wider.nodes.max(1.0),
                    effort,
                });
            }
            (here, leaf) = (parent, wider);
        }
        Some(Sample { nodes: leaf.nodes, seconds: leaf.seconds, effort })
    }

    /// One node, and those of its branches that a lookahead can finish. Were the walk free to choose
    /// these, it would seldom get past a run of them to where most of the tree is.
    fn expand(&self, facts: &[P::Fact], effort: &mut f64) -> Option<Searched<P::Fact>> {
        let mut node = self.search(facts, 1, effort)?;
        let Some(budget) = self.lookahead_budget.filter(|_| node.left.len() > 1) else {
            return Some(node);
        };
        for (branch, _) in std::mem::take(&mut node.left) {
            let lookahead = self.search(&[facts, &branch].concat(), budget, effort)?;
            if lookahead.left.is_empty() {
                node.nodes += lookahead.nodes;
                node.seconds += lookahead.seconds;
            } else {
                // A lookahead that leaves much behind hints at a large subtree.
                node.left.push((branch, (lookahead.left.len() as f64).powi(2)));
            }
        }
        Some(node)
    }

    /// `None` if told to stop.
    fn search(
        &self,
        facts: &[P::Fact],
        budget: u64,
        effort: &mut f64,
    ) -> Option<Searched<P::Fact>> {
        let (started, mut cx) = (Instant::now(), Context::new(budget, &self.tuning, self.stop));
        if cx.is_stopping() {
            return None;
        }
        self.problem.run(facts, &mut cx);
        let (results, seconds) = (cx.finish(), started.elapsed().as_secs_f64());
        *effort += SETUP_SECONDS + results.nodes as f64 / self.tuning.nodes_per_second as f64;
        let left = results.branches.into_iter().map(|branch| (branch.facts, 1.0)).collect();
        (!self.stop.poll()).then_some(Searched { nodes: results.nodes as f64, seconds, left })
    }
}
