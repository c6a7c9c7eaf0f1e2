//! The file that lets a sweep survive its process. `docs/sweeps.md` describes the format.

mod disk;
mod file;
mod lines;
mod read;
mod rewrite;
mod schema;

pub(super) use file::Journal;
pub(crate) use read::heading;
pub(super) use read::{Contents, Reader};
pub(super) use schema::{Goal, Header, Record, Subject};

/// Solutions are written once they take this much memory, so no line is much longer.
pub(super) const MOST_UNWRITTEN_BYTES: usize = 1 << 20;
