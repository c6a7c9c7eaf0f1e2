//! What one field of a typed grid means: a given, a hole, an empty square or text.

use crate::format::hints::Hints;

/// What programs write for a missing value.
const MISSING: [&str; 4] = ["none", "null", "nan", "na"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Given(u16),
    /// The mark that the user said is the last number.
    Last,
    Hole,
    /// A mark that usually means empty, by its character. A grid may use only one.
    Empty(char),
    /// A mark that the user said is empty.
    NamedEmpty,
    /// Nothing between two separators: an empty square, or a spreadsheet's margin.
    Blank,
    /// Text that belongs in a title.
    Word,
    /// Neither a cell nor a word.
    Garbled,
}

impl Mark {
    pub fn of(field: &str, hints: &Hints) -> Self {
        if field.is_empty() && hints.holes.is_empty() && hints.empties.is_empty() {
            return Self::Blank;
        }
        let run = field.chars().next().filter(|&first| field.chars().all(|c| c == first));
        // Newspapers circle the first and last number, and our own grids star some.
        let circled = field.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let bare = circled.or(field.strip_suffix('*')).unwrap_or(field);
        let number = whole_number(bare);
        let is_named = |marks: &[String]| {
            marks.iter().any(|mark| {
                let is_same_number = number.is_some() && whole_number(mark) == number;
                field == mark.trim()
                    || is_same_number
                    || (number.is_none() && run.is_some_and(|run| mark.parse() == Ok(run)))
            })
        };
        if is_named(&hints.holes) {
            return Self::Hole;
        }
        if is_named(&hints.empties) {
            return Self::NamedEmpty;
        }
        if is_named(hints.first.as_slice()) {
            return Self::Given(1);
        }
        if is_named(hints.last.as_slice()) {
            return Self::Last;
        }
        if let ([letter], true) = (bare.as_bytes(), hints.letters)
            && letter.is_ascii_alphabetic()
        {
            return Self::Given(u16::from(letter.to_ascii_uppercase() - b'A') + 1);
        }
        match (run, number) {
            _ if field.is_empty() => Self::Blank,
            (Some(mark @ ('.' | '-' | '_' | '?')), _) => Self::Empty(mark),
            (Some('#' | '*' | '█' | '■'), _) | (_, Some(-1)) => Self::Hole,
            (Some('x' | 'X'), _) if !hints.letters => Self::Hole,
            (_, Some(0)) => Self::Empty('0'),
            (_, Some(number)) => u16::try_from(number).map_or(Self::Garbled, |number| {
                Self::Given(number.saturating_add(hints.counts_from_zero().into()))
            }),
            _ if MISSING.iter().any(|word| field.eq_ignore_ascii_case(word)) => Self::Empty('∅'),
            _ if is_word(field) => Self::Word,
            _ => Self::Garbled,
        }
    }

    pub fn is_cell(self) -> bool {
        !matches!(self, Self::Word | Self::Garbled)
    }

    pub fn is_empty(self) -> bool {
        self == Self::Blank || self.is_written_empty()
    }

    pub fn is_written_empty(self) -> bool {
        matches!(self, Self::Empty(_) | Self::NamedEmpty)
    }
}

/// `3`, `003`, and what programs write for it: `3.0`, `3,0`, `3.000e+00`, `3E+00`.
pub(in crate::format) fn whole_number(field: &str) -> Option<i64> {
    if !field.strip_prefix(['-', '+']).unwrap_or(field).starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    if let Ok(number) = field.parse() {
        return Some(number);
    }
    // `1e2` is more likely a slip of the finger than a hundred.
    let is_plain = !field.contains(['e', 'E']) || field.contains(['.', ',', '+']);
    let number = field.replace(',', ".").parse::<f64>().ok();
    number.filter(|number| is_plain && number.fract() == 0.0).map(|number| number as i64)
}

/// Two letters together, or any letter from beyond ASCII.
fn is_word(field: &str) -> bool {
    let letters = field.split(|c: char| !c.is_alphabetic());
    letters.map(str::len).any(|bytes| bytes >= 2)
}
