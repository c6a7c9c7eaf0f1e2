//! `count` counts the solutions of each puzzle.

mod estimate;

use std::path::PathBuf;

use clap::Args;

use crate::cli::args::boards::Size;
use crate::cli::args::input::Source;
use crate::cli::args::running::mebibytes;
use crate::cli::args::search::{MethodName, SearchArgs};
use crate::cli::batch::{Batch, ReportFormat};
use crate::cli::exit::{Failure, Outcome};
use crate::cli::output::Output;
use crate::cli::output::csv_table::Rows;
use crate::cli::output::files::OutputFiles;
use crate::cli::output::report::Style;
use crate::puzzle::{Puzzle, Rules, UpTo};
use crate::{Series, Settings};

#[derive(Args)]
#[command(after_help = "Examples:
  knightsweep count --kind knight --board 6x6
  knightsweep count --kind knight --board 8x8 --closed --estimate
  knightsweep count --kind knight --board 5x6..5x40 --closed --b-file
  knightsweep count --kind knight --board 7x7 --shard 3/8 --journal 3.journal")]
pub struct Count {
    /// Puzzle files (TOML, JSON Lines or typed grids), or - for standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How to count
    #[arg(long, default_value = "auto")]
    method: MethodName,
    /// The most that the frontier may hold; less is slower [default: half of what is free]
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    memory_cap: Option<usize>,
    /// Print `n count` lines for the OEIS: the growing side of --board, and the undirected count,
    /// or with --up-to the classes
    #[arg(long, requires = "board", conflicts_with_all = ["json", "estimate", "shard", "longest"])]
    b_file: bool,
    /// Count a second time by another route; if the two differ, there is no verdict
    #[arg(long, conflicts_with_all = ["estimate", "shard"])]
    confirm: bool,
    /// Predict the nodes, time, memory and solutions; with --journal, what is left
    #[arg(long, conflicts_with = "trace")]
    estimate: bool,
    /// The seed of the probes
    #[arg(long, default_value = "0", requires = "estimate")]
    seed: u64,
    /// Write a row for each puzzle to this file
    #[arg(long, value_name = "F", conflicts_with = "estimate")]
    csv: Option<PathBuf>,
    /// Print one JSON object for each puzzle
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    search_args: SearchArgs,
}

impl Count {
    pub fn run(self) -> Outcome {
        let mut settings = self.search_args.settings_for(self.method)?;
        settings.confirm = self.confirm;
        settings.frontier_memory = self.memory_cap;
        if self.estimate {
            return estimate::run(
                &self.source,
                &self.files,
                &self.search_args,
                &settings,
                self.seed,
                self.json,
            );
        }
        let series = Series::default();
        let boards = self.source.board.and_then(Size::flat);
        if self.b_file && boards.is_none() {
            return Err(Failure::bad_input(
                "--b-file needs a flat --board, since a box cannot grow",
            ));
        }
        let is_series = boards.is_some_and(|boards| boards.only().is_none());
        let shares_journal = is_series && settings.engine.shard.is_none();
        if let Some(journal) = settings.engine.journal.as_ref().filter(|_| shares_journal) {
            OutputFiles::new(&self.files).reserve_journal(journal)?;
            series.open(journal, &settings)?;
        }
        let search = |puzzle: &Puzzle, settings: &Settings| {
            let mut settings = settings.clone();
            if self.b_file && needs_classes_for_undirected(puzzle) {
                settings.up_to.get_or_insert(UpTo::Numbering);
            }
            Ok(match is_series {
                true => series.count(puzzle, &settings)?,
                false => crate::count(puzzle, &settings)?,
            })
        };
        let rows = Rows::of_puzzles(settings.longest);
        let batch = Batch {
            args: &self.search_args,
            settings,
            output: Output::new(),
            style: Style::new(self.search_args.running.control.quiet, false),
            format: boards
                .filter(|_| self.b_file)
                .map_or(ReportFormat::new(self.json), ReportFormat::BFile),
            csv: self.csv.as_ref().map(|path| (path, rows)),
            runs_in_turn: is_series,
            shares_journal,
            search: &search,
            failing: &[],
        };
        batch.run(&self.source, &self.files)
    }
}

/// Whether the undirected tours must be counted as classes, because a plain count is no fixed
/// multiple of them. On an open path, a given end already fixes the direction.
fn needs_classes_for_undirected(puzzle: &Puzzle) -> bool {
    let Rules::Tour(tour) = &puzzle.rules else { return false };
    tour.numberings_per_tour().is_none() && (tour.is_closed() || puzzle.clues().is_empty())
}
