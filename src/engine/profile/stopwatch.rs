//! Adds up the spans of one timed search: serial and busy time, and each task's cost.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;

use super::projection::{TaskCost, TaskGraph};
use super::span::{Profiler, Span};

pub(crate) struct Stopwatch {
    started: Instant,
    /// When the serial start ended.
    parallel_from: OnceLock<Instant>,
    /// Each is written by one worker.
    workers: Vec<CachePadded<Mutex<WorkerTimes>>>,
}

#[derive(Default)]
struct WorkerTimes {
    busy: Duration,
    longest: Duration,
    /// Every task, if there is only this worker.
    tasks: Vec<TaskCost>,
    last_ended: Option<Instant>,
}

/// What a stopwatch saw, in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Times {
    pub wall: f64,
    /// The time before other threads could work. A lone worker's run is all serial.
    pub serial: f64,
    /// The time that workers spent in tasks after that, added up.
    pub busy: f64,
    /// The longest of those tasks.
    pub longest: f64,
}

impl Stopwatch {
    pub fn start(workers: usize) -> Self {
        let workers = (0..workers).map(|_| CachePadded::default()).collect();
        Self { workers, parallel_from: OnceLock::new(), started: Instant::now() }
    }

    /// The times so far.
    pub fn times(&self) -> Times {
        let wall = self.started.elapsed();
        let serial_end = self.parallel_from.get().filter(|_| self.workers.len() > 1);
        let workers = || self.workers.iter().map(|times| times.lock());
        Times {
            wall: wall.as_secs_f64(),
            serial: serial_end.map_or(wall, |&end| end - self.started).as_secs_f64(),
            busy: workers().map(|times| times.busy.as_secs_f64()).sum(),
            longest: workers().map(|times| times.longest.as_secs_f64()).fold(0.0, f64::max),
        }
    }

    /// The tasks of a lone worker's run, which took `times`.
    pub fn into_graph(self, times: Times) -> Option<TaskGraph> {
        let [worker] = &self.workers[..] else { return None };
        Some(TaskGraph::new(Duration::from_secs_f64(times.wall), &worker.lock().tasks))
    }
}

impl Profiler for Stopwatch {
    fn go_parallel(&self, _: usize) {
        self.parallel_from.get_or_init(Instant::now);
    }

    fn record(&self, span: &Span) {
        let mut times = self.workers[span.worker].lock();
        let is_warm_up = self.parallel_from.get().is_none();
        if self.workers.len() == 1 {
            // A task also bears the cost of fetching it from the queue.
            let cost = span.ended - times.last_ended.replace(span.ended).unwrap_or(span.began);
            let Span { is_split, handed_back, .. } = *span;
            times.tasks.push(TaskCost { cost, handed_back, is_split, is_warm_up });
        } else if !is_warm_up {
            times.busy += span.ended - span.began;
            times.longest = times.longest.max(span.ended - span.began);
        }
    }
}
