//! `scale` times a count over puzzles, thread counts and settings, and reports the speed-ups.

mod comparison;
mod export;
mod measured;
mod plot;
mod summary;
mod text;
mod weak;

use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use self::comparison::Comparison;
use self::measured::Measured;
use crate::cli::args::input::Source;
use crate::cli::args::running::ControlArgs;
use crate::cli::args::search::{IntervalArgs, MethodName, StrategyName};
use crate::cli::args::{running, search};
use crate::cli::exit::{Exit, Failure, Outcome};
use crate::cli::output::files::{OutputFile, OutputFiles};
use crate::cli::output::progress::Counter;
use crate::cli::output::{Output, files};
use crate::cli::{output, signals};
use crate::engine::Budget;
use crate::render::words::printable;
use crate::scale;
use crate::scale::{Experiment, ScaleError};

/// The flags that `--from` would ignore. `Variant` is the group of that struct's flags.
const MEASURING_FLAGS: [&str; 23] = [
    "files",
    "threads",
    "split_depth",
    "method",
    "strategy",
    "node_budget",
    "runs",
    "k",
    "example",
    "board",
    "kind",
    "closed",
    "moves",
    "wrap",
    "length",
    "as_shown",
    "ignore_keys",
    "letters",
    "hole",
    "empty",
    "first",
    "last",
    "Variant",
];

#[derive(Args)]
#[command(after_help = "Examples:
  knightsweep scale --example towers-1s --plot scaling.svg --csv scaling.csv
  knightsweep scale --kind knight --board 5x8 --threads 1,2,4 --split-depth 4,8 --node-budget auto,off
  knightsweep scale --kind knight --board 5x6..5x8 --json > laptop.json
  knightsweep scale --from laptop.json server.json --plot both.svg")]
pub struct Scale {
    /// Puzzle files, or - for standard input; each puzzle gets an experiment
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Run nothing, and compare the results that --json saved in these files
    #[arg(long, value_name = "F", num_args = 1.., conflicts_with_all = MEASURING_FLAGS)]
    from: Vec<PathBuf>,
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
    /// Print one JSON object for each experiment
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
        self.plot.as_deref().map_or(Ok(()), files::check_svg)?;
        let mut outputs = OutputFiles::new(self.files.iter().chain(&self.from));
        let csv = self.csv.as_ref().map(|path| outputs.open(path)).transpose()?;
        let plot = self.plot.as_ref().map(|path| outputs.open(path)).transpose()?;
        let mut results = Vec::new();
        for path in &self.from {
            results.extend(Measured::read(path)?);
        }
        let exit = if self.from.is_empty() { self.measure(&mut results)? } else { Exit::Done };
        if results.is_empty() {
            return Ok(exit);
        }

        let comparison = Comparison::new(&results);
        comparison.warnings().iter().for_each(output::warn);
        // Each output is tried whatever becomes of the others: the runs may have taken hours.
        let save = |file: OutputFile, content: io::Result<Vec<u8>>| {
            file.save(&content.map_err(Failure::bad_input)?[..])
        };
        let saved = [
            csv.map(|file| save(file, export::csv(&results))),
            plot.map(|file| save(file, plot::svg(&comparison))),
        ];
        let printed = Output::new().conclude(exit, |out| match self.json {
            true => export::json(out, &comparison),
            false => text::text(out, &comparison),
        });
        saved.into_iter().flatten().collect::<Result<(), _>>().and(printed)
    }

    /// Runs an experiment on each puzzle. One that fails is reported, and the others are kept.
    fn measure(&self, results: &mut Vec<Measured>) -> Outcome {
        // A mistake in the last puzzle must not wait for hours of timing.
        let hints = self.source.hints();
        let puzzles = self.source.puzzles(&self.files, &hints)?;
        let puzzles: Vec<_> =
            puzzles.map(|puzzle| self.intervals.narrow(puzzle?)).collect::<Result<_, _>>()?;
        let mut settings = self.control.settings();
        settings.method = self.method.into();
        let strategies: Vec<_> = self.strategy.iter().map(|&name| name.into()).collect();
        let experiment = self.experiment();

        let mut exit = Exit::Done;
        let mut counter = Counter::new(self.control.progress(), "runs");
        for (index, puzzle) in puzzles.iter().enumerate() {
            let on_run = |done, each: usize| {
                counter.show(index * each + done, Some(each.saturating_mul(puzzles.len())))
            };
            let time = || scale::compare(puzzle, &strategies, &experiment, &settings, on_run);
            match signals::watching(time).map_err(failure) {
                Ok(scaling) => results.push(Measured::new(puzzle, scaling)),
                Err(failure) => {
                    counter.clear();
                    let message = format!("{}: {}", printable(&puzzle.name), failure.message);
                    exit = exit.max(output::complain(&Failure { message, ..failure }));
                }
            }
            if signals::is_interrupted() {
                return Ok(Exit::Interrupted);
            }
        }
        Ok(exit)
    }

    fn experiment(&self) -> Experiment {
        let default = Experiment::default();
        Experiment {
            threads: if self.threads.is_empty() { default.threads } else { self.threads.clone() },
            split_depths: self.split_depth.clone(),
            node_budgets: self.node_budget.clone(),
            runs: self.runs,
        }
    }
}

fn failure(error: ScaleError) -> Failure {
    match error {
        ScaleError::Stopped(stopped) => Failure::stopped(stopped),
        ScaleError::Disagreement(..) => Failure::new(Exit::Negative, error),
        _ => Failure::bad_input(error),
    }
}
