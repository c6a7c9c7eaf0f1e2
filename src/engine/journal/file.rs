//! A journal that is open for writing: its lock, durable appends, and compaction by atomic rename.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempPath;

use super::checksum::Chain;
use super::compact::compact;
use super::disk::Disk;
use super::{Contents, Header, Reader, Record, Subject};
use crate::engine::{Error, Options, Shard, Stop};

/// A journal is compacted when it is twice as long as after the last compaction, plus this.
const SLACK_BYTES: u64 = 1 << 20;
/// How long a search that has been told to stop waits for a compaction.
const COMPACTION_GRACE: Duration = Duration::from_millis(40);

/// How far a journal has got.
pub(crate) enum Resumed<D, F, S> {
    Unstarted,
    /// A shard that has no units yet.
    Partitioning(D),
    /// With which part it is, if it came from splitting another.
    Running(Contents<F, S>, Option<Shard>),
}

pub(crate) struct Journal {
    path: PathBuf,
    /// The path with its symbolic links followed, so that a rename leaves them in place.
    target: PathBuf,
    file: File,
    disk: Disk,
    /// The version in its header, which limits what its records may hold.
    version: u32,
    chain: Chain,
    length: u64,
    compact_length: u64,
}

impl Journal {
    /// Opens or creates the file and takes it for this process. The system drops the lock when
    /// the process dies, so none is ever stale.
    pub fn lock(path: &Path, options: &Options) -> Result<Self, Error> {
        let failed = Error::io(path);
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Error::refusal(path, "a journal must be a regular file"));
        }
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let journal = Self {
            path: path.to_owned(),
            file: file.map_err(&failed)?,
            target: path.canonicalize().map_err(&failed)?,
            disk: Disk::new(path, options),
            version: 0,
            chain: Chain::default(),
            length: 0,
            compact_length: 0,
        };
        // If the path now names another file, its owner compacted it while we were opening it.
        if !(journal.disk.try_lock(&journal.file) && journal.is_in_place().map_err(&failed)?) {
            return Err(Error::refusal(path, "another process is using this journal"));
        }
        Ok(journal)
    }

    pub fn version(&self) -> u32 {
        self.version
    }

    /// Whether the path still names the open file.
    fn is_in_place(&self) -> io::Result<bool> {
        Ok(Handle::from_file(self.file.try_clone()?)? == Handle::from_path(&self.target)?)
    }

    /// Writes the journal to its path again if it has been deleted. If another file has taken its
    /// place, that file is left alone, and the error names a copy of the journal.
    fn restore(&mut self) -> Result<(), Error> {
        match self.is_in_place() {
            Ok(false) => {}
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
            _ => return Ok(()),
        }
        let failed = Error::io(&self.path);
        self.target.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(&failed)?;
        let (mut copy, name) = temporary_beside(&self.target).map_err(&failed)?;
        self.file.rewind().and_then(|()| io::copy(&mut self.file, &mut copy)).map_err(&failed)?;
        self.disk.sync(&copy).map_err(&failed)?;
        self.disk.try_lock(&copy);
        if let Err(taken) = name.persist_noclobber(&self.target) {
            let name = taken.path.keep().map_err(|error| failed(error.error))?;
            let cause = format!(
                "another file took the place of this journal while it was in use; the work is in {}",
                name.display()
            );
            return Err(Error::refusal(&self.path, cause));
        }
        self.file = copy;
        self.disk.sync_folder();
        self.disk.warn("the journal was deleted while in use, and has been written again");
        Ok(())
    }

    /// What the journal holds, if it was started for this very search. Of its solutions, at most
    /// `max_solutions` are kept.
    pub fn resume<D: DeserializeOwned, F: Clone + DeserializeOwned, S: DeserializeOwned>(
        &mut self,
        subject: &Subject,
        max_solutions: usize,
    ) -> Result<Resumed<D, F, S>, Error> {
        let mut reader = Reader::new(&self.path, &self.file);
        let Some(header) = reader.header()? else { return Ok(Resumed::Unstarted) };
        if let Some(mismatch) = header.mismatch(subject) {
            let cause = format!("this journal {mismatch}; choose another file");
            return Err(Error::refusal(&self.path, cause));
        }
        if header.is_partitioning {
            return reader.split(&header).map(Resumed::Partitioning);
        }
        self.version = header.version;
        self.compact_length = reader.sound_bytes;
        let contents = reader.contents(&header, max_solutions)?;
        if let Some(line) = reader.damaged_line {
            self.disk.warn(format!(
                "the last write is damaged from line {line} on, so its work is done again"
            ));
        }
        self.chain = reader.chain;
        self.length = reader.sound_bytes;
        self.file.set_len(self.length).map_err(Error::io(&self.path))?;
        // A killed run's last write may not be on disk yet, and the next write will imply that it is.
        self.disk.sync(&self.file).map_err(Error::io(&self.path))?;
        Ok(Resumed::Running(contents, header.parts.last().map(|last| last.part)))
    }

    /// Empties the journal and gives it a header.
    pub fn begin(&mut self, header: serde_json::Result<Header>) -> Result<(), Error> {
        let header = header.map_err(Error::unstorable(&self.path))?;
        self.file.set_len(0).map_err(Error::io(&self.path))?;
        self.version = header.version;
        self.chain = Chain::default();
        self.length = 0;
        self.write(&[header])?;
        self.compact_length = self.length;
        self.disk.sync_folder();
        self.restore()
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
        self.restore()?;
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

    /// A rename swaps the compact copy in, so a crash leaves either the old file or the new one.
    /// Where that cannot be done, as when the journal is a mount point, the old file goes on growing.
    fn compact(&mut self, stop: &Stop) -> Result<(), Error> {
        let began = Instant::now();
        let failed = Error::io(&self.path);
        let Ok((mut new, new_path)) = temporary_beside(&self.target) else { return Ok(()) };

        self.file.rewind().map_err(&failed)?;
        let mut reader = Reader::new(&self.path, &self.file);
        let mut out = BufWriter::new(&new);
        let gives_up = || began.elapsed() > COMPACTION_GRACE && stop.poll();
        let Some(chain) = compact(&mut reader, &mut out, gives_up)? else { return Ok(()) };
        if reader.sound_bytes != self.length {
            let cause = "something else changed this journal while it was in use";
            return Err(Error::refusal(&self.path, cause));
        }
        out.into_inner().map_err(|error| failed(error.into_error()))?;
        self.disk.sync(&new).map_err(&failed)?;
        self.disk.try_lock(&new);
        self.disk.copy_permissions(&self.file, &new);
        let length = new.stream_position().map_err(&failed)?;

        // Windows and SMB refuse to rename over an open file.
        drop(std::mem::replace(&mut self.file, new));
        if new_path.persist(&self.target).is_ok() {
            self.chain = chain;
            self.length = length;
            self.disk.sync_folder();
        } else {
            self.file =
                File::options().read(true).write(true).open(&self.target).map_err(&failed)?;
            self.disk.try_lock(&self.file);
        }
        Ok(())
    }
}

/// A new file in the folder of `path`, which is removed unless it is kept.
fn temporary_beside(path: &Path) -> io::Result<(File, TempPath)> {
    let folder = path.parent().unwrap_or(path);
    // Unlike tempfile's own files, this has the usual permissions.
    let file =
        tempfile::Builder::new().prefix(".knightsweep-").make_in(folder, |it| File::create_new(it));
    Ok(file?.into_parts())
}

/// Writes a journal under a temporary name, for the caller to rename to `path`.
pub(crate) fn write_new<F: Serialize, S: Serialize>(
    path: &Path,
    header: &Header,
    records: &[Record<F, S>],
    options: &Options,
) -> Result<TempPath, Error> {
    let (mut file, name) = temporary_beside(path).map_err(Error::io(path))?;
    let mut chain = Chain::default();
    let mut bytes = Vec::new();
    chain.write(header, &mut bytes).map_err(Error::unstorable(path))?;
    for record in records {
        chain.write(record, &mut bytes).map_err(Error::unstorable(path))?;
    }
    let disk = Disk::new(path, options);
    file.write_all(&bytes).and_then(|()| disk.sync(&file)).map_err(Error::io(path))?;
    Ok(name)
}

impl Drop for Journal {
    /// Closing is not enough: a child process being started shares the open file, and its lock.
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}
