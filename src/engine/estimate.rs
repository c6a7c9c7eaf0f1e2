//! Predicting the size of a search from random probes, after Knuth (1975).

use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::Serialize;

use super::context::Harvest;
use super::stop::Stop;
use super::{Context, Error, Options, Problem, Tuning};

/// A best guess, with the bounds that usually hold the truth.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Prediction {
    /// The lower bound.
    pub low: f64,
    /// The best guess.
    pub estimate: f64,
    /// The upper bound.
    pub high: f64,
}

impl Prediction {
    /// Probes are heavy-tailed, so their mean is more often too low than too high. The factors
    /// are wider than a normal interval's, and lean upwards.
    fn of(samples: impl Iterator<Item = f64> + Clone) -> Self {
        let size = samples.clone().count() as f64;
        let mean = samples.clone().map(|sample| sample / size).sum::<f64>();
        let spread = samples.map(|sample| (sample / mean - 1.0).powi(2)).sum::<f64>();
        let error =
            if mean > 0.0 && size > 1.0 { (spread / size / (size - 1.0)).sqrt() } else { 1.0 };
        Self { low: mean / (1.2 + 3.0 * error), estimate: mean, high: mean * (1.2 + 5.0 * error) }
    }
}

/// The predicted size of a full sweep.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// Nodes.
    pub nodes: Prediction,
    /// Wall-clock seconds, if all the threads are kept busy.
    pub seconds: Prediction,
    /// The threads that `seconds` assumes.
    pub threads: usize,
    /// The number of probes behind the figures.
    pub probes: usize,
}

/// Predicts the nodes and time of [`count`](super::count), in about two seconds. Returns `None`
/// if not one probe finished. The nodes depend only on `seed`, unless time runs out first.
pub fn estimate<P: Problem + ?Sized>(
    problem: &P,
    seed: u64,
    options: &Options,
) -> Result<Option<Estimate>, Error> {
    const PATIENCE: Duration = Duration::from_millis(2500);
    const MOST_PROBES: usize = 20_000;
    // Timings on a busy machine drift by about this factor.
    const CLOCK_DOUBT: f64 = 1.3;

    let stop = Stop::after(Some(options.time_limit.unwrap_or(PATIENCE)), options);
    let (prober, roots, pool) =
        (Prober::new(problem, &stop), problem.roots(), options.thread_pool()?);
    let first = ChaCha8Rng::seed_from_u64(seed).random::<u32>() as usize;
    // Roots take turns, which is fairer than drawing them.
    let probe = |turn: usize| match roots.len() {
        0 => Some(Sample::default()),
        _ => prober.probe(&roots[(first + turn) % roots.len()].facts, seed << 32 | turn as u64),
    };
    let mut samples: Vec<Sample> = Vec::new();
    let effort = |samples: &[Sample]| samples.iter().map(|sample| sample.effort).sum::<f64>();
    while samples.len() < MOST_PROBES && effort(&samples) < 1.5 && !stop.poll() {
        let round = samples.len()..samples.len() + (samples.len() / 4).max(16);
        samples.extend(pool.install(|| {
            round.into_par_iter().with_max_len(1).filter_map(probe).collect::<Vec<_>>()
        }));
    }
    if samples.is_empty() {
        return Ok(None);
    }
    let threads = options.thread_count();
    let busy = threads as f64 * options.shard.map_or(1.0, |shard| shard.count() as f64);
    let nodes = Prediction::of(samples.iter().map(|sample| sample.nodes * roots.len() as f64));
    let seconds =
        Prediction::of(samples.iter().map(|sample| sample.seconds * roots.len() as f64 / busy));
    let seconds =
        Prediction { low: seconds.low / CLOCK_DOUBT, high: seconds.high * CLOCK_DOUBT, ..seconds };
    Ok(Some(Estimate { nodes, seconds, threads, probes: samples.len() }))
}

/// One probe's guess at a whole subproblem.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    pub nodes: f64,
    seconds: f64,
    /// What the probe cost, in seconds at the problem's nominal speed.
    effort: f64,
}

/// A node on a probe's way down.
struct Waypoint {
    facts: usize,
    /// One over the chance of having come here.
    odds: f64,
    nodes_above: f64,
}

pub(super) struct Prober<'a, P: ?Sized> {
    problem: &'a P,
    stop: &'a Stop,
    tuning: Tuning,
    leaf_budget: u64,
}

impl<'a, P: Problem + ?Sized> Prober<'a, P> {
    pub fn new(problem: &'a P, stop: &'a Stop) -> Self {
        let tuning = problem.tuning();
        Self { problem, stop, tuning, leaf_budget: tuning.node_budget }
    }

    /// Cheaper and rougher probes.
    pub fn with_leaf_seconds(self, seconds: f64) -> Self {
        Self { leaf_budget: (self.tuning.nodes_per_second as f64 * seconds) as u64 + 1, ..self }
    }

    /// Walks down at random to a leaf, then climbs back to the largest subtree that fits in the
    /// node budget and searches that for real. Solvers change method near the leaves, where
    /// nearly all nodes are, so a walk of single nodes would measure the wrong tree.
    pub fn probe(&self, facts: &[P::Fact], seed: u64) -> Option<Sample> {
        const NOMINAL_SETUP_SECONDS: f64 = 4e-6;
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut effort = 0.0;
        let mut run = |facts: &[P::Fact], budget| -> Option<(Harvest<_, _>, f64)> {
            let (started, mut cx) = (Instant::now(), Context::new(budget, &self.tuning, self.stop));
            self.problem.run(facts, &mut cx);
            let harvest = cx.finish();
            effort +=
                NOMINAL_SETUP_SECONDS + harvest.nodes as f64 / self.tuning.nodes_per_second as f64;
            (!self.stop.poll()).then(|| (harvest, started.elapsed().as_secs_f64()))
        };

        let (mut facts, mut way) = (facts.to_vec(), Vec::new());
        let mut here = Waypoint { facts: facts.len(), odds: 1.0, nodes_above: 0.0 };
        let (mut nodes, mut seconds) = loop {
            let (mut harvest, seconds) = run(&facts, 1)?;
            let choices = harvest.branches.len() as u32;
            if choices == 0 {
                break (harvest.nodes, seconds);
            }
            facts.append(&mut harvest.branches[random.random_range(0..choices) as usize].facts);
            let below = Waypoint {
                facts: facts.len(),
                odds: (here.odds * f64::from(choices)).min(1e250),
                nodes_above: here.nodes_above + here.odds * harvest.nodes as f64,
            };
            way.push(std::mem::replace(&mut here, below));
        };
        while let Some(parent) = way.pop() {
            let (harvest, time) = run(&facts[..parent.facts], self.leaf_budget)?;
            if !harvest.branches.is_empty() {
                // A full budget shows the real pace, where a tiny subtree shows mostly set-up.
                let nodes = here.nodes_above + here.odds * nodes as f64;
                return Some(Sample {
                    nodes,
                    seconds: nodes * time / harvest.nodes.max(1) as f64,
                    effort,
                });
            }
            (here, nodes, seconds) = (parent, harvest.nodes, time);
        }
        Some(Sample { nodes: nodes as f64, seconds, effort })
    }
}
