//! One timed run.

use std::fmt;
use std::num::NonZeroUsize;

use cpu_time::ProcessTime;

use super::ScaleError;
use crate::engine::profile::projection::TaskGraph;
use crate::engine::profile::stopwatch::{Stopwatch, Times};
use crate::engine::run::search::search;
use crate::engine::{Count, Options, Problem};

type Attempt<'a> = Box<dyn Fn(Trial) -> Result<Timed, ScaleError> + 'a>;

/// One way to search the problem of an experiment.
pub struct Contender<'a> {
    pub(super) name: &'static str,
    attempt: Attempt<'a>,
}

/// A run whose clocks have started. Building its problem is timed too.
pub(crate) struct Trial {
    pub options: Options,
    cpu: ProcessTime,
    stopwatch: Stopwatch,
}

/// The times of one run.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sample {
    pub times: Times,
    pub cpu_seconds: f64,
    /// Whether it ran on one thread, having ended before the others were needed.
    pub stayed_alone: bool,
}

/// All that one run showed.
pub(crate) struct Timed {
    pub(super) sample: Sample,
    pub(super) count: Count,
    pub(super) nodes: u64,
    pub(super) split_depth: usize,
    pub(super) is_data_parallel: bool,
    /// From a run on one thread.
    pub(super) graph: Option<TaskGraph>,
}

impl<'a> Contender<'a> {
    /// `name` becomes the [`strategy`](super::Run::strategy) of its runs. `build` is called for
    /// every run, and timed with it: tables that a problem makes first are part of its serial start.
    pub fn new<P: Problem>(name: &'static str, build: impl Fn() -> P + 'a) -> Self {
        Self::with(name, move |trial| trial.count(&build()))
    }

    /// For a problem whose type is known only when it is built.
    pub(crate) fn with(
        name: &'static str,
        attempt: impl Fn(Trial) -> Result<Timed, ScaleError> + 'a,
    ) -> Self {
        Self { name, attempt: Box::new(attempt) }
    }

    pub(super) fn time(&self, options: &Options, threads: usize) -> Result<Timed, ScaleError> {
        let options = Options { threads: NonZeroUsize::new(threads), ..options.clone() };
        let cpu = ProcessTime::now();
        (self.attempt)(Trial { options, cpu, stopwatch: Stopwatch::start(threads) })
    }
}

impl fmt::Debug for Contender<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Contender").field("name", &self.name).finish_non_exhaustive()
    }
}

impl Trial {
    pub fn count<P: Problem + ?Sized>(self, problem: &P) -> Result<Timed, ScaleError> {
        let outcome = search(problem, None, &self.options, Some(&self.stopwatch))?;
        let times = self.stopwatch.times();
        let cpu_seconds = self.cpu.elapsed().as_secs_f64();
        if let Some(stopped) = outcome.stopped {
            return Err(ScaleError::Stopped(stopped));
        }
        let tuning = problem.tuning();
        let stayed_alone = outcome.threads < self.options.thread_count();
        Ok(Timed {
            sample: Sample { times, cpu_seconds, stayed_alone },
            count: outcome.count(),
            nodes: outcome.nodes(),
            split_depth: self.options.depth(&tuning),
            is_data_parallel: tuning.is_data_parallel(),
            graph: self.stopwatch.into_graph(times),
        })
    }
}
