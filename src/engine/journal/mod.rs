//! The file that lets a sweep survive its process. `docs/journals.md` describes the format.

mod disk;
mod file;
mod lines;
mod read;
mod rewrite;
mod schema;

pub(super) use file::{Journal, Resumed, write_new};
pub(super) use read::{Contents, Reader};
pub(crate) use read::{Heading, heading};
pub(super) use schema::{Deal, Goal, Header, Part, Record, Subject, fingerprint};

/// Solutions are written once they take this much memory, so no line is much longer.
pub(super) const MOST_UNWRITTEN_BYTES: usize = 1 << 20;
