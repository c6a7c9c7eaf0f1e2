//! Compaction: copies a journal without the records that later ones replace.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use serde_json::value::RawValue;

use super::checksum::Chain;
use super::{MAX_UNWRITTEN_BYTES, Reader, Record};
use crate::engine::Error;

/// Facts and solutions pass through as text.
type RawRecord = Record<Box<RawValue>, Box<RawValue>>;

/// Copies a journal to `out`, a few megabytes at a time, and returns the copy's chain. Like the
/// original, the copy may be cut after any line. `None` if `gives_up` came true first.
pub(super) fn compact(
    reader: &mut Reader<impl Read>,
    mut out: impl Write,
    gives_up: impl Fn() -> bool,
) -> Result<Option<Chain>, Error> {
    let path = reader.path;
    let mut chain = Chain::default();
    let mut line = Vec::new();
    let Some(header) = reader.header()? else { return Ok(Some(chain)) };
    chain.write(&header, &mut line).map_err(Error::unstorable(path))?;
    out.write_all(&line).map_err(Error::io(path))?;
    let mut write = |record: RawRecord| {
        line.clear();
        let record = Record { write_start: None, ..record };
        chain.write(&record, &mut line).map_err(Error::unstorable(path))?;
        out.write_all(&line).map_err(Error::io(path))
    };

    let mut latest = BTreeMap::<usize, RawRecord>::new();
    let mut held_bytes = 0;
    while let Some(record) = reader.record::<Box<RawValue>, Box<RawValue>>()? {
        if gives_up() {
            return Ok(None);
        }
        held_bytes += record.solutions.iter().map(|text| text.get().len() + 32).sum::<usize>();
        match latest.get_mut(&record.unit) {
            Some(earlier) => earlier.update(record),
            None => drop(latest.insert(record.unit, record)),
        }
        if held_bytes > MAX_UNWRITTEN_BYTES {
            let (full, rest) = latest.into_iter().partition(|(_, it)| !it.solutions.is_empty());
            latest = rest;
            held_bytes = 0;
            BTreeMap::into_values(full).try_for_each(&mut write)?;
        }
    }
    latest.into_values().try_for_each(write)?;
    Ok(Some(chain))
}
