//! JSON objects, one a line, each ending in a checksum of itself and all before it.
//! The chain also shows up a line that was lost, doubled or moved.

use serde::Serialize;

const SUM_OPEN: &[u8] = br#","sum":""#;
const SUM_CLOSE: &[u8] = b"\"}\n";
const DIGITS: usize = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Chain([u8; DIGITS]);

impl Chain {
    fn after(self, body: &[u8]) -> Self {
        let hash = blake3::Hasher::new().update(&self.0).update(body).finalize().to_hex();
        Self(std::array::from_fn(|digit| hash.as_bytes()[digit]))
    }

    /// Appends `object` to `out` as the next line.
    pub fn write(&mut self, object: &impl Serialize, out: &mut Vec<u8>) -> serde_json::Result<()> {
        let start = out.len();
        serde_json::to_writer(&mut *out, object)?;
        out.pop();
        *self = self.after(&out[start..]);
        out.extend([SUM_OPEN, &self.0, SUM_CLOSE].concat());
        Ok(())
    }

    /// Whether `line` is whole and comes next. If it has a checksum at all, the chain goes on from
    /// that, so that one damaged line does not cast doubt on those after it.
    pub fn accepts(&mut self, line: &[u8]) -> bool {
        let parts = line.strip_suffix(SUM_CLOSE).and_then(|rest| rest.split_last_chunk::<DIGITS>());
        let Some((rest, &sum)) = parts else { return false };
        let before = std::mem::replace(self, Self(sum));
        rest.strip_suffix(SUM_OPEN).is_some_and(|body| before.after(body).0 == sum)
    }
}
