//! A search's timeline, in the Trace Event Format of Chrome and Perfetto.

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::json;
use serde_json::value::RawValue;

use super::span::{Profiler, Span};
use crate::engine::Count;

/// Events do not linger in the buffer, so that the trace of a killed program is of use.
const FLUSH_INTERVAL: Duration = Duration::from_millis(100);

/// Writes which worker ran which subproblem when, for [Perfetto](https://ui.perfetto.dev) to show.
/// Events are written as they happen, so a trace of any length takes constant memory.
///
/// ```
/// # use std::sync::Arc;
/// # use knightsweep::engine::{Options, Trace};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("trace.json");
/// let trace = Arc::new(Trace::new(std::fs::File::create(path)?));
/// let mut options = Options::default();
/// options.trace = Some(trace.clone());
/// // Search with these options, and then:
/// trace.finish()?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Trace {
    origin: Instant,
    process: u32,
    file: Mutex<File>,
}

/// A JSON array with an event on each line. The format lets the closing bracket be missing, so the
/// trace of a killed program opens too.
enum File {
    Open { out: BufWriter<Box<dyn Write + Send>>, is_empty: bool, next_flush: Instant },
    Failed(io::Error),
    Finished,
}

#[derive(Serialize)]
struct Event<'a, A> {
    name: &'a str,
    cat: &'a str,
    #[serde(flatten)]
    phase: Phase,
    pid: u32,
    tid: usize,
    args: A,
}

/// Times are in microseconds.
#[derive(Serialize)]
#[serde(tag = "ph")]
enum Phase {
    #[serde(rename = "X")]
    Complete { ts: f64, dur: f64 },
    #[serde(rename = "i")]
    Instant { ts: f64 },
    #[serde(rename = "M")]
    Metadata,
}

impl Trace {
    /// The timeline starts now. `out` needs no buffer of its own.
    pub fn new(out: impl Write + Send + 'static) -> Self {
        let file = File::Open {
            out: BufWriter::new(Box::new(out)),
            is_empty: true,
            next_flush: Instant::now(),
        };
        Self { origin: Instant::now(), process: std::process::id(), file: Mutex::new(file) }
    }

    /// Gives the timeline a title, and marks its start with `details`, such as how it was made.
    pub fn describe(&self, title: &str, details: &impl Serialize) {
        self.write("process_name", "about", Phase::Metadata, 0, json!({"name": title}));
        self.write("about", "about", Phase::Instant { ts: 0.0 }, 0, details);
    }

    /// Ends the file. A failure to write never stops a search, so it is reported here.
    pub fn finish(&self) -> io::Result<()> {
        match std::mem::replace(&mut *self.file.lock(), File::Finished) {
            File::Open { mut out, is_empty, .. } => {
                out.write_all(if is_empty { b"[]\n" } else { b"\n]\n" })?;
                out.flush()
            }
            File::Failed(cause) => Err(cause),
            File::Finished => Ok(()),
        }
    }

    /// Work that the calling thread has just done, before any task. `nodes` are those that it adds
    /// to the outcome.
    pub(crate) fn prelude(&self, name: &str, began: Instant, nodes: u64) {
        let args = if nodes > 0 { json!({"nodes": nodes}) } else { json!({}) };
        self.write(name, "start", self.between(began, Instant::now()), 0, args);
    }

    fn between(&self, began: Instant, ended: Instant) -> Phase {
        let micros = |time: Duration| time.as_nanos() as f64 / 1000.0;
        Phase::Complete { ts: micros(began - self.origin), dur: micros(ended - began) }
    }

    fn write(&self, name: &str, cat: &str, phase: Phase, tid: usize, args: impl Serialize) {
        // The text is made before the lock is taken, and written in one piece.
        let mut line = b",\n".to_vec();
        let event = Event { name, cat, phase, pid: self.process, tid, args };
        let made = serde_json::to_writer(&mut line, &event);
        let mut file = self.file.lock();
        let File::Open { out, is_empty, next_flush } = &mut *file else { return };
        if std::mem::take(is_empty) {
            line[0] = b'[';
        }
        let mut written = made.map_err(io::Error::from).and_then(|()| out.write_all(&line));
        if Instant::now() >= *next_flush {
            *next_flush = Instant::now() + FLUSH_INTERVAL;
            written = written.and_then(|()| out.flush());
        }
        if let Err(cause) = written {
            *file = File::Failed(cause);
        }
    }
}

impl Profiler for Trace {
    fn go_parallel(&self, workers: usize) {
        for worker in 0..workers {
            self.write("thread_name", "about", Phase::Metadata, worker, json!({"name": "worker"}));
        }
    }

    fn record(&self, span: &Span) {
        #[derive(Serialize)]
        struct Args<'a> {
            nodes: u64,
            count: &'a Count,
            handed_back: usize,
            facts: Option<Box<RawValue>>,
        }
        let Span { worker, tally, handed_back, facts, .. } = *span;
        let args =
            Args { nodes: tally.nodes, count: &tally.count, handed_back, facts: facts().ok() };
        // Viewers colour by name.
        let (name, category) = match span.is_split {
            true => ("split", "split"),
            false => (span.group.unwrap_or("subproblem"), "subproblem"),
        };
        self.write(name, category, self.between(span.began, span.ended), worker, args);
    }
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trace").finish_non_exhaustive()
    }
}
