//! `clues`

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::exit::{Exit, Outcome};
use super::figures::table;
use super::flags::Workers;
use super::input::Source;
use super::output::{self, Output};
use super::signals;
use knightsweep::render::words::{counted, numeral, printable};
use knightsweep::setter::{self, ClueUse};

#[derive(Args)]
#[command(after_help = "Example:\n  knightsweep clues --example knight-moves-7")]
pub(super) struct Clues {
    /// The puzzle file, or - for standard input
    puzzle: Option<PathBuf>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    workers: Workers,
}

impl Clues {
    pub fn run(self) -> Outcome {
        let puzzle = self.source.puzzle(self.puzzle.as_ref())?;
        let clues = signals::watching(|| setter::clues(&puzzle, &self.workers.settings()))?;
        Output::new().conclude(Exit::Done, |out| {
            if self.json {
                return output::json_about(out, &puzzle, json!({"clues": clues}));
            }
            let spare = clues.iter().filter(|clue| !clue.needed).count();
            let caution =
                if spare > 1 { " (one at a time: without one, another may be needed)" } else { "" };
            writeln!(
                out,
                "{}: {spare} of {} spare{caution}",
                printable(&puzzle.name),
                counted(clues.len() as u64, "clue")
            )?;
            let value = |value: u32| {
                u16::try_from(value)
                    .map_or_else(|_| value.to_string(), |value| numeral(value, self.source.letters))
            };
            let row = |clue: &ClueUse| {
                vec![
                    clue.square.to_string(),
                    clue.value.map_or("?".to_owned(), value),
                    if clue.needed { "needed" } else { "spare" }.to_owned(),
                ]
            };
            write!(
                out,
                "{}",
                table(
                    &["square", "clue", "uniqueness"],
                    &clues.iter().map(row).collect::<Vec<_>>()
                )
            )
        })
    }
}
