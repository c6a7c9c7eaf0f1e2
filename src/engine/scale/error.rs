//! Why a scaling experiment gave no figures.

use crate::engine::{Count, Error, Stopped};

/// An experiment could not be finished.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ScaleError {
    /// The threads could not be started.
    #[error(transparent)]
    Engine(#[from] Error),
    /// A run was cut short, so its time means nothing.
    #[error("a run was stopped before the end of the sweep")]
    Stopped(Stopped),
    /// Two runs gave different counts. This is a bug in a search, or a faulty machine.
    #[error("two runs disagree on the count: {0} and {1}")]
    Disagreement(Count, Count),
    /// The method that was asked for cannot run this experiment, for this reason.
    #[error("{0}")]
    Unsuited(String),
}
