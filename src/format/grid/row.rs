//! One line of a typed grid, cut into fields, and the tests that tell a title or a size line from a
//! row with a typo.

use csv::StringRecord;

use super::marks::{Mark, whole_number};
use crate::board::Shape;
use crate::format::error::{InputError, Line};
use crate::format::hints::Hints;

pub(super) struct Row {
    pub line: Line,
    pub fields: StringRecord,
    pub marks: Vec<Mark>,
    pub form: Form,
}

/// What shows where a row begins and ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// Nothing but the line.
    Bare,
    /// Brackets, round the row or round each cell.
    Bracketed,
    /// Bars.
    Boxed,
}

impl Row {
    pub fn new(line: Line, mut fields: StringRecord, form: Form, hints: &Hints) -> Self {
        if fields.as_slice().contains([' ', '\t', '"', '\'']) {
            fields = fields.iter().map(unquoted).collect();
        }
        // Later stages count on a first field.
        if fields.is_empty() {
            fields.push_field("");
        }
        let marks = fields.iter().map(|field| Mark::of(field, hints)).collect();
        Self { line, fields, marks, form }
    }

    pub fn is_boxed(&self) -> bool {
        self.form == Form::Boxed
    }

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
        let side = |index: usize| {
            let field = self.fields[index].trim_end_matches('*');
            let is_given = matches!(self.marks[index], Mark::Given(_) | Mark::Last);
            u16::try_from(whole_number(field).filter(|&side| is_given && side > 0)?).ok()
        };
        match self.marks.len() {
            1 => Some(Shape::new(side(0)?, side(0)?)),
            2 => Some(Shape::new(side(0)?, side(1)?)),
            _ => None,
        }
    }

    /// `5x7`, which cannot be a row. With spaces it could, as a hole between two givens.
    pub fn spelt_size(&self) -> Option<Shape> {
        let mut written = self.fields.iter().filter(|field| !field.is_empty());
        written.next().filter(|_| written.next().is_none())?.parse().ok()
    }

    pub fn is_comment(&self) -> bool {
        self.line.text.trim_start().starts_with(['#', '/', '%'])
    }

    /// Whether a line with stray text is a row with a typo, not a title. `width` is that of the rows
    /// that it touches, if any.
    pub fn is_typo(&self, width: Option<usize>) -> bool {
        let filled = self.marks.iter().copied().filter(|&mark| mark != Mark::Blank);
        let written = filled.skip(self.is_comment().into());
        let cells = written.clone().filter(|mark| mark.is_cell()).count();
        let all = written.clone().count();
        // A dash is as likely to be punctuation.
        let has_empty =
            written.clone().any(|mark| mark.is_written_empty() && mark != Mark::Empty('-'));
        let fits = width == Some(self.marks.len());
        if !self.marks.contains(&Mark::Word) {
            // Column headings, A B C, have no cell among them and come in order.
            let is_heading = all > 1
                && !self.marks.contains(&Mark::Blank)
                && self.fields.iter().is_sorted_by(|a, b| (a.len(), a) < (b.len(), b));
            return cells > 0 || (fits && !is_heading);
        }
        let leading_cells = self.marks.iter().take_while(|mark| mark.is_cell()).count();
        let is_indented = self.marks[0] == Mark::Blank && all == cells + 1;
        (has_empty && 2 * cells > all)
            || (fits
                && (2 * cells > all || has_empty || is_indented || (self.is_boxed() && cells > 0)))
            || width.is_some_and(|width| width > 1 && leading_cells >= width)
    }

    pub fn typo(&self) -> InputError {
        let stray = self.marks.iter().position(|mark| !mark.is_cell());
        let stray = stray.map_or("", |index| &self.fields[index]);
        let is_run_together = self.marks.len() == 1
            && stray.chars().all(|c| c.is_ascii_digit() || ".-_?#*xX".contains(c));
        let cause = if is_run_together {
            format!("`{stray}` is read as one cell: part the cells with spaces or commas")
        } else {
            let is_letter = stray.len() == 1 && stray.starts_with(char::is_alphabetic);
            format!(
                "`{stray}` is not a given, an empty square or a hole; correct it, delete it if it is a heading, or see {}--hole, --empty, --first and --last",
                if is_letter { "--letters, " } else { "" }
            )
        };
        InputError::at(&self.line, cause)
    }
}

pub(super) fn unquoted(field: &str) -> &str {
    let field = field.trim();
    field.strip_prefix("=\"").unwrap_or(field).trim_matches(['"', '\'']).trim()
}
