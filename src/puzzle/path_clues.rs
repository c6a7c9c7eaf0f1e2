//! The clues of a tour other than its givens: links, a length, totals, first numbers seen, letters.

use std::collections::BTreeMap;

use super::Length;
use crate::board::{Shape, Square};

/// Clues that do not stand in a square. Start from the default, which has none, and set fields.
///
/// ```
/// use knightsweep::board::Shape;
/// use knightsweep::puzzle::{Groups, Length, Measure, PathClues, Step, Totals, Tour};
///
/// let mut clues = PathClues::default();
/// clues.length = Some(Length::Any);
/// clues.totals.insert((Groups::Rows, Measure::Sums), Totals::Equal);
/// let tour = Tour::empty(Step::Knight, false, Shape::new(4, 5))?.with_clues(clues)?;
/// assert_eq!(tour.lengths(), 1..=20);
/// # Ok::<(), knightsweep::puzzle::Invalid>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PathClues {
    /// Steps that the path must take, one way or the other.
    pub links: Vec<[Square; 2]>,
    /// How many squares are numbered, if not all.
    pub length: Option<Length>,
    /// The label of each square's region, row by row, or nothing.
    pub regions: Vec<Vec<String>>,
    /// What rows, columns and regions add up to.
    pub totals: BTreeMap<(Groups, Measure), Totals>,
    /// The nearest number in each row or column, where it is known.
    pub first_seen: BTreeMap<Side, Vec<Option<u16>>>,
    /// The letter of each square, row by row, or nothing.
    pub labels: Vec<Vec<char>>,
    /// How the letters along the path begin. `?` is any letter.
    pub spells: String,
}

/// A partition of the squares, for totals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Groups {
    /// From the top.
    Rows,
    /// From the left.
    Columns,
    /// By their labels.
    Regions,
}

/// What a visited square adds to a total.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    /// Its number.
    Sums,
    /// One.
    Counts,
}

/// What each group must add up to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Totals {
    /// The same for all.
    Equal,
    /// For each row or column, where it is known.
    Listed(Vec<Option<u32>>),
    /// For some regions.
    Labelled(BTreeMap<String, u32>),
}

/// Where one stands to look along the rows or the columns.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// Looking along each row.
    Left,
    /// Looking back along each row.
    Right,
    /// Looking down each column.
    Top,
    /// Looking up each column.
    Bottom,
}

impl Groups {
    /// `row`, `column` or `region`.
    pub fn noun(self) -> &'static str {
        ["row", "column", "region"][self as usize]
    }

    /// The key of these totals in a file, such as `row_sums`.
    pub fn key(self, measure: Measure) -> &'static str {
        let keys = [
            ["row_sums", "row_counts"],
            ["column_sums", "column_counts"],
            ["region_sums", "region_counts"],
        ];
        keys[self as usize][measure as usize]
    }

    pub(super) fn lines(self, shape: Shape) -> usize {
        if self == Self::Rows { shape.rows } else { shape.columns }.into()
    }
}

impl Totals {
    /// The stated total of the group with this position and name.
    pub(crate) fn of(&self, index: usize, name: &str) -> Option<u32> {
        match self {
            Self::Equal => None,
            Self::Listed(totals) => totals[index],
            Self::Labelled(totals) => totals.get(name).copied(),
        }
    }
}

impl Side {
    /// Its key in a file.
    pub fn name(self) -> &'static str {
        ["left", "right", "top", "bottom"][self as usize]
    }

    /// The lines that are seen from it.
    pub fn lines(self) -> Groups {
        if matches!(self, Self::Left | Self::Right) { Groups::Rows } else { Groups::Columns }
    }
}
