//! The signal that tells all threads of a search to stop early, and why.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::engine::Options;

/// Why a search ended with work left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stopped {
    /// It had as many solutions as were asked for.
    SolutionLimit,
    /// The time limit passed.
    TimeLimit,
    /// The stored solutions reached the memory cap.
    MemoryCap,
    /// It was interrupted.
    Interrupted,
    /// Journals do not hold every subproblem.
    Unfinished,
    /// A recheck disagreed with the journals, so there is no verdict.
    Disputed,
}

/// Raised by a time limit, an interrupt or any thread. The first reason given is kept.
pub(crate) struct Stop {
    reason: OnceLock<Stopped>,
    deadline: Option<Instant>,
    interrupt: Option<Arc<AtomicBool>>,
    #[cfg(test)]
    polls_left: std::sync::atomic::AtomicU64,
}

impl Stop {
    pub fn new(options: &Options) -> Self {
        Self::after(options.time_limit, options)
    }

    /// With another time limit than that of `options`.
    pub fn after(limit: Option<Duration>, options: &Options) -> Self {
        let deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
        Self {
            reason: OnceLock::new(),
            deadline,
            interrupt: options.interrupt.clone(),
            #[cfg(test)]
            polls_left: u64::MAX.into(),
        }
    }

    #[cfg(test)]
    pub fn at_poll(polls: u64) -> Self {
        Self { polls_left: polls.into(), ..Self::new(&Options::default()) }
    }

    pub fn raise(&self, reason: Stopped) {
        self.reason.get_or_init(|| reason);
    }

    /// Until the result is dropped, a panic on this thread stops the others.
    pub fn on_panic(&self) -> impl Drop {
        struct Guard<'a>(&'a Stop);
        impl Drop for Guard<'_> {
            fn drop(&mut self) {
                if std::thread::panicking() {
                    self.0.raise(Stopped::Unfinished);
                }
            }
        }
        Guard(self)
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub fn reason(&self) -> Option<Stopped> {
        self.reason.get().copied()
    }

    /// Looks at the clock and the interrupt flag, and says whether to stop.
    pub fn poll(&self) -> bool {
        #[cfg(test)]
        if self.polls_left.fetch_sub(1, Ordering::Relaxed) == 0 {
            self.raise(Stopped::Interrupted);
        }
        if self.interrupt.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            self.raise(Stopped::Interrupted);
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            self.raise(Stopped::TimeLimit);
        }
        self.reason().is_some()
    }
}
