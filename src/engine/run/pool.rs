//! The scheduler: runs tasks on the calling thread or on rayon's, and tallies their results.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Instant;

use crossbeam::queue::SegQueue;
use crossbeam::utils::CachePadded;
use parking_lot::Mutex;

use super::collector::{Collector, Quota, Sink};
use super::pending::Pending;
use super::recorder::Recorder;
use super::runner::Runner;
use super::task::Task;
use crate::engine::api::context::Terms;
use crate::engine::profile::span::{Profiler, Span};
use crate::engine::{Problem, Stop, Stopped, Tally};

/// Past this many waiting tasks, oldest first gives way to depth first, which bounds memory.
const MAX_FIFO: usize = 256;
/// Each further group makes room for so many of its own, so that all groups get a turn.
const FIFO_PER_GROUP: usize = 16;
/// A task that is more than this part of its group gets the ramp budget.
const RAMP_SHARE: f64 = 1.0 / 16384.0;

/// Says whether a solution is sound.
pub(crate) type Check<'a, S> = &'a (dyn Fn(&S) -> bool + Sync);

/// Written by one worker, and read only for progress, so there is no contention.
#[derive(Default)]
pub(super) struct WorkerTally {
    groups: Mutex<Vec<Tally>>,
    running_group: AtomicUsize,
    running_nodes: AtomicU64,
    deepest_split: AtomicUsize,
    statistics: Mutex<BTreeMap<&'static str, u64>>,
}

pub(super) struct Pool<'a, P: Problem + ?Sized> {
    pub runner: Runner<'a, P>,
    pub split_depth: usize,
    pub budget: u64,
    pub ramp_budget: u64,
    /// Whether the oldest task runs first. A search for a few solutions then cannot get stuck in a
    /// subtree that has none: each budget acts as a restart that wastes nothing.
    pub is_fifo: bool,
    pub quota: Option<&'a Quota>,
    pub check: Check<'a, P::Solution>,
    pub sink: Option<Sink<'a, P::Solution>>,
    pub collector: &'a Collector<P::Solution>,
    /// Kept only for a recorder or an observer.
    pub pending: Option<Pending<P::Fact, P::Solution>>,
    pub recorder: Option<&'a Recorder>,
    pub profiler: Option<&'a dyn Profiler>,
    /// For the profiler.
    pub group_names: Vec<String>,
    /// Each group's state when the pool started.
    pub before: Vec<Tally>,
    pub workers: Vec<CachePadded<WorkerTally>>,
}

impl<P: Problem + ?Sized> Pool<'_, P> {
    pub fn stop(&self) -> &Stop {
        self.runner.workers.stop
    }

    /// Runs one task and returns those it leaves. A task that is not run stays counted as waiting.
    pub fn execute(&self, task: &Task<P::Fact>, worker: usize) -> Vec<Task<P::Fact>> {
        if self.stop().poll() {
            return Vec::new();
        }
        let profiled = self.profiler.map(|profiler| (profiler, Instant::now()));
        let own = &self.workers[worker];
        own.running_group.store(task.group, Relaxed);
        own.deepest_split.fetch_max(task.depth.unwrap_or(0), Relaxed);

        let is_split = task.is_above(self.split_depth);
        let terms = Terms {
            budget: match is_split {
                true => 1,
                false if task.share > RAMP_SHARE => self.ramp_budget,
                false => self.budget,
            },
            quota: self.quota,
            max_solutions: self.recorder.map_or(usize::MAX, |recorder| recorder.max_unwritten),
            wants_hint: false,
            defers_solutions: false,
            inheritance: task.inheritance.as_ref(),
            live_nodes: Some(&own.running_nodes),
        };
        let _guard = self.stop().on_panic();
        let results = self.runner.call_into(self.sink, terms, |cx| match is_split {
            true => self.runner.problem.split(&task.bundle.path.suffix(0), cx),
            false => self.runner.problem.run_bundle(&task.bundle, cx),
        });
        if !results.solutions.iter().all(self.check) {
            self.stop().raise(Stopped::Disputed);
            return Vec::new();
        }

        for &(name, count) in &results.statistics {
            *own.statistics.lock().entry(name).or_default() += count;
        }
        let count = results.count(task.weight);
        let children = task.children(results.branches, results.bundles, is_split);
        let tally = Tally {
            nodes: results.nodes,
            count,
            subproblems: u64::from(!is_split),
            waiting: (children.len() as u64).wrapping_sub(1),
        };
        if let Some(pending) = &self.pending {
            let to_record = if self.recorder.is_some() { &results.solutions[..] } else { &[] };
            pending.finish(worker, task, (&tally, to_record), &children);
            if self.recorder.is_some_and(|recorder| recorder.is_due_after(to_record.len())) {
                self.record();
            }
        }
        self.collector.add(task.group, results.solutions);
        if let Some((profiler, began)) = profiled {
            profiler.record(&Span {
                worker,
                began,
                ended: Instant::now(),
                is_split,
                group: self.group_names.get(task.group).map(String::as_str),
                facts: &|| serde_json::value::to_raw_value(&task.bundle.path.suffix(0)),
                tally: &tally,
                handed_back: children.len(),
            });
        }

        let mut groups = own.groups.lock();
        groups.resize(self.before.len(), Tally::default());
        own.running_nodes.store(0, Relaxed);
        groups[task.group].add(&tally);
        children
    }

    /// Brings the journal up to date, if there is one.
    pub fn record(&self) {
        if let Some((recorder, pending)) = self.recorder.zip(self.pending.as_ref()) {
            recorder.write(pending, self.stop());
        }
    }

    fn takes_oldest(&self, waiting: usize) -> bool {
        self.is_fifo && waiting < MAX_FIFO + FIFO_PER_GROUP * self.before.len().saturating_sub(1)
    }

    /// The next task of a lone worker. Projections rely on a count taking the newest.
    pub fn next(&self, queue: &mut VecDeque<Task<P::Fact>>) -> Option<Task<P::Fact>> {
        if self.takes_oldest(queue.len()) { queue.pop_front() } else { queue.pop_back() }
    }

    pub fn work_alone(&self, mut queue: VecDeque<Task<P::Fact>>) {
        while let Some(task) = self.next(&mut queue).filter(|_| self.stop().reason().is_none()) {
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
        // Rayon runs the newest job first. For oldest first, a job runs the head of `fifo` instead.
        let own = if self.takes_oldest(fifo.len()) {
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

    /// Each group's tally, exact once the workers are done; and how many of each group's nodes are
    /// in tasks that are still running.
    pub fn tallies(&self) -> (Vec<Tally>, Vec<u64>) {
        let mut tallies = self.before.clone();
        let mut running = vec![0; tallies.len()];
        // With every lock held, no task is seen as run before it is seen as handed back.
        let locked: Vec<_> = self.workers.iter().map(|it| (it, it.groups.lock())).collect();
        for (worker, groups) in &locked {
            running[worker.running_group.load(Relaxed)] += worker.running_nodes.load(Relaxed);
            tallies.iter_mut().zip(groups.iter()).for_each(|(total, tally)| total.add(tally));
        }
        tallies.iter_mut().zip(&running).for_each(|(tally, nodes)| tally.nodes += nodes);
        (tallies, running)
    }

    pub fn statistics(&self) -> BTreeMap<&'static str, u64> {
        let mut sums = BTreeMap::new();
        for (name, count) in self.workers.iter().flat_map(|it| it.statistics.lock().clone()) {
            *sums.entry(name).or_default() += count;
        }
        sums
    }

    pub fn depth_reached(&self) -> usize {
        self.workers.iter().map(|worker| worker.deepest_split.load(Relaxed)).max().unwrap_or(0)
    }
}
