//! What the schema needs from a puzzle's text, whether that is TOML or JSON.

use serde::de::DeserializeOwned;

use crate::format::error::{InputError, Line};
use crate::puzzle::{Invalid, Place};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::format) enum Syntax {
    Toml,
    Json,
}

/// The keys of one puzzle, and where they stand.
pub(in crate::format) trait Document {
    const SYNTAX: Syntax;

    fn parse<T: DeserializeOwned>(&self) -> Result<T, InputError>;

    fn keys(&self) -> impl Iterator<Item = &str>;

    /// The line that sets `key`, or failing that the first of the puzzle.
    fn line_of(&self, key: &str) -> Line;

    /// The line that holds a row of the grid, or an item of the list, under `key`.
    fn line_of_row(&self, key: &str, _row: usize) -> Line {
        self.line_of(key)
    }

    fn has(&self, key: &str) -> bool {
        self.keys().any(|own| own == key)
    }

    fn at_key(&self, key: &str, cause: impl Into<String>) -> InputError {
        InputError::at(&self.line_of(key), cause)
    }

    fn locate(&self, invalid: Invalid) -> InputError {
        match invalid.place {
            Place::Key(key) => self.at_key(key, invalid.cause),
            Place::Row(key, row) => InputError::at(&self.line_of_row(key, row), invalid.cause),
        }
    }
}
