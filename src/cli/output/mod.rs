//! Everything that the program writes. This file has standard output and standard error.

pub mod csv_table;
pub mod figures;
pub mod files;
pub mod progress;
pub mod provenance;
pub mod report;
pub mod stream;
pub mod trace;

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Serialize;

use super::exit::{Exit, Failure, Outcome};
use crate::puzzle::Puzzle;

/// Buffered standard output. Clones share the buffer, so that whoever is about to wait can flush.
#[derive(Clone)]
pub struct Output {
    writer: Arc<Mutex<Writer>>,
    /// Whether work goes on after the reader has gone, because results also go to a file.
    pub outlives_reader: bool,
}

impl Output {
    pub fn new() -> Self {
        // Older Windows consoles need colour codes translated.
        Self::to(if has_colour() { Box::new(anstream::stdout()) } else { Box::new(io::stdout()) })
    }

    /// For a report whose place is taken by something else.
    pub fn nowhere() -> Self {
        Self::to(Box::new(io::sink()))
    }

    fn to(stream: Box<dyn Write + Send>) -> Self {
        let writer = Arc::new(Mutex::new(BufWriter::with_capacity(1 << 16, stream)));
        Self { writer, outlives_reader: false }
    }

    /// A closed pipe ends the program quietly, with `exit`.
    pub fn write(
        &self,
        exit: Exit,
        write: impl FnOnce(&mut Writer) -> io::Result<()>,
    ) -> Result<(), Failure> {
        write(&mut self.writer.lock()).or_else(|cause| match cause.kind() {
            io::ErrorKind::BrokenPipe if self.outlives_reader => Ok(()),
            io::ErrorKind::BrokenPipe => Err(Failure::new(exit, "")),
            _ => Err(Failure::bad_input(format!("cannot write to standard output: {cause}"))),
        })
    }

    /// Writes and flushes, and then gives `exit`.
    pub fn conclude(
        &self,
        exit: Exit,
        write: impl FnOnce(&mut Writer) -> io::Result<()>,
    ) -> Outcome {
        self.write(exit, |out| write(out).and_then(|()| out.flush())).map(|()| exit)
    }

    /// A failure here comes back at the next write.
    pub fn flush(&self) {
        let _ = self.writer.lock().flush();
    }
}

/// Whether standard output is a terminal that wants colour.
pub fn has_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

pub type Writer = BufWriter<Box<dyn Write + Send>>;

pub fn json_line(out: &mut Writer, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// Stands in for a bad puzzle's report, so that line n still belongs to puzzle n.
pub fn json_failure(out: &mut Writer, failure: &Failure) -> io::Result<()> {
    json_line(out, &serde_json::json!({"format": crate::Report::FORMAT, "error": failure.message}))
}

/// The keys that every JSON object starts with, and then those of `body`.
pub fn json_about(out: &mut Writer, puzzle: &Puzzle, body: impl Serialize) -> io::Result<()> {
    #[derive(Serialize)]
    struct About<'a, T> {
        format: u32,
        puzzle: &'a str,
        kind: &'a str,
        #[serde(flatten)]
        body: T,
    }
    json_line(
        out,
        &About { format: crate::Report::FORMAT, puzzle: &puzzle.name, kind: puzzle.kind(), body },
    )
}

/// A line on standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn note(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

pub fn warn(warning: impl Display) {
    note(format_args!("warning: {warning}"));
}

/// Says what went wrong, and gives the exit status for it.
pub fn complain(failure: &Failure) -> Exit {
    if !failure.message.is_empty() {
        note(format_args!("error: {}", failure.message));
    }
    failure.exit
}
