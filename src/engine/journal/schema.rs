//! What the lines of a journal hold. This is a stored format: change it only with a new version.

use std::sync::Arc;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::engine::outcome::Score;
use crate::engine::split::Split;
use crate::engine::{Shard, Tally, integer};

/// The latest version. A journal is given the earliest that can hold it.
pub(super) const VERSION: u32 = 2;
/// How every journal begins, whatever its version.
pub(super) const MAGIC: &[u8] = br#"{"knightsweep_journal":"#;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::engine) enum Goal {
    Count,
    Solutions,
}

/// The search that a journal records.
pub(in crate::engine) struct Subject {
    pub problem: String,
    pub method: Option<String>,
    pub goal: Goal,
    pub shard: Option<Shard>,
}

/// The first line.
#[derive(Serialize, Deserialize)]
pub(in crate::engine) struct Header {
    knightsweep_journal: u32,
    pub label: String,
    pub problem: String,
    /// Since version 2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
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

    /// How the journal differs from one of `subject`, in words that follow "this journal".
    pub fn mismatch(&self, subject: &Subject) -> Option<String> {
        let share = |shard: Option<Shard>| {
            shard.map_or("the whole search".to_owned(), |shard| format!("shard {shard}"))
        };
        if self.problem != subject.problem {
            Some(format!("belongs to another puzzle, or another range of it ({:?})", self.name()))
        } else if self.goal != subject.goal {
            let command = if self.goal == Goal::Count { "count" } else { "solve" };
            Some(format!("was started by `{command}`"))
        } else if self.method != subject.method {
            Some(format!(
                "was started with the method {:?}",
                self.method.as_deref().unwrap_or("search")
            ))
        } else {
            (self.shard != subject.shard)
                .then(|| format!("is of {}, not {}", share(self.shard), share(subject.shard)))
        }
    }

    pub fn new<F: Serialize>(
        label: &str,
        Subject { problem, method, goal, shard }: Subject,
        split: &Split<F>,
    ) -> serde_json::Result<Self> {
        let split = serde_json::value::to_raw_value(split)?;
        let split_hash = blake3::hash(split.get().as_bytes()).to_hex()[..32].to_owned();
        Ok(Self {
            knightsweep_journal: if method.is_some() { 2 } else { 1 },
            label: label.to_owned(),
            problem,
            method,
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
    #[serde(with = "integer")]
    pub count: BigUint,
    pub subproblems: u64,
    pub solutions: Vec<S>,
    /// The facts of each branch still to be run.
    pub left: Vec<Arc<[F]>>,
    /// Where in the file the write that held this record began. All before that was on disk.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub write_start: Option<u64>,
}

impl<F, S> Record<F, S> {
    /// Takes in a later record of the same unit.
    pub fn update(&mut self, mut later: Self) {
        self.solutions.append(&mut later.solutions);
        *self = Self { solutions: std::mem::take(&mut self.solutions), ..later };
    }

    pub fn score(&self) -> Score {
        let (nodes, subproblems, waiting) = (self.nodes, self.subproblems, self.left.len() as u64);
        Score::new(Tally { nodes, subproblems, waiting, count: 0 }, self.count.clone())
    }
}
