//! Fixed shares of a search, for machines that do not talk to each other.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::probe::Prober;
use super::split::Split;
use super::{Problem, Workers};

/// Share `index` of `count`, written `3/8`. The index starts at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "[usize; 2]", into = "[usize; 2]")]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    const MOST: usize = 10_000;

    /// Share `index` of `count`, if `1 <= index <= count <= 10,000`.
    pub fn new(index: usize, count: usize) -> Result<Self, InvalidShard> {
        let is_valid = (1..=count).contains(&index) && count <= Self::MOST;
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

    /// The share that `shard` means, where `None` is the whole search.
    pub(super) fn or_whole(shard: Option<Self>) -> Self {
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

/// Deals the units out, largest first, each to the shard with the least so far. The sizes come
/// from seeded probes and count nodes, not time, so every machine deals alike.
pub(super) fn deal<P: Problem + ?Sized>(
    problem: &P,
    split: &mut Split<P::Fact>,
    shards: usize,
    workers: Workers,
) {
    const PROBES: u64 = 2;
    let prober = Prober::new(problem, workers.stop).with_leaf_seconds(20e-6).without_lookahead();
    let size = |(index, facts): (usize, &[P::Fact])| {
        let probes =
            (0..PROBES).filter_map(|probe| prober.probe(facts, index as u64 * PROBES + probe));
        probes.map(|sample| sample.nodes).sum::<f64>() as u128 + 1
    };
    let units = split.units.iter().map(|unit| &unit.facts[..]).enumerate().collect();
    let Some(sizes) = workers.map(units, size) else { return };
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&unit| Reverse(sizes[unit]));

    // A lucky probe can claim most of the tree for one unit, and would leave its shard idle.
    let credible = order.get(order.len() / 16).map_or(0, |&unit| sizes[unit]);
    let mut loads: BinaryHeap<_> = (1..=shards).map(|shard| Reverse((0u128, shard))).collect();
    for unit in order {
        if let Some(mut lightest) = loads.peek_mut() {
            let Reverse((load, shard)) = &mut *lightest;
            split.units[unit].shard = *shard;
            *load = load.saturating_add(sizes[unit].min(credible));
        }
    }
}
