//! Errors in input files, and ambiguities: places where an input has more than one meaning.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Line {
    pub number: usize,
    pub text: String,
}

impl Line {
    pub fn fault<T>(&self, cause: impl Into<String>) -> Result<T, InputError> {
        Err(InputError::at(self, cause))
    }
}

/// Input that could not be read. Its text names the file, the line and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    file: String,
    line: Option<Line>,
    cause: String,
    /// Further lines, on how the input was read.
    notes: Vec<String>,
}

/// A place where the input may mean something other than it was read as. Its text names the
/// reading taken, and the flag or edit that gives each meaning.
#[derive(Clone)]
pub(super) struct Ambiguity {
    line: Line,
    text: String,
}

impl Ambiguity {
    pub fn at(line: &Line, text: impl Into<String>) -> Self {
        Self { line: line.clone(), text: text.into() }
    }
}

impl From<Ambiguity> for InputError {
    fn from(Ambiguity { line, text }: Ambiguity) -> Self {
        Self::at(&line, text)
    }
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

    /// Adds these as notes, since a misreading is often the real cause of an error.
    pub(super) fn with_ambiguities(self, all: &[Ambiguity]) -> Self {
        let note = |Ambiguity { line, text }: &_| format!("note: line {}: {text}", line.number);
        self.with_notes(all.iter().map(note))
    }

    /// The line at fault, from 1, if one is.
    pub fn line(&self) -> Option<usize> {
        self.line.as_ref().map(|line| line.number)
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = &self.file;
        let cause = excerpt(&self.cause, 400);
        match &self.line {
            None => write!(f, "{file}: {cause}"),
            Some(Line { number, text }) if text.is_empty() => write!(f, "{file}:{number}: {cause}"),
            Some(Line { number, text }) => {
                write!(f, "{file}:{number}: {cause}\n  line {number} | {}", excerpt(text, 120))
            }
        }?;
        self.notes.iter().try_for_each(|note| write!(f, "\n  {}", excerpt(note, 400)))
    }
}

impl std::error::Error for InputError {}

/// Users' text, short enough to read and unable to steer a terminal.
fn excerpt(text: &str, max: usize) -> String {
    let visible = |c: char| if c.is_control() && c != '\t' { '\u{fffd}' } else { c };
    text.chars().take(max).map(visible).chain(text.chars().nth(max).map(|_| '…')).collect()
}
