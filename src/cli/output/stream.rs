//! `solve --stream`: writes each solution as a JSON line, from the thread that found it.
//!
//! Nothing is queued, so a full pipe holds the search back.

use std::io::Write;
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::Duration;

use super::Output;
use crate::cli::exit::{Exit, Failure};
use crate::cli::signals;
use crate::puzzle::Puzzle;
use crate::solve::SolutionJson;
use crate::{Report, Settings};

/// After a signal, a reader that takes nothing for this long goes without the report.
const MAX_STALL: Duration = Duration::from_secs(1);

pub struct SolutionStream(Output);

impl SolutionStream {
    pub fn new(output: &Output) -> Self {
        // A parent that sends a signal and then waits, without reading, would wait for ever.
        let writer = output.writer.clone();
        let end_if_stalled = move || {
            while !signals::is_interrupted() || writer.try_lock_for(MAX_STALL).is_some() {
                std::thread::sleep(MAX_STALL / 10);
            }
            std::process::exit(Exit::Interrupted.code().into())
        };
        // The stream is right without it.
        let _ = std::thread::Builder::new().spawn(end_if_stalled);
        Self(output.clone())
    }

    /// Prints the puzzle's solutions. Its report is left to the caller.
    pub fn solve(
        &self,
        puzzle: &Puzzle,
        limit: Option<usize>,
        settings: &Settings,
    ) -> Result<Report, Failure> {
        let failure = OnceLock::new();
        let report = crate::stream(puzzle, limit, settings, &|solution| {
            // Only the writing needs the lock.
            let line = serde_json::to_vec(&SolutionJson(solution, puzzle));
            let written = self.0.conclude(Exit::Done, |out| {
                out.write_all(&line?)?;
                writeln!(out)
            });
            match written.map_err(|cause| failure.get_or_init(|| cause)) {
                Ok(_) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        })?;
        failure.into_inner().map_or(Ok(report), Err)
    }
}
