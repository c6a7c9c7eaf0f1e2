//! The file that lets a sweep survive its process. `docs/sweeps.md` describes the format.

mod file;
mod lines;
mod read;
mod schema;

pub(super) use file::Journal;
pub(crate) use read::heading;
pub(super) use read::{Contents, Reader};
pub(super) use schema::{Goal, Header, Record};
