//! Read options: what the user says about an input that does not say it itself.

use super::error::{Ambiguity, InputError};
use crate::board::{Cuboid, Leap, Shape, Wrap};
use crate::puzzle::{Invalid, Length, Network, PathClues, Place, Step, Tour};

/// Read options. `kind`, `closed` and `moves` supply what a file leaves unsaid, and `wrap` and
/// `length` replace its keys. One that contradicts the file, or cannot apply to it, is an error.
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
    /// Whether to accept the reading of an ambiguous input that its refusal displays.
    pub as_shown: bool,
    /// The keys of a JSON puzzle to skip.
    pub ignore_keys: Vec<String>,
    /// Whether a solution or pattern is read with these options too, and may use those that the
    /// puzzle does not.
    pub(crate) has_second_file: bool,
}

impl Hints {
    /// The empty board of this kind.
    pub fn empty_board(&self, shape: Shape) -> Result<Tour, Invalid> {
        self.refuse_marks().and(self.refuse_ignore_keys())?;
        self.complete(Tour::empty(self.step()?, self.closed, shape)?)
    }

    /// The empty box of this kind, as a graph.
    pub fn empty_box(&self, cuboid: Cuboid) -> Result<Tour, Invalid> {
        self.refuse_marks().and(self.refuse_ignore_keys())?;
        self.complete(Tour::on_graph(Network::of_box(&self.step()?, cuboid)?, self.closed)?)
    }

    /// Refuses an ambiguous input, and displays its `reading`, unless the user has accepted that.
    pub(super) fn confirm(
        &self,
        ambiguities: &[Ambiguity],
        reading: impl FnOnce() -> Vec<String>,
    ) -> Result<(), InputError> {
        let Some((first, others)) = ambiguities.split_first().filter(|_| !self.as_shown) else {
            return Ok(());
        };
        let error = InputError::from(first.clone()).with_ambiguities(others).with_notes(reading());
        Err(error.with_notes(["If that reading is what you mean, add --as-shown".to_owned()]))
    }

    /// `stated` is the kind that the file gives.
    pub(super) fn check_kind(&self, stated: Option<&str>) -> Result<(), Invalid> {
        let usual = |kind: &str| kind.trim().to_ascii_lowercase().replace("hidoku", "hidato");
        match self.kind.as_deref().zip(stated) {
            Some((flag, stated)) if usual(flag) != usual(stated) => Place::Key("kind")
                .fault(format!("--kind {flag} contradicts the file, whose kind is `{stated}`")),
            _ => Ok(()),
        }
    }

    /// For an input that has no typed grid.
    pub(super) fn refuse_marks(&self) -> Result<(), Invalid> {
        let ends = "names a mark in a typed grid, and there is none here; to put 1 or the last number on a square or vertex, use --start or --end";
        let others = "names a mark in a typed grid, and there is none here";
        if self.has_second_file {
            return Ok(());
        }
        refuse([("--first", self.first.is_some()), ("--last", self.last.is_some())], ends)?;
        refuse([("--hole", !self.holes.is_empty()), ("--empty", !self.empties.is_empty())], others)
    }

    /// For an input that is not JSON.
    pub(super) fn refuse_ignore_keys(&self) -> Result<(), Invalid> {
        let is_unused = !self.ignore_keys.is_empty() && !self.has_second_file;
        refuse([("--ignore-keys", is_unused)], "is for JSON puzzles, and this is not one")
    }

    /// For a tower puzzle.
    pub(super) fn refuse_tour_flags(&self) -> Result<(), Invalid> {
        let flags = [
            ("--closed", self.closed),
            ("--moves", self.moves.is_some()),
            ("--wrap", self.wrap.is_some()),
            ("--length", self.length.is_some()),
            ("--letters", self.letters),
        ];
        refuse(flags, "is one of the flags that are for tours, and this is a tower puzzle")
    }

    /// Applies `wrap` and `length`.
    pub(super) fn complete(&self, mut tour: Tour) -> Result<Tour, Invalid> {
        if let Some(wrap) = self.wrap {
            tour = tour.with_wrap(wrap)?;
        }
        if self.length.is_some() {
            let clues = PathClues { length: self.length, ..tour.clues().clone() };
            tour = tour.with_clues(clues)?;
        }
        match tour.length() {
            squares @ 27.. if self.letters => Place::Key("grid")
                .fault(format!("--letters goes up to 26 squares, but there are {squares}")),
            _ => Ok(tour),
        }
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
}

/// Names the first of these flags that is given.
fn refuse<const N: usize>(flags: [(&str, bool); N], why: &str) -> Result<(), Invalid> {
    let given = flags.into_iter().find(|&(_, is_given)| is_given);
    given.map_or(Ok(()), |(flag, _)| Place::Key("kind").fault(format!("{flag} {why}")))
}
