//! The file of `--trace`: a timeline that is written as the search runs.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;

use super::files::{self, OutputFile};
use super::provenance::Provenance;
use crate::Settings;
use crate::cli::exit::Failure;
use crate::engine::Trace;
use crate::engine::scale::Machine;
use crate::puzzle::Puzzle;

pub struct TraceFile {
    path: PathBuf,
    trace: Arc<Trace>,
}

impl TraceFile {
    /// Starts the timeline, and has `settings` write to it.
    pub fn start(file: OutputFile, puzzle: &Puzzle, settings: &mut Settings) -> Self {
        let path = file.path().to_owned();
        let Provenance { version, command } = Provenance::of_this_run();
        let details = json!({"machine": Machine::this(), "version": version, "command": command});
        let trace = Arc::new(Trace::new(file));
        trace.describe(&puzzle.name, &details);
        settings.engine.trace = Some(trace.clone());
        Self { path, trace }
    }

    pub fn finish(self) -> Result<(), Failure> {
        self.trace.finish().map_err(|cause| files::unwritable(&self.path, &cause))
    }
}
