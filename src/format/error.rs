//! Bad input, with where it is.

use std::fmt;

use super::lines::Line;

/// Input that could not be read. Its text names the file, the line and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    file: String,
    line: Option<Line>,
    cause: String,
}

impl InputError {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self { file: String::new(), line: None, cause: cause.into() }
    }

    pub(super) fn at(line: &Line, cause: impl Into<String>) -> Self {
        Self { line: Some(line.clone()), ..Self::new(cause) }
    }

    pub(super) fn in_file(self, file: &str) -> Self {
        Self { file: file.to_owned(), ..self }
    }

    /// The line at fault, from 1, if one is.
    pub fn line(&self) -> Option<usize> {
        self.line.as_ref().map(|line| line.number)
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = excerpt(&self.cause, 400);
        match &self.line {
            None => write!(f, "{}: {cause}", self.file),
            Some(Line { number, text }) if text.is_empty() => {
                write!(f, "{}:{number}: {cause}", self.file)
            }
            Some(Line { number, text }) => {
                write!(
                    f,
                    "{}:{number}: {cause}\n  line {number} | {}",
                    self.file,
                    excerpt(text, 120)
                )
            }
        }
    }
}

impl std::error::Error for InputError {}

/// Users' text, short enough to read and unable to steer a terminal.
fn excerpt(text: &str, most: usize) -> String {
    let visible = |c: char| if c.is_control() && c != '\t' { '\u{fffd}' } else { c };
    text.chars().take(most).map(visible).chain(text.chars().nth(most).map(|_| '…')).collect()
}
