//! Decoding bytes into numbered lines, as they are asked for.

use std::io::{self, BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::error::{InputError, Line};

/// The most that one line, or one puzzle, may take up. The densest graph fits.
pub(super) const MAX_BYTES: usize = 16 << 20;

pub(super) type Lines<'a> = Box<dyn Iterator<Item = Result<Line, InputError>> + 'a>;

/// The lines of `input`. They end at the first error.
pub(super) fn lines<'a>(input: impl Read + 'a, max_bytes: usize) -> Lines<'a> {
    let mut input = match decoded(input) {
        Ok(input) => Some(input),
        Err(error) => return Box::new(std::iter::once(Err(InputError::new(error.to_string())))),
    };
    Box::new((1..).map_while(move |number| {
        let line = next_line(input.as_mut()?, number, max_bytes).transpose();
        input.take_if(|_| !matches!(line, Some(Ok(_))));
        line
    }))
}

fn decoded<'a>(input: impl Read + 'a) -> io::Result<impl BufRead + 'a> {
    let mut input = BufReader::with_capacity(64 << 10, input);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(input.fill_buf()?, false);
    // A grid has too few letters to judge by, so the domain tips the guess to Windows-1252.
    let encoding = detector.guess(Some(b"uk"), Utf8Detection::Allow);
    let mut decoder = DecodeReaderBytesBuilder::new();
    Ok(BufReader::new(decoder.encoding(Some(encoding)).bom_override(true).build(input)))
}

fn next_line(
    input: &mut impl BufRead,
    number: usize,
    max_bytes: usize,
) -> Result<Option<Line>, InputError> {
    let fault = |cause: &str| InputError::at(&Line { number, text: String::new() }, cause);
    let io_fault = |cause: io::Error| InputError::new(cause.to_string());
    let mut bytes = Vec::new();
    let end = loop {
        let buffer = input.fill_buf().map_err(io_fault)?;
        let is_end = |&byte: &u8| matches!(byte, b'\n' | b'\r' | 0);
        let length = buffer.iter().position(is_end).unwrap_or(buffer.len());
        let end = buffer.get(length).copied();
        let is_done = buffer.is_empty();
        bytes.extend_from_slice(&buffer[..length]);
        input.consume(length + usize::from(end.is_some()));
        if bytes.len() > max_bytes {
            let limit = max_bytes >> 20;
            return Err(fault(&format!("the line is longer than the limit of {limit} MiB")));
        }
        if end.is_some() || is_done {
            break end;
        }
    };
    match end {
        Some(0) => {
            return Err(fault(
                "this is not text, since it holds a NUL byte: save it as UTF-8, and a workbook as CSV",
            ));
        }
        Some(b'\r') => {
            // CR LF, and the CR CR LF that some programs write on Windows, are one line end.
            let next = input.fill_buf().map_err(io_fault)?;
            let rest = [&b"\n"[..], b"\r\n"].into_iter().find(|rest| next.starts_with(rest));
            input.consume(rest.map_or(0, <[u8]>::len));
        }
        None if bytes.is_empty() => return Ok(None),
        _ => {}
    }
    let mut text = String::from_utf8_lossy(&bytes).into_owned();
    // A byte-order mark can start any line of joined files, and DOS ends a file with Ctrl-Z.
    if text.starts_with('\u{feff}') || text.ends_with('\u{1a}') {
        text = text.trim_matches(['\u{feff}', '\u{1a}']).to_owned();
    }
    Ok(Some(Line { number, text }))
}

/// The start of the file without blank lines and comments, which tells its format, and all the
/// lines, still unread.
pub(super) fn opening(mut lines: Lines<'_>) -> (String, Lines<'_>) {
    const MAX_LINES: usize = 4096;
    let mut opening = String::new();
    let mut seen = Vec::new();
    while opening.len() < 3
        && seen.len() < MAX_LINES
        && let Some(line) = lines.next()
    {
        if let Ok(Line { text, .. }) = &line
            && !text.trim_start().starts_with('#')
        {
            opening.extend(text.trim().chars().take(200));
        }
        seen.push(line);
    }
    (opening, Box::new(seen.into_iter().chain(lines)))
}
