//! The clues of a tour other than its givens: links, a length, totals, first numbers seen, letters.

use std::collections::BTreeMap;

use super::invalid::rectangle;
use super::{Cell, Invalid, Length, Place, Tour};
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

/// One row, column or region.
pub(crate) struct Group {
    /// Its number or its label.
    pub name: String,
    /// In reading order, without holes.
    pub squares: Vec<Square>,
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

    fn lines(self, shape: Shape) -> usize {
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

impl Tour {
    /// Every row or column, or every region that has a square.
    pub(crate) fn groups(&self, groups: Groups) -> Vec<Group> {
        let squares = self.shape().squares().filter(|&square| self.cell(square) != Cell::Hole);
        if groups == Groups::Regions {
            let mut regions: BTreeMap<&String, Vec<_>> = BTreeMap::new();
            for square in squares.filter(|_| !self.clues().regions.is_empty()) {
                let row = &self.clues().regions[usize::from(square.row)];
                regions.entry(&row[usize::from(square.column)]).or_default().push(square);
            }
            let group = |(name, squares): (&String, _)| Group { name: name.clone(), squares };
            return regions.into_iter().map(group).collect();
        }
        let line = |index: usize| Group { name: index.to_string(), squares: Vec::new() };
        let mut lines: Vec<_> = (0..groups.lines(self.shape())).map(line).collect();
        for square in squares {
            let line = if groups == Groups::Rows { square.row } else { square.column };
            lines[usize::from(line)].squares.push(square);
        }
        lines
    }

    /// The squares of each line, nearest first.
    pub(crate) fn sight_lines(&self, side: Side) -> Vec<Group> {
        let mut lines = self.groups(side.lines());
        if matches!(side, Side::Right | Side::Bottom) {
            lines.iter_mut().for_each(|line| line.squares.reverse());
        }
        lines
    }

    /// Clues that merely cannot be met pass: the puzzle then has no solution.
    pub(super) fn check_clues(&self) -> Result<(), Invalid> {
        let PathClues { links, length, regions, totals, first_seen, labels, spells } = self.clues();
        let shape = self.shape();
        let squares = self.squares();
        if let Some(&hole) = links.iter().flatten().find(|&&at| self.cell(at) == Cell::Hole) {
            return Place::Key("links").fault(format!("a link leads to {hole}, which is a hole"));
        }
        match *length {
            Some(Length::Between(min, max)) if min == 0 || min > max => {
                return Place::Key("length")
                    .fault("a length is 1 or more, and a range of them has its lower end first");
            }
            Some(Length::Between(_, max)) if max > squares => {
                return Place::Key("length")
                    .fault(format!("the length {max} is beyond the board's {squares} squares"));
            }
            _ => {}
        }
        let is_word = |label: &String| !label.is_empty() && !label.contains(char::is_control);
        check_table("regions", regions, shape, is_word)?;
        check_table("labels", labels, shape, |letter| !letter.is_control())?;
        if !spells.is_empty() && labels.is_empty() {
            return Place::Key("spells").fault("`spells` needs `labels`, a letter for each square");
        }
        if spells.contains(char::is_control) {
            return Place::Key("spells").fault("`spells` holds a control character");
        }
        for (&(groups, measure), totals) in totals {
            self.check_totals(groups, groups.key(measure), totals)?;
        }
        for (side, numbers) in first_seen {
            check_list(side.name(), numbers.len(), side.lines(), shape)?;
            if numbers.contains(&Some(0)) {
                return Place::Key(side.name()).fault("the numbers that can be seen begin at 1");
            }
        }
        Ok(())
    }

    fn check_totals(
        &self,
        groups: Groups,
        key: &'static str,
        totals: &Totals,
    ) -> Result<(), Invalid> {
        let fault = |cause: &str| Place::Key(key).fault(format!("`{key}` {cause}"));
        match (groups == Groups::Regions, totals) {
            (true, _) if self.clues().regions.is_empty() => {
                fault("needs `regions`, a label for each square")
            }
            (_, Totals::Equal) => Ok(()),
            (false, Totals::Listed(totals)) => check_list(key, totals.len(), groups, self.shape()),
            (true, Totals::Labelled(totals)) => {
                let known: Vec<_> = self.groups(groups).into_iter().map(|it| it.name).collect();
                totals.keys().find(|label| !known.contains(label)).map_or(Ok(()), |label| {
                    fault(&format!(
                        "names the unknown region `{label}`; there are {}",
                        known.join(", ")
                    ))
                })
            }
            (true, _) => fault("must be \"equal\", or a table that gives totals by label"),
            (false, _) => fault("must be \"equal\", or a list of totals"),
        }
    }
}

fn check_list(key: &'static str, items: usize, of: Groups, shape: Shape) -> Result<(), Invalid> {
    let lines = of.lines(shape);
    let noun = of.noun();
    if items == lines {
        return Ok(());
    }
    Place::Key(key).fault(format!(
        "the list `{key}` has length {items}, but there are {lines} {noun}s; write \"?\" for one that is unknown"
    ))
}

fn check_table<T>(
    key: &'static str,
    rows: &[Vec<T>],
    shape: Shape,
    is_sound: impl Fn(&T) -> bool,
) -> Result<(), Invalid> {
    if rows.is_empty() {
        return Ok(());
    }
    let (height, width) = rectangle(key, rows)?;
    if (height, width) != (shape.rows.into(), shape.columns.into()) {
        return Place::Key(key)
            .fault(format!("`{key}` is {height}x{width}, but the grid is {shape}"));
    }
    rows.iter().position(|row| !row.iter().all(&is_sound)).map_or(Ok(()), |row| {
        Place::Row(key, row).fault("a label in this row is empty, or holds a control character")
    })
}
