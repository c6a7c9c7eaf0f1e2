//! The file that lets a sweep survive its process. `docs/journals.md` describes the format.

mod checksum;
mod compact;
mod disk;
mod file;
mod read;
mod results;
mod schema;
mod stacks;

pub(crate) use self::disk::sync;
pub(super) use self::file::{Journal, Resumed, write_new};
pub(crate) use self::read::header;
pub(super) use self::read::{Contents, Reader};
pub(crate) use self::results::ResultJournal;
pub(crate) use self::schema::Goal;
pub(super) use self::schema::{Header, Part, Record, Round, Split, Subject, Unit, fingerprint};

/// Solutions are written once they take this much memory, so no line is much longer.
pub(super) const MAX_UNWRITTEN_BYTES: usize = 1 << 20;
