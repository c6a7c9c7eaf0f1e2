//! A batch for a command that makes many searches of each puzzle.

use std::io::{self, Write};
use std::path::PathBuf;

use super::args::input::Source;
use super::exit::{Exit, Failure, Outcome};
use super::output::{self, Output, Writer};
use super::signals;
use crate::puzzle::Puzzle;

pub(super) trait Study: Sized {
    type Findings;

    fn study(&self, puzzle: &Puzzle) -> Result<(Self::Findings, Exit), Failure>;

    fn print(&self, out: &mut Writer, puzzle: &Puzzle, findings: &Self::Findings)
    -> io::Result<()>;

    /// Takes the puzzles in turn. One that fails is reported, and the rest go on.
    fn run_on(&self, source: &Source, files: &[PathBuf], is_json: bool, is_brief: bool) -> Outcome {
        let (hints, output) = (source.hints(), Output::new());
        let mut puzzles = source.puzzles(files, &hints, Some(output.clone()))?.peekable();
        let (mut exit, mut is_batch) = (Exit::Done, false);
        while let Some(puzzle) = puzzles.next() {
            if is_batch && !is_json && !is_brief {
                output.write(exit, |out| writeln!(out))?;
            }
            is_batch = is_batch || puzzles.peek().is_some();
            let study = |puzzle| Ok((signals::watching(|| self.study(&puzzle))?, puzzle));
            match puzzle.and_then(study) {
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
