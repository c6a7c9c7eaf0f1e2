//! The puzzles of a batch, as they arrive.
//!
//! A program that writes to a pipe may wait for one answer before it sends the next puzzle. So a
//! pipe is read on a thread of its own, and a batch can ask what has come without waiting for more.

use std::iter::Peekable;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crossbeam::channel::{self, Receiver, RecvTimeoutError};
use same_file::Handle;

use crate::cli::args::input::{Puzzles, Source};
use crate::cli::exit::Failure;
use crate::cli::output::{Output, files};
use crate::cli::signals;
use crate::format::Hints;
use crate::puzzle::Puzzle;

/// How far a pipe is read ahead of the search.
const MAX_WAITING: usize = 256;
/// A pipe that stays open this long after its first puzzle is taken for a batch.
const CLOSING_TIME: Duration = Duration::from_millis(50);

type Arrival = Result<Puzzle, Failure>;

pub(super) enum Arrivals<'a> {
    /// From regular files, or from no file, which never keep a reader waiting.
    Ready(Peekable<Puzzles<'a>>),
    Piped {
        receiver: Receiver<Arrival>,
        peeked: Option<Box<Arrival>>,
        /// Flushed before each wait.
        output: Output,
    },
}

impl<'a> Arrivals<'a> {
    pub fn new(
        source: &Source,
        files: &'a [PathBuf],
        hints: &'a Hints,
        output: &Output,
    ) -> Result<Self, Failure> {
        // This checks the flags, and reads no file yet.
        let puzzles = source.puzzles(files, hints)?;
        if !files.iter().any(|path| is_pipe(path)) {
            return Ok(Self::Ready(puzzles.peekable()));
        }
        let (sender, receiver) = channel::bounded(MAX_WAITING);
        let source = source.clone();
        let files = files.to_vec();
        let read = move || {
            let hints = source.hints();
            let mut puzzles = source.puzzles(&files, &hints).into_iter().flatten();
            puzzles.all(|puzzle| sender.send(puzzle).is_ok())
        };
        // It is never joined, since the program may end while the pipe is open.
        std::thread::Builder::new()
            .spawn(read)
            .map_err(|cause| Failure::bad_input(format!("cannot start a thread: {cause}")))?;
        Ok(Self::Piped { receiver, peeked: None, output: output.clone() })
    }

    /// Whether no puzzle is left. False of a pipe that is still open.
    pub fn has_ended(&mut self) -> bool {
        match self {
            Self::Ready(puzzles) => puzzles.peek().is_none(),
            Self::Piped { peeked: Some(_), .. } => false,
            Self::Piped { receiver, peeked, .. } => match receiver.recv_timeout(CLOSING_TIME) {
                Ok(puzzle) => {
                    *peeked = Some(Box::new(puzzle));
                    false
                }
                Err(cause) => cause == RecvTimeoutError::Disconnected,
            },
        }
    }

    /// The next puzzle, if there is no need to wait for it.
    pub fn next_ready(&mut self) -> Option<Arrival> {
        match self {
            Self::Ready(puzzles) => puzzles.next(),
            Self::Piped { receiver, peeked, .. } => {
                peeked.take().map(|puzzle| *puzzle).or_else(|| receiver.try_recv().ok())
            }
        }
    }
}

impl Iterator for Arrivals<'_> {
    type Item = Arrival;

    fn next(&mut self) -> Option<Arrival> {
        match (self.next_ready(), self) {
            (None, Self::Piped { receiver, output, .. }) => {
                output.flush();
                signals::waiting(|| receiver.recv().ok())
            }
            (puzzle, _) => puzzle,
        }
    }
}

/// A terminal or a socket counts as a pipe.
fn is_pipe(path: &Path) -> bool {
    let metadata = match files::is_dash(path) {
        true => Handle::stdin().and_then(|stdin| stdin.as_file().metadata()),
        false => path.metadata(),
    };
    metadata.is_ok_and(|metadata| !metadata.is_file())
}
