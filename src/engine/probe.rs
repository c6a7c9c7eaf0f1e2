//! One random walk down a search tree, which guesses its size, after Knuth (1975).

use std::time::Instant;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::integer::saturated;
use super::stop::Stop;
use super::survey::survey;
use super::{Context, Problem, Subproblem, Tuning};

/// How long a probe looks into each branch before it picks one, at the problem's nominal speed.
const LOOKAHEAD_SECONDS: f64 = 20e-6;
/// Keeps sums of guesses finite.
pub(super) const MOST_ODDS: f64 = 1e150;

/// What a run of so many nodes costs, in seconds at the problem's nominal speed. Unlike the clock,
/// it is the same on every machine.
pub(super) fn effort(nodes: u64, facts: usize, tuning: &Tuning) -> f64 {
    const SETUP_SECONDS: f64 = 2e-6;
    const FACT_SECONDS: f64 = 0.1e-6;
    SETUP_SECONDS + facts as f64 * FACT_SECONDS + nodes as f64 / tuning.nodes_per_second as f64
}

/// The size of each branch of a node with this [hint](Context::hint).
pub(super) fn branch_size(hint: f64, branches: usize) -> f64 {
    // Within 6% of 2 to the power, and unlike `exp2` the same with every maths library.
    let bits = (hint.clamp(-500.0, 500.0) + 1023.0) * (1u64 << 52) as f64;
    f64::from_bits((bits as u64).max(1)) / branches as f64
}

/// One probe's guess at a whole subproblem.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    pub nodes: f64,
    /// Its solutions, where they are guessed at all.
    pub count: f64,
    /// Its time, where that is measured.
    pub seconds: f64,
    /// The [`effort`] of the probe.
    pub effort: f64,
}

impl Sample {
    /// The guess at so many subproblems like this one, which has this weight.
    pub fn times(self, subproblems: usize, weight: u64) -> Self {
        let [nodes, count, seconds] = [self.nodes, self.count * weight as f64, self.seconds]
            .map(|figure| figure * subproblems as f64);
        Self { nodes, count, seconds, ..self }
    }
}

/// A node on a probe's way down.
struct Waypoint {
    facts: usize,
    /// One over the chance of having come here.
    odds: f64,
    /// The guess at the nodes that are above it, or beside the way and small.
    nodes_passed: f64,
    /// The same for solutions.
    count_passed: f64,
}

/// Part of the tree that was really searched.
struct Searched<F> {
    nodes: f64,
    count: f64,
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
    most_effort: f64,
}

impl<'a, P: Problem + ?Sized> Prober<'a, P> {
    pub fn new(problem: &'a P, stop: &'a Stop) -> Self {
        let tuning = problem.tuning();
        let lookahead = (tuning.nodes_per_second as f64 * LOOKAHEAD_SECONDS) as u64;
        let lookahead_budget = Some(lookahead.min(tuning.node_budget)).filter(|&nodes| nodes > 1);
        let (leaf_budget, most_effort) = (tuning.node_budget, f64::INFINITY);
        Self { problem, stop, tuning, leaf_budget, lookahead_budget, most_effort }
    }

    /// Cheaper and rougher probes, which go no deeper after a thousand times this long.
    pub fn with_leaf_seconds(self, seconds: f64) -> Self {
        let leaf_budget = (self.tuning.nodes_per_second as f64 * seconds) as u64 + 1;
        Self { leaf_budget, most_effort: 1000.0 * seconds, ..self }
    }

    pub fn without_lookahead(self) -> Self {
        Self { lookahead_budget: None, ..self }
    }

    /// Whether single nodes make up the same tree as long runs, which is not so for a search that
    /// learns. Such a search asks not to be cut into units.
    pub fn can_survey(&self) -> bool {
        self.tuning.units > 0 && !self.tuning.takes_all_threads
    }

    /// A guess at the sum of `roots`, by the best means that the problem allows. A greater `width`
    /// costs more and errs less. `None` if told to stop, or if there are no such means.
    pub fn guess(&self, roots: &[Subproblem<P::Fact>], width: usize, seed: u64) -> Option<Sample> {
        if let Some(nodes) = self.forecast_of(roots) {
            return Some(self.forecast(nodes));
        }
        if self.stop.poll() {
            return None;
        }
        if self.can_survey() {
            return survey(self.problem, roots, width, seed, self.most_effort, self.stop);
        }
        let root = roots.choose(&mut ChaCha8Rng::seed_from_u64(!seed))?;
        Some(self.probe(&root.facts, seed)?.times(roots.len(), root.weight))
    }

    /// `None` if the problem cannot tell, or if told to stop.
    pub fn forecast_of(&self, roots: &[Subproblem<P::Fact>]) -> Option<f64> {
        let forecast = |facts| (!self.stop.poll()).then(|| self.problem.forecast(facts))?;
        roots.iter().map(|root| forecast(&root.facts)).sum()
    }

    fn forecast(&self, nodes: f64) -> Sample {
        let seconds = nodes / self.tuning.nodes_per_second as f64;
        Sample { nodes, count: 0.0, seconds, effort: effort(0, 0, &self.tuning) }
    }

    /// Walks down at random to a leaf, then climbs back to the largest subtree that fits in the
    /// node budget and searches that for real. Solvers change method near the leaves, where
    /// nearly all nodes are, so a walk of single nodes would measure the wrong tree.
    pub fn probe(&self, facts: &[P::Fact], seed: u64) -> Option<Sample> {
        if let Some(nodes) = self.problem.forecast(facts) {
            return Some(self.forecast(nodes));
        }
        if self.tuning.takes_all_threads {
            return None;
        }
        let (mut random, mut effort) = (ChaCha8Rng::seed_from_u64(seed), 0.0);
        let (mut facts, mut way) = (facts.to_vec(), Vec::new());
        let mut here =
            Waypoint { facts: facts.len(), odds: 1.0, nodes_passed: 0.0, count_passed: 0.0 };
        let mut leaf = loop {
            let node = self.expand(&facts, &mut effort)?;
            let drawn = node.left.choose_weighted(&mut random, |&(_, pull)| pull).ok();
            let Some((branch, pull)) = drawn.filter(|_| effort < self.most_effort) else {
                break node;
            };
            facts.extend_from_slice(branch);
            let below = Waypoint {
                facts: facts.len(),
                odds: (here.odds * node.left.iter().map(|(_, pull)| pull).sum::<f64>() / pull)
                    .min(MOST_ODDS),
                nodes_passed: here.nodes_passed + here.odds * node.nodes,
                count_passed: here.count_passed + here.odds * node.count,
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
                    count: here.count_passed + here.odds * leaf.count,
                    seconds: nodes * wider.seconds / wider.nodes.max(1.0),
                    effort,
                });
            }
            (here, leaf) = (parent, wider);
        }
        Some(Sample { nodes: leaf.nodes, count: leaf.count, seconds: leaf.seconds, effort })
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
                node.count += lookahead.count;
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
        *effort += self::effort(results.nodes, facts.len(), &self.tuning);
        let (nodes, count) = (results.nodes as f64, saturated(&results.count()) as f64);
        let left = results.branches.into_iter().map(|branch| (branch.facts, 1.0)).collect();
        (!self.stop.poll()).then_some(Searched { nodes, count, seconds, left })
    }
}
