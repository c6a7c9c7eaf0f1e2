//! One line's fields, and telling titles and size lines from rows with typos.

use super::marks::Mark;
use crate::board::Shape;
use crate::format::InputError;
use crate::format::lines::Line;

pub(super) struct Row {
    pub line: Line,
    pub fields: Vec<String>,
    pub marks: Vec<Mark>,
    pub is_boxed: bool,
}

impl Row {
    pub fn is_blank(&self) -> bool {
        self.marks.iter().all(|&mark| mark == Mark::Blank)
    }

    /// `-----` or `*****`: a decoration, unless the grid is one square wide.
    pub fn is_underline(&self) -> bool {
        let is_run = matches!(self.marks[..], [Mark::Hole | Mark::Empty('-' | '_')]);
        is_run && self.fields[0].len() >= 3 && !self.fields[0].contains(char::is_alphanumeric)
    }

    /// The size that the row would give if it were a size line: `6` or `5 7`.
    pub fn as_size(&self) -> Option<Shape> {
        match self.marks[..] {
            [Mark::Given(side)] => Some(Shape::new(side, side)),
            [Mark::Given(rows), Mark::Given(columns)] => Some(Shape::new(rows, columns)),
            _ => None,
        }
        .filter(|_| self.fields.iter().all(|field| field.starts_with(|c: char| c.is_ascii_digit())))
    }

    /// `5x7`, which cannot be a row. With spaces it could, as a hole between two givens.
    pub fn spelt_size(&self) -> Option<Shape> {
        let mut written = self.fields.iter().filter(|field| !field.is_empty());
        written.next().filter(|_| written.next().is_none())?.parse().ok()
    }

    pub fn is_comment(&self) -> bool {
        self.line.text.trim_start().starts_with(['#', '/', '%'])
    }

    /// Whether a line with stray text is a spoilt row, not a title. `width` is that of the rows
    /// that it touches, if any.
    pub fn is_typo(&self, width: Option<usize>) -> bool {
        let written = || {
            self.marks
                .iter()
                .copied()
                .filter(|&mark| mark != Mark::Blank)
                .skip(self.is_comment().into())
        };
        let (cells, all) = (written().filter(|mark| mark.is_cell()).count(), written().count());
        // A dash is as likely to be punctuation.
        let has_empty = written().any(|mark| mark.is_written_empty() && mark != Mark::Empty('-'));
        let fits = width == Some(self.marks.len());
        if !self.marks.contains(&Mark::Word) {
            // Column headings, A B C, have no cell among them and come in order.
            let is_heading = all > 1
                && !self.marks.contains(&Mark::Blank)
                && self.fields.is_sorted_by(|a, b| (a.len(), a) < (b.len(), b));
            return cells > 0 || (fits && !is_heading);
        }
        let leading_cells = self.marks.iter().take_while(|mark| mark.is_cell()).count();
        let is_indented = self.marks[0] == Mark::Blank && all == cells + 1;
        (has_empty && 2 * cells > all)
            || (fits
                && (2 * cells > all || has_empty || is_indented || (self.is_boxed && cells > 0)))
            || width.is_some_and(|width| width > 1 && leading_cells >= width)
    }

    pub fn typo(&self) -> InputError {
        let stray = self
            .marks
            .iter()
            .position(|mark| !mark.is_cell())
            .map_or("", |index| &self.fields[index]);
        let hint = if stray.len() == 1 && stray.starts_with(char::is_alphabetic) {
            "--letters, --hole"
        } else {
            "--hole"
        };
        InputError::at(
            &self.line,
            format!(
                "`{stray}` is not a given, an empty square or a hole; if it is no typo, see {hint} and --empty"
            ),
        )
    }
}
