//! Reads a journal, up to the last line whose checksum is right.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use serde::de::{DeserializeOwned, IgnoredAny};

use super::checksum::Chain;
use super::schema::{Header, MAGIC, Record, Split, Unit, VERSION};
use crate::engine::{Error, Shard, Tally};

/// A split, with the latest record of each of its units.
pub(crate) struct Contents<F, S> {
    pub split: Split<F>,
    pub records: Vec<Record<F, S>>,
    /// For each group, the solutions that its records count but had no room to keep.
    pub unlisted: Vec<usize>,
}

impl<F: Clone, S> Contents<F, S> {
    pub fn untouched(split: Split<F>) -> Self {
        let record = |unit: usize| {
            let left = vec![split.units[unit].facts.clone()];
            Record { left, ..Record::new(unit, &Tally::default(), Vec::new()) }
        };
        let records = (0..split.units.len()).map(record).collect();
        Self { records, unlisted: vec![0; split.nodes.len()], split }
    }

    /// Takes out the units of one shard, each with its record.
    pub fn take_units(&mut self, shard: Option<Shard>) -> Vec<(Unit<F>, Record<F, S>)> {
        let units = self.split.units.drain(..).zip(self.records.drain(..));
        units.filter(|(unit, _)| unit.shard == Shard::or_whole(shard).index()).collect()
    }
}

/// A journal's first line. `None` if the journal has not been started.
pub(crate) fn header(path: &Path) -> Result<Option<Header>, Error> {
    Reader::open(path)?.header()
}

pub(crate) struct Reader<'a, R> {
    pub(super) path: &'a Path,
    input: BufReader<R>,
    line: Vec<u8>,
    lines_read: usize,
    pub(super) chain: Chain,
    /// The length of the lines accepted so far. Anything after the last one is a torn write.
    pub(super) sound_bytes: u64,
    /// Where the last write was found damaged, rather than just cut short.
    pub(super) damaged_line: Option<usize>,
}

impl<'a> Reader<'a, File> {
    pub fn open(path: &'a Path) -> Result<Self, Error> {
        Ok(Self::new(path, File::open(path).map_err(Error::io(path))?))
    }

    /// Whether a search is writing the journal, as far as the file system can tell.
    pub fn is_in_use(&self) -> bool {
        let file = self.input.get_ref();
        let locked = file.try_lock_shared().map(|()| file.unlock());
        matches!(locked, Err(std::fs::TryLockError::WouldBlock))
    }
}

impl<'a, R: Read> Reader<'a, R> {
    pub(super) fn new(path: &'a Path, input: R) -> Self {
        let input = BufReader::new(input);
        Self {
            path,
            input,
            line: Vec::new(),
            lines_read: 0,
            chain: Chain::default(),
            sound_bytes: 0,
            damaged_line: None,
        }
    }

    /// `None` if the file is empty or its writer died inside the first line.
    pub fn header(&mut self) -> Result<Option<Header>, Error> {
        let opening = self.input.fill_buf().map_err(Error::io(self.path))?;
        if !opening.starts_with(MAGIC) && !MAGIC.starts_with(opening) {
            return Err(Error::refusal(self.path, "this file is not a knightsweep journal"));
        }
        let version: String = opening
            .iter()
            .skip(MAGIC.len())
            .take_while(|byte| byte.is_ascii_digit())
            .map(|&byte| byte as char)
            .collect();
        if version.parse().is_ok_and(|version: u32| version > VERSION) {
            let cause = format!(
                "this journal has format {version}, and needs a later release of knightsweep"
            );
            return Err(Error::refusal(self.path, cause));
        }
        self.next()
    }

    /// What the header holds under `split`.
    pub(super) fn split<T: DeserializeOwned>(&self, header: &Header) -> Result<T, Error> {
        serde_json::from_str(header.split.get()).map_err(|cause| self.damage(cause))
    }

    /// The records, with no more than `max_solutions` solutions in all.
    pub fn contents<F, S>(
        &mut self,
        header: &Header,
        mut max_solutions: usize,
    ) -> Result<Contents<F, S>, Error>
    where
        F: Clone + DeserializeOwned,
        S: DeserializeOwned,
    {
        let mut split: Split<F> = self.split(header)?;
        let shard = Shard::or_whole(header.shard);
        let fits = |group, owner| group < split.nodes.len() && (1..=shard.count()).contains(&owner);
        if split.nodes.is_empty() || !split.units.iter().all(|unit| fits(unit.group, unit.shard)) {
            return Err(self.damage("a unit has no group or no shard"));
        }
        // Where every shard has the whole split, its nodes go to shard 1, so that the shards add up.
        if header.rounds.is_empty() && header.parts.is_empty() && shard.index() > 1 {
            split.nodes.fill(0);
        }
        let mut contents = Contents::untouched(split);
        while let Some(mut record) = self.record::<F, S>()? {
            if contents.split.units.get(record.unit).is_none_or(|unit| unit.shard != shard.index())
            {
                return Err(self.damage("the record's unit is not in this shard"));
            }
            let kept = record.solutions.len().min(max_solutions);
            contents.unlisted[contents.split.units[record.unit].group] +=
                record.solutions.drain(kept..).len();
            max_solutions -= kept;
            contents.records[record.unit].update(record);
        }
        let mut units = contents.split.units.iter().zip(&contents.records);
        if units.any(|(unit, record)| unit.is_remnant && !record.is_finished()) {
            let cause = "this part has lost work that was done before the split: \
                         go back to the journal that it was split from";
            return Err(Error::refusal(self.path, cause));
        }
        Ok(contents)
    }

    pub(super) fn record<F, S>(&mut self) -> Result<Option<Record<F, S>>, Error>
    where
        F: DeserializeOwned,
        S: DeserializeOwned,
    {
        self.next()
    }

    fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>, Error> {
        self.lines_read += 1;
        if !self.read_line()? {
            return Ok(None);
        }
        let mut chain = self.chain;
        if !chain.accepts(&self.line) {
            // A power cut can leave any bytes in the last write. Its work is simply done again.
            if self.lines_read == 1 || self.has_later_write(chain)? {
                return Err(self.damage("its checksum is wrong"));
            }
            self.damaged_line = Some(self.lines_read);
            return Ok(None);
        }
        self.chain = chain;
        self.sound_bytes += self.line.len() as u64;
        serde_json::from_slice(&self.line).map_err(|cause| self.damage(cause))
    }

    /// Whether there was a whole line.
    fn read_line(&mut self) -> Result<bool, Error> {
        self.line.clear();
        self.input.read_until(b'\n', &mut self.line).map_err(Error::io(self.path))?;
        Ok(self.line.ends_with(b"\n"))
    }

    /// Whether a sound record further on shows that the damaged line had once reached the disk.
    /// One that does not say where its write began is taken to show it.
    fn has_later_write(&mut self, mut chain: Chain) -> Result<bool, Error> {
        while self.read_line()? {
            if chain.accepts(&self.line) {
                let record = serde_json::from_slice::<Record<IgnoredAny, IgnoredAny>>(&self.line);
                let start = record.ok().and_then(|record| record.write_start);
                if start.is_none_or(|start| start > self.sound_bytes) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn damage(&self, cause: impl std::fmt::Display) -> Error {
        let line = self.lines_read;
        let remedy = match line {
            1 => "Delete the journal and run it again".to_owned(),
            _ => format!("Lines 1 to {} are sound: cut the file there and run it again", line - 1),
        };
        Error::refusal(self.path, format!("line {line} is damaged: {cause}. {remedy}"))
    }
}
