//! Tools for puzzle setters: [`generate`](fn@generate) makes unique puzzles, and [`clues`](fn@clues) says
//! which clues a unique puzzle needs.

mod clues;
mod context;
mod derived_clues;
mod generate;
mod givens;
mod pattern;
mod request;
mod tour;
mod towers;

pub use clues::{CluePlace, ClueUse, clues};
pub use generate::generate;
pub use request::{Board, Layout, Request};

use crate::engine::{Stopped, Verdict};
use crate::puzzle::{Invalid, Puzzle};
use crate::{Report, Settings};

/// A setter's tool could not do what was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SetterError {
    /// A search failed.
    #[error(transparent)]
    Search(#[from] crate::Error),
    /// A search was cut short, so nothing was proved.
    #[error("the search was stopped before it could prove anything")]
    Stopped(Stopped),
    /// The puzzle does not have exactly one solution to begin with.
    #[error("the puzzle has {}, so no clue makes it unique", if *.0 == Verdict::None { "no solution" } else { "several solutions" })]
    NotUnique(Verdict),
    /// No such puzzle can be made. The text says why.
    #[error("{0}")]
    Impossible(String),
}

impl From<Invalid> for SetterError {
    fn from(invalid: Invalid) -> Self {
        Self::Impossible(invalid.to_string())
    }
}

fn impossible<T>(cause: impl Into<String>) -> Result<T, SetterError> {
    Err(SetterError::Impossible(cause.into()))
}

/// Solves the puzzle, and treats a search that was cut short as an error.
fn decide(puzzle: &Puzzle, limit: usize, settings: &Settings) -> Result<Report, SetterError> {
    let report = crate::solve(puzzle, Some(limit), settings)?;
    match report.stopped() {
        None | Some(Stopped::SolutionLimit) => Ok(report),
        Some(stopped) => Err(SetterError::Stopped(stopped)),
    }
}
