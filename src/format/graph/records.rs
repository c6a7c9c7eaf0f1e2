//! Cutting the lines of an edge list into fields, with one separator for the whole file.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::format::error::{InputError, Line};

/// The fields of a line. There is at least one, and the last is not empty.
pub(super) struct Record<'a> {
    pub line: &'a Line,
    pub fields: Vec<String>,
}

impl Record<'_> {
    pub fn field(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", String::as_str)
    }

    /// Whether the third field is a number, perhaps with a decimal comma.
    pub fn is_weighted(&self) -> bool {
        self.field(2).replace(',', ".").parse::<f64>().is_ok()
    }

    /// The two names of an edge, or the one of a vertex.
    pub fn ends(&self) -> &[String] {
        &self.fields[..self.fields.len().min(2)]
    }
}

/// What may be drawn between the two ends of an edge.
const DASHES: [&str; 7] = ["-", "--", "–", "—", "<->", "<-->", "↔"];
const ARROWS: [&str; 5] = ["-->", "->", "=>", "→", "<-"];

pub(super) fn is_comment(line: &Line) -> bool {
    const SPREADSHEET_ERRORS: [&str; 6] =
        ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"];
    let text = line.text.trim_start();
    let is_cell = SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error));
    text.starts_with(['#', '%']) && !is_cell || text.starts_with("sep=")
}

/// The records, without comments, empty rows and columns, and NetworkX's `{attributes}`.
pub(super) fn records(lines: &[Line]) -> Result<Vec<Record<'_>>, InputError> {
    let lines: Vec<_> = lines.iter().filter(|line| !is_comment(line)).collect();
    let texts: Vec<_> = lines.iter().map(|line| bare(&line.text)).collect();
    let is_usual = |&separator: &u8| {
        let has_it = |text: &&Cow<str>| is_separated(text, separator.into());
        let sample = &texts[texts.len().saturating_sub(64)..];
        2 * sample.iter().filter(has_it).count() >= sample.len().max(1)
    };
    let rows = match [b'\t', b';', b','].into_iter().find(is_usual) {
        Some(separator) => delimited(&texts, separator, &lines)?,
        None => texts.iter().map(|text| words(text)).collect(),
    };
    let record = |(mut fields, line): (Vec<String>, _)| {
        let attributes = fields.iter().skip(2).position(|field| field.starts_with('{'));
        fields.truncate(attributes.map_or(fields.len(), |at| at + 2));
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        (!fields.is_empty()).then_some(Record { line, fields })
    };
    let mut records: Vec<_> = rows.into_iter().zip(lines).filter_map(record).collect();
    let indent = |record: &Record| record.fields.iter().take_while(|it| it.is_empty()).count();
    let margin = records.iter().map(indent).min().unwrap_or(0);
    records.iter_mut().for_each(|record| _ = record.fields.drain(..margin));
    Ok(records)
}

/// Whether `separator` stands between two fields, and is no decimal comma as in `a b 0,5`.
fn is_separated(text: &str, separator: char) -> bool {
    let fields: Vec<_> =
        split(text, |c| c == separator).filter(|it| !it.trim().is_empty()).collect();
    let ends_in_digit = |field: &str| field.ends_with(|c: char| c.is_ascii_digit());
    match fields[..] {
        [edge, fraction] if separator == ',' && fraction.parse::<u64>().is_ok() => {
            words(edge).len() != 3 || !ends_in_digit(edge)
        }
        _ => fields.len() > 1,
    }
}

/// The line without a comment, an arrow, or the brackets of `(1, 2),` or `edge(1, 2).`
fn bare(text: &str) -> Cow<'_, str> {
    let comment = [" # ", "\t# "].iter().filter_map(|mark| text.find(mark)).min();
    let text = &text[..comment.filter(|&at| !text[at..].contains('"')).unwrap_or(text.len())];
    let tuple = text.trim().trim_start_matches("edge").trim_end_matches(['.', ',', ';']);
    let inside =
        tuple.strip_prefix(['(', '[', '{']).and_then(|it| it.strip_suffix([')', ']', '}']));
    let text = inside.filter(|inside| !inside.contains(['(', '['])).unwrap_or(text);
    match ARROWS.iter().find(|&arrow| has_arrow(text) && text.contains(arrow)) {
        Some(arrow) => text.replacen(arrow, " ", 1).into(),
        None => text.into(),
    }
}

pub(super) fn has_arrow(text: &str) -> bool {
    let is_two_way = text.contains('<') && text.contains('>');
    text.contains(['<', '>', '→']) && !is_two_way && ARROWS.iter().any(|it| text.contains(it))
}

fn delimited(
    texts: &[Cow<str>],
    separator: u8,
    lines: &[&Line],
) -> Result<Vec<Vec<String>>, InputError> {
    // The separator at the end keeps the reader from skipping a line that is left empty.
    let end = format!("{}\n", char::from(separator));
    let table = texts.join(&end) + &end;
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(separator);
    let row = |(record, line): (csv::Result<csv::StringRecord>, &&Line)| {
        let record = record.ok().filter(|record| !record.as_slice().contains('\n'));
        let record = record.ok_or_else(|| InputError::at(line, "a quote here is not closed"))?;
        Ok(record.iter().map(unquoted).collect())
    };
    reader.from_reader(table.as_bytes()).into_records().zip(lines).map(row).collect()
}

fn words(text: &str) -> Vec<String> {
    let text = text.trim_end().trim_end_matches([',', ';']);
    let words = split(text, char::is_whitespace).take_while(|word| !word.starts_with('#'));
    words.filter(|word| !word.is_empty() && !DASHES.contains(word)).map(unquoted).collect()
}

/// Splits outside quotes and brackets, so that `(0, 1)` and `"New York"` are each one name.
fn split(text: &str, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut depth = 0usize;
    let mut is_quoted = false;
    text.split(move |c| {
        match c {
            '"' => is_quoted = !is_quoted,
            '(' | '[' | '{' if !is_quoted => depth += 1,
            ')' | ']' | '}' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && !is_quoted && is_separator(c)
    })
}

/// Accents are composed, since macOS writes them apart from their letters.
fn unquoted(field: &str) -> String {
    let field = field.trim();
    let inside =
        |quote| field.strip_prefix('=').unwrap_or(field).strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(field).trim().nfc().collect()
}
