//! How the workers of one timed search spent their time.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;

use super::projection::{Lap, TaskGraph};
use super::watch::Span;

pub(super) struct Stopwatch {
    started: Instant,
    /// When the serial start ended.
    shared: OnceLock<Instant>,
    /// Each is written by one worker.
    sheets: Vec<CachePadded<Mutex<Sheet>>>,
}

#[derive(Default)]
struct Sheet {
    busy: Duration,
    longest: Duration,
    /// Every task, if there is only this worker.
    laps: Vec<Lap>,
    last_ended: Option<Instant>,
}

/// What a stopwatch saw, in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Times {
    pub wall: f64,
    /// The time before the work was shared out. A lone worker's run is all serial.
    pub serial: f64,
    /// The time that workers spent in tasks after that, added up.
    pub busy: f64,
    /// The longest of those tasks.
    pub longest: f64,
}

impl Stopwatch {
    pub fn start(workers: usize) -> Self {
        let sheets = (0..workers).map(|_| CachePadded::default()).collect();
        Self { sheets, shared: OnceLock::new(), started: Instant::now() }
    }

    pub fn share(&self) {
        self.shared.get_or_init(Instant::now);
    }

    pub fn lap<F>(&self, span: &Span<F>) {
        let (mut sheet, is_warm_up) =
            (self.sheets[span.worker].lock(), self.shared.get().is_none());
        if self.sheets.len() == 1 {
            // A task also bears the cost of fetching it from the queue.
            let cost = span.ended - sheet.last_ended.replace(span.ended).unwrap_or(span.began);
            let Span { is_split, handed_back, .. } = *span;
            sheet.laps.push(Lap { cost, handed_back, is_split, is_warm_up });
        } else if !is_warm_up {
            sheet.busy += span.ended - span.began;
            sheet.longest = sheet.longest.max(span.ended - span.began);
        }
    }

    /// The times so far.
    pub fn times(&self) -> Times {
        let wall = self.started.elapsed();
        let shared = self.shared.get().filter(|_| self.sheets.len() > 1);
        let sheets = || self.sheets.iter().map(|sheet| sheet.lock());
        Times {
            wall: wall.as_secs_f64(),
            serial: shared.map_or(wall, |&shared| shared - self.started).as_secs_f64(),
            busy: sheets().map(|sheet| sheet.busy.as_secs_f64()).sum(),
            longest: sheets().map(|sheet| sheet.longest.as_secs_f64()).fold(0.0, f64::max),
        }
    }

    /// The tasks of a lone worker's run, which took `times`.
    pub fn into_graph(self, times: Times) -> Option<TaskGraph> {
        let [sheet] = &self.sheets[..] else { return None };
        Some(TaskGraph::new(Duration::from_secs_f64(times.wall), &sheet.lock().laps))
    }
}
