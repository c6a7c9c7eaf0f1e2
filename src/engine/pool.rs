//! Runs tasks, on the calling thread or on rayon's, and keeps the score.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Instant;

use crossbeam::queue::SegQueue;
use crossbeam::utils::CachePadded;
use parking_lot::Mutex;

use super::backlog::Backlog;
use super::collector::{Collector, Quota};
use super::ledger::Ledger;
use super::outcome::Score;
use super::stop::Stop;
use super::task::Task;
use super::watch::{Span, Watch};
use super::{Context, Problem, Stopped, Tally, ThreadPool, Tuning};

/// Past this many waiting tasks, taking turns gives way to depth first, which bounds memory.
const LONGEST_FIFO: usize = 256;
/// A task that is more than this part of its group gets the ramp budget.
const RAMP_SHARE: f64 = 1.0 / 4096.0;

/// Says whether a solution is sound.
pub(super) type Check<'a, S> = &'a (dyn Fn(&S) -> bool + Sync);

/// Written by one worker, and read only for progress, so it is never fought over.
#[derive(Default)]
pub(super) struct Scorecard {
    groups: Mutex<Vec<Score>>,
    running_group: AtomicUsize,
    running_nodes: AtomicU64,
    deepest_split: AtomicUsize,
}

pub(super) struct Pool<'a, P: Problem + ?Sized> {
    pub problem: &'a P,
    pub tuning: Tuning,
    pub split_depth: usize,
    pub budget: u64,
    pub ramp_budget: u64,
    /// Whether tasks take turns. A search for a few solutions then cannot lose itself in one
    /// barren subtree: each budget acts as a restart that wastes nothing.
    pub take_turns: bool,
    pub stop: &'a Stop,
    pub threads: &'a ThreadPool,
    pub quota: Option<&'a Quota>,
    pub check: Check<'a, P::Solution>,
    pub collector: &'a Collector<P::Solution>,
    pub ledger: Option<&'a Ledger<P::Fact, P::Solution>>,
    pub watch: Option<Watch<'a>>,
    pub backlog: Option<&'a Backlog<P::Fact>>,
    /// Each group's state when the pool started.
    pub before: Vec<Score>,
    pub scorecards: Vec<CachePadded<Scorecard>>,
}

impl<P: Problem + ?Sized> Pool<'_, P> {
    /// Runs one task and returns those it leaves. A task that is not run stays counted as waiting.
    pub fn execute(&self, task: &Task<P::Fact>, worker: usize) -> Vec<Task<P::Fact>> {
        if self.stop.poll() {
            return Vec::new();
        }
        let watched = self.watch.as_ref().map(|watch| (watch, Instant::now()));
        let card = &self.scorecards[worker];
        let is_split = task.is_above(self.split_depth);
        card.running_group.store(task.group, Relaxed);
        card.deepest_split.fetch_max(task.depth.unwrap_or(0), Relaxed);

        let budget = match task.share {
            _ if is_split => 1,
            share if share > RAMP_SHARE => self.ramp_budget,
            _ => self.budget,
        };
        let mut cx = Context::new(budget, &self.tuning, self.stop);
        cx.quota = self.quota;
        cx.batch = self.ledger.map_or(usize::MAX, |ledger| ledger.batch);
        cx.threads = Some(self.threads);
        cx.live_nodes = Some(&card.running_nodes);
        cx.inheritance = task.inheritance.as_ref();
        let _alarm = self.stop.on_panic();
        if is_split {
            self.problem.split(&task.facts, &mut cx)
        } else {
            self.problem.run(&task.facts, &mut cx)
        }
        let results = cx.finish();
        if !results.solutions.iter().all(self.check) {
            self.stop.raise(Stopped::Disputed);
            return Vec::new();
        }

        let count = results.count() * task.weight;
        let children = task.children(results.branches, is_split);
        let tally = Tally {
            nodes: results.nodes,
            subproblems: u64::from(!is_split),
            waiting: (children.len() as u64).wrapping_sub(1),
            ..Tally::default()
        };
        let score = Score::new(tally, count);
        if let Some(backlog) = self.backlog {
            backlog.note(worker, &children);
        }
        if let Some(ledger) = self.ledger {
            ledger.post(task, &score, &results.solutions, &children, self.stop);
        }
        self.collector.add(task.group, results.solutions);

        if let Some((watch, began)) = watched {
            let (ended, tally, handed_back) = (Instant::now(), score.tally, children.len());
            watch.record(&Span { task, worker, began, ended, is_split, tally, handed_back });
        }

        let mut groups = card.groups.lock();
        groups.resize(self.before.len(), Default::default());
        card.running_nodes.store(0, Relaxed);
        groups[task.group].add(&score);
        children
    }

    /// Each further group makes room for its own first tasks, so that all groups get a turn.
    fn longest_fifo(&self) -> usize {
        LONGEST_FIFO + 16 * self.before.len().saturating_sub(1)
    }

    /// The next task of a lone worker. Projections rely on a count taking the newest.
    pub fn next(&self, queue: &mut VecDeque<Task<P::Fact>>) -> Option<Task<P::Fact>> {
        if self.take_turns && queue.len() < self.longest_fifo() {
            queue.pop_front()
        } else {
            queue.pop_back()
        }
    }

    pub fn work_alone(&self, mut queue: VecDeque<Task<P::Fact>>) {
        while let Some(task) = self.next(&mut queue).filter(|_| self.stop.reason().is_none()) {
            queue.extend(self.execute(&task, 0));
        }
    }

    pub fn work_together(&self, queue: VecDeque<Task<P::Fact>>, threads: &rayon::ThreadPool) {
        let fifo = SegQueue::new();
        threads.scope(|scope| queue.into_iter().for_each(|task| self.spawn(task, &fifo, scope)));
    }

    fn spawn<'s>(
        &'s self,
        task: Task<P::Fact>,
        fifo: &'s SegQueue<Task<P::Fact>>,
        scope: &rayon::Scope<'s>,
    ) {
        // Rayon runs the newest job first. To take turns, a job runs the oldest task instead of its own.
        let own = if self.take_turns && fifo.len() < self.longest_fifo() {
            fifo.push(task);
            None
        } else {
            Some(task)
        };
        scope.spawn(move |scope| {
            if let Some(task) = own.or_else(|| fifo.pop()) {
                let children = self.execute(&task, rayon::current_thread_index().unwrap_or(0));
                children.into_iter().for_each(|child| self.spawn(child, fifo, scope));
            }
        });
    }

    /// Each group's score. Exact once the workers are done.
    pub fn score(&self) -> Vec<Score> {
        let mut scores = self.before.clone();
        // With every card held, no task is seen as run before it is seen as handed back.
        let cards: Vec<_> = self.scorecards.iter().map(|card| (card, card.groups.lock())).collect();
        for (card, groups) in &cards {
            let score = &mut scores[card.running_group.load(Relaxed)];
            let nodes = card.running_nodes.load(Relaxed);
            score.tally.nodes += nodes;
            score.running_nodes += nodes;
            scores.iter_mut().zip(groups.iter()).for_each(|(total, score)| total.add(score));
        }
        scores
    }

    pub fn depth_reached(&self) -> usize {
        self.scorecards.iter().map(|card| card.deepest_split.load(Relaxed)).max().unwrap_or(0)
    }
}
