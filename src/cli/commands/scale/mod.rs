//! `scale` times a count over thread counts and settings, and reports the speed-ups.

mod chart;
mod export;
mod plot;
mod summary;
mod text;

use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use crate::cli::args::input::Source;
use crate::cli::args::running::ControlArgs;
use crate::cli::args::search::{IntervalArgs, MethodName, StrategyName};
use crate::cli::args::{running, search};
use crate::cli::exit::{Exit, Failure, Outcome};
use crate::cli::output::files::{OutputFile, OutputFiles};
use crate::cli::output::progress::Counter;
use crate::cli::output::provenance::Provenance;
use crate::cli::output::{Output, files};
use crate::cli::{output, signals};
use crate::engine::Budget;
use crate::scale;
use crate::scale::{Experiment, ScaleError};

#[derive(Args)]
#[command(after_help = "Examples:
  knightsweep scale --example towers-1s --plot scaling.svg --csv scaling.csv
  knightsweep scale --kind knight --board 5x8 --threads 1,2,4 --split-depth 4,8 --node-budget auto,off")]
pub struct Scale {
    /// The puzzle file, or - for standard input
    puzzle: Option<PathBuf>,
    /// Thread counts; 1 is always added [default: 1, 2, 4, ... up to all cores]
    #[arg(short = 'j', long, value_name = "LIST", value_delimiter = ',', value_parser = running::threads)]
    threads: Vec<NonZeroUsize>,
    /// Split depths [default: chosen from the puzzle]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    split_depth: Vec<usize>,
    /// How to count
    #[arg(long, default_value = "search")]
    method: MethodName,
    /// Strategies
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "fast")]
    strategy: Vec<StrategyName>,
    /// Node budgets: numbers, auto (chosen from the puzzle) or off (only the first split)
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "auto", value_parser = search::budget)]
    node_budget: Vec<Budget>,
    /// Timed runs of each combination, after a warm-up
    #[arg(long, value_name = "N", default_value = "3")]
    runs: NonZeroUsize,
    /// Write every run, and the machine, to this CSV file
    #[arg(long, value_name = "F")]
    csv: Option<PathBuf>,
    /// Draw the results to this SVG file
    #[arg(long, value_name = "F")]
    plot: Option<PathBuf>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    intervals: IntervalArgs,
    #[command(flatten)]
    control: ControlArgs,
}

impl Scale {
    pub fn run(self) -> Outcome {
        let puzzle = self.intervals.narrow(self.source.puzzle(self.puzzle.as_ref())?)?;
        self.plot.as_deref().map_or(Ok(()), files::check_svg)?;
        let mut outputs = OutputFiles::new(&self.puzzle);
        let csv = self.csv.as_ref().map(|path| outputs.open(path)).transpose()?;
        let plot = self.plot.as_ref().map(|path| outputs.open(path)).transpose()?;
        let mut settings = self.control.settings();
        settings.method = self.method.into();
        let strategies: Vec<_> = self.strategy.iter().map(|&name| name.into()).collect();
        let mut experiment = Experiment {
            split_depths: self.split_depth,
            node_budgets: self.node_budget,
            runs: self.runs,
            ..Experiment::default()
        };
        if !self.threads.is_empty() {
            experiment.threads = self.threads;
        }
        let mut counter = Counter::new(self.control.progress(), "runs");
        let scaling = signals::watching(|| {
            scale::compare(&puzzle, &strategies, &experiment, &settings, move |done, total| {
                counter.show(done, Some(total))
            })
        });
        let scaling = scaling.map_err(|error| match error {
            ScaleError::Stopped(stopped) => Failure::stopped(stopped),
            ScaleError::Disagreement(..) => Failure::new(Exit::Negative, error),
            _ => Failure::bad_input(error),
        })?;

        scaling.warnings.iter().for_each(output::warn);
        let provenance = Provenance::of_this_run();
        // Each output is tried whatever becomes of the others: the runs may have taken hours.
        let save = |file: OutputFile, content: io::Result<Vec<u8>>| {
            file.save(&content.map_err(Failure::bad_input)?[..])
        };
        let saved = [
            csv.map(|file| save(file, export::csv(&puzzle, &scaling, &provenance))),
            plot.map(|file| save(file, plot::svg(&puzzle, &scaling, &provenance))),
        ];
        let print = |out: &mut output::Writer| {
            if self.json {
                output::json_about(out, &puzzle, export::json(&scaling, &provenance))
            } else {
                text::text(out, &puzzle, &scaling)
            }
        };
        let printed = Output::new().conclude(Exit::Done, print);
        saved.into_iter().flatten().collect::<Result<(), _>>().and(printed)
    }
}
