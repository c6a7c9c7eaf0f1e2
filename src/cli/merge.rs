//! `merge`

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::exit::{Exit, Outcome};
use super::flags::Workers;
use super::output::{self, Output};
use super::{signals, text};
use crate::Sample;
use crate::engine::Verdict;

const RECHECK_TIME: Duration = Duration::from_secs(30);

#[derive(Args)]
#[command(after_help = "Examples:
  knightsweep merge sweep/*.journal
  knightsweep merge sweep/*.journal --recheck 5 --time-limit 600")]
pub(super) struct Merge {
    /// The journals, in any order
    #[arg(value_name = "JOURNAL", required = true)]
    journals: Vec<PathBuf>,
    /// Search this share of the subproblems again with the reference strategy, for up to
    /// --time-limit (30 s by default)
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    recheck: Option<f64>,
    /// The seed that draws the sample [default: random]
    #[arg(long, requires = "recheck")]
    seed: Option<u64>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    workers: Workers,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    text.trim_end_matches('%')
        .parse()
        .ok()
        .filter(|percent| (0.0..=100.0).contains(percent))
        .ok_or("expected a percentage from 0 to 100")
}

impl Merge {
    pub fn run(self) -> Outcome {
        let mut options = self.workers.settings().engine;
        options.time_limit.get_or_insert(RECHECK_TIME);
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32);
        let sample = self.recheck.map(|percent| Sample::new(percent, seed));
        let report = signals::watching(|| crate::merge(&self.journals, sample, &options))?;
        let exit = match report.stopped() {
            _ if signals::is_interrupted() => Exit::Interrupted,
            Some(stopped) => stopped.into(),
            None if report.has_solutions && report.verdict() == Verdict::None => Exit::Negative,
            None => Exit::Done,
        };
        let style = text::Style { is_brief: self.workers.clock.quiet, letters: false };
        Output::new(self.json).conclude(exit, |out| {
            if self.json {
                output::json_line(out, &report)
            } else {
                text::report(out, &report, style)
            }
        })
    }
}
