//! Scaling experiments: a full count, timed over thread counts, split depths and node budgets.
//!
//! ```
//! # use knightsweep::engine::{Budget, Options, Tree};
//! use knightsweep::engine::scale::{self, Contender, Experiment};
//! # struct Stairs(u32);
//! # impl Tree for Stairs {
//! #     type Node = u32;
//! #     fn identity(&self) -> String { self.0.to_string() }
//! #     fn root(&self) -> u32 { self.0 }
//! #     fn children(&self, left: &u32) -> impl Iterator<Item = u32> { left.saturating_sub(2)..*left }
//! #     fn is_solution(&self, left: &u32) -> bool { *left == 0 }
//! # }
//!
//! let mut experiment = Experiment::default();
//! experiment.node_budgets = vec![Budget::Auto, Budget::Off];
//! let stairs = Contender::new("stairs", || Stairs(20));
//! let scaling = scale::measure(&[stairs], &experiment, &Options::default(), |_, _| ())?;
//! for run in &scaling.runs {
//!     println!("{} on {}: {:.2}", run.setting(), run.threads, run.absolute_speedup);
//!     assert_eq!(run.count, 10_946);
//! }
//! # Ok::<(), scale::ScaleError>(())
//! ```

mod breakdown;
mod error;
mod machine;
mod results;
mod series;
mod statistics;
mod trial;
mod warnings;

use std::num::NonZeroUsize;

pub use self::breakdown::Breakdown;
pub use self::error::ScaleError;
pub use self::machine::Machine;
pub use self::results::{Projection, Run, Scaling, Setting};
use self::series::Series;
pub use self::trial::Contender;
use self::trial::Timed;
#[cfg(feature = "cli")]
pub(crate) use self::warnings::MIN_USEFUL_SECONDS;
pub use super::profile::projection::Skew;
use super::{Budget, Options, ThreadPool, cores};

/// What to time. Start from the default and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Experiment {
    /// Thread counts. One thread is always added, as the baseline. A count above what a
    /// search starts is lowered to that, with a warning.
    pub threads: Vec<NonZeroUsize>,
    /// Split depths. If there are none, that of the options is used.
    pub split_depths: Vec<usize>,
    /// Node budgets. If there are none, that of the options is used.
    pub node_budgets: Vec<Budget>,
    /// Timed runs of each combination, after one warm-up for each [`Setting`].
    pub runs: NonZeroUsize,
}

impl Default for Experiment {
    /// Three runs each on 1, 2, 4, ... threads, up to all cores.
    fn default() -> Self {
        let powers = (0..=cores().ilog2()).map(|power| 1 << power);
        Self {
            threads: powers.chain([cores()]).filter_map(NonZeroUsize::new).collect(),
            split_depths: Vec::new(),
            node_budgets: Vec::new(),
            runs: NonZeroUsize::MIN.saturating_add(2),
        }
    }
}

/// Times every contender at every combination, and checks that all give the same count.
/// `on_run` hears how many runs are done, and of how many.
///
/// A time limit in `options` holds for each run. Their journal, shard and trace are not used.
pub fn measure(
    contenders: &[Contender],
    experiment: &Experiment,
    options: &Options,
    mut on_run: impl FnMut(usize, usize),
) -> Result<Scaling, ScaleError> {
    let threads = experiment.thread_counts();
    let settings = experiment.settings(options);
    let runs_each = threads.len().saturating_mul(experiment.runs.get()).saturating_add(1);
    let total = runs_each.saturating_mul(contenders.len() * settings.len());
    let mut done = 0;
    let mut agreed = None;
    let mut run = |contender: &Contender, options: &Options, threads| {
        on_run(done, total);
        done += 1;
        let timed: Timed = contender.time(options, threads)?;
        match agreed.get_or_insert_with(|| timed.count.clone()) {
            first if *first == timed.count => Ok(timed),
            first => Err(ScaleError::Disagreement(first.clone(), timed.count)),
        }
    };

    let mut entries = Vec::new();
    for contender in contenders {
        for options in &settings {
            let warm_up = run(contender, options, 1)?;
            let series = Series::new(contender.name, options.node_budget, warm_up, &threads);
            entries.push((contender, options, series));
        }
    }
    // A round runs everything once, and the next runs it backwards, so that a machine whose speed
    // drifts favours no combination.
    let slots = |entry| (0..threads.len()).map(move |slot| (entry, slot));
    let mut round: Vec<_> = (0..entries.len()).flat_map(slots).collect();
    for _ in 0..experiment.runs.get() {
        for &(entry, slot) in &round {
            let (contender, options, series) = &mut entries[entry];
            series.add(slot, run(contender, options, threads[slot])?);
        }
        round.reverse();
    }

    let all: Vec<_> = entries.into_iter().map(|(.., series)| series).collect();
    Ok(Scaling {
        runs: all.iter().flat_map(|series| series.runs(&all)).collect(),
        projected: all.iter().flat_map(|series| series.projections(&all)).collect(),
        warnings: warnings::all(experiment, &all, cores()),
        machine: Machine::this(),
    })
}

impl Experiment {
    /// The numbers of threads that will really run, rising from 1.
    fn thread_counts(&self) -> Vec<usize> {
        let size = |&asked| {
            ThreadPool::new(&Options { threads: Some(asked), ..Options::default() }).size()
        };
        let mut threads: Vec<_> = self.threads.iter().map(size).chain([1]).collect();
        threads.sort_unstable();
        threads.dedup();
        threads
    }

    /// The options for each node budget and split depth.
    fn settings(&self, options: &Options) -> Vec<Options> {
        let mut depths: Vec<_> = self.split_depths.iter().copied().map(Some).collect();
        depths.sort_unstable();
        let depths = distinct_or(&depths, options.split_depth);
        let with = |node_budget, split_depth| Options {
            split_depth,
            node_budget,
            journal: None,
            shard: None,
            trace: None,
            ..options.clone()
        };
        let budgets = distinct_or(&self.node_budgets, options.node_budget).into_iter();
        budgets.flat_map(|budget| depths.iter().map(move |&depth| with(budget, depth))).collect()
    }
}

/// The values without their repeats, or `default` if there are none.
pub(crate) fn distinct_or<T: Copy + PartialEq>(values: &[T], default: T) -> Vec<T> {
    let firsts = values.iter().enumerate().filter(|&(at, value)| !values[..at].contains(value));
    if values.is_empty() { vec![default] } else { firsts.map(|(_, &value)| value).collect() }
}
