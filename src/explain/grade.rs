//! The levels of difficulty.

use std::fmt;

use serde::Serialize;

/// The hardest kind of reasoning that a tour needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    /// Only numbers with one place and squares with one number, judged by distance.
    Easy,
    /// Also patterns that can be seen without supposing anything.
    Medium,
    /// Also suppositions, one at a time.
    Hard,
    /// More than that.
    Search,
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
