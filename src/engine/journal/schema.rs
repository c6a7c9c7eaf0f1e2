//! What the lines of a journal hold. This is a stored format: change it only with a new version.

use std::sync::Arc;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::engine::outcome::Score;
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
    pub limit: Option<usize>,
    pub least_version: u32,
}

/// One round of dealing, in which a range of shards shared out their work among smaller ranges.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::engine) struct Deal {
    /// The first and the last.
    pub shards: [usize; 2],
    /// Of the subproblems and who got each.
    pub hash: String,
}

/// One of the journals that another was split into.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::engine) struct Part {
    pub part: Shard,
    /// Of all those journals as they were first written.
    pub hash: String,
}

/// 32 hex digits that stand for `value`.
pub(in crate::engine) fn fingerprint(value: &impl Serialize) -> serde_json::Result<String> {
    let mut hasher = std::io::BufWriter::new(blake3::Hasher::new());
    serde_json::to_writer(&mut hasher, value)?;
    let hasher = hasher.into_inner().map_err(|error| serde_json::Error::io(error.into_error()))?;
    Ok(hasher.finalize().to_hex()[..32].to_owned())
}

/// The first line.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::engine) struct Header {
    knightsweep_journal: u32,
    pub label: String,
    pub problem: String,
    /// Since version 2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    pub goal: Goal,
    /// The solutions that the first run was asked for, if not all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<usize>,
    pub shard: Option<Shard>,
    /// Since version 2: how the shard came by its units. Without any, `split` has all shards' units.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deals: Vec<Deal>,
    /// Since version 2: which part of the shard this is, then which part of that, and so on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
    /// Since version 2: `split` holds an unfinished deal, and there are no units yet.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_dealing: bool,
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
        } else if self.shard != subject.shard && !self.parts.is_empty() {
            Some("is a part of one that was split, which `resume` carries on".to_owned())
        } else {
            (self.shard != subject.shard)
                .then(|| format!("is of {}, not {}", share(self.shard), share(subject.shard)))
        }
    }

    pub fn new(
        label: &str,
        subject: &Subject,
        split: &impl Serialize,
        deals: Vec<Deal>,
    ) -> serde_json::Result<Self> {
        let split = serde_json::value::to_raw_value(split)?;
        Ok(Self {
            knightsweep_journal: if subject.method.is_some() || !deals.is_empty() {
                2
            } else {
                subject.least_version
            },
            label: label.to_owned(),
            problem: subject.problem.clone(),
            method: subject.method.clone(),
            goal: subject.goal,
            limit: subject.limit,
            shard: subject.shard,
            split_hash: deals
                .first()
                .map_or_else(|| fingerprint(&split), |it| Ok(it.hash.clone()))?,
            deals,
            parts: Vec::new(),
            is_dealing: false,
            split,
        })
    }

    /// The same header, where what was given as the split is a deal in progress.
    pub fn still_dealing(self) -> Self {
        Self { knightsweep_journal: 2, is_dealing: true, ..self }
    }

    /// The header of one of this journal's parts. A part always has a shard, so that whatever keeps
    /// a shard from giving a verdict keeps a part from it too.
    pub fn of_part(&self, part: Part, split: &impl Serialize) -> serde_json::Result<Self> {
        Ok(Self {
            knightsweep_journal: 2,
            shard: Some(Shard::or_whole(self.shard)),
            parts: self.parts.iter().cloned().chain([part]).collect(),
            split: serde_json::value::to_raw_value(split)?,
            ..self.clone()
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
