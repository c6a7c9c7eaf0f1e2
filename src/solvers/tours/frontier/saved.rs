//! Layers saved beside a journal, so that a count which is stopped or killed goes on from the last.
//!
//! A file is named by a hash of its stages, so it can serve only the count that made it. It ends in
//! a checksum, and one that is damaged or of another format is ignored.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use blake3::Hasher;
use parking_lot::Mutex;

use super::encoding::{self, BUFFER_BYTES};
use super::layer::Layer;
use super::options::{MAX_SAVE_SHARE, MAX_UNSAVED_SHARE, SAVE_BYTES_PER_SECOND, SAVE_INTERVAL};
use super::schedule::Stage;
use super::store::MemoryBudget;
use super::worker::Halt;

/// Part of every name. Change it whenever the meaning of a file's bytes changes.
const FORMAT: &str = "knightsweep layer 1";

/// The folder of one journal's layers. It is made when first needed.
pub(super) struct LayerFolder {
    path: PathBuf,
    interval: Duration,
    max_share: f64,
    state: Mutex<State>,
}

struct State {
    last_saved: Instant,
    last_save: Option<Save>,
    /// Files to delete once the next is saved.
    retired: Vec<PathBuf>,
    /// Files that an unfinished board of a series needs, even if they are retired.
    kept: Vec<PathBuf>,
}

#[derive(Clone, Copy, Default)]
struct Save {
    seconds: f64,
    bytes: f64,
}

/// A layer, after so many stages, which made so many states in all.
pub(super) struct Progress {
    pub layer: Layer,
    pub stages: usize,
    pub states: u64,
}

impl LayerFolder {
    pub fn beside(journal: &Path) -> Self {
        let mut path = journal.as_os_str().to_owned();
        path.push(".layers");
        let state = State {
            last_saved: Instant::now(),
            last_save: None,
            retired: Vec::new(),
            kept: Vec::new(),
        };
        Self {
            path: path.into(),
            interval: SAVE_INTERVAL,
            max_share: MAX_SAVE_SHARE,
            state: state.into(),
        }
    }

    #[cfg(test)]
    pub fn eager(journal: &Path) -> Self {
        Self { interval: Duration::ZERO, max_share: f64::MAX, ..Self::beside(journal) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file of a count with these stages, of which so many keep every pattern.
    pub fn file(&self, stages: &[Stage], unpruned: usize) -> PathBuf {
        self.named(stages.iter().fold(Hasher::new_derive_key(FORMAT), with_stage), unpruned)
    }

    fn named(&self, mut stages: Hasher, unpruned: usize) -> PathBuf {
        let hash = stages.update(&(unpruned as u64).to_le_bytes()).finalize();
        self.path.join(format!("{}.layer", &hash.to_hex()[..32]))
    }

    /// The files of counts that had only the first few of `stages` and pruned nothing, shortest first.
    pub fn prefixes(&self, stages: &[Stage]) -> Vec<PathBuf> {
        let present: Vec<_> = self.files().collect();
        let mut hasher = Hasher::new_derive_key(FORMAT);
        let files = stages.iter().zip(1..).map(|(stage, length)| {
            hasher = with_stage(std::mem::take(&mut hasher), stage);
            self.named(hasher.clone(), length)
        });
        files.filter(|file| present.contains(file)).collect()
    }

    /// Keeps a layer from which a count with these stages can go on, however far later boards get.
    pub fn keep_prefix(&self, stages: &[Stage]) {
        let mut prefixes = self.prefixes(stages);
        let kept = &mut self.state.lock().kept;
        if !prefixes.iter().any(|file| kept.contains(file)) {
            kept.extend(prefixes.pop());
        }
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> {
        let all = fs::read_dir(&self.path).into_iter().flatten().flatten().map(|it| it.path());
        all.filter(|file| file.extension() == Some("layer".as_ref()))
    }

    /// For when the journal is finished. Any other file in the folder is left alone.
    pub fn remove(&self) {
        self.files().for_each(|file| drop(fs::remove_file(file)));
        let _ = fs::remove_dir(&self.path);
    }

    /// Saves the layer if enough work has been done since the last, and then returns its file.
    pub fn offer(
        &self,
        progress: &Progress,
        time_left: Option<Duration>,
        file: impl FnOnce() -> PathBuf,
    ) -> Result<Option<PathBuf>, Halt> {
        let mut state = self.state.lock();
        let bytes = encoding::state_bytes(&progress.layer) as f64;
        if !self.is_due(state.last_saved.elapsed(), state.last_save, bytes, time_left) {
            return Ok(None);
        }
        let began = Instant::now();
        let file = file();
        let draft = self.path.join("new.layer");
        // The rename leaves the last layer intact until the new one is whole.
        let saved = fs::create_dir_all(&self.path)
            .and_then(|()| write(&draft, progress))
            .and_then(|()| fs::rename(&draft, &file));
        if let Err(cause) = saved {
            let _ = fs::remove_file(draft);
            return Err(Halt::Save(self.path.clone(), cause));
        }
        for old in std::mem::take(&mut state.retired) {
            if old != file && !state.kept.contains(&old) {
                let _ = fs::remove_file(old);
            }
        }
        state.last_save = Some(Save { seconds: began.elapsed().as_secs_f64(), bytes });
        state.last_saved = Instant::now();
        Ok(Some(file))
    }

    /// Whether a layer of so many bytes is worth saving, after `unsaved` work.
    fn is_due(
        &self,
        unsaved: Duration,
        last: Option<Save>,
        bytes: f64,
        time_left: Option<Duration>,
    ) -> bool {
        // The last save may have been slow by chance, so its speed is not taken for a larger layer's.
        // Even on a slow disk, each save is paid for by the work before the next.
        let known = last.unwrap_or_default();
        let seconds = known.seconds + (bytes - known.bytes).max(0.0) / SAVE_BYTES_PER_SECOND;
        let is_cheap =
            unsaved >= self.interval && seconds <= self.max_share * unsaved.as_secs_f64();
        // A run's first save may overrun the limit, or a series of short runs would never finish.
        let is_urgent = |left: Duration| {
            unsaved >= left.mul_f64(MAX_UNSAVED_SHARE)
                && (last.is_none() || seconds <= left.as_secs_f64())
        };
        is_cheap || time_left.is_some_and(is_urgent)
    }

    /// Lets a file go at the next save. That is put off, so that the journal can first record the
    /// count which the file led to.
    pub fn retire(&self, file: PathBuf) {
        let mut state = self.state.lock();
        state.retired.push(file);
        state.last_saved = Instant::now();
    }
}

/// The layer in a file, if it is there and sound.
pub(super) fn load(file: &Path, budget: &MemoryBudget) -> Result<Option<Progress>, Halt> {
    let verified = File::open(file).and_then(verified).ok().flatten();
    verified.map(|file| read(file, budget)).transpose().map_err(Halt::Spill)
}

fn with_stage(mut hasher: Hasher, stage: &Stage) -> Hasher {
    hasher.update(&Vec::from_iter(stage.words().flat_map(u64::to_le_bytes)));
    hasher
}

fn write(path: &Path, Progress { layer, stages, states }: &Progress) -> io::Result<()> {
    /// Hashes what passes through.
    struct Summed(File, Hasher);
    impl Write for Summed {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.write_all(bytes).and_then(|()| self.1.write(bytes))
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut out =
        BufWriter::with_capacity(BUFFER_BYTES, Summed(File::create(path)?, Hasher::new()));
    out.write_all([*stages as u64, *states].map(u64::to_le_bytes).as_flattened())?;
    encoding::write(layer, &mut out)?;
    let Summed(mut file, sum) = out.into_inner().map_err(io::IntoInnerError::into_error)?;
    file.write_all(sum.finalize().as_bytes())?;
    crate::engine::sync(&file)
}

/// The file at its start, if its checksum is right.
fn verified(mut file: File) -> io::Result<Option<File>> {
    let length = file.metadata()?.len().saturating_sub(blake3::OUT_LEN as u64);
    let sum = Hasher::new().update_reader((&file).take(length))?.finalize();
    let mut stored = [0; blake3::OUT_LEN];
    file.read_exact(&mut stored)?;
    file.rewind()?;
    Ok((sum == stored).then_some(file))
}

fn read(file: File, budget: &MemoryBudget) -> io::Result<Progress> {
    let input = &mut BufReader::with_capacity(BUFFER_BYTES, file);
    let stages = encoding::word(input)? as usize;
    let states = encoding::word(input)?;
    Ok(Progress { layer: encoding::read(input, budget)?, stages, states })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_layer_is_saved_seldom_unless_the_time_limit_is_near() {
        let folder = LayerFolder::beside("journal".as_ref());
        let ten_seconds = 10.0 * SAVE_BYTES_PER_SECOND;
        let earlier = Some(Save { seconds: 10.0, bytes: ten_seconds });
        for (unsaved, last, left, is_due) in [
            (20, None, None, false),
            (200, None, None, true),
            (20, None, Some(600), false),
            (20, None, Some(30), true),
            (20, earlier, Some(30), true),
            (20, None, Some(5), true),
            (20, earlier, Some(5), false),
        ] {
            let left = left.map(Duration::from_secs);
            let found = folder.is_due(Duration::from_secs(unsaved), last, ten_seconds, left);
            assert_eq!(found, is_due, "{unsaved} s unsaved, {left:?} left");
        }
    }
}
