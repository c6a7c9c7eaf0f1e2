//! One time limit for the many searches and deductions that make one explanation or one puzzle.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use crate::engine::Stopped;
use crate::puzzle::Puzzle;
use crate::{Error, Report, Settings};

pub(crate) struct TimeLimit<'a> {
    settings: &'a Settings,
    started: Instant,
    cut_short: OnceLock<Stopped>,
}

impl<'a> TimeLimit<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, started: Instant::now(), cut_short: OnceLock::new() }
    }

    /// For the next search: whole, unrecorded, of single solutions, and in the time that is left.
    pub fn settings(&self) -> Settings {
        let mut settings = Settings { up_to: None, ..self.settings.clone() };
        let engine = &mut settings.engine;
        engine.journal = None;
        engine.shard = None;
        engine.time_limit = engine.time_limit.map(|it| it.saturating_sub(self.started.elapsed()));
        settings
    }

    pub fn solve(&self, puzzle: &Puzzle, limit: usize) -> Result<Report, Error> {
        crate::solve(puzzle, Some(limit), &self.settings()).inspect(|it| self.note(it.stopped()))
    }

    /// Remembers if a search ended before it had what was asked for.
    pub fn note(&self, stopped: Option<Stopped>) {
        if let Some(stopped) = stopped.filter(|&stopped| stopped != Stopped::SolutionLimit) {
            self.cut_short.get_or_init(|| stopped);
        }
    }

    /// Ask only with work left, since `true` marks the work as incomplete.
    pub fn is_spent(&self) -> bool {
        let engine = &self.settings.engine;
        if engine.interrupt.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
            self.note(Some(Stopped::Interrupted));
        } else if engine.time_limit.is_some_and(|limit| self.started.elapsed() >= limit) {
            self.note(Some(Stopped::TimeLimit));
        }
        self.cut_short().is_some()
    }

    pub fn cut_short(&self) -> Option<Stopped> {
        self.cut_short.get().copied()
    }
}
