//! Snapshots of a running search, and the forecast of its end.

use std::time::{Duration, Instant};

use super::backlog::Backlog;
use super::outcome::Score;
use super::probe::Prober;
use super::stop::Stop;
use super::{Options, Prediction, Problem, Tally};

/// A running search, as an [`Observer`](super::Observer) sees it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The work on each group so far, earlier runs on the same journal included.
    pub groups: Vec<Tally>,
    /// What the problem [calls](Problem::groups) them. Empty if it does not name them.
    pub names: Vec<String>,
    /// A guess at how much of each group is done, from 0 to 1. It never falls during a run.
    pub fractions: Vec<f64>,
    /// The same for the whole search.
    pub fraction: f64,
    /// The speed of this run.
    pub nodes_per_second: f64,
    /// The time since this run began.
    pub elapsed: Duration,
    /// The predicted time to the end of a full sweep, once there are probes to go by.
    pub remaining: Option<Duration>,
    /// The same in seconds, with its range.
    pub seconds_left: Option<Prediction>,
}

impl Progress {
    /// The sum over the groups.
    pub fn total(&self) -> Tally {
        Tally::total(&self.groups)
    }
}

/// Probes what is still waiting, to say how much is left. What is finished is known exactly, so an
/// early error does not last.
pub(super) struct Forecaster<'a, P: Problem + ?Sized> {
    problem: &'a P,
    options: &'a Options,
    groups: Vec<Guess>,
    fraction: f64,
    started: Instant,
    /// The nodes at the last snapshot, its time, and the speed of late.
    last: (u64, Duration, f64),
    resumed_nodes: u64,
    probing: Duration,
    turn: u64,
}

/// A weighted mean of guesses at the nodes that a group has left.
#[derive(Clone, Default)]
struct Guess {
    /// The group's nodes when `left` was last brought up to date.
    nodes: u64,
    left: f64,
    /// The worth of the guesses so far, in walkers, and in number.
    weight: f64,
    guesses: f64,
    /// Their weighted squared errors, in all.
    squares: f64,
    has_guessed: bool,
    /// The next guess has 2 to this power walkers.
    doublings: u32,
    fraction: f64,
}

impl Guess {
    /// Takes off the nodes done since. An old guess keeps its error while what is left shrinks, so
    /// it counts for less and less.
    fn advance(&mut self, nodes: u64) {
        let done = nodes.saturating_sub(self.nodes) as f64;
        // A guess that is used up was too low, and there is no telling by how much.
        let left = (self.left - done).max(done / 2.0);
        let kept = if self.left > done { (left / self.left).min(1.0).powi(2) } else { 0.0 };
        (self.nodes, self.left) = (nodes, left);
        self.forget(kept);
    }

    fn forget(&mut self, kept: f64) {
        self.weight *= kept;
        self.guesses *= kept;
        self.squares *= kept * kept;
    }

    fn add(&mut self, left: f64, weight: f64) {
        let before = self.left;
        self.weight += weight;
        self.guesses += 1.0;
        self.left += (left - before) * weight / self.weight;
        self.squares += weight * (left - before) * (left - self.left);
        self.has_guessed = true;
    }

    /// Of the mean. A few guesses that agree may do so by luck.
    fn variance(&self) -> f64 {
        let seen = self.squares / self.weight.max(1.0) / self.guesses.max(1.0);
        seen + (self.left / (1.0 + self.guesses)).powi(2)
    }
}

/// The nodes left in these groups, once each has been probed.
fn nodes_left<'a>(guesses: impl Iterator<Item = &'a Guess> + Clone) -> Option<Prediction> {
    let left: f64 = guesses.clone().map(|guess| guess.left).sum();
    let error = guesses.clone().map(Guess::variance).sum::<f64>().sqrt() / left.max(1.0);
    let is_known = guesses.clone().all(|guess| guess.has_guessed);
    is_known.then(|| Prediction::around(left, if error.is_finite() { error } else { 1.0 }))
}

/// A fraction cannot be taken back, so it allows for more than the best guess.
fn fraction(nodes: u64, left: Option<Prediction>) -> f64 {
    let share = |left: f64| if left > 0.0 { nodes as f64 / (nodes as f64 + left) } else { 1.0 };
    left.map_or(0.0, |left| share((left.estimate + left.high) / 2.0))
}

impl<'a, P: Problem + ?Sized> Forecaster<'a, P> {
    pub fn new(problem: &'a P, options: &'a Options, before: &[Score]) -> Self {
        let guess =
            |score: &Score| Guess { nodes: score.tally.nodes, doublings: 3, ..Guess::default() };
        let resumed_nodes = Tally::total(&Score::tallies(before)).nodes;
        Self {
            problem,
            options,
            groups: before.iter().map(guess).collect(),
            fraction: 0.0,
            started: Instant::now(),
            last: (resumed_nodes, Duration::ZERO, 0.0),
            resumed_nodes,
            probing: Duration::ZERO,
            turn: 0,
        }
    }

    pub fn progress(
        &mut self,
        score: impl Fn() -> Vec<Score>,
        backlog: &Backlog<P::Fact>,
    ) -> Progress {
        self.probe_a_little(&score, backlog);
        let groups = Score::tallies(&score());
        for (guess, tally) in self.groups.iter_mut().zip(&groups) {
            guess.advance(tally.nodes);
            if tally.waiting == 0 {
                *guess = Guess { has_guessed: true, ..Guess::default() };
            } else {
                guess.left = guess.left.max(tally.waiting as f64);
            }
            let left = nodes_left(std::iter::once(&*guess));
            guess.fraction = guess.fraction.max(fraction(tally.nodes, left));
        }
        let (nodes, elapsed) = (Tally::total(&groups).nodes, self.started.elapsed());
        let speed = nodes.saturating_sub(self.resumed_nodes) as f64 / elapsed.as_secs_f64();
        let left = nodes_left(self.groups.iter());
        self.fraction = self.fraction.max(fraction(nodes, left));
        let pace = self.recent_speed(nodes, elapsed);
        let seconds_left = left.filter(|_| pace > 0.0).map(|left| left.map(|nodes| nodes / pace));
        Progress {
            groups,
            names: self.problem.groups(),
            fractions: self.groups.iter().map(|guess| guess.fraction).collect(),
            fraction: self.fraction,
            nodes_per_second: speed,
            elapsed,
            remaining: seconds_left
                .and_then(|left| Duration::try_from_secs_f64(left.estimate).ok()),
            seconds_left,
        }
    }

    /// Over about the last third of the run, since nodes differ in cost and machines in load.
    fn recent_speed(&mut self, nodes: u64, elapsed: Duration) -> f64 {
        let (nodes_then, then, speed_then) = self.last;
        let seconds = (elapsed - then).as_secs_f64().max(1e-9);
        let news = (3.0 * seconds / elapsed.as_secs_f64()).min(1.0);
        let speed =
            speed_then + news * (nodes.saturating_sub(nodes_then) as f64 / seconds - speed_then);
        self.last = (nodes.max(nodes_then), elapsed, speed);
        speed
    }

    /// Spends a little of one core on the groups whose guesses are most in doubt.
    fn probe_a_little(&mut self, score: impl Fn() -> Vec<Score>, backlog: &Backlog<P::Fact>) {
        // The journal is written from this thread too, and must not wait long.
        const LONGEST_GUESS: Duration = Duration::from_millis(100);
        const SHORT_GUESS: Duration = Duration::from_millis(1);
        const MOST_DOUBLINGS: u32 = 12;
        let elapsed = self.started.elapsed();
        let allowance = (elapsed / 20).min(Duration::from_secs(1) + elapsed / 100);
        while self.probing < allowance && self.started.elapsed() < elapsed + LONGEST_GUESS {
            let (began, scores) = (Instant::now(), score());
            let doubt = |&group: &usize| match &self.groups[group] {
                guess if guess.has_guessed => guess.variance(),
                _ => f64::INFINITY,
            };
            // Every other turn goes round, or a group that once seemed small would always seem so.
            let open: Vec<_> =
                (0..scores.len()).filter(|&it| scores[it].tally.waiting > 0).collect();
            let Some(worst) = open.iter().max_by(|a, b| doubt(a).total_cmp(&doubt(b))) else {
                return;
            };
            self.turn += 1;
            let group = if self.turn.is_multiple_of(2) {
                open[self.turn as usize / 2 % open.len()]
            } else {
                *worst
            };

            let (guess, stop) =
                (&mut self.groups[group], Stop::after(Some(LONGEST_GUESS), self.options));
            let prober = Prober::new(self.problem, &stop).with_leaf_seconds(100e-6);
            let width = if prober.can_survey() { 1 << guess.doublings } else { 1 };
            guess.advance(scores[group].tally.nodes);
            if let Some(sample) = prober.guess(&backlog.of(group), width, self.turn) {
                // A running task counts as waiting, whole. If it has outrun its guess, it is not over.
                let running = scores[group].running_nodes as f64;
                guess.add((sample.nodes - running).max(sample.nodes / 20.0), width as f64);
            }
            self.probing += began.elapsed();
            guess.doublings =
                match began.elapsed() < (allowance / 64).clamp(SHORT_GUESS, LONGEST_GUESS / 4) {
                    true => (guess.doublings + 1).min(MOST_DOUBLINGS),
                    false => guess.doublings.saturating_sub(1),
                };
        }
    }
}
