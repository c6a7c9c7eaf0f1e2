//! What an experiment gives. `scale --json` stores it, so a field that is added needs a default.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};

use super::{Breakdown, Machine, Skew};
use crate::engine::{Budget, Count};

/// The results of an [`Experiment`](super::Experiment).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scaling {
    /// What was measured: by strategy, node budget, split depth, and then threads.
    pub runs: Vec<Run>,
    /// What a simulated scheduler makes of the one-thread run's tasks. Not measurements. There are
    /// none for a problem that is [data-parallel](crate::engine::SearchKind::DataParallel).
    pub projected: Vec<Projection>,
    /// Reasons to doubt the figures.
    pub warnings: Vec<String>,
    /// What it ran on.
    pub machine: Machine,
}

impl Scaling {
    /// The run with the least median time.
    pub fn fastest(&self) -> Option<&Run> {
        self.runs.iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds))
    }

    /// The fastest run on one thread, against which [`Run::absolute_speedup`] is taken.
    pub fn baseline(&self) -> Option<&Run> {
        let alone = self.runs.iter().filter(|run| run.threads == 1);
        alone.min_by(|a, b| a.seconds.total_cmp(&b.seconds))
    }
}

/// All that an experiment varies, but for the threads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Setting {
    /// The name of the [`Contender`](super::Contender).
    pub strategy: String,
    /// The depth that was asked for, or the default.
    pub split_depth: usize,
    /// The node budget.
    pub node_budget: Budget,
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, depth {}, budget {}", self.strategy, self.split_depth, self.node_budget)
    }
}

/// The timed runs of one [`Setting`] on one number of threads.
///
/// Each pair of `_low` and `_high` is a 95% confidence interval. A single run gives none.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// The number of threads.
    pub threads: usize,
    /// The depth that was asked for, or the default.
    pub split_depth: usize,
    /// The name of the [`Contender`](super::Contender).
    pub strategy: String,
    /// The node budget.
    pub node_budget: Budget,
    /// The median time.
    pub seconds: f64,
    /// The least that the median time is likely to be.
    pub seconds_low: Option<f64>,
    /// The most that the median time is likely to be.
    pub seconds_high: Option<f64>,
    /// Every time, in the order run.
    pub samples: Vec<f64>,
    /// The longest time less the shortest, over the median.
    pub spread: f64,
    /// The median processor time of the whole process.
    pub cpu_seconds: f64,
    /// Every processor time, in the order run.
    pub cpu_samples: Vec<f64>,
    /// Against one thread at the same setting.
    pub speedup: f64,
    /// The least that the speed-up is likely to be.
    pub speedup_low: Option<f64>,
    /// The most that the speed-up is likely to be.
    pub speedup_high: Option<f64>,
    /// Against one thread at the best setting: the figure by which to compare settings.
    pub absolute_speedup: f64,
    /// The least that the absolute speed-up is likely to be.
    pub absolute_speedup_low: Option<f64>,
    /// The most that the absolute speed-up is likely to be.
    pub absolute_speedup_high: Option<f64>,
    /// The [`speedup`](Self::speedup) for each thread.
    pub efficiency: f64,
    /// What the simulated scheduler predicts for this run, as a check on it. NaN, which is null in
    /// JSON, if nothing is [projected](Scaling::projected).
    #[serde(deserialize_with = "null_as_nan")]
    pub projected_efficiency: f64,
    /// The serial fraction that would explain the speed-up. `None` for one thread.
    pub karp_flatt: Option<f64>,
    /// Nodes entered.
    pub nodes: u64,
    /// At the median time.
    pub nodes_per_second: f64,
    /// Solutions.
    pub count: Count,
    /// How uneven the subproblems are at this setting.
    pub skew: Skew,
    /// Where the time went. `None` for a problem that
    /// is [data-parallel](crate::engine::SearchKind::DataParallel), since the engine cannot see
    /// what they do.
    pub breakdown: Option<Breakdown>,
}

impl Run {
    /// What was run.
    pub fn setting(&self) -> Setting {
        let Self { split_depth, node_budget, .. } = *self;
        Setting { strategy: self.strategy.clone(), split_depth, node_budget }
    }
}

/// A simulated run.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Projection {
    /// The number of threads.
    pub threads: usize,
    /// The split depth.
    pub split_depth: usize,
    /// The name of the [`Contender`](super::Contender).
    pub strategy: String,
    /// The node budget.
    pub node_budget: Budget,
    /// The projected efficiency, against one thread at the same setting.
    pub efficiency: f64,
    /// The projected speed-up, against one thread at the best setting.
    pub absolute_speedup: f64,
}

impl Projection {
    /// What was simulated.
    pub fn setting(&self) -> Setting {
        let Self { split_depth, node_budget, .. } = *self;
        Setting { strategy: self.strategy.clone(), split_depth, node_budget }
    }
}

fn null_as_nan<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or(f64::NAN))
}
