//! Counts how the puzzles of a batch ended, for its last line.

use std::time::Duration;

use crate::Report;
use crate::cli::output::figures::duration;
use crate::cli::output::report::is_solved_untested;
use crate::engine::Verdict;
use crate::render::words::grouped;

#[derive(Default)]
pub(super) struct Tally {
    none: usize,
    unique: usize,
    several: usize,
    solved: usize,
    unknown: usize,
    pub failed: usize,
}

impl Tally {
    pub fn add(&mut self, report: &Report) {
        match report.verdict() {
            Verdict::None => self.none += 1,
            Verdict::Unique => self.unique += 1,
            Verdict::Multiple => self.several += 1,
            _ if is_solved_untested(report) => self.solved += 1,
            _ => self.unknown += 1,
        }
    }

    pub fn total(&self) -> usize {
        self.none + self.unique + self.several + self.solved + self.unknown + self.failed
    }

    pub fn line(&self, elapsed: Duration) -> String {
        let counts = [
            (self.none, "with no solution"),
            (self.unique, "unique"),
            (self.several, "with several solutions"),
            (self.solved, "solved (uniqueness not tested)"),
            (self.unknown, "unknown"),
            (self.failed, "unreadable"),
        ];
        let part = |&(count, name)| (count > 0).then(|| format!("{} {name}", grouped(count)));
        let parts = counts.iter().filter_map(part).collect::<Vec<_>>().join(", ");
        format!("{} puzzles in {}: {parts}", grouped(self.total()), duration(elapsed.as_secs_f64()))
    }
}
