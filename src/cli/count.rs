//! `count`

use std::path::PathBuf;

use clap::Args;

use super::batch::Batch;
use super::estimate;
use super::exit::{Exit, Outcome};
use super::flags::Sweep;
use super::input::Source;
use super::text::Style;

#[derive(Args)]
#[command(after_help = "Examples:
  knightsweep count --kind knight --board 6x6
  knightsweep count --kind knight --board 7x7 --estimate
  knightsweep count --kind knight --board 7x7 --shard 3/8 --journal 3.journal")]
pub(super) struct Count {
    /// Puzzle files (TOML, JSON Lines or typed grids), or - for standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Predict the nodes and time from random probes, instead of counting
    #[arg(long, conflicts_with = "journal")]
    estimate: bool,
    /// The seed of the probes
    #[arg(long, default_value = "0", requires = "estimate")]
    seed: u64,
    /// Print one JSON object for each puzzle
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    sweep: Sweep,
}

impl Count {
    pub fn run(self) -> Outcome {
        if self.estimate {
            return estimate::run(&self.source, &self.files, &self.sweep, self.seed, self.json);
        }
        let batch = Batch {
            sweep: &self.sweep,
            settings: self.sweep.settings(),
            style: Style::new(self.sweep.workers.clock.quiet, false),
            json: self.json,
            progress: self.sweep.workers.clock.progress(),
            has_large_reports: false,
            search: &knightsweep::count,
            judge: &|_| Exit::Done,
        };
        batch.run(&self.source, &self.files)
    }
}
