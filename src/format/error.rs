//! Bad input and doubtful input, with where it is.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Line {
    pub number: usize,
    pub text: String,
}

/// Input that could not be read. Its text names the file, the line and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    file: String,
    line: Option<Line>,
    pub(super) cause: String,
    /// Further lines, on how the input was read.
    notes: Vec<String>,
}

impl InputError {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self { file: String::new(), line: None, cause: cause.into(), notes: Vec::new() }
    }

    pub(super) fn at(line: &Line, cause: impl Into<String>) -> Self {
        Self { line: Some(line.clone()), ..Self::new(cause) }
    }

    pub(super) fn in_file(self, file: &str) -> Self {
        Self { file: file.to_owned(), ..self }
    }

    pub(super) fn with_notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// A doubtful reading is often the real cause of a refusal.
    pub(super) fn with_doubts(self, doubts: &[Warning]) -> Self {
        let note = |doubt: &Warning| format!("note: line {}: {}", doubt.line(), doubt.text);
        self.with_notes(doubts.iter().map(note))
    }

    /// The line at fault, from 1, if one is.
    pub fn line(&self) -> Option<usize> {
        self.line.as_ref().map(|line| line.number)
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_located(f, &self.file, self.line.as_ref(), &self.cause)?;
        self.notes.iter().try_for_each(|note| write!(f, "\n  {}", excerpt(note, 400)))
    }
}

impl std::error::Error for InputError {}

/// Input that was read, but may mean something else. Its text names the file, the line, the
/// reading taken, and the flag or edit that gives the other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    file: String,
    line: Line,
    text: String,
}

impl Warning {
    pub(super) fn at(line: &Line, text: impl Into<String>) -> Self {
        Self { file: String::new(), line: line.clone(), text: text.into() }
    }

    pub(super) fn in_file(self, file: &str) -> Self {
        Self { file: file.to_owned(), ..self }
    }

    /// The line in doubt, from 1.
    pub fn line(&self) -> usize {
        self.line.number
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_located(f, &self.file, Some(&self.line), &self.text)
    }
}

/// What a reader made of its input, and its doubts about that.
pub(super) type Reading<T> = Result<(T, Vec<Warning>), InputError>;

fn write_located(
    f: &mut fmt::Formatter<'_>,
    file: &str,
    line: Option<&Line>,
    message: &str,
) -> fmt::Result {
    let message = excerpt(message, 400);
    match line {
        None => write!(f, "{file}: {message}"),
        Some(Line { number, text }) if text.is_empty() => write!(f, "{file}:{number}: {message}"),
        Some(Line { number, text }) => {
            write!(f, "{file}:{number}: {message}\n  line {number} | {}", excerpt(text, 120))
        }
    }
}

/// Users' text, short enough to read and unable to steer a terminal.
fn excerpt(text: &str, most: usize) -> String {
    let visible = |c: char| if c.is_control() && c != '\t' { '\u{fffd}' } else { c };
    text.chars().take(most).map(visible).chain(text.chars().nth(most).map(|_| '…')).collect()
}
