//! Takes puzzles one at a time, for `explain` and `clues`, which run many searches on each.

use std::io::{self, Write};
use std::path::PathBuf;

use super::arrivals::Arrivals;
use crate::cli::args::input::Source;
use crate::cli::exit::{Exit, Failure, Outcome};
use crate::cli::output::{self, Output, Writer};
use crate::cli::signals;
use crate::puzzle::Puzzle;

/// A command that works something out about a puzzle, and prints it.
pub trait Analysis: Sized {
    type Findings;

    fn analyse(&self, puzzle: &Puzzle) -> Result<(Self::Findings, Exit), Failure>;

    fn print(&self, out: &mut Writer, puzzle: &Puzzle, findings: &Self::Findings)
    -> io::Result<()>;

    fn run_on(&self, source: &Source, files: &[PathBuf], is_json: bool, is_brief: bool) -> Outcome {
        let hints = source.hints();
        let output = Output::new();
        let mut puzzles = Arrivals::new(source, files, &hints, &output)?;
        let mut exit = Exit::Done;
        let mut is_batch = false;
        while let Some(puzzle) = puzzles.next() {
            if is_batch && !is_json && !is_brief {
                output.write(exit, |out| writeln!(out))?;
            }
            is_batch = is_batch || !puzzles.has_ended();
            let analyse = |puzzle| Ok((signals::watching(|| self.analyse(&puzzle))?, puzzle));
            match puzzle.and_then(analyse) {
                Ok(((findings, own), puzzle)) => {
                    exit =
                        output.conclude(exit.max(own), |it| self.print(it, &puzzle, &findings))?;
                }
                Err(failure) => {
                    output.flush();
                    exit = exit.max(output::complain(&failure));
                    if is_batch && is_json {
                        output.conclude(exit, |out| output::json_failure(out, &failure))?;
                    }
                }
            }
            if signals::is_interrupted() {
                return Ok(Exit::Interrupted);
            }
        }
        Ok(exit)
    }
}
