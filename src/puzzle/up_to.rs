//! Equivalence classes of tours: when two solutions count as one.

use std::fmt;

/// Which solutions of a tour count as the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum UpTo {
    /// Those that use the same steps, wherever they start and whichever way they run.
    Numbering,
    /// Also those that a turn or reflection maps onto each other, if it moves no given and keeps
    /// the holes.
    Symmetry,
}

impl UpTo {
    /// What journals call a search for these classes.
    pub(crate) fn method(self) -> &'static str {
        match self {
            Self::Numbering => "up to numbering",
            Self::Symmetry => "up to symmetry",
        }
    }

    pub(crate) fn of_method(method: &str) -> Option<Self> {
        [Self::Numbering, Self::Symmetry].into_iter().find(|up_to| up_to.method() == method)
    }
}

impl fmt::Display for UpTo {
    /// As in "up to numbering".
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.method())
    }
}
