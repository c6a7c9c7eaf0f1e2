//! The engine's errors: a journal or the threads failed.

use std::io;
use std::path::{Path, PathBuf};

/// A search could not be run or recorded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A journal could not be read or written.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The journal.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file is not a journal of this search, is damaged, or is in use. It was left untouched.
    #[error("{}: {cause}", path.display())]
    Journal {
        /// The file.
        path: PathBuf,
        /// Why it was refused.
        cause: String,
    },
    /// There was no started journal to merge.
    #[error("none of the journals holds any work yet")]
    NothingToMerge,
    /// The worker threads could not be started.
    #[error("cannot start {threads} threads: {cause}")]
    Threads {
        /// How many were asked for.
        threads: usize,
        /// What the system said.
        cause: String,
    },
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }

    pub(crate) fn unstorable(path: &Path) -> impl Fn(serde_json::Error) -> Self {
        move |cause| Self::refusal(path, format!("JSON cannot hold a fact or a solution: {cause}"))
    }

    pub(crate) fn refusal(path: &Path, cause: impl Into<String>) -> Self {
        Self::Journal { path: path.to_owned(), cause: cause.into() }
    }
}
