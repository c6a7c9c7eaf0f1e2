//! The name of one machine's share of a search, such as `3/8`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Share `index` of `count`, written `3/8`. The index starts at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "[usize; 2]", into = "[usize; 2]")]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    const MAX_COUNT: usize = 10_000;

    /// Share `index` of `count`, if `1 <= index <= count <= 10,000`.
    pub fn new(index: usize, count: usize) -> Result<Self, InvalidShard> {
        let is_valid = (1..=count).contains(&index) && count <= Self::MAX_COUNT;
        is_valid.then_some(Self { index, count }).ok_or(InvalidShard)
    }

    /// Which share this is, from 1.
    pub fn index(self) -> usize {
        self.index
    }

    /// How many shares there are.
    pub fn count(self) -> usize {
        self.count
    }

    /// Shares 1 to `count`, or none if there cannot be so many.
    pub(crate) fn all(count: usize) -> impl Iterator<Item = Self> {
        (1..=count).map_while(move |index| Self::new(index, count).ok())
    }

    /// The share that `shard` means, where `None` is the whole search.
    pub(crate) fn or_whole(shard: Option<Self>) -> Self {
        shard.unwrap_or(Self { index: 1, count: 1 })
    }
}

/// A shard was out of range, or not written like `3/8`.
#[derive(Clone, Debug, thiserror::Error)]
#[error("expected I/N with I from 1 to N and N at most 10,000, such as 3/8")]
#[non_exhaustive]
pub struct InvalidShard;

impl FromStr for Shard {
    type Err = InvalidShard;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.parse().map_err(|_| InvalidShard);
        let (index, count) = text.split_once('/').ok_or(InvalidShard)?;
        Self::new(number(index)?, number(count)?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<[usize; 2]> for Shard {
    type Error = InvalidShard;

    fn try_from([index, count]: [usize; 2]) -> Result<Self, Self::Error> {
        Self::new(index, count)
    }
}

impl From<Shard> for [usize; 2] {
    fn from(shard: Shard) -> Self {
        [shard.index, shard.count]
    }
}
