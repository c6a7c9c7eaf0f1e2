//! What the lines of a journal hold. This is a stored format: change it only with a new version.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::engine::split::Split;
use crate::engine::{Shard, Tally};

pub(super) const VERSION: u32 = 1;
/// How every journal begins, whatever its version.
pub(super) const MAGIC: &[u8] = br#"{"knightsweep_journal":"#;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::engine) enum Goal {
    Count,
    Solutions,
}

/// The first line.
#[derive(Serialize, Deserialize)]
pub(in crate::engine) struct Header {
    knightsweep_journal: u32,
    pub label: String,
    pub problem: String,
    pub goal: Goal,
    pub shard: Option<Shard>,
    pub split_hash: String,
    /// Kept as text, since only the problem knows the type of its facts.
    pub(super) split: Box<RawValue>,
}

impl Header {
    /// What to call the journal's problem in a message.
    pub fn name(&self) -> &str {
        if self.label.is_empty() { self.problem.lines().next().unwrap_or("") } else { &self.label }
    }

    pub fn new<F: Serialize>(
        label: &str,
        problem: String,
        goal: Goal,
        shard: Option<Shard>,
        split: &Split<F>,
    ) -> serde_json::Result<Self> {
        let split = serde_json::value::to_raw_value(split)?;
        let split_hash = blake3::hash(split.get().as_bytes()).to_hex()[..32].to_owned();
        Ok(Self {
            knightsweep_journal: VERSION,
            label: label.to_owned(),
            problem,
            goal,
            shard,
            split_hash,
            split,
        })
    }
}

/// Every later line: the state of one unit. It replaces the unit's earlier record, except that
/// solutions add up.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::engine) struct Record<F, S> {
    pub unit: usize,
    pub nodes: u64,
    /// With the unit's weight.
    pub count: u128,
    pub subproblems: u64,
    pub solutions: Vec<S>,
    /// The facts of each branch still to be run.
    pub left: Vec<Arc<[F]>>,
}

impl<F, S> Record<F, S> {
    pub fn tally(&self) -> Tally {
        Tally {
            nodes: self.nodes,
            count: self.count,
            subproblems: self.subproblems,
            waiting: self.left.len() as u64,
        }
    }
}
