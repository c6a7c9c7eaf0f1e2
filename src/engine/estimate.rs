//! Predicting the size of a search from many random probes.

use std::time::Duration;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::probe::{Prober, Sample};
use super::split::{Aim, Split};
use super::stop::Stop;
use super::{Error, Options, Problem, ThreadPool, Workers};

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
    pub(crate) fn new(low: f64, estimate: f64, high: f64) -> Self {
        Self { low, estimate, high }
    }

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
    /// The bytes held at the peak, for a method whose memory grows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<Prediction>,
}

/// Predicts the nodes and time of [`count`](super::count), in about two seconds. Returns `None`
/// if not one probe finished. The nodes depend only on `seed`, unless time runs out first.
///
/// The time limit of `options` applies to the probing. With a shard, the seconds are those of one
/// shard, and the nodes still those of the whole search.
pub fn estimate<P: Problem + ?Sized>(
    problem: &P,
    seed: u64,
    options: &Options,
) -> Result<Option<Estimate>, Error> {
    const PATIENCE: Duration = Duration::from_millis(2500);
    const MOST_PROBES: usize = 20_000;
    // At nominal speed, so that the number of probes does not depend on the machine.
    const EFFORT_SECONDS: f64 = 2.2;
    // Timings on a busy machine drift by about this factor.
    const CLOCK_DOUBT: f64 = 1.3;

    let stop = Stop::after(Some(options.time_limit.unwrap_or(PATIENCE)), options);
    let (pool, prober) = (ThreadPool::new(options), Prober::new(problem, &stop));
    let aim = Aim { depth: options.depth(&problem.tuning()), units: 0 };
    let Split { mut units, nodes: above, .. } =
        Split::new(problem, aim, Workers { threads: Some(&pool), stop: &stop });
    // Units take turns, which is fairer than drawing them.
    units.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    let probe = |turn: usize| match turn.checked_rem(units.len()) {
        None => Some(Sample::default()),
        Some(unit) => prober.probe(&units[unit].facts, seed << 32 | turn as u64),
    };
    let mut samples: Vec<Sample> = Vec::new();
    let effort = |samples: &[Sample]| samples.iter().map(|sample| sample.effort).sum::<f64>();
    while samples.len() < MOST_PROBES && effort(&samples) < EFFORT_SECONDS && !stop.poll() {
        let round = samples.len()..samples.len() + (samples.len() / 4).max(16);
        samples.extend(pool.map(round.collect(), probe).into_iter().flatten());
    }
    if samples.is_empty() {
        return Ok(None);
    }
    let threads = pool.size();
    let busy = threads as f64 * options.shard.map_or(1.0, |shard| shard.count() as f64);
    let (units, above) = (units.len() as f64, above.iter().sum::<u64>() as f64);
    let nodes = Prediction::of(samples.iter().map(|sample| above + sample.nodes * units));
    let seconds = Prediction::of(samples.iter().map(|sample| sample.seconds * units / busy));
    let seconds =
        Prediction { low: seconds.low / CLOCK_DOUBT, high: seconds.high * CLOCK_DOUBT, ..seconds };
    Ok(Some(Estimate { nodes, seconds, threads, probes: samples.len(), memory: None }))
}
