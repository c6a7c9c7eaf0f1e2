//! What the user says about files that do not say it themselves.

use crate::board::{Leap, Shape};
use crate::puzzle::{Cell, Invalid, Place, Step, Tour};

/// How to read a typed grid. `kind`, `closed` and `moves` also fill in for keys that a TOML or
/// JSON puzzle leaves out.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Hints {
    /// `knight`, `hidato`, `numbrix` or `leaper`.
    pub kind: Option<String>,
    /// Whether the last number is a step from 1.
    pub closed: bool,
    /// A leaper's leaps.
    pub moves: Option<Vec<Leap>>,
    /// Whether A to Z stand for 1 to 26.
    pub letters: bool,
    /// Marks that mean a hole.
    pub holes: Vec<String>,
    /// Marks that mean an empty square.
    pub empties: Vec<String>,
    /// The mark that stands for 1. If it is `0`, all the numbers count from 0.
    pub first: Option<String>,
    /// The mark that stands for the last number.
    pub last: Option<String>,
}

impl Hints {
    /// The empty board of this kind.
    pub fn empty_board(&self, shape: Shape) -> Result<Tour, Invalid> {
        self.check_letters(Tour::empty(self.step()?, self.closed, shape)?)
    }

    pub(super) fn tour(&self, rows: &[Vec<Cell>]) -> Result<Tour, Invalid> {
        self.check_letters(Tour::new(self.step()?, self.closed, rows)?)
    }

    pub(super) fn step(&self) -> Result<Step, Invalid> {
        let implied = self.moves.as_ref().map(|_| "leaper");
        let Some(kind) = self.kind.as_deref().or(implied) else {
            return Place::Key("kind").fault(
                "the kind of puzzle is not given: add --kind knight, hidato, numbrix or leaper",
            );
        };
        Step::named(kind, self.moves.clone())
    }

    pub(super) fn counts_from_zero(&self) -> bool {
        self.first.as_ref().is_some_and(|mark| mark.trim().parse() == Ok(0))
    }

    fn check_letters(&self, tour: Tour) -> Result<Tour, Invalid> {
        if self.letters && tour.squares() > 26 {
            return Place::Key("grid").fault(format!(
                "--letters goes up to 26 squares, but there are {}",
                tour.squares()
            ));
        }
        Ok(tour)
    }
}
