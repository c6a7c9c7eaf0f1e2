//! A stream of JSON objects, however they are spread over lines, with the line of each.

use std::ops::Range;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::format::error::{InputError, Line};
use crate::format::lines::Lines;

pub(in crate::format) fn begins(opening: &str) -> bool {
    let opening = opening.replace(char::is_whitespace, "");
    opening.starts_with("{\"") || opening.starts_with("[{\"")
}

/// Objects that follow each other, bare or in a list.
pub(in crate::format) struct Objects<'a> {
    lines: Lines<'a>,
    max_bytes: usize,
    /// Whole lines, with comments left blank.
    text: String,
    /// How much of `text` is used up.
    used: Cursor,
}

/// A place in the text.
#[derive(Clone, Copy, Default)]
struct Cursor {
    offset: usize,
    line: usize,
    /// The bytes before it on its line.
    column: usize,
}

/// The text of one value.
pub(in crate::format) struct Object<'a> {
    text: &'a str,
    start: Cursor,
}

impl<'a> Objects<'a> {
    pub fn new(lines: Lines<'a>, max_bytes: usize) -> Self {
        Self { lines, max_bytes, text: String::new(), used: Cursor::default() }
    }

    /// The next object, and what it says as a `T`.
    pub fn next<T: DeserializeOwned>(&mut self) -> Option<Result<(Object<'_>, T), InputError>> {
        Some(self.find().transpose()?.and_then(|(start, value)| {
            let object = Object { text: &self.text[start.offset..self.used.offset], start };
            let value = value.map_or_else(|| object.parse(), Ok)?;
            Ok((object, value))
        }))
    }

    /// Where the next object starts, and its value if that was read on the way.
    fn find<T: DeserializeOwned>(&mut self) -> Result<Option<(Cursor, Option<T>)>, InputError> {
        loop {
            let is_between = |c: char| c.is_whitespace() || "[],".contains(c);
            self.advance(self.rest().len() - self.rest().trim_start_matches(is_between).len());
            if !self.rest().is_empty() {
                break;
            }
            if self.read_line()?.is_none() {
                return Ok(None);
            }
        }
        if self.used.offset > self.rest().len() {
            self.text.drain(..std::mem::take(&mut self.used.offset));
        }
        // Most objects are sound and on one line, and then one pass both finds and reads them.
        let start = self.used;
        let value = self.pass().ok().flatten();
        while value.is_none()
            && let Err(error) = self.pass::<IgnoredAny>()
        {
            if !error.is_eof() || !self.read_on()? {
                return Err(self.abandon(&error));
            }
        }
        Ok(Some((start, value)))
    }

    /// Moves past one value, if it is a `T`.
    fn pass<T: DeserializeOwned>(&mut self) -> serde_json::Result<Option<T>> {
        let mut values = serde_json::Deserializer::from_str(self.rest()).into_iter();
        let value = values.next().transpose()?;
        let length = values.byte_offset();
        self.advance(length);
        Ok(value)
    }

    /// Reads on to where an open object may end, if there is more. A long one is tried again only
    /// when it has doubled, so that the time stays linear.
    fn read_on(&mut self) -> Result<bool, InputError> {
        let tried = self.rest().len();
        let enough = if tried < 4096 { 0 } else { 2 * tried };
        while self.rest().len() <= self.max_bytes
            && let Some(line) = self.read_line()?
            && !(self.text[line].contains('}') && self.rest().len() > enough)
        {}
        Ok(self.rest().len() > tried)
    }

    /// Reports a broken object. Reading goes on if it stood on one line, and otherwise ends, since
    /// there is no telling where the next one starts.
    fn abandon(&mut self, error: &serde_json::Error) -> InputError {
        let object = Object { text: self.rest(), start: self.used };
        let (first, later) = object.text.split_once('\n').unwrap_or_default();
        let fault = if error.is_eof() && object.text.len() > self.max_bytes {
            let cause =
                format!("the object is longer than the limit of {} MiB", self.max_bytes >> 20);
            InputError::at(&object.line(), cause)
        } else if later.trim_start().chars().next().is_none_or(|next| next == '{') {
            let fault = object.break_at(error);
            self.advance(first.len() + 1);
            return fault;
        } else {
            object.break_at(error)
        };
        self.lines = Box::new(std::iter::empty());
        self.used.offset = self.text.len();
        fault.with_notes(["note: the rest of the file is not read".to_owned()])
    }

    /// Where in the text the new line is.
    fn read_line(&mut self) -> Result<Option<Range<usize>>, InputError> {
        let line =
            self.lines.next().transpose().inspect_err(|_| self.used.offset = self.text.len());
        let Some(Line { number, mut text }) = line? else { return Ok(None) };
        if text.trim_start().starts_with('#') {
            text.clear();
        }
        text.push('\n');
        let length = text.len();
        if self.rest().is_empty() {
            (self.text, self.used) = (text, Cursor { offset: 0, line: number, column: 0 });
        } else {
            self.text.push_str(&text);
        }
        Ok(Some(self.text.len() - length..self.text.len()))
    }

    fn rest(&self) -> &str {
        &self.text[self.used.offset..]
    }

    fn advance(&mut self, bytes: usize) {
        let passed = &self.rest()[..bytes];
        let used = self.used;
        self.used = Cursor {
            offset: used.offset + bytes,
            line: used.line + passed.matches('\n').count(),
            column: passed.rfind('\n').map_or(used.column + bytes, |end| bytes - end - 1),
        };
    }
}

impl<'a> Object<'a> {
    pub fn parse<T: Deserialize<'a>>(&self) -> Result<T, InputError> {
        serde_json::from_str(self.text).map_err(|error| self.fault(&error))
    }

    pub fn line_number(&self) -> usize {
        self.start.line
    }

    /// The line that it starts on.
    pub fn line(&self) -> Line {
        self.nth_line(0)
    }

    fn nth_line(&self, index: usize) -> Line {
        let text = self.text.lines().nth(index).unwrap_or("");
        // One line may hold a huge report, of which a message shows only the start.
        let end = (0..=200).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
        Line { number: self.start.line + index, text: text[..end].to_owned() }
    }

    /// The fault of text that is not well-formed.
    fn break_at(&self, error: &serde_json::Error) -> InputError {
        let line = self.nth_line(error.line().saturating_sub(1));
        let is_next_object =
            error.line() > 1 && (error.column() == 0 || line.text.starts_with('{'));
        if error.is_eof() || is_next_object {
            return InputError::at(
                &self.line(),
                "bad JSON: the object that starts here is not closed",
            );
        }
        self.fault(error)
    }

    fn fault(&self, error: &serde_json::Error) -> InputError {
        let index = error.line().saturating_sub(1);
        let message = error.to_string();
        let column = error.column() + if index == 0 { self.start.column } else { 0 };
        let cause = message.rsplit_once(" at line ").map_or(&message[..], |(cause, _)| cause);
        let cause = cause.replace("field", "key").replace("usize", "a whole number");
        InputError::at(&self.nth_line(index), format!("bad JSON at column {column}: {cause}"))
    }
}
