//! What to generate.

use super::SetterError;
use crate::board::{Shape, Square};
use crate::explain::Grade;
use crate::puzzle::{Schedule, Tour, Towers};

/// What to set puzzles on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Board {
    /// A tower puzzle of this size.
    Towers(Shape),
    /// A tour with these steps and holes. Its givens are ignored, and its other clues are made
    /// true of each new path.
    Tour(Tour),
    /// A tower puzzle with this one's regions, start and schedule.
    TowersLike(Towers),
}

/// Where a tour's givens stand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Anywhere.
    #[default]
    Free,
    /// So that they look the same upside down.
    HalfTurn,
    /// So that the left half mirrors the right.
    Mirror,
    /// On exactly these squares.
    Pattern(Vec<Square>),
}

/// What to generate. Start from [`new`](Self::new) and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The kind and size.
    pub board: Board,
    /// The same seed gives the same puzzles, at any number of threads.
    pub seed: u64,
    /// How many different puzzles to make.
    pub count: usize,
    /// Stop removing clues when this many are left. At 0, no clue of the result can be removed.
    pub clues: usize,
    /// The path or route to hide, instead of a random one.
    pub solution: Option<Vec<Square>>,
    /// Tours: exactly this grade.
    pub grade: Option<Grade>,
    /// Tours: 1 and the last number are givens.
    pub ends: bool,
    /// Tours: where the givens stand.
    pub layout: Layout,
    /// Towers: exactly so many erased writes, instead of as many as uniqueness allows. The route
    /// then covers most of a board of any size.
    pub erased: Option<usize>,
    /// Towers: when the knight writes.
    pub schedule: Option<Schedule>,
}

impl Request {
    /// One minimal puzzle, from seed 0.
    pub fn new(board: Board) -> Self {
        Self {
            board,
            seed: 0,
            count: 1,
            clues: 0,
            solution: None,
            grade: None,
            ends: false,
            layout: Layout::Free,
            erased: None,
            schedule: None,
        }
    }

    /// Refuses options that do not go together.
    pub(super) fn check(&self) -> Result<(), SetterError> {
        let is_pattern = matches!(self.layout, Layout::Pattern(_));
        let refusal = match &self.board {
            Board::Tour(tour) if tour.is_large() => {
                format!("a puzzle with clues may have 1,024 squares, not {}", tour.squares())
            }
            Board::Tour(_) if self.erased.is_some() || self.schedule.is_some() => {
                "only a tower puzzle has erased writes and a schedule".to_owned()
            }
            Board::Tour(tour) if self.clues > tour.squares() => {
                format!("{} clues do not fit on {} squares", self.clues, tour.squares())
            }
            Board::Tour(_) if is_pattern && self.clues > 0 => {
                "a pattern already says how many clues there are".to_owned()
            }
            Board::Tour(tour) if self.grade.is_some() && tour.lengths().count() > 1 => {
                "a grade needs a path of one length, since no technique chooses between lengths"
                    .to_owned()
            }
            Board::Tour(_) => return Ok(()),
            _ if self.grade.is_some() => "only a tour has a grade".to_owned(),
            _ if self.ends || self.layout != Layout::Free => {
                "a tower puzzle's clues stand where the knight writes, so it takes no ends, symmetry or pattern".to_owned()
            }
            _ => return Ok(()),
        };
        Err(SetterError::Impossible(refusal))
    }
}
