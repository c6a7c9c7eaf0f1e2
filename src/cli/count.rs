//! `count`

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::batch::Batch;
use super::exit::{Exit, Failure, Outcome};
use super::flags::Sweep;
use super::input::Source;
use super::output::{self, Output};
use super::text::{self, Style};
use crate::engine::Range;
use crate::puzzle::Puzzle;
use crate::render::printable;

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
    #[arg(long)]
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
            let (hints, mut exit) = (self.source.hints(), Exit::Done);
            for puzzle in self.source.puzzles(&self.files, &hints, None)? {
                let outcome =
                    puzzle.and_then(|puzzle| self.predict(&self.sweep.method.narrow(puzzle)?));
                exit = exit.max(outcome.or_else(|failure| {
                    let exit = failure.report();
                    Output::plain().conclude(exit, |out| {
                        if self.json { output::json_failure(out, &failure) } else { Ok(()) }
                    })
                })?);
            }
            return Ok(exit);
        }
        let batch = Batch {
            sweep: &self.sweep,
            settings: self.sweep.settings(),
            style: Style { is_brief: self.sweep.workers.clock.quiet, letters: false },
            json: self.json,
            progress: self.sweep.workers.clock.progress(),
            has_large_reports: false,
            search: &crate::count,
            judge: &|_| Exit::Done,
        };
        batch.run(&self.source, &self.files)
    }

    fn predict(&self, puzzle: &Puzzle) -> Outcome {
        let (name, settings) = (printable(&puzzle.name), self.sweep.settings());
        let estimate = crate::estimate(puzzle, self.seed, &settings)?;
        let estimate = estimate.ok_or_else(|| {
            Failure::new(
                Exit::Incomplete,
                format!("{name}: no probe finished in time; allow more with --time-limit"),
            )
        })?;
        Output::new(self.json).conclude(Exit::Done, |out| {
            if self.json {
                return output::json_about(out, puzzle, json!({"estimate": estimate}));
            }
            let span = |range: Range, show: fn(f64) -> String| {
                format!(
                    "{} to {} (best guess {})",
                    show(range.low),
                    show(range.high),
                    show(range.estimate)
                )
            };
            let share = settings
                .engine
                .shard
                .map_or(String::new(), |shard| format!(", for each of {} shards", shard.count()));
            writeln!(
                out,
                "{name}: estimate from {}",
                text::counted(estimate.probes as u64, "random probe")
            )?;
            writeln!(out, "  nodes: {}", span(estimate.nodes, text::rounded))?;
            writeln!(
                out,
                "  time:  {} on {}{share}",
                span(estimate.seconds, text::duration),
                text::counted(estimate.threads as u64, "thread")
            )
        })
    }
}
