//! Owning a journal: the lock, durable appends, and swapping in a rewrite when it has grown.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempPath;

use super::disk::Disk;
use super::lines::Chain;
use super::rewrite::rewrite;
use super::{Contents, Header, Reader, Record, Subject};
use crate::engine::deal::Dealing;
use crate::engine::stop::Stop;
use crate::engine::{Error, Options, Shard};

/// A journal is rewritten when it is twice as long as after the last rewrite, plus this.
const SLACK_BYTES: u64 = 1 << 20;
/// How long a search that has been told to stop waits for a rewrite.
const REWRITE_GRACE: Duration = Duration::from_millis(40);

/// How far a journal has got.
pub(in crate::engine) enum Resumed<F, S> {
    Unstarted,
    Dealing(Dealing<F>),
    /// With which part it is, if it came from another's split.
    Running(Contents<F, S>, Option<Shard>),
}

pub(in crate::engine) struct Journal {
    path: PathBuf,
    file: File,
    disk: Disk,
    chain: Chain,
    length: u64,
    compact_length: u64,
}

impl Journal {
    /// Opens or creates the file and takes it for this process. The system drops the lock when
    /// the process dies, so none is ever stale.
    pub fn lock(path: &Path, options: &Options) -> Result<Self, Error> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Error::refusal(path, "a journal must be a regular file"));
        }
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let (file, disk) = (file.map_err(Error::io(path))?, Disk::new(path, options));
        // If the path now names another file, its owner rewrote it while we were opening it.
        let is_current =
            || io::Result::Ok(Handle::from_file(file.try_clone()?)? == Handle::from_path(path)?);
        if !(disk.try_lock(&file) && is_current().map_err(Error::io(path))?) {
            return Err(Error::refusal(path, "another process is using this journal"));
        }
        let (path, chain) = (path.to_owned(), Chain::default());
        Ok(Self { path, file, disk, chain, length: 0, compact_length: 0 })
    }

    /// What the journal holds, if it was started for this very search. Of its solutions, at most
    /// `room` are kept.
    pub fn resume<F: Clone + DeserializeOwned, S: DeserializeOwned>(
        &mut self,
        subject: &Subject,
        room: usize,
    ) -> Result<Resumed<F, S>, Error> {
        let mut reader = Reader::new(&self.path, &self.file);
        let Some(header) = reader.header()? else { return Ok(Resumed::Unstarted) };
        if let Some(mismatch) = header.mismatch(subject) {
            let cause = format!("this journal {mismatch}; choose another file");
            return Err(Error::refusal(&self.path, cause));
        }
        if header.is_dealing {
            return reader.split(&header).map(Resumed::Dealing);
        }
        self.compact_length = reader.sound_bytes;
        let contents = reader.contents(&header, room)?;
        if let Some(line) = reader.damaged_line {
            self.disk.warn(format!(
                "the last write is damaged from line {line} on, so its work is done again"
            ));
        }
        (self.chain, self.length) = (reader.chain, reader.sound_bytes);
        self.file.set_len(self.length).map_err(Error::io(&self.path))?;
        // A killed run's last write may not be on disk yet, and the next write will vouch for it.
        self.disk.sync(&self.file).map_err(Error::io(&self.path))?;
        Ok(Resumed::Running(contents, header.parts.last().map(|last| last.part)))
    }

    /// Empties the journal and gives it a header.
    pub fn begin(&mut self, header: serde_json::Result<Header>) -> Result<(), Error> {
        let header = header.map_err(Error::unstorable(&self.path))?;
        self.file.set_len(0).map_err(Error::io(&self.path))?;
        (self.chain, self.length) = Default::default();
        self.write(&[header])?;
        self.compact_length = self.length;
        self.disk.sync_folder();
        Ok(())
    }

    /// Returns once the records are on disk.
    pub fn append<F: Serialize, S: Serialize>(
        &mut self,
        mut records: Vec<Record<F, S>>,
        stop: &Stop,
    ) -> Result<(), Error> {
        if !records.is_empty() {
            records.iter_mut().for_each(|record| record.write_start = Some(self.length));
            self.write(&records)?;
        }
        drop(records);
        if self.length > 2 * self.compact_length + SLACK_BYTES {
            self.compact(stop)?;
            self.compact_length = self.length;
        }
        Ok(())
    }

    fn write(&mut self, objects: &[impl Serialize]) -> Result<(), Error> {
        let mut bytes = Vec::new();
        for object in objects {
            self.chain.write(object, &mut bytes).map_err(Error::unstorable(&self.path))?;
        }
        let mut write = || {
            self.file.seek(SeekFrom::Start(self.length))?;
            self.file.write_all(&bytes)?;
            self.disk.sync(&self.file)
        };
        write().map_err(Error::io(&self.path))?;
        self.length += bytes.len() as u64;
        Ok(())
    }

    /// A rename swaps the rewrite in, so a crash leaves either the old file or the new one.
    fn compact(&mut self, stop: &Stop) -> Result<(), Error> {
        let (began, failed) = (Instant::now(), Error::io(&self.path));
        // Through any symbolic link, so that the link survives.
        let target = self.path.canonicalize().map_err(&failed)?;
        let folder = target.parent().unwrap_or(&target);
        let new = tempfile::Builder::new().prefix(".knightsweep-").tempfile_in(folder);
        let (mut new, new_path) = new.map_err(&failed)?.into_parts();

        self.file.rewind().map_err(&failed)?;
        let (mut reader, mut out) = (Reader::new(&self.path, &self.file), BufWriter::new(&new));
        let gives_up = || began.elapsed() > REWRITE_GRACE && stop.poll();
        let Some(chain) = rewrite(&mut reader, &mut out, gives_up)? else { return Ok(()) };
        if reader.sound_bytes != self.length {
            let cause = "something else changed this journal while it was in use";
            return Err(Error::refusal(&self.path, cause));
        }
        out.into_inner().map_err(|error| failed(error.into_error()))?;
        self.disk.sync(&new).map_err(&failed)?;
        self.disk.try_lock(&new);
        self.disk.copy_permissions(&self.file, &new);
        (self.chain, self.length) = (chain, new.stream_position().map_err(&failed)?);

        // Windows and SMB refuse to rename over an open file.
        drop(std::mem::replace(&mut self.file, new));
        new_path.persist(&target).map_err(|error| failed(error.error))?;
        self.disk.sync_folder();
        Ok(())
    }
}

/// Writes a journal under a passing name in the folder of `path`. It is removed unless it is kept.
pub(in crate::engine) fn write_new<F: Serialize, S: Serialize>(
    path: &Path,
    header: &Header,
    records: &[Record<F, S>],
    options: &Options,
) -> Result<TempPath, Error> {
    let (failed, folder) = (Error::io(path), path.parent().unwrap_or(path));
    let new = tempfile::Builder::new()
        .prefix(".knightsweep-")
        .make_in(folder, |path| File::create_new(path));
    let (file, name) = new.map_err(&failed)?.into_parts();
    let (mut chain, mut bytes) = (Chain::default(), Vec::new());
    chain.write(header, &mut bytes).map_err(Error::unstorable(path))?;
    for record in records {
        chain.write(record, &mut bytes).map_err(Error::unstorable(path))?;
    }
    (&file)
        .write_all(&bytes)
        .and_then(|()| Disk::new(path, options).sync(&file))
        .map_err(failed)?;
    Ok(name)
}

impl Drop for Journal {
    /// Closing is not enough: a child process being started shares the open file, and its lock.
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}
