//! `scale`

mod export;
mod plot;
mod text;

use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use self::plot::Curve;
use super::exit::{Exit, Failure, Outcome};
use super::files;
use super::flags::{self, Clock, Method};
use super::input::Source;
use super::output::{self, Output};
use super::progress::Counter;
use knightsweep::puzzle::Puzzle;
use knightsweep::scale::{Experiment, Run, ScaleError, Scaling};

#[derive(Args)]
#[command(after_help = "Examples:
  knightsweep scale --example towers-1s --plot scaling.svg --csv scaling.csv
  knightsweep scale --kind knight --board 5x8 --threads 1,2,4 --split-depth 4,8 --node-budget off")]
pub(super) struct Scale {
    /// The puzzle file, or - for standard input
    puzzle: Option<PathBuf>,
    /// Thread counts; 1 is always added [default: 1, 2, 4, ... up to all cores]
    #[arg(short = 'j', long, value_name = "LIST", value_delimiter = ',', value_parser = flags::threads)]
    threads: Vec<NonZeroUsize>,
    /// Split depths [default: chosen from the puzzle]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    split_depth: Vec<usize>,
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
    method: Method,
    #[command(flatten)]
    clock: Clock,
}

impl Scale {
    pub fn run(self) -> Outcome {
        let puzzle = self.method.narrow(self.source.puzzle(self.puzzle.as_ref())?)?;
        files::check_writable(self.csv.iter().chain(&self.plot), &self.puzzle)?;
        let settings = self.method.apply(self.clock.settings());
        let mut experiment = Experiment::default();
        (experiment.split_depths, experiment.runs) = (self.split_depth.clone(), self.runs);
        if !self.threads.is_empty() {
            experiment.threads = self.threads.clone();
        }
        let mut counter = Counter::new(self.clock.progress(), "runs");
        let scaling = super::signals::watching(|| {
            knightsweep::scale::scale(&puzzle, &experiment, &settings, move |done, total| {
                counter.show(done, Some(total))
            })
        });
        let scaling = scaling.map_err(|error| match error {
            ScaleError::Stopped(stopped) => Failure::stopped(stopped),
            ScaleError::Disagreement(..) => Failure::new(Exit::Negative, error),
            _ => Failure::bad_input(error),
        })?;

        scaling.warnings.iter().for_each(output::warn);
        // Each output is tried whatever becomes of the others: the runs may have taken hours.
        let save = |path: &Option<PathBuf>, make: &dyn Fn() -> io::Result<Vec<u8>>| {
            path.as_ref().map_or(Ok(Exit::Done), |path| {
                files::save(path, &make().map_err(Failure::bad_input)?)
            })
        };
        let saved = [
            save(&self.csv, &|| export::csv(&puzzle, &self.method, &scaling)),
            save(&self.plot, &|| picture(&puzzle, &scaling)),
        ];
        let print = |out: &mut output::Writer| {
            if self.json {
                output::json_about(out, &puzzle, &scaling)
            } else {
                text::text(out, &puzzle, &scaling)
            }
        };
        let printed = Output::new().conclude(Exit::Done, print);
        saved.into_iter().try_for_each(|outcome| outcome.map(drop)).and(printed)
    }
}

fn by_depth(scaling: &Scaling) -> impl Iterator<Item = &[Run]> {
    scaling.runs.chunk_by(|a, b| a.split_depth == b.split_depth)
}

fn projections(scaling: &Scaling, split_depth: usize) -> Vec<(usize, f64)> {
    let projected =
        scaling.projected.iter().filter(|projection| projection.split_depth == split_depth);
    projected.map(|projection| (projection.threads, projection.efficiency)).collect()
}

fn picture(puzzle: &Puzzle, scaling: &Scaling) -> io::Result<Vec<u8>> {
    let curve = |runs: &[Run], points| Curve {
        label: format!("split depth {}", runs[0].split_depth),
        points,
    };
    let measured: Vec<_> = by_depth(scaling)
        .map(|runs| curve(runs, runs.iter().map(|run| (run.threads, run.speedup)).collect()))
        .collect();
    let projected: Vec<_> = by_depth(scaling)
        .map(|runs| curve(runs, projections(scaling, runs[0].split_depth)))
        .collect();
    plot::scaling(&puzzle.name, &measured, &projected).map(String::into_bytes)
}
