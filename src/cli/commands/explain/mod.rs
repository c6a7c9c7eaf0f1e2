//! `explain`

mod text;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use self::text::Page;
use crate::cli::args::flags::Workers;
use crate::cli::args::input::Source;
use crate::cli::exit::{Exit, Failure, Outcome};
use crate::cli::in_turn::Study;
use crate::cli::output::{Output, Writer, files, progress};
use crate::cli::{output, signals};
use crate::engine::Verdict;
use crate::explain;
use crate::explain::{Explanation, Options};
use crate::puzzle::Puzzle;

#[derive(Args)]
#[command(after_help = "Examples:
  knightsweep explain --example knight-moves-7
  knightsweep explain newspaper.txt --kind hidato
  knightsweep explain newspaper.txt --kind hidato --filled so-far.txt")]
pub struct Explain {
    /// Puzzle files (TOML, JSON Lines or typed grids), or - for standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A half-done copy of a tour: show its mistakes or the next number, and no more
    #[arg(long, value_name = "GRID")]
    filled: Option<PathBuf>,
    /// Print one JSON object for each puzzle
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    workers: Workers,
}

impl Explain {
    pub fn run(self) -> Outcome {
        if let Some(filled) = &self.filled {
            if self.files.len() > 1 {
                return Err(Failure::bad_input(
                    "--filled goes with one puzzle, but there are several",
                ));
            }
            if files::is_dash(filled) && self.files.contains(filled) {
                return Err(Failure::bad_input("the puzzle and --filled cannot both be -"));
            }
            let puzzle = self.source.puzzle(self.files.first())?;
            let (explanation, exit) = signals::watching(|| self.study(&puzzle))?;
            return Output::new().conclude(exit, |it| self.print(it, &puzzle, &explanation));
        }
        self.run_on(&self.source, &self.files, self.json, self.workers.clock.quiet)
    }
}

impl Study for Explain {
    type Findings = Explanation;

    fn study(&self, puzzle: &Puzzle) -> Result<(Explanation, Exit), Failure> {
        let filled = self.filled.as_ref().map(|it| self.source.filled(it, puzzle)).transpose()?;
        let options = Options { letters: self.source.letters, filled };
        let settings =
            progress::shown(&self.workers.settings(), self.workers.clock.progress(), None);
        let explanation = explain::explain(puzzle, &options, &settings)?;
        let exit = match (explanation.stopped, explanation.verdict) {
            (Some(stopped), _) => stopped.into(),
            (None, Verdict::None) => Exit::Negative,
            (None, _) => Exit::Done,
        };
        Ok((explanation, exit))
    }

    fn print(
        &self,
        out: &mut Writer,
        puzzle: &Puzzle,
        explanation: &Explanation,
    ) -> io::Result<()> {
        if self.json {
            return output::json_about(out, puzzle, explanation);
        }
        let (letters, is_hint) = (self.source.letters, self.filled.is_some());
        let is_brief = self.workers.clock.quiet && !is_hint;
        write!(out, "{}", Page { puzzle, explanation, letters, is_hint, is_brief })
    }
}
