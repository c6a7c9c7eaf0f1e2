//! Scaling experiments: the full sweep, timed over thread counts and split depths.

use std::num::NonZeroUsize;
use std::time::Instant;

use serde::Serialize;

use super::Settings;
pub use crate::engine::projection::Skew;
use crate::engine::{self, Outcome, Stopped, Trace};
use crate::puzzle::Puzzle;

const PROJECTED_THREADS: [usize; 4] = [4, 16, 64, 256];
/// Shorter runs measure the start of threads and the machine's noise.
const SHORTEST_USEFUL_SECONDS: f64 = 0.1;

/// What to time. Start from the default and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Experiment {
    /// Thread counts. One thread is always added, as the baseline.
    pub threads: Vec<NonZeroUsize>,
    /// Split depths. If there are none, that of the settings is used.
    pub split_depths: Vec<usize>,
    /// Timed runs of each combination, after one warm-up for each depth.
    pub runs: NonZeroUsize,
}

impl Default for Experiment {
    /// Three runs each on 1, 2, 4, ... threads, up to all cores.
    fn default() -> Self {
        let cores = engine::cores();
        let powers = (0..=cores.ilog2()).map(|power| 1 << power);
        Self {
            threads: powers.chain([cores]).filter_map(NonZeroUsize::new).collect(),
            split_depths: Vec::new(),
            runs: NonZeroUsize::MIN.saturating_add(2),
        }
    }
}

/// The results of an [`Experiment`].
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Scaling {
    /// What was measured, by split depth and then by threads.
    pub runs: Vec<Run>,
    /// What a simulated scheduler makes of the one-thread run's tasks. Not measurements.
    pub projected: Vec<Projection>,
    /// Reasons to doubt the figures.
    pub warnings: Vec<String>,
}

/// The timed runs of one thread count at one split depth.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Run {
    /// The number of threads.
    pub threads: usize,
    /// The depth that was asked for, or the default.
    pub split_depth: usize,
    /// The median time.
    pub seconds: f64,
    /// Every time, in the order run.
    pub samples: Vec<f64>,
    /// The longest time less the shortest, over the median.
    pub spread: f64,
    /// Against one thread at the same depth.
    pub speedup: f64,
    /// The speed-up for each thread.
    pub efficiency: f64,
    /// What the simulated scheduler predicts for this run, as a check on it.
    pub projected_efficiency: f64,
    /// The serial fraction that would explain the speed-up. `None` for one thread.
    pub karp_flatt: Option<f64>,
    /// Nodes entered.
    pub nodes: u64,
    /// At the median time.
    pub nodes_per_second: f64,
    /// Solutions.
    pub count: u128,
    /// How uneven the subproblems are at this depth.
    pub skew: Skew,
}

/// A simulated run.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Projection {
    /// The number of threads.
    pub threads: usize,
    /// The split depth.
    pub split_depth: usize,
    /// The projected efficiency.
    pub efficiency: f64,
}

/// An experiment could not be finished.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ScaleError {
    /// The threads could not be started.
    #[error(transparent)]
    Engine(#[from] engine::Error),
    /// A run was cut short, so its time means nothing.
    #[error("a run was stopped before the end of the sweep")]
    Stopped(Stopped),
    /// Two runs gave different counts. This is a bug in knightsweep, or a faulty machine.
    #[error("two runs disagree on the count: {0} and {1}")]
    Disagreement(u128, u128),
}

/// The runs of one split depth so far.
struct Series {
    asked_depth: Option<usize>,
    first: Timed,
    /// By thread count.
    samples: Vec<Vec<f64>>,
}

struct Timed {
    outcome: Outcome<()>,
    split_depth: usize,
    seconds: f64,
    /// Empty unless on one thread.
    trace: Trace,
}

/// Runs the experiment. Repeats are interleaved, so that a drifting machine affects all alike.
/// `on_run` hears how many runs are done, and of how many.
pub fn scale(
    puzzle: &Puzzle,
    experiment: &Experiment,
    settings: &Settings,
    mut on_run: impl FnMut(usize, usize),
) -> Result<Scaling, ScaleError> {
    let mut threads = [&[NonZeroUsize::MIN], &experiment.threads[..]].concat();
    threads.sort_unstable();
    threads.dedup();
    let mut depths: Vec<_> = experiment.split_depths.iter().copied().map(Some).collect();
    depths.sort_unstable();
    depths.dedup();
    if depths.is_empty() {
        depths.push(settings.engine.split_depth);
    }

    let total = depths
        .len()
        .saturating_mul(threads.len().saturating_mul(experiment.runs.get()).saturating_add(1));
    let (mut done, mut agreed) = (0, None);
    let mut run = |threads, depth| {
        on_run(done, total);
        done += 1;
        let timed = time(puzzle, settings, threads, depth)?;
        let (count, first) = (timed.outcome.count(), *agreed.get_or_insert(timed.outcome.count()));
        if count == first { Ok(timed) } else { Err(ScaleError::Disagreement(first, count)) }
    };
    let warm_up = |asked_depth| {
        Ok(Series {
            asked_depth,
            first: run(NonZeroUsize::MIN, asked_depth)?,
            samples: vec![Vec::new(); threads.len()],
        })
    };
    let mut all: Vec<Series> =
        depths.into_iter().map(warm_up).collect::<Result<_, ScaleError>>()?;
    for _ in 0..experiment.runs.get() {
        for series in &mut all {
            for (samples, &threads) in series.samples.iter_mut().zip(&threads) {
                let timed = run(threads, series.asked_depth)?;
                samples.push(timed.seconds);
                series.first.trace.keep_fastest(&timed.trace);
            }
        }
    }

    let mut scaling = Scaling::default();
    all.into_iter().for_each(|series| scaling.add(series, &threads));
    scaling.warn();
    Ok(scaling)
}

fn time(
    puzzle: &Puzzle,
    settings: &Settings,
    threads: NonZeroUsize,
    split_depth: Option<usize>,
) -> Result<Timed, ScaleError> {
    let options = engine::Options {
        threads: Some(threads),
        split_depth,
        journal: None,
        shard: None,
        ..settings.engine.clone()
    };
    let started = Instant::now();
    let timed =
        with_search!(puzzle, settings.strategy, crate::tours::Goal::Count, None, |search| {
            let preparation = started.elapsed();
            let (outcome, trace) = match threads {
                NonZeroUsize::MIN => engine::trace(search, &options)?,
                _ => (engine::count(search, &options)?, Trace::default()),
            };
            let split_depth = options.depth(&search.tuning());
            let seconds = started.elapsed().as_secs_f64();
            Timed {
                outcome: outcome.take_solutions().1,
                split_depth,
                seconds,
                trace: trace.after(preparation),
            }
        });
    timed.outcome.stopped.map_or(Ok(timed), |stopped| Err(ScaleError::Stopped(stopped)))
}

fn median(samples: &[f64]) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}

impl Scaling {
    fn add(&mut self, series: Series, threads: &[NonZeroUsize]) {
        let Timed { outcome, split_depth, trace, .. } = series.first;
        let (baseline, skew) = (median(&series.samples[0]), trace.skew());
        for (samples, threads) in
            series.samples.into_iter().zip(threads.iter().map(|threads| threads.get()))
        {
            let (seconds, workers) = (median(&samples), threads as f64);
            let speedup = baseline / seconds;
            let range = samples.iter().copied().fold(0.0, f64::max)
                - samples.iter().copied().fold(f64::MAX, f64::min);
            self.runs.push(Run {
                threads,
                split_depth,
                seconds,
                samples,
                spread: range / seconds,
                speedup,
                efficiency: speedup / workers,
                projected_efficiency: trace.efficiency(threads),
                karp_flatt: (threads > 1)
                    .then(|| (1.0 / speedup - 1.0 / workers) / (1.0 - 1.0 / workers)),
                nodes: outcome.nodes(),
                nodes_per_second: outcome.nodes() as f64 / seconds,
                count: outcome.count(),
                skew,
            });
        }
        self.projected.extend(PROJECTED_THREADS.map(|threads| Projection {
            threads,
            split_depth,
            efficiency: trace.efficiency(threads),
        }));
    }

    fn warn(&mut self) {
        if self.runs.iter().any(|run| run.seconds < SHORTEST_USEFUL_SECONDS) {
            let cause = format!("some runs took under {SHORTEST_USEFUL_SECONDS} s");
            self.warnings.push(format!("the workload is too short to measure: {cause}"));
        }
        let cores = engine::cores();
        if let Some(most) =
            self.runs.iter().map(|run| run.threads).max().filter(|&most| most > cores)
        {
            self.warnings.push(format!("{most} threads exceed the {cores} cores of this machine"));
        }
    }
}
