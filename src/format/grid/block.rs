//! A block is the rows of one grid. This file also decides whether two runs of rows, with a blank
//! line or a comment between them, are one grid or two.

use std::collections::HashSet;

use super::marks::Mark;
use super::row::Row;
use crate::board::Shape;
use crate::format::error::{InputError, Line};
use crate::puzzle::Tour;

#[derive(Default)]
pub(super) struct Block {
    pub rows: Vec<Row>,
    pub rules: Vec<Rule>,
    pub size: Option<(Line, Shape)>,
    /// Whether a line of text stands right above it.
    pub is_titled: bool,
    pub divider: Divider,
    pub skipped: Skipped,
    pub error: Option<InputError>,
    pub tally: Tally,
}

/// A horizontal line. No two stand before the same row.
pub(super) struct Rule {
    /// The position of the next row.
    pub before: usize,
    pub line: Line,
}

/// What stands between a block and the one before.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Divider {
    #[default]
    Nothing,
    Comment,
    BlankLine,
    Title,
}

/// The lines in and about a grid that are not its rows.
#[derive(Default)]
pub(super) struct Skipped {
    pub titles: Vec<Line>,
    /// The first line of a nested list with a number that is in no row.
    pub stray: Option<Line>,
    /// The start of a list of walls or other clues, which may belong to the grid on either side.
    pub other_list: Option<Line>,
}

/// Running totals over the rows, which keep the reading of a grid linear in time.
#[derive(Default)]
pub(super) struct Tally {
    /// That of the last row, underlines aside.
    pub width: Option<usize>,
    pub has_written_empty: bool,
    /// White space alone looks like nothing, but commas and boxes draw a row.
    is_visible: bool,
    cells: usize,
    holes: usize,
    /// Cells that must be squares, whatever the layout turns out to be.
    squares: usize,
    givens: HashSet<u16>,
}

impl Block {
    pub fn marks(&self) -> impl Iterator<Item = Mark> {
        self.rows.iter().flat_map(|row| &row.marks).copied()
    }

    pub fn has_begun(&self) -> bool {
        self.error.is_some() || self.tally.is_visible
    }

    /// Whether it is only text, or the blank rows that a spreadsheet leaves after a grid.
    pub fn is_padding(&self) -> bool {
        self.error.is_none()
            && self.size.is_none()
            && self.rows.iter().all(|row| row.is_blank() && !row.is_boxed())
    }

    pub fn has_size(&self, size: Shape) -> bool {
        is_size_of(size, self.rows.len(), self.rows.last().map_or(0, |row| row.marks.len()))
    }

    /// Drops the rows so far: underlines and blank cells with no grid beside them are not a grid.
    pub fn restart(&mut self, by: Divider) {
        let Self { size, skipped, divider, .. } = std::mem::take(self);
        *self = Self { size, skipped, divider: divider.max(by), ..Self::default() };
    }

    pub fn push(&mut self, row: Row) {
        const MAX_COLUMNS: usize = Tour::MAX_SIDE + 2;
        let tally = &mut self.tally;
        for &mark in &row.marks {
            match mark {
                Mark::Given(number) => _ = tally.givens.insert(number),
                Mark::Hole => tally.holes += 1,
                _ => tally.has_written_empty |= mark.is_written_empty(),
            }
            // A drawn box may spend several lines on a row, and dashes may be rules.
            tally.squares +=
                usize::from(!matches!(mark, Mark::Hole | Mark::Blank | Mark::Empty('-')));
        }
        tally.cells += row.marks.len();
        if !row.is_underline() {
            tally.width = Some(row.marks.len());
            tally.is_visible |= !row.line.text.trim().is_empty();
        }
        let is_too_large = tally.squares > Tour::MAX_SQUARES + 2
            || tally.cells > MAX_COLUMNS * MAX_COLUMNS
            || self.rows.len() > 4 * Tour::MAX_SIDE
            || row.marks.len() > MAX_COLUMNS;
        if is_too_large {
            let cause =
                "the grid passes the limit of 65,535 squares (or 2,048 rows or columns) here";
            self.error.get_or_insert_with(|| InputError::at(&row.line, cause));
        }
        if self.error.is_none() || self.rows.is_empty() {
            self.rows.push(row);
        }
    }

    /// Replaces the rules, and the rows from position `first` on.
    pub fn replace_rows(&mut self, first: usize, rows: Vec<Row>) {
        self.rows.truncate(first);
        self.rules.clear();
        self.tally = Tally::default();
        rows.into_iter().for_each(|row| self.push(row));
    }

    /// Takes on the rows of a block that [continues](Self::continues_in) this one.
    pub fn append(&mut self, next: Self) {
        let rows = self.rows.len();
        self.rules
            .extend(next.rules.into_iter().map(|rule| Rule { before: rule.before + rows, ..rule }));
        self.rules.dedup_by_key(|rule| rule.before);
        self.error = next.error;
        self.skipped.append(next.skipped);
        next.rows.into_iter().for_each(|row| self.push(row));
    }

    /// Whether `next` carries this grid on, though something stands between them.
    pub fn continues_in(&self, next: &Self) -> bool {
        let is_double_spaced = || {
            next.rows.len() == 1
                && self.rows.windows(2).all(|pair| pair[0].line.number + 1 < pair[1].line.number)
        };
        let is_size_line =
            matches!(&self.rows[..], [row] if row.as_size().is_some()) && self.size.is_none();
        let is_alike = self.tally.width == next.tally.width && next.size.is_none();
        match next.divider {
            _ if self.error.is_some() || self.rows.is_empty() => false,
            _ if is_size_line && next.size.is_none() && next.tally.width > self.tally.width => true,
            Divider::Comment => {
                let is_fragment = |block: &Self| block.rows.len() == 1 || block.overflows();
                is_alike && (is_fragment(self) || is_fragment(next)) && self.shares_no_given(next)
            }
            Divider::BlankLine => is_alike && is_double_spaced() && self.shares_no_given(next),
            Divider::Nothing | Divider::Title => false,
        }
    }

    /// Whether `next` looks like the rest of this grid, cut off by a stray line. It might also be
    /// a bad puzzle of its own, so the two are refused together and neither gets a verdict.
    pub fn seems_cut_from(&self, next: &Self) -> bool {
        let is_sound = self.error.is_none() && next.error.is_none() && next.size.is_none();
        // The line between them may itself be a row with a typo.
        let squares = self.squares_with_blanks()
            + next.squares_with_blanks()
            + self.tally.width.filter(|_| next.is_titled).unwrap_or(0);
        is_sound
            && self.tally.width == next.tally.width
            && (self.overflows() || next.overflows())
            && self.highest_given().max(next.highest_given()) <= squares
            && self.shares_no_given(next)
    }

    /// Whether a given is too high for these rows alone.
    pub fn overflows(&self) -> bool {
        self.highest_given() > self.squares_with_blanks()
    }

    pub fn highest_given(&self) -> usize {
        self.tally.givens.iter().max().map_or(0, |&number| number.into())
    }

    fn squares_with_blanks(&self) -> usize {
        self.tally.cells - self.tally.holes
    }

    fn shares_no_given(&self, next: &Self) -> bool {
        self.tally.givens.is_disjoint(&next.tally.givens)
    }
}

/// Some sites give the width first.
pub(super) fn is_size_of(size: Shape, rows: usize, columns: usize) -> bool {
    [(rows, columns), (columns, rows)].contains(&(size.rows.into(), size.columns.into()))
}

impl Skipped {
    pub fn append(&mut self, next: Self) {
        self.titles.extend(next.titles);
        self.other_list = self.other_list.take().or(next.other_list);
        self.stray = self.stray.take().or(next.stray);
    }
}
