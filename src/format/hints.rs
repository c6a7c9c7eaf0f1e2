//! What the user says about files that do not say it themselves.

use crate::board::{Cuboid, Leap, Shape, Wrap};
use crate::puzzle::{Invalid, Length, Network, PathClues, Place, Step, Tour};

/// How to read a typed grid. `kind`, `closed` and `moves` also fill in for keys that a TOML or
/// JSON puzzle leaves out. `wrap` and `length` replace its keys.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Hints {
    /// `knight`, `hidato`, `numbrix`, `leaper`, `hex`, `zip` or `graph`.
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
    /// Which edges of the grid meet.
    pub wrap: Option<Wrap>,
    /// How many squares the path numbers.
    pub length: Option<Length>,
}

impl Hints {
    /// The empty board of this kind.
    pub fn empty_board(&self, shape: Shape) -> Result<Tour, Invalid> {
        self.complete(Tour::empty(self.step()?, self.closed, shape)?)
    }

    /// The empty box of this kind, as a graph.
    pub fn empty_box(&self, cuboid: Cuboid) -> Result<Tour, Invalid> {
        self.complete(Tour::on_graph(Network::of_box(&self.step()?, cuboid)?, self.closed)?)
    }

    /// Adds what holds whatever the board.
    pub(super) fn complete(&self, mut tour: Tour) -> Result<Tour, Invalid> {
        if let Some(wrap) = self.wrap {
            tour = tour.with_wrap(wrap)?;
        }
        if self.length.is_some() {
            let clues = PathClues { length: self.length, ..tour.clues().clone() };
            tour = tour.with_clues(clues)?;
        }
        self.check_letters(tour)
    }

    pub(super) fn step(&self) -> Result<Step, Invalid> {
        let implied = self.moves.as_ref().map(|_| "leaper");
        let Some(kind) = self.kind.as_deref().or(implied) else {
            return Place::Key("kind").fault(
                "the kind of puzzle is not given: add --kind knight, hidato, numbrix, leaper, hex, zip or graph",
            );
        };
        Step::named(kind, self.moves.clone())
    }

    pub(super) fn is_kind(&self, kind: &str) -> bool {
        self.kind.as_ref().is_some_and(|own| own.trim().eq_ignore_ascii_case(kind))
    }

    pub(super) fn counts_from_zero(&self) -> bool {
        self.first.as_ref().is_some_and(|mark| mark.trim().parse() == Ok(0))
    }

    fn check_letters(&self, tour: Tour) -> Result<Tour, Invalid> {
        if self.letters && tour.length() > 26 {
            return Place::Key("grid").fault(format!(
                "--letters goes up to 26 squares, but there are {}",
                tour.length()
            ));
        }
        Ok(tour)
    }
}
