//! Snapshots of a running search, and the forecast of its end.

use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::outcome::Score;
use super::probe::Prober;
use super::stop::Stop;
use super::{Options, Problem, Subproblem, Tally};

/// A running search, as an [`Observer`](super::Observer) sees it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The work on each group so far, earlier runs on the same journal included.
    pub groups: Vec<Tally>,
    /// What the problem [calls](Problem::groups) them. Empty if it does not name them.
    pub names: Vec<String>,
    /// A guess at how much of each group is done, from 0 to 1.
    pub fractions: Vec<f64>,
    /// The same for the whole search.
    pub fraction: f64,
    /// The speed of this run.
    pub nodes_per_second: f64,
    /// The time since this run began.
    pub elapsed: Duration,
    /// The predicted time to the end of a full sweep, once there are probes to go by.
    pub remaining: Option<Duration>,
}

impl Progress {
    /// The sum over the groups.
    pub fn total(&self) -> Tally {
        Tally::total(&self.groups)
    }
}

/// Probes the search while it runs, to say how much is left.
pub(super) struct Forecaster<'a, P: Problem + ?Sized> {
    problem: &'a P,
    options: &'a Options,
    groups: Vec<Guess<'a, P::Fact>>,
    started: Instant,
    resumed_nodes: u64,
    probing: Duration,
    turn: usize,
}

struct Guess<'a, F> {
    units: Vec<&'a [F]>,
    node_sum: f64,
    probes: u32,
}

impl<F> Guess<'_, F> {
    /// The estimate less the nodes so far, kept near what the finished share of the tree implies.
    /// So probes rule at first, and finished subproblems take over towards the end.
    fn nodes_left(&self, tally: Tally, finished: f64) -> Option<f64> {
        if tally.waiting == 0 {
            return Some(0.0);
        }
        let estimate = (self.probes > 0).then(|| self.node_sum / f64::from(self.probes))?;
        let (nodes, open) = (tally.nodes as f64, (1.0 - finished).max(1e-9));
        let implied = open * (nodes + open * estimate);
        Some((estimate - nodes).clamp(implied / 2.0, implied * 8.0))
    }
}

impl<'a, P: Problem + ?Sized> Forecaster<'a, P> {
    pub fn new(
        problem: &'a P,
        options: &'a Options,
        units: &'a [Subproblem<P::Fact>],
        before: &[Score],
    ) -> Self {
        let mut groups: Vec<_> =
            before.iter().map(|_| Guess { units: Vec::new(), node_sum: 0.0, probes: 0 }).collect();
        units.iter().for_each(|unit| groups[unit.group].units.push(&unit.facts));
        let resumed_nodes = Tally::total(&Score::tallies(before)).nodes;
        Self {
            problem,
            options,
            groups,
            started: Instant::now(),
            resumed_nodes,
            probing: Duration::ZERO,
            turn: 0,
        }
    }

    pub fn progress(&mut self, scores: &[Score]) -> Progress {
        let groups = Score::tallies(scores);
        let finished: Vec<f64> = scores.iter().map(|score| score.finished).collect();
        self.probe_a_little(&groups);
        let left: Vec<_> =
            (0..groups.len()).map(|g| self.groups[g].nodes_left(groups[g], finished[g])).collect();
        let fraction = |nodes: u64, left: f64| {
            if left > 0.0 { nodes as f64 / (nodes as f64 + left) } else { 1.0 }
        };
        let fractions = (0..groups.len())
            .map(|g| left[g].map_or(finished[g], |left| fraction(groups[g].nodes, left)));
        let fractions: Vec<f64> = fractions.collect();

        let (nodes, elapsed) = (Tally::total(&groups).nodes, self.started.elapsed());
        let nodes_per_second =
            nodes.saturating_sub(self.resumed_nodes) as f64 / elapsed.as_secs_f64();
        let left = left.into_iter().sum::<Option<f64>>();
        Progress {
            fraction: left.map_or(0.0, |left| fraction(nodes, left)),
            remaining: left
                .and_then(|left| Duration::try_from_secs_f64(left / nodes_per_second).ok()),
            groups,
            names: self.problem.groups(),
            fractions,
            nodes_per_second,
            elapsed,
        }
    }

    /// Spends up to a hundredth of one core on the unfinished groups, in turn.
    fn probe_a_little(&mut self, tallies: &[Tally]) {
        // The journal is written from this thread too, and must not wait long.
        const LONGEST_PROBE: Duration = Duration::from_millis(50);
        let open: Vec<usize> =
            (0..tallies.len()).filter(|&group| tallies[group].waiting > 0).collect();
        while !open.is_empty() && self.probing < self.started.elapsed() / 100 {
            let (began, stop) = (Instant::now(), Stop::after(Some(LONGEST_PROBE), self.options));
            self.turn += 1;
            let guess = &mut self.groups[open[self.turn % open.len()]];
            let unit = guess.units.choose(&mut ChaCha8Rng::seed_from_u64(!self.turn as u64));
            let prober = Prober::new(self.problem, &stop).with_leaf_seconds(100e-6);
            if let Some(sample) = unit.and_then(|facts| prober.probe(facts, self.turn as u64)) {
                guess.node_sum += sample.nodes * guess.units.len() as f64;
                guess.probes += 1;
            }
            self.probing += began.elapsed();
        }
    }
}
