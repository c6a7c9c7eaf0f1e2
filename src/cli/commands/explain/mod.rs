//! `explain` says why each puzzle has its verdict.

mod text;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use self::text::ExplanationText;
use crate::cli::args::input::Source;
use crate::cli::args::running::RunArgs;
use crate::cli::batch::Analysis;
use crate::cli::exit::{Exit, Failure, Outcome};
use crate::cli::output::{Output, Writer, files};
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
    running: RunArgs,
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
            let (explanation, exit) = signals::watching(|| self.analyse(&puzzle))?;
            return Output::new().conclude(exit, |it| self.print(it, &puzzle, &explanation));
        }
        self.run_on(&self.source, &self.files, self.json, self.running.control.quiet)
    }
}

impl Analysis for Explain {
    type Findings = Explanation;

    fn analyse(&self, puzzle: &Puzzle) -> Result<(Explanation, Exit), Failure> {
        let filled = self.filled.as_ref().map(|it| self.source.filled(it, puzzle)).transpose()?;
        let options = Options { letters: self.source.letters, filled };
        let settings = self.running.settings_with_progress();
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
        let letters = self.source.letters;
        let is_hint = self.filled.is_some();
        let is_brief = self.running.control.quiet && !is_hint;
        write!(out, "{}", ExplanationText { puzzle, explanation, letters, is_hint, is_brief })
    }
}
