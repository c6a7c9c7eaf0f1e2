//! The runs of one setting, and the figures that follow from them.

use num_bigint::BigUint;

use super::breakdown::Work;
use super::statistics::{Median, median, middle, spread};
use super::trial::{Sample, Timed};
use super::{Breakdown, Projection, Run, Setting};
use crate::engine::Budget;
use crate::engine::integer::saturated;
use crate::engine::projection::TaskGraph;

const PROJECTED_THREADS: [usize; 4] = [4, 16, 64, 256];

#[derive(Clone)]
pub(super) struct Series {
    pub setting: Setting,
    /// By rising threads, from one.
    pub repeats: Vec<Repeats>,
    /// The engine cannot see into such a problem's subproblems, so it can neither replay them on
    /// more threads nor say who was idle.
    pub takes_all_threads: bool,
    pub count: BigUint,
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
    pub fn new(
        strategy: &'static str,
        node_budget: Budget,
        warm_up: Timed,
        threads: &[usize],
    ) -> Self {
        let Timed { count, nodes, split_depth, takes_all_threads, graph, .. } = warm_up;
        let repeats = |&threads| Repeats { threads, samples: Vec::new() };
        Self {
            setting: Setting { strategy, split_depth, node_budget },
            repeats: threads.iter().map(repeats).collect(),
            takes_all_threads,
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
        let Setting { strategy, split_depth, node_budget } = self.setting;
        let (best, skew) = (self.best_of(all.iter()), self.graph.skew());
        // A node of one strategy cannot be compared with a node of another.
        let kin = self.best_of(all.iter().filter(|series| series.setting.strategy == strategy));
        let needed = Work { seconds: kin.alone().median().value, nodes: kin.nodes };
        self.repeats.iter().map(move |repeats| {
            let (threads, time, samples) = (repeats.threads, repeats.median(), repeats.seconds());
            let against = |baseline: &Repeats| match std::ptr::eq(baseline, repeats) {
                true => (1.0, Some((1.0, 1.0))),
                false => baseline.median().over(time),
            };
            let (speedup, interval) = against(self.alone());
            let (absolute_speedup, absolute_interval) = against(best.alone());
            let cpu_samples: Vec<_> = repeats.samples.iter().map(|it| it.cpu_seconds).collect();
            let typical = middle(&repeats.samples, |sample| sample.times.wall).map(|it| it.times);
            let (workers, is_visible) = (threads as f64, !self.takes_all_threads);
            Run {
                threads,
                split_depth,
                strategy,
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
                count: saturated(&self.count),
                exact_count: self.count.clone(),
                skew,
                breakdown: is_visible
                    .then(|| Breakdown::new(&typical, threads, self.nodes, needed)),
            }
        })
    }

    pub fn projections(&self, all: &[Self]) -> impl Iterator<Item = Projection> {
        let Setting { strategy, split_depth, node_budget } = self.setting;
        let pace = self.best_of(all.iter()).alone().median().value / self.alone().median().value;
        PROJECTED_THREADS.into_iter().filter(|_| !self.takes_all_threads).map(move |threads| {
            let efficiency = self.graph.efficiency(threads);
            let absolute_speedup = pace * efficiency * threads as f64;
            Projection { threads, split_depth, strategy, node_budget, efficiency, absolute_speedup }
        })
    }

    fn alone(&self) -> &Repeats {
        &self.repeats[0]
    }

    /// The one that is fastest on one thread.
    fn best_of<'a>(&'a self, rivals: impl Iterator<Item = &'a Self>) -> &'a Self {
        let seconds = |series: &Self| series.alone().median().value;
        rivals.min_by(|a, b| seconds(a).total_cmp(&seconds(b))).unwrap_or(self)
    }
}
