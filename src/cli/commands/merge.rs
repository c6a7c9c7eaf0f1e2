//! `merge` adds up the journals of a sweep's shards, and can recheck a sample.

use std::path::PathBuf;

use clap::Args;

use crate::Sample;
use crate::cli::args::running;
use crate::cli::args::running::RunArgs;
use crate::cli::exit::{Exit, Outcome};
use crate::cli::output::{Output, report};
use crate::cli::{output, signals};

#[derive(Args)]
#[command(after_help = "Examples:
  knightsweep merge sweep/*.journal
  knightsweep merge sweep/*.journal --recheck 5")]
pub struct Merge {
    /// The journals, in any order
    #[arg(value_name = "JOURNAL", required = true)]
    journals: Vec<PathBuf>,
    /// Count this share of the units again on a turned board, and compare small parts of them with
    /// the reference strategy
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    recheck: Option<f64>,
    /// The seed that draws the sample [default: random]
    #[arg(long, requires = "recheck")]
    seed: Option<u64>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: RunArgs,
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
        let options = self.running.settings().engine;
        let seed = running::seed(self.seed);
        let sample = self.recheck.map(|percent| Sample::new(percent, seed));
        let report = signals::watching(|| crate::merge(&self.journals, sample, &options))?;
        let is_cut_short = report.recheck().is_some_and(|recheck| recheck.not_reached > 0);
        let exit = match Exit::of(&report) {
            _ if signals::is_interrupted() => Exit::Interrupted,
            Exit::Done if is_cut_short => Exit::Incomplete,
            exit => exit,
        };
        if let Some(shortfall) = report.recheck().and_then(report::recheck_shortfall) {
            output::warn(format_args!("{shortfall}; allow it more with --time-limit"));
        }
        let style = report::Style::new(self.running.control.quiet, false);
        Output::new().conclude(exit, |out| report::print(out, &report, self.json, style))
    }
}
