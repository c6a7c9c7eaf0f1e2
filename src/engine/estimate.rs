//! Predicting the size of a search from many random probes.

use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::integer::saturated;
use super::journal::{Reader, Subject};
use super::probe::{MOST_ODDS, Prober, Sample};
use super::split::{Aim, Split};
use super::stop::Stop;
use super::{Error, Options, Problem, Shard, Subproblem, ThreadPool, Workers};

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
        Self::around(mean, error)
    }

    /// For a mean with this relative standard error.
    pub(super) fn around(mean: f64, error: f64) -> Self {
        Self { low: mean / (1.2 + 3.0 * error), estimate: mean, high: mean * (1.2 + 5.0 * error) }
    }

    pub(super) fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self { low: change(self.low), estimate: change(self.estimate), high: change(self.high) }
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

/// Predicts the nodes and time of [`count`](super::count), in about two seconds. Returns `None`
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
    const PATIENCE: Duration = Duration::from_millis(2500);
    // At nominal speed, so that the number of probes does not depend on the machine.
    const EFFORT: f64 = 2.2;
    const WALK_PART: f64 = 0.1;
    const SURVEY_WIDTH: usize = 256;
    // A search that is begun afresh at every node forgets what it had deduced, and so looks larger.
    const RESTART_DOUBT: f64 = 1.25;
    // Timings on a busy machine drift by about this factor.
    const CLOCK_DOUBT: f64 = 1.3;

    let (started, patience) = (Instant::now(), options.time_limit.unwrap_or(PATIENCE));
    let stop = Stop::after(Some(patience), options);
    let (pool, prober) = (ThreadPool::new(options), Prober::new(problem, &stop));
    let (Work { mut units, nodes: above, found }, machines) =
        match left_in_journal(problem, options)? {
            Some(work) => (work, 1),
            None => {
                let aim = Aim { depth: options.depth(&problem.tuning()), units: 0 };
                let split = Split::new(problem, aim, Workers { threads: Some(&pool), stop: &stop });
                let units = split.units.iter().map(|unit| unit.subproblem()).collect();
                let work =
                    Work { units, nodes: split.nodes.iter().sum::<u64>() as f64, found: 0.0 };
                (work, Shard::or_whole(options.shard).count())
            }
        };
    let is_forecast = prober.forecast_of(&units).is_some();
    let in_order = units.clone();
    // Units take turns, which is fairer than drawing them.
    units.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    let walk = |turn: u64| {
        let unit = &units[(turn as usize).checked_rem(units.len())?];
        Some(prober.probe(&unit.facts, seed << 32 | turn)?.times(units.len(), unit.weight))
    };
    let survey = |turn: u64| prober.guess(&in_order, SURVEY_WIDTH, seed << 32 | turn);
    let (walks, surveys) = match prober.can_survey() {
        _ if is_forecast => {
            (Vec::from_iter(survey(0).into_iter().flat_map(|it| [it; 2])), Vec::new())
        }
        true => {
            let is_late = || started.elapsed() > patience.min(PATIENCE).mul_f64(WALK_PART);
            let walks = sample(&pool, &stop, WALK_PART * EFFORT, is_late, walk);
            (walks, sample(&pool, &stop, (1.0 - WALK_PART) * EFFORT, || false, survey))
        }
        false => (sample(&pool, &stop, EFFORT, || false, walk), Vec::new()),
    };
    if walks.is_empty() {
        return Ok(None);
    }

    // Surveys know the size best, but only walks run long enough stretches to know the pace.
    let (sizes, threads) = (if surveys.len() > 1 { &surveys } else { &walks }, pool.size());
    let total = |of: fn(&Sample) -> f64| walks.iter().map(of).sum::<f64>();
    let pace = total(|walk| walk.seconds) / total(|walk| walk.nodes).max(1.0);
    let nodes = Prediction::of(sizes.iter().map(|sample| sample.nodes));
    let nodes = Prediction { low: nodes.low / RESTART_DOUBT, ..nodes };
    let seconds = nodes.map(|nodes| nodes * pace / (threads * machines) as f64);
    let count = Prediction::of(sizes.iter().map(|sample| sample.count)).map(|count| count + found);
    // A journal that has no units yet has all its share left.
    let sharers = if options.journal.is_some() { machines as f64 } else { 1.0 };
    let is_counted = units.is_empty() || (!is_forecast && count.high < MOST_ODDS);
    Ok(Some(Estimate {
        nodes: nodes.map(|nodes| (nodes + above) / sharers),
        seconds: Prediction {
            low: seconds.low / CLOCK_DOUBT,
            high: seconds.high * CLOCK_DOUBT,
            ..seconds
        },
        count: is_counted.then(|| count.map(|count| count / sharers)),
        threads,
        probes: if surveys.len() > 1 { surveys.len() * SURVEY_WIDTH } else { walks.len() },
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
    const MOST_SAMPLES: u64 = 20_000;
    let (mut samples, mut turn) = (Vec::<Sample>::new(), 0);
    let spent = |samples: &[Sample]| samples.iter().map(|sample| sample.effort).sum::<f64>();
    while turn < MOST_SAMPLES && spent(&samples) < effort && !stop.poll() {
        let round = turn..turn + (turn / 4).max(8);
        turn = round.end;
        samples.extend(pool.map(round.collect(), &take).into_iter().flatten());
        if !samples.is_empty() && is_late() {
            break;
        }
    }
    samples
}

/// Subproblems to size up, and the nodes and solutions to add to theirs.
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
    let Some(header) = reader.header()?.filter(|header| !header.is_dealing) else {
        return Ok(None);
    };
    let subject = Subject {
        problem: problem.identity(),
        least_version: problem.journal_version(),
        method: problem.method().map(str::to_owned),
        goal: header.goal,
        shard: options.shard.or(header.shard),
        limit: None,
    };
    if let Some(mismatch) = header.mismatch(&subject) {
        return Err(Error::refusal(path, format!("this journal {mismatch}")));
    }
    let units = reader.contents::<_, P::Solution>(&header, 0)?.take_units(header.shard);
    Ok(Some(Work {
        found: units.iter().map(|(_, record)| saturated(&record.count) as f64).sum(),
        units: units.iter().flat_map(|(unit, record)| unit.left(record)).collect(),
        nodes: 0.0,
    }))
}
