//! `--trace`

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use super::files;
use super::provenance::Provenance;
use crate::Settings;
use crate::cli::exit::Failure;
use crate::engine::Trace;
use crate::engine::scale::Machine;
use crate::puzzle::Puzzle;

/// Unlike other outputs it is written in place, so that a search that is killed leaves its trace.
pub struct TraceFile<'a> {
    path: &'a Path,
    trace: Arc<Trace>,
}

impl<'a> TraceFile<'a> {
    /// Starts the file, and has `settings` write to it.
    pub fn create(
        path: &'a PathBuf,
        inputs: &[PathBuf],
        puzzle: &Puzzle,
        settings: &mut Settings,
    ) -> Result<Self, Failure> {
        if files::is_dash(path) {
            return Err(Failure::bad_input("--trace needs a file: standard output has the report"));
        }
        files::check_writable(settings.engine.journal.iter().chain([path]), inputs)?;
        let (Provenance { version, command }, machine) =
            (Provenance::of_this_run(), Machine::this());
        let file = File::create(path).map_err(|cause| files::unwritable(path, &cause))?;
        let trace = Arc::new(Trace::new(file));
        let details = json!({"machine": machine, "version": version, "command": command});
        trace.describe(&puzzle.name, &details);
        settings.engine.trace = Some(trace.clone());
        Ok(Self { path, trace })
    }

    pub fn finish(self) -> Result<(), Failure> {
        self.trace.finish().map_err(|cause| files::unwritable(self.path, &cause))
    }
}
