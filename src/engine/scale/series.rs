//! The runs of one setting, and the figures that follow from them.

use super::breakdown::Work;
use super::statistics::{Median, median, middle, spread};
use super::trial::{Sample, Timed};
use super::{Breakdown, Projection, Run, Setting};
use crate::engine::profile::projection::TaskGraph;
use crate::engine::{Budget, Count};

const PROJECTED_THREADS: [usize; 4] = [4, 16, 64, 256];

#[derive(Clone)]
pub(super) struct Series {
    pub setting: Setting,
    /// By rising threads, from one.
    pub repeats: Vec<Repeats>,
    /// The engine cannot see into such a problem's subproblems, so it can neither replay them on
    /// more threads nor say who was idle.
    pub is_data_parallel: bool,
    pub count: Count,
    pub nodes: u64,
    pub graph: TaskGraph,
}

/// The runs on one number of threads.
#[derive(Clone)]
pub(super) struct Repeats {
    pub threads: usize,
    pub samples: Vec<Sample>,
}

impl Repeats {
    pub fn seconds(&self) -> Vec<f64> {
        self.samples.iter().map(|sample| sample.times.wall).collect()
    }

    pub fn median(&self) -> Median {
        Median::of(&self.seconds())
    }
}

impl Series {
    pub fn new(strategy: &str, node_budget: Budget, warm_up: Timed, threads: &[usize]) -> Self {
        let Timed { count, nodes, split_depth, is_data_parallel, graph, .. } = warm_up;
        let repeats = |&threads| Repeats { threads, samples: Vec::new() };
        Self {
            setting: Setting { strategy: strategy.to_owned(), split_depth, node_budget },
            repeats: threads.iter().map(repeats).collect(),
            is_data_parallel,
            count,
            nodes,
            graph: graph.unwrap_or_default(),
        }
    }

    pub fn add(&mut self, slot: usize, timed: Timed) {
        self.repeats[slot].samples.push(timed.sample);
        timed.graph.inspect(|graph| self.graph.keep_fastest(graph));
    }

    /// `all` are the series of the experiment, this one among them.
    pub fn runs<'a>(&'a self, all: &'a [Self]) -> impl Iterator<Item = Run> {
        let Setting { ref strategy, split_depth, node_budget } = self.setting;
        let best = self.best_of(all.iter());
        let skew = self.graph.skew();
        // A node of one strategy cannot be compared with a node of another.
        let best_alike =
            self.best_of(all.iter().filter(|series| series.setting.strategy == *strategy));
        let needed = Work { seconds: best_alike.alone().median().value, nodes: best_alike.nodes };
        self.repeats.iter().map(move |repeats| {
            let threads = repeats.threads;
            let time = repeats.median();
            let samples = repeats.seconds();
            let against = |baseline: &Repeats| match std::ptr::eq(baseline, repeats) {
                true => (1.0, Some((1.0, 1.0))),
                false => baseline.median().over(time),
            };
            let (speedup, interval) = against(self.alone());
            let (absolute_speedup, absolute_interval) = against(best.alone());
            let cpu_samples: Vec<_> = repeats.samples.iter().map(|it| it.cpu_seconds).collect();
            let typical = middle(&repeats.samples, |sample| sample.times.wall).map(|it| it.times);
            let workers = threads as f64;
            let is_visible = !self.is_data_parallel;
            Run {
                threads,
                split_depth,
                strategy: strategy.clone(),
                node_budget,
                seconds: time.value,
                seconds_low: time.interval().unzip().0,
                seconds_high: time.interval().unzip().1,
                spread: spread(&samples),
                samples,
                cpu_seconds: median(&cpu_samples),
                cpu_samples,
                speedup,
                speedup_low: interval.unzip().0,
                speedup_high: interval.unzip().1,
                absolute_speedup,
                absolute_speedup_low: absolute_interval.unzip().0,
                absolute_speedup_high: absolute_interval.unzip().1,
                efficiency: speedup / workers,
                projected_efficiency: match is_visible {
                    true => self.graph.efficiency(threads),
                    false => f64::NAN,
                },
                karp_flatt: (threads > 1)
                    .then(|| (1.0 / speedup - 1.0 / workers) / (1.0 - 1.0 / workers)),
                nodes: self.nodes,
                nodes_per_second: self.nodes as f64 / time.value,
                count: self.count.clone(),
                skew,
                breakdown: is_visible
                    .then(|| Breakdown::new(&typical, threads, self.nodes, needed)),
            }
        })
    }

    pub fn projections(&self, all: &[Self]) -> impl Iterator<Item = Projection> {
        let Setting { ref strategy, split_depth, node_budget } = self.setting;
        let relative_speed =
            self.best_of(all.iter()).alone().median().value / self.alone().median().value;
        PROJECTED_THREADS.into_iter().filter(|_| !self.is_data_parallel).map(move |threads| {
            let efficiency = self.graph.efficiency(threads);
            let absolute_speedup = relative_speed * efficiency * threads as f64;
            Projection {
                threads,
                split_depth,
                strategy: strategy.clone(),
                node_budget,
                efficiency,
                absolute_speedup,
            }
        })
    }

    fn alone(&self) -> &Repeats {
        &self.repeats[0]
    }

    /// The one that is fastest on one thread.
    fn best_of<'a>(&'a self, candidates: impl Iterator<Item = &'a Self>) -> &'a Self {
        let seconds = |series: &Self| series.alone().median().value;
        candidates.min_by(|a, b| seconds(a).total_cmp(&seconds(b))).unwrap_or(self)
    }
}
