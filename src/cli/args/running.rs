//! The flags of every command that searches: threads, time limit and progress.

use std::hash::{BuildHasher, RandomState};
use std::num::{NonZeroUsize, ParseIntError};
use std::sync::Arc;
use std::time::Duration;

use clap::Args;

use crate::Settings;
use crate::cli::output::progress::{self, Mode};
use crate::cli::{output, signals};

const MAX_THREADS: usize = 4096;

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct RunArgs {
    /// Worker threads [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = threads)]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    pub control: ControlArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct ControlArgs {
    /// Give up on a puzzle after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Progress on standard error: bars on a terminal, a line now and then, JSON Lines, or nothing
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    progress: Mode,
    /// No progress, and as little text as will do
    #[arg(short, long)]
    pub quiet: bool,
}

impl ControlArgs {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.engine.time_limit = self.time_limit;
        settings.engine.interrupt = Some(signals::flag());
        settings.engine.warner = Some(Arc::new(|warning| output::warn(warning)));
        settings
    }

    pub fn progress(&self) -> Mode {
        if self.quiet { Mode::Off } else { self.progress.resolved() }
    }
}

impl RunArgs {
    pub fn settings(&self) -> Settings {
        let mut settings = self.control.settings();
        settings.engine.threads = self.threads;
        settings
    }

    /// The [`settings`](Self::settings), which show progress until they are dropped.
    pub fn settings_with_progress(&self) -> Settings {
        progress::shown(&self.settings(), self.control.progress(), None)
    }
}

/// The seed that was given, or a random one that is short enough to retype.
pub fn seed(given: Option<u64>) -> u64 {
    given.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32)
}

pub fn threads(text: &str) -> Result<NonZeroUsize, String> {
    let threads =
        text.trim().parse::<NonZeroUsize>().ok().filter(|threads| threads.get() <= MAX_THREADS);
    threads.ok_or_else(|| format!("expected a number of threads from 1 to {MAX_THREADS}"))
}

/// A size in MiB, as bytes.
pub fn mebibytes(text: &str) -> Result<usize, ParseIntError> {
    text.parse::<NonZeroUsize>().map(|size| size.get().saturating_mul(1 << 20))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected seconds, such as 10 or 0.5")
}
