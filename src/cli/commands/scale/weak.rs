//! Weak scaling: more threads are given a larger puzzle, and should each keep their speed.
//!
//! No puzzle is exactly p times another, so the efficiency compares nodes a second, not times.

use super::comparison::{Entry, Series};
use super::measured::Measured;
use crate::engine::scale::MIN_USEFUL_SECONDS;
use crate::scale::Run;

pub(super) struct WeakRun<'a> {
    pub result: &'a Measured,
    pub run: &'a Run,
    /// Its nodes for each thread, over those of the one-thread run. Ideally 1.
    pub work_per_thread: f64,
    /// Its nodes a second for each thread, over those of the one-thread run.
    pub efficiency: f64,
}

/// A run for each thread count, from one. Empty unless both the puzzles and the threads grow.
///
/// One thread gets the smallest puzzle that is long enough to measure, but never the largest. Each
/// other count gets the larger puzzle that keeps the work of a thread most nearly the same.
pub(super) fn weak_scaling<'a>(series: &Series<'a>) -> Vec<WeakRun<'a>> {
    let mut entries: Vec<Entry> = series.entries.values().copied().collect();
    entries.retain(|entry| entry.runs[0].nodes > 0);
    entries.sort_by_key(|entry| entry.runs[0].nodes);
    entries.dedup_by_key(|entry| entry.runs[0].nodes);
    let Some(last_but_one) = entries.len().checked_sub(2) else { return Vec::new() };
    let is_long = |entry: &Entry| entry.runs[0].seconds >= MIN_USEFUL_SECONDS;
    let base = entries[..last_but_one].iter().position(is_long).unwrap_or(last_but_one);

    let alone = &entries[base].runs[0];
    let against_base = |result, run: &'a Run| {
        let work_per_thread = run.nodes as f64 / run.threads as f64 / alone.nodes as f64;
        let efficiency = work_per_thread * alone.seconds / run.seconds;
        WeakRun { result, run, work_per_thread, efficiency }
    };
    let mut runs = vec![against_base(entries[base].result, alone)];
    for entry in &entries[base + 1..] {
        runs.extend(entry.runs[1..].iter().map(|run| against_base(entry.result, run)));
    }
    let mismatch = |it: &WeakRun| it.work_per_thread.ln().abs();
    runs.sort_by(|a, b| {
        a.run.threads.cmp(&b.run.threads).then(mismatch(a).total_cmp(&mismatch(b)))
    });
    runs.dedup_by_key(|it| it.run.threads);
    if runs.len() > 1 { runs } else { Vec::new() }
}
