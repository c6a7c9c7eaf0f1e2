//! Bytes to numbered lines, in any common encoding and line end, without reading ahead.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::error::{InputError, Line};

/// The most that one line, or one puzzle, may take up. The densest graph fits.
pub(super) const MOST_BYTES: usize = 16 << 20;

pub(super) type Lines<'a> = Box<dyn Iterator<Item = Result<Line, InputError>> + 'a>;

/// The lines of `input`. They end at the first error.
pub(super) fn lines<'a>(input: impl Read + 'a, most_bytes: usize) -> Lines<'a> {
    let mut input = match decoded(input) {
        Ok(input) => Some(input),
        Err(error) => return Box::new(std::iter::once(Err(error))),
    };
    Box::new((1..).map_while(move |number| {
        let line = next_line(input.as_mut()?, number, most_bytes).transpose();
        input.take_if(|_| !matches!(line, Some(Ok(_))));
        line
    }))
}

/// Turns UTF-16 into UTF-8, and leaves anything else as it is.
fn decoded<'a>(mut input: impl Read + 'a) -> Result<impl BufRead + 'a, InputError> {
    let mut opening = Vec::new();
    input
        .by_ref()
        .take(4)
        .read_to_end(&mut opening)
        .map_err(|cause| InputError::new(cause.to_string()))?;
    let unmarked = match opening[..] {
        [0xFF, 0xFE, 0, 0] | [0, 0, 0xFE, 0xFF] => {
            return Err(InputError::new("UTF-32 is not read: save the file as UTF-8"));
        }
        [b'P', b'K', 3, 4] => {
            return Err(InputError::new("this is a workbook or an archive: save the grid as CSV"));
        }
        [1..=127, 0, ..] => Some(UTF_16LE),
        [0, 1..=127, ..] => Some(UTF_16BE),
        _ => None,
    };
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(unmarked).utf8_passthru(true);
    Ok(BufReader::new(decoder.build(Cursor::new(opening).chain(input))))
}

fn next_line(
    input: &mut impl BufRead,
    number: usize,
    most_bytes: usize,
) -> Result<Option<Line>, InputError> {
    let fault = |cause: &str| InputError::at(&Line { number, text: String::new() }, cause);
    let io_fault = |cause: io::Error| InputError::new(cause.to_string());
    let mut bytes = Vec::new();
    let end = loop {
        let buffer = input.fill_buf().map_err(io_fault)?;
        let length = buffer
            .iter()
            .position(|&byte| matches!(byte, b'\n' | b'\r' | 0))
            .unwrap_or(buffer.len());
        let (end, is_done) = (buffer.get(length).copied(), buffer.is_empty());
        bytes.extend_from_slice(&buffer[..length]);
        input.consume(length + usize::from(end.is_some()));
        if bytes.len() > most_bytes {
            return Err(fault(&format!(
                "the line is longer than the limit of {} MiB",
                most_bytes >> 20
            )));
        }
        if end.is_some() || is_done {
            break end;
        }
    };
    match end {
        Some(0) => return Err(fault("this is not a text file: it holds a NUL byte")),
        Some(b'\r') => {
            // CR LF, and the CR CR LF that some programs write on Windows, are one line end.
            let next = input.fill_buf().map_err(io_fault)?;
            let rest = [&b"\n"[..], b"\r\n"]
                .into_iter()
                .find(|rest| next.starts_with(rest))
                .map_or(0, <[u8]>::len);
            input.consume(rest);
        }
        None if bytes.is_empty() => return Ok(None),
        _ => {}
    }
    let mut text = String::from_utf8(bytes)
        .unwrap_or_else(|other| WINDOWS_1252.decode(other.as_bytes()).0.into_owned());
    // A byte-order mark can start any line of joined files, and DOS ends a file with Ctrl-Z.
    if text.starts_with('\u{feff}') || text.ends_with('\u{1a}') {
        text = text.trim_matches(['\u{feff}', '\u{1a}']).to_owned();
    }
    Ok(Some(Line { number, text }))
}

/// The start of the first lines that are not blank or comments, and all the lines, still unread.
pub(super) fn opening(mut lines: Lines<'_>) -> (String, Lines<'_>) {
    const MOST_LINES: usize = 4096;
    let (mut opening, mut seen) = (String::new(), Vec::new());
    while opening.len() < 3
        && seen.len() < MOST_LINES
        && let Some(line) = lines.next()
    {
        if let Ok(Line { text, .. }) = &line
            && !text.trim_start().starts_with('#')
        {
            opening.extend(text.chars().filter(|c| !c.is_whitespace()).take(80));
        }
        seen.push(line);
    }
    (opening, Box::new(seen.into_iter().chain(lines)))
}

/// The lines as one text, each ended by a line feed.
pub(super) fn joined(lines: &[Line]) -> String {
    lines.iter().flat_map(|line| [line.text.as_str(), "\n"]).collect()
}
