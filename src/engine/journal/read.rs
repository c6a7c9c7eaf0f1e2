//! Reading a journal back, trusting only what its checksums vouch for.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use serde::de::DeserializeOwned;

use super::lines::Chain;
use super::schema::{Header, MAGIC, Record, VERSION};
use crate::engine::split::Split;
use crate::engine::{Error, Shard};

/// A split, with the latest record of each of its units.
pub(in crate::engine) struct Contents<F, S> {
    pub split: Split<F>,
    pub records: Vec<Record<F, S>>,
}

impl<F: Clone, S> Contents<F, S> {
    pub fn untouched(split: Split<F>) -> Self {
        let record = |unit: usize| {
            let left = vec![split.units[unit].facts[..].into()];
            Record { unit, nodes: 0, count: 0, subproblems: 0, solutions: Vec::new(), left }
        };
        Self { records: (0..split.units.len()).map(record).collect(), split }
    }
}

/// The label and the problem's identity, if the journal has been started.
pub(crate) fn heading(path: &Path) -> Result<Option<(String, String)>, Error> {
    Ok(Reader::open(path)?.header()?.map(|header| (header.label, header.problem)))
}

pub(in crate::engine) struct Reader<'a, R> {
    path: &'a Path,
    input: BufReader<R>,
    line: Vec<u8>,
    lines_read: usize,
    pub(super) chain: Chain,
    /// The length of the lines accepted so far. Anything after the last one is a torn write.
    pub(super) sound_bytes: u64,
}

impl<'a> Reader<'a, File> {
    pub fn open(path: &'a Path) -> Result<Self, Error> {
        Ok(Self::new(path, File::open(path).map_err(Error::io(path))?))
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

    pub fn contents<F, S>(&mut self, header: &Header) -> Result<Contents<F, S>, Error>
    where
        F: Clone + DeserializeOwned,
        S: DeserializeOwned,
    {
        let split: Split<F> =
            serde_json::from_str(header.split.get()).map_err(|cause| self.damage(cause))?;
        let shard = Shard::or_whole(header.shard);
        let fits = |group, owner| group < split.nodes.len() && (1..=shard.count()).contains(&owner);
        if split.nodes.is_empty() || !split.units.iter().all(|unit| fits(unit.group, unit.shard)) {
            return Err(self.damage("a unit has no group or no shard"));
        }
        let mut contents = Contents::untouched(split);
        while let Some(mut record) = self.next::<Record<F, S>>()? {
            if contents.split.units.get(record.unit).is_none_or(|unit| unit.shard != shard.index())
            {
                return Err(self.damage("the record's unit is not in this shard"));
            }
            let latest = &mut contents.records[record.unit];
            latest.solutions.append(&mut record.solutions);
            *latest = Record { solutions: std::mem::take(&mut latest.solutions), ..record };
        }
        Ok(contents)
    }

    fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>, Error> {
        self.line.clear();
        self.lines_read += 1;
        self.input.read_until(b'\n', &mut self.line).map_err(Error::io(self.path))?;
        if !self.line.ends_with(b"\n") {
            return Ok(None);
        }
        if !self.chain.accepts(&self.line) {
            // A power cut can leave any bytes in the last record. Its work is simply done again.
            let is_last = self.input.fill_buf().map_err(Error::io(self.path))?.is_empty();
            return if is_last && self.lines_read > 1 {
                Ok(None)
            } else {
                Err(self.damage("its checksum is wrong"))
            };
        }
        self.sound_bytes += self.line.len() as u64;
        serde_json::from_slice(&self.line).map_err(|cause| self.damage(cause))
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
