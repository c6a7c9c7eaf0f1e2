//! Knuth's estimator (1975): one random walk down the tree, on which each node stands for the
//! inverse of the chance of reaching it.

use std::time::Instant;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::sample::{MAX_IMPORTANCE, Sample};
use crate::engine::Problem;
use crate::engine::api::context::Terms;
use crate::engine::run::runner::Runner;

pub(super) struct Limits {
    /// The nodes of the subtree that is searched in full at the end of the walk.
    pub leaf_budget: u64,
    /// The nodes that are searched in each branch before one is picked.
    pub lookahead_budget: u64,
    /// Past this effort, the walk goes no deeper.
    pub effort: f64,
}

/// A node on the walk.
struct Step {
    facts: usize,
    /// One over the chance of having come here.
    importance: f64,
    /// The estimate of the nodes above it, and in the small subtrees beside the walk.
    nodes_above: f64,
    /// The same for solutions.
    count_above: f64,
}

/// Part of the tree that was really searched.
struct Searched<F> {
    nodes: f64,
    count: f64,
    seconds: f64,
    /// The facts that each unsearched branch adds, and its sampling weight.
    left: Vec<(Vec<F>, f64)>,
}

struct Probe<'a, P: ?Sized> {
    runner: &'a Runner<'a, P>,
    effort: f64,
}

/// Walks down at random to a leaf, then climbs back to the largest subtree that fits in the leaf
/// budget and searches that in full. Solvers change method near the leaves, where nearly all nodes
/// are, so a walk of single nodes would measure the wrong tree. `None` if told to stop.
pub(super) fn probe<P: Problem + ?Sized>(
    runner: &Runner<P>,
    limits: &Limits,
    facts: &[P::Fact],
    seed: u64,
) -> Option<Sample> {
    let mut probe = Probe { runner, effort: 0.0 };
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut facts = facts.to_vec();
    let mut walk = Vec::new();
    let mut here = Step { facts: facts.len(), importance: 1.0, nodes_above: 0.0, count_above: 0.0 };
    let mut leaf = loop {
        let node = probe.expand(&facts, limits.lookahead_budget)?;
        let drawn = node.left.choose_weighted(&mut random, |&(_, weight)| weight).ok();
        let Some((branch, weight)) = drawn.filter(|_| probe.effort < limits.effort) else {
            break node;
        };
        facts.extend_from_slice(branch);
        let total_weight: f64 = node.left.iter().map(|(_, weight)| weight).sum();
        let below = Step {
            facts: facts.len(),
            importance: (here.importance * total_weight / weight).min(MAX_IMPORTANCE),
            nodes_above: here.nodes_above + here.importance * node.nodes,
            count_above: here.count_above + here.importance * node.count,
        };
        walk.push(std::mem::replace(&mut here, below));
    };
    while let Some(parent) = walk.pop() {
        let wider = probe.search(&facts[..parent.facts], limits.leaf_budget)?;
        if !wider.left.is_empty() {
            let nodes = here.nodes_above + here.importance * leaf.nodes;
            return Some(Sample {
                nodes,
                count: here.count_above + here.importance * leaf.count,
                // A full budget shows the real speed, where a tiny subtree shows mostly set-up.
                seconds: nodes * wider.seconds / wider.nodes.max(1.0),
                effort: probe.effort,
            });
        }
        here = parent;
        leaf = wider;
    }
    Some(Sample {
        nodes: leaf.nodes,
        count: leaf.count,
        seconds: leaf.seconds,
        effort: probe.effort,
    })
}

impl<P: Problem + ?Sized> Probe<'_, P> {
    /// One node, and those of its branches that a lookahead can finish. If the walk could choose
    /// these, it would seldom get past a run of them to where most of the tree is.
    fn expand(&mut self, facts: &[P::Fact], lookahead_budget: u64) -> Option<Searched<P::Fact>> {
        let mut node = self.search(facts, 1)?;
        if lookahead_budget <= 1 || node.left.len() <= 1 {
            return Some(node);
        }
        for (branch, _) in std::mem::take(&mut node.left) {
            let lookahead = self.search(&[facts, &branch].concat(), lookahead_budget)?;
            if lookahead.left.is_empty() {
                node.nodes += lookahead.nodes;
                node.count += lookahead.count;
                node.seconds += lookahead.seconds;
            } else {
                // A lookahead that leaves many branches suggests a large subtree.
                node.left.push((branch, (lookahead.left.len() as f64).powi(2)));
            }
        }
        Some(node)
    }

    /// `None` if told to stop.
    fn search(&mut self, facts: &[P::Fact], budget: u64) -> Option<Searched<P::Fact>> {
        let started = Instant::now();
        let results = self.runner.run(facts, Terms::budget(budget));
        self.effort += self.runner.effort(results.nodes, facts.len());
        let searched = Searched {
            seconds: started.elapsed().as_secs_f64(),
            nodes: results.nodes as f64,
            count: results.count(1).to_f64(),
            left: results.branches.into_iter().map(|branch| (branch.facts, 1.0)).collect(),
        };
        (!self.runner.is_stopping()).then_some(searched)
    }
}
