//! Locks and durable writes, on file systems that may have neither.

use std::cell::Cell;
use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::engine::Options;

/// The file system under one journal. Each feature that it lacks gives one warning.
pub(super) struct Disk {
    path: PathBuf,
    options: Options,
    has_locks: Cell<bool>,
    has_sync: Cell<bool>,
    has_modes: Cell<bool>,
}

impl Disk {
    pub fn new(path: &Path, options: &Options) -> Self {
        let [has_locks, has_sync, has_modes] = [true; 3].map(Cell::new);
        Self { path: path.to_owned(), options: options.clone(), has_locks, has_sync, has_modes }
    }

    pub fn warn(&self, warning: impl std::fmt::Display) {
        self.options.warn(format_args!("{}: {warning}", self.path.display()));
    }

    /// False only if another process holds the lock. Cluster file systems refuse locks with all
    /// kinds of errors: NFS without lockd with ENOLCK, and Cray DVS with 524.
    pub fn try_lock(&self, file: &File) -> bool {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return false,
            Err(TryLockError::Error(cause)) if self.has_locks.replace(false) => self.warn(format!(
                "cannot lock the journal ({cause}); going on, so make sure that no other process writes it"
            )),
            _ => {}
        }
        true
    }

    /// A write that failed late shows up here, so only a lack of support is forgiven.
    pub fn sync(&self, file: &File) -> io::Result<()> {
        match file.sync_data() {
            Err(cause) if is_unsupported(&cause) => {
                if self.has_sync.replace(false) {
                    self.warn(format!(
                        "cannot sync the journal ({cause}); going on, but a power cut may lose more work"
                    ));
                }
                Ok(())
            }
            other => other,
        }
    }

    pub fn copy_permissions(&self, from: &File, to: &File) {
        if let Err(cause) = from.metadata().and_then(|old| to.set_permissions(old.permissions()))
            && self.has_modes.replace(false)
        {
            self.warn(format!("cannot keep the journal's permissions ({cause}); going on"));
        }
    }

    /// Makes a new name durable, on the systems that allow it.
    pub fn sync_folder(&self) {
        if let Some(folder) = self.path.canonicalize().ok().as_deref().and_then(Path::parent) {
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
    }
}

/// Waits until a file is on disk, where the file system can tell.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    file.sync_data().or_else(|cause| if is_unsupported(&cause) { Ok(()) } else { Err(cause) })
}

fn is_unsupported(error: &io::Error) -> bool {
    /// Linux's own ENOTSUPP, which is not meant to leave the kernel but does.
    const ENOTSUPP: i32 = 524;
    #[cfg(unix)]
    let codes = [libc::ENOTSUP, libc::EOPNOTSUPP, libc::ENOTTY, ENOTSUPP];
    #[cfg(not(unix))]
    let codes = [ENOTSUPP];
    matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
        || error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_a_lack_of_support_is_forgiven() {
        let forgiven = |code| is_unsupported(&io::Error::from_raw_os_error(code));
        assert!([libc::ENOTSUP, libc::ENOSYS, libc::EINVAL, 524].into_iter().all(forgiven));
        assert!(![libc::EIO, libc::ENOSPC, libc::EDQUOT, libc::ESTALE].into_iter().any(forgiven));
    }
}
