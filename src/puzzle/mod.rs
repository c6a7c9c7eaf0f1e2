//! The rules of a puzzle as validated, plain data, and its solutions.

mod claim;
mod edges;
mod groups;
mod invalid;
mod length;
mod network;
mod path_clues;
mod schedule;
mod solution;
mod step;
mod tour;
mod towers;
mod up_to;
mod variants;

pub use claim::{Claim, ClaimedRoute};
pub(crate) use edges::Steps;
pub(crate) use groups::Group;
pub use invalid::Invalid;
pub(crate) use invalid::Place;
pub use length::Length;
pub use network::Network;
pub use path_clues::{Groups, Measure, PathClues, Side, Totals};
pub use schedule::Schedule;
pub(crate) use schedule::Timetable;
pub use solution::{Height, Numbering, Route, Solution};
pub use step::Step;
pub use tour::{Cell, Tour};
pub use towers::{Clue, Towers};
pub use up_to::UpTo;

use crate::board::Shape;

/// A puzzle of either family.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Puzzle {
    /// What reports call it.
    pub name: String,
    /// What has to be solved.
    pub rules: Rules,
}

/// The families of puzzles.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rules {
    /// Knight Moves 7 and its family.
    Towers(Towers),
    /// Knight's Tour, Hidato, Numbrix and their relatives.
    Tour(Tour),
}

impl Puzzle {
    /// Names a [`Towers`] or a [`Tour`].
    pub fn new(name: impl Into<String>, rules: impl Into<Rules>) -> Self {
        Self { name: name.into(), rules: rules.into() }
    }

    /// The `kind` of its file and its reports.
    pub fn kind(&self) -> &'static str {
        match &self.rules {
            Rules::Towers(_) => "towers",
            Rules::Tour(tour) => tour.step().kind(),
        }
    }

    /// The size of the board, holes included.
    pub fn shape(&self) -> Shape {
        match &self.rules {
            Rules::Towers(towers) => towers.shape(),
            Rules::Tour(tour) => tour.shape(),
        }
    }
}

impl From<Towers> for Rules {
    fn from(towers: Towers) -> Self {
        Self::Towers(towers)
    }
}

impl From<Tour> for Rules {
    fn from(tour: Tour) -> Self {
        Self::Tour(tour)
    }
}
