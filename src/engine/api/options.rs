//! The caller's choices for one search: threads, limits, journal, shard and callbacks.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::engine::{Progress, Shard, Trace, Tuning};

/// The cores that this process may use.
pub(crate) fn cores() -> usize {
    // Asking the system takes as long as a small search.
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
    *CORES
}

/// Called about ten times a second, from its own thread, once a search has run that long,
/// and then once more if it runs to its end.
pub type Observer = Arc<dyn Fn(&Progress) + Send + Sync>;

/// Called with what the user should know of a search that goes on regardless.
pub type Warner = Arc<dyn Fn(&str) + Send + Sync>;

/// When a subproblem is split again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Budget {
    /// As the problem's [`Tuning`] says.
    #[default]
    Auto,
    /// After this many nodes.
    Nodes(u64),
    /// Never.
    Off,
}

/// `auto`, the number of nodes, or `off`.
impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Serialize for Budget {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Auto => serializer.serialize_str("auto"),
            Self::Nodes(nodes) => serializer.serialize_u64(nodes),
            Self::Off => serializer.serialize_str("off"),
        }
    }
}

impl<'de> Deserialize<'de> for Budget {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match serde_json::Value::deserialize(deserializer)? {
            word if word == "auto" => Ok(Self::Auto),
            word if word == "off" => Ok(Self::Off),
            nodes => u64::deserialize(nodes).map(Self::Nodes).map_err(de::Error::custom),
        }
    }
}

/// How to run a search. Start from the default and set fields.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// Worker threads. `None` means one for each core.
    pub threads: Option<NonZeroUsize>,
    /// The depth of the first split. `None` leaves it to the problem.
    pub split_depth: Option<usize>,
    /// When a subproblem is split again.
    pub node_budget: Budget,
    /// Stop after this long.
    pub time_limit: Option<Duration>,
    /// Stop when the stored solutions take this many bytes. The default is 1 GiB.
    pub memory_cap: usize,
    /// Record finished work in this file, and resume from it.
    pub journal: Option<PathBuf>,
    /// A name to keep in a new journal.
    pub label: String,
    /// Run only this share of the subproblems.
    pub shard: Option<Shard>,
    /// Stop as soon as this is set, for example by a signal handler.
    pub interrupt: Option<Arc<AtomicBool>>,
    /// Where progress goes.
    pub observer: Option<Observer>,
    /// Where warnings go, such as that a journal could not be locked.
    pub warner: Option<Warner>,
    /// Where the timeline of the subproblems goes.
    pub trace: Option<Arc<Trace>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: None,
            split_depth: None,
            node_budget: Budget::Auto,
            time_limit: None,
            memory_cap: 1 << 30,
            journal: None,
            label: String::new(),
            shard: None,
            interrupt: None,
            observer: None,
            warner: None,
            trace: None,
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("threads", &self.threads)
            .field("split_depth", &self.split_depth)
            .field("node_budget", &self.node_budget)
            .field("time_limit", &self.time_limit)
            .field("journal", &self.journal)
            .field("shard", &self.shard)
            .finish_non_exhaustive()
    }
}

impl Options {
    /// The number of worker threads that a search may use.
    pub fn thread_count(&self) -> usize {
        self.threads.map_or_else(cores, NonZeroUsize::get)
    }

    /// The depth of the first split.
    pub(crate) fn depth(&self, tuning: &Tuning) -> usize {
        self.split_depth.unwrap_or(tuning.split_depth)
    }

    /// The same options, with `spent` taken off the time limit.
    pub(crate) fn after(&self, spent: Duration) -> Self {
        Self {
            time_limit: self.time_limit.map(|limit| limit.saturating_sub(spent)),
            ..self.clone()
        }
    }

    /// The options for a step before the search that cannot be saved halfway. With a journal it may
    /// outlast a short time limit, or a series of short runs would never get past it.
    pub(crate) fn for_setup(&self) -> Self {
        const MIN_SETUP_TIME: Duration = Duration::from_secs(3);
        let least = if self.journal.is_some() { MIN_SETUP_TIME } else { Duration::ZERO };
        Self { time_limit: self.time_limit.map(|limit| limit.max(least)), ..self.clone() }
    }

    pub(crate) fn warn(&self, warning: impl fmt::Display) {
        self.warner.iter().for_each(|warn| warn(&warning.to_string()));
    }

    pub(crate) fn budget(&self, tuning: &Tuning) -> u64 {
        let budget = match self.node_budget {
            Budget::Auto => tuning.node_budget,
            Budget::Nodes(nodes) => nodes,
            Budget::Off => u64::MAX,
        };
        // A journal records only between subproblems, so none may last much over a second.
        let cap = if self.journal.is_some() { tuning.nodes_per_second } else { u64::MAX };
        budget.min(cap).max(1)
    }

    /// The budget of the first, largest subproblems of a full sweep.
    pub(crate) fn ramp_budget(&self, tuning: &Tuning) -> u64 {
        let ramp = tuning.ramp_budget.filter(|_| self.node_budget == Budget::Auto);
        ramp.unwrap_or(u64::MAX).clamp(1, self.budget(tuning))
    }
}
