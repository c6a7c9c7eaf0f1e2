//! Owning a journal: the lock, durable appends, and rewriting it when it has grown.

use std::fs::{File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::lines::Chain;
use super::{Contents, Goal, Header, Reader, Record};
use crate::engine::split::Split;
use crate::engine::{Error, Shard};

/// A journal is rewritten when it is twice as long as after the last rewrite, plus this.
const SLACK_BYTES: u64 = 1 << 20;

pub(in crate::engine) struct Journal {
    path: PathBuf,
    file: File,
    chain: Chain,
    length: u64,
    compact_length: u64,
}

impl Journal {
    /// Opens or creates the file and takes it for this process. The system drops the lock when
    /// the process dies, so none is ever stale.
    pub fn lock(path: &Path) -> Result<Self, Error> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Error::refusal(path, "a journal must be a regular file"));
        }
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = file.map_err(Error::io(path))?;
        // If the path now names another file, its owner rewrote it while we were opening it.
        let is_current =
            || io::Result::Ok(Handle::from_file(file.try_clone()?)? == Handle::from_path(path)?);
        if !try_lock(&file)
            .and_then(|locked| Ok(locked && is_current()?))
            .map_err(Error::io(path))?
        {
            return Err(Error::refusal(path, "another process is using this journal"));
        }
        Ok(Self {
            path: path.to_owned(),
            file,
            chain: Chain::default(),
            length: 0,
            compact_length: 0,
        })
    }

    /// What the journal holds, if it was started for this very search.
    pub fn resume<F: Clone + DeserializeOwned, S: DeserializeOwned>(
        &mut self,
        identity: &str,
        goal: Goal,
        shard: Option<Shard>,
    ) -> Result<Option<Contents<F, S>>, Error> {
        let mut reader = Reader::new(&self.path, &self.file);
        let Some(header) = reader.header()? else { return Ok(None) };
        let share = |shard: Option<Shard>| {
            shard.map_or("the whole search".to_owned(), |shard| format!("shard {shard}"))
        };
        let mismatch = if header.problem != identity {
            Some(format!("belongs to another puzzle, or another range of it ({:?})", header.name()))
        } else if header.goal != goal {
            Some(format!(
                "was started by `{}`",
                if header.goal == Goal::Count { "count" } else { "solve" }
            ))
        } else {
            (header.shard != shard)
                .then(|| format!("is of {}, not {}", share(header.shard), share(shard)))
        };
        if let Some(mismatch) = mismatch {
            return Err(Error::refusal(
                &self.path,
                format!("this journal {mismatch}; choose another file"),
            ));
        }
        self.compact_length = reader.sound_bytes;
        let contents = reader.contents(&header)?;
        (self.chain, self.length) = (reader.chain, reader.sound_bytes);
        self.file.set_len(self.length).map_err(Error::io(&self.path))?;
        Ok(Some(contents))
    }

    pub fn begin<F: Serialize>(
        &mut self,
        label: &str,
        identity: String,
        goal: Goal,
        shard: Option<Shard>,
        split: &Split<F>,
    ) -> Result<(), Error> {
        let header = Header::new(label, identity, goal, shard, split)
            .map_err(Error::unstorable(&self.path))?;
        self.file.set_len(0).map_err(Error::io(&self.path))?;
        self.write(&[header])?;
        self.compact_length = self.length;
        sync_folder(&self.path);
        Ok(())
    }

    /// Returns once the records are on disk.
    pub fn append<F, S>(&mut self, records: &[Record<F, S>]) -> Result<(), Error>
    where
        F: Clone + Serialize + DeserializeOwned,
        S: Serialize + DeserializeOwned,
    {
        if !records.is_empty() {
            self.write(records)?;
        }
        if self.length > 2 * self.compact_length + SLACK_BYTES {
            self.compact::<F, S>()
        } else {
            Ok(())
        }
    }

    fn write(&mut self, objects: &[impl Serialize]) -> Result<(), Error> {
        let mut bytes = Vec::new();
        for object in objects {
            self.chain.write(object, &mut bytes).map_err(Error::unstorable(&self.path))?;
        }
        let mut write = || {
            self.file.seek(SeekFrom::Start(self.length))?;
            self.file.write_all(&bytes)?;
            self.file.sync_data()
        };
        write().map_err(Error::io(&self.path))?;
        self.length += bytes.len() as u64;
        Ok(())
    }

    /// Rewrites the file with one record a unit. A rename swaps it in, so a crash leaves either
    /// the old file or the new one.
    fn compact<F, S>(&mut self) -> Result<(), Error>
    where
        F: Clone + Serialize + DeserializeOwned,
        S: Serialize + DeserializeOwned,
    {
        self.file.rewind().map_err(Error::io(&self.path))?;
        let mut reader = Reader::new(&self.path, &self.file);
        let header = reader.header()?;
        let contents = header.as_ref().map(|header| reader.contents::<F, S>(header)).transpose()?;
        let Some((header, contents)) =
            header.zip(contents).filter(|_| reader.sound_bytes == self.length)
        else {
            return Err(Error::refusal(
                &self.path,
                "something else changed this journal while it was in use",
            ));
        };
        let (mut chain, mut bytes) = (Chain::default(), Vec::new());
        chain.write(&header, &mut bytes).map_err(Error::unstorable(&self.path))?;
        for record in contents.records.iter().filter(|record| record.subproblems > 0) {
            chain.write(record, &mut bytes).map_err(Error::unstorable(&self.path))?;
        }
        self.file = self.replacement(&bytes).map_err(Error::io(&self.path))?;
        (self.chain, self.length, self.compact_length) =
            (chain, bytes.len() as u64, bytes.len() as u64);
        Ok(())
    }

    fn replacement(&self, bytes: &[u8]) -> io::Result<File> {
        // Through any symbolic link, so that the link survives.
        let target = self.path.canonicalize()?;
        let mut new = tempfile::Builder::new()
            .prefix(".knightsweep-")
            .tempfile_in(target.parent().unwrap_or(&target))?;
        try_lock(new.as_file())?;
        new.as_file().set_permissions(self.file.metadata()?.permissions())?;
        new.write_all(bytes)?;
        new.as_file().sync_data()?;
        let file = new.persist(&target)?;
        sync_folder(&target);
        Ok(file)
    }
}

impl Drop for Journal {
    /// Closing is not enough: a child process being started shares the open file, and its lock.
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}

/// Some cluster file systems have no locks. There, the checksums catch a second writer.
fn try_lock(file: &File) -> io::Result<bool> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(cause)) if cause.kind() != io::ErrorKind::Unsupported => Err(cause),
        _ => Ok(true),
    }
}

/// Makes a new name durable, on the systems that allow it.
fn sync_folder(file: &Path) {
    if let Some(folder) = file.canonicalize().ok().as_deref().and_then(Path::parent) {
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
}
