//! [`estimate`]: the nodes, time and count of a whole sweep, from many random samples.

use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::estimator::Estimator;
use super::sample::{MAX_IMPORTANCE, Sample};
use crate::engine::journal::{Reader, Subject};
use crate::engine::run::runner::Runner;
use crate::engine::shard::work_set::WorkSet;
use crate::engine::{
    Error, Options, Prediction, Problem, Shard, Stop, Subproblem, ThreadPool, Workers,
};

const DEFAULT_TIME: Duration = Duration::from_millis(2500);
/// The sampling to do, in nominal seconds, so that it does not depend on the machine.
const EFFORT: f64 = 2.2;
/// The part of it that goes to Knuth's probes, where stochastic enumeration does the rest.
const PROBE_SHARE: f64 = 0.1;
/// The walks of one stochastic enumeration.
const WIDTH: usize = 256;
const MAX_SAMPLES: u64 = 20_000;
/// A search that is begun afresh at every node forgets what it had deduced, and looks this much larger.
const RESTART_BIAS: f64 = 1.25;
/// Timings on a busy machine drift by about this factor.
const CLOCK_DRIFT: f64 = 1.3;

/// The predicted size of a full sweep.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// Nodes.
    pub nodes: Prediction,
    /// Wall-clock seconds, if all the threads are kept busy.
    pub seconds: Prediction,
    /// The solutions, those in the journal included. `None` if the problem is not probed, or if
    /// they are too many to guess. If no probe met a solution, it says nothing of rare ones.
    pub count: Option<Prediction>,
    /// The threads that `seconds` assumes.
    pub threads: usize,
    /// The number of probes behind the figures.
    pub probes: usize,
    /// The bytes held at the peak, for a method whose memory grows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<Prediction>,
}

/// Predicts the nodes and time of [`count`](crate::engine::count), in about two seconds. Returns `None`
/// if not one probe finished. The nodes depend only on `seed`, unless time runs out first.
///
/// The time limit of `options` applies to the probing. With a shard, the seconds are those of one
/// shard, and the nodes still those of the whole search. With a journal, the
/// nodes and seconds are what it has left, and the count is that of its share.
pub fn estimate<P: Problem + ?Sized>(
    problem: &P,
    seed: u64,
    options: &Options,
) -> Result<Option<Estimate>, Error> {
    let started = Instant::now();
    let time_limit = options.time_limit.unwrap_or(DEFAULT_TIME);
    let stop = Stop::after(Some(time_limit), options);
    let pool = ThreadPool::new(options);
    let (Work { units, nodes: above, found }, machines) = match left_in_journal(problem, options)? {
        Some(work) => (work, 1),
        None => {
            let runner = Runner::new(problem, Workers::new(&pool, &stop));
            let split = WorkSet::split(&runner, options.depth(&runner.tuning), 0);
            let units = split.units.iter().map(|unit| unit.subproblem()).collect();
            let nodes = split.nodes.iter().sum::<u64>() as f64;
            (Work { units, nodes, found: 0.0 }, Shard::or_whole(options.shard).count())
        }
    };
    let estimator = Estimator::new(problem, &stop);
    // Probing the units in turn has less variance than drawing them.
    let mut shuffled = Vec::from_iter(&units);
    shuffled.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    let probe = |turn: u64| {
        let unit = shuffled[(turn as usize).checked_rem(units.len())?];
        Some(estimator.probe(&unit.facts, seed << 32 | turn)?.times(units.len(), unit.weight))
    };
    let forecast = estimator.forecast(&units);
    let (probes, enumerations) = match forecast {
        // Two equal samples have no spread.
        Some(forecast) => (vec![forecast; 2], Vec::new()),
        None if estimator.can_enumerate() => {
            let is_late = || started.elapsed() > time_limit.min(DEFAULT_TIME).mul_f64(PROBE_SHARE);
            let probes = sample(&pool, &stop, PROBE_SHARE * EFFORT, is_late, probe);
            let enumerate = |turn: u64| estimator.guess(&units, WIDTH, seed << 32 | turn);
            (probes, sample(&pool, &stop, (1.0 - PROBE_SHARE) * EFFORT, || false, enumerate))
        }
        None => (sample(&pool, &stop, EFFORT, || false, probe), Vec::new()),
    };
    if probes.is_empty() {
        return Ok(None);
    }

    // Enumerations know the size best, but only probes run long enough stretches to know the speed.
    let (sizes, width) = if enumerations.len() > 1 { (&enumerations, WIDTH) } else { (&probes, 1) };
    let threads = pool.size();
    let total = |of: fn(&Sample) -> f64| probes.iter().map(of).sum::<f64>();
    let seconds_per_node = total(|probe| probe.seconds) / total(|probe| probe.nodes).max(1.0);
    let nodes = Prediction::of(sizes.iter().map(|sample| sample.nodes));
    let nodes = Prediction { low: nodes.low / RESTART_BIAS, ..nodes };
    let seconds = nodes.map(|nodes| nodes * seconds_per_node / (threads * machines) as f64);
    let count = Prediction::of(sizes.iter().map(|sample| sample.count)).map(|count| count + found);
    // A journal that has no units yet has all its share left.
    let shares = if options.journal.is_some() { machines as f64 } else { 1.0 };
    let is_counted = units.is_empty() || (forecast.is_none() && count.high < MAX_IMPORTANCE);
    Ok(Some(Estimate {
        nodes: nodes.map(|nodes| (nodes + above) / shares),
        seconds: Prediction {
            low: seconds.low / CLOCK_DRIFT,
            high: seconds.high * CLOCK_DRIFT,
            ..seconds
        },
        count: is_counted.then(|| count.map(|count| count / shares)),
        threads,
        probes: sizes.len() * width,
        memory: None,
    }))
}

/// Samples until they have taken `effort` together, or there are some and it `is_late`.
fn sample(
    pool: &ThreadPool,
    stop: &Stop,
    effort: f64,
    is_late: impl Fn() -> bool,
    take: impl Fn(u64) -> Option<Sample> + Sync,
) -> Vec<Sample> {
    let mut samples = Vec::<Sample>::new();
    let mut turn = 0;
    let spent = |samples: &[Sample]| samples.iter().map(|sample| sample.effort).sum::<f64>();
    while turn < MAX_SAMPLES && spent(&samples) < effort && !stop.poll() {
        let round = turn..turn + (turn / 4).max(8);
        turn = round.end;
        samples.extend(pool.map(round.collect(), &take).into_iter().flatten());
        if !samples.is_empty() && is_late() {
            break;
        }
    }
    samples
}

/// Subproblems to estimate, and the nodes and solutions to add to theirs.
struct Work<F> {
    units: Vec<Subproblem<F>>,
    nodes: f64,
    found: f64,
}

/// `None` if there is no journal, or it has no units yet. It is only read, so it may be in use.
fn left_in_journal<P: Problem + ?Sized>(
    problem: &P,
    options: &Options,
) -> Result<Option<Work<P::Fact>>, Error> {
    let Some(path) = options.journal.as_deref().filter(|path| path.exists()) else {
        return Ok(None);
    };
    let mut reader = Reader::open(path)?;
    let Some(header) = reader.header()?.filter(|header| !header.is_partitioning) else {
        return Ok(None);
    };
    let subject = Subject::new(problem, header.goal, options.shard.or(header.shard), None);
    if let Some(mismatch) = header.mismatch(&subject) {
        return Err(Error::refusal(path, format!("this journal {mismatch}")));
    }
    let units = reader.contents::<_, P::Solution>(&header, 0)?.take_units(header.shard);
    Ok(Some(Work {
        found: units.iter().map(|(_, record)| record.count.to_f64()).sum(),
        units: units.iter().flat_map(|(unit, record)| unit.left(record)).collect(),
        nodes: 0.0,
    }))
}
