//! The tokenizer of typed grids: cuts lines into fields at separators, bars or brackets.

use csv::StringRecord;
use itertools::Itertools;

use super::marks::Mark;
use super::row::{Form, Row, unquoted};
use crate::format::error::{InputError, Line};
use crate::format::hints::Hints;
use crate::format::lines::{Lines, MAX_BYTES};
use crate::puzzle::Tour;

const OPENERS: [char; 3] = ['[', '(', '{'];
const CLOSERS: [char; 3] = [']', ')', '}'];
/// Enough to tell that a row is too long.
const MAX_FIELDS: usize = Tour::MAX_SIDE + 3;

pub(super) enum Item {
    /// A blank line, or the end of a nested list.
    Gap,
    /// A line of a box, or an underline.
    Rule(Line),
    /// A line of a nested list with a number that is in no row.
    Stray(Line),
    /// The first line of a list of something other than rows, such as `walls = [((0, 0), (0, 1))]`.
    OtherList(Line),
    /// A row of the grid, or a line of text.
    Row(Row),
}

impl Item {
    pub fn line(&self) -> Option<&Line> {
        match self {
            Self::Gap => None,
            Self::Rule(line)
            | Self::Stray(line)
            | Self::OtherList(line)
            | Self::Row(Row { line, .. }) => Some(line),
        }
    }
}

/// A nested list, which may hold several rows on a line or spread one over many.
#[derive(Default)]
struct List {
    depth: usize,
    /// The innermost open list: where it began, and its text so far.
    row: Option<Line>,
    /// The line that opens it and the name that it is given there, until its first row is read.
    name: Option<(Line, String)>,
    /// Whether it is no grid, so that its rows are skipped.
    is_other: bool,
    /// The width of the last row of a grid, in this list or an earlier one.
    width: usize,
}

pub(super) fn scan<'a>(
    lines: Lines<'a>,
    hints: &'a Hints,
) -> impl Iterator<Item = Result<Item, InputError>> + 'a {
    let mut list = List::default();
    lines.map(Some).chain([None]).flat_map(move |line| match line {
        Some(Ok(line)) => items(line, &mut list, hints).into_iter().map(Ok).collect(),
        Some(Err(error)) => vec![Err(error)],
        None if list.depth == 0 => Vec::new(),
        None => vec![Err(InputError::new("the file ends inside a list: a bracket is not closed"))],
    })
}

fn items(line: Line, list: &mut List, hints: &Hints) -> Vec<Item> {
    let plain: String = line.text.chars().filter_map(plain).collect();
    let text = plain.trim();
    if list.depth > 0 {
        return list.read(text, &line, hints);
    }
    if text.is_empty() && !plain.contains('\t') {
        return vec![Item::Gap];
    }
    if is_rule(text) {
        return vec![Item::Rule(line)];
    }
    if let Some(fields) = bracketed_cells(text) {
        return vec![row(line, fields, Form::Bracketed, hints)];
    }
    if let Some(start) = list_start(text, hints) {
        let name =
            text[..start].split_once('=').map(|(name, _)| (line.clone(), name.to_lowercase()));
        *list = List { name, width: list.width, ..List::default() };
        return list.read(&text[start..], &line, hints);
    }
    if text.contains('|') {
        return vec![row(line, boxed_cells(text), Form::Boxed, hints)];
    }
    vec![row(line, separated(&plain), Form::Bare, hints)]
}

fn row(line: Line, fields: StringRecord, form: Form, hints: &Hints) -> Item {
    Item::Row(Row::new(line, fields, form, hints))
}

/// Undoes what word processors and box drawing do to a grid.
pub(in crate::format) fn plain(c: char) -> Option<char> {
    Some(match c {
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => return None,
        '\t' => c,
        _ if c.is_whitespace() => ' ',
        '−' | '‐'..='―' | '⁃' | '⸺' | '⸻' | '﹘' | '﹣' => '-',
        '·' | '•' | '…' => '.',
        '“' | '”' => '"',
        '│' | '┃' | '║' | '┆' | '┊' | '¦' => '|',
        '─'..='╿' => '+',
        '！'..='～' => char::from_u32(c as u32 - '！' as u32 + '!' as u32)?,
        _ => c,
    })
}

/// Lines of dashes alone may also be rows of empty squares; `layout` decides.
fn is_rule(text: &str) -> bool {
    text.len() >= 3
        && text.chars().all(|c| "+-=|:~ ".contains(c))
        && text.contains(['+', '=', ':', '~'])
}

/// `[ 1][  ][XX]`
fn bracketed_cells(text: &str) -> Option<StringRecord> {
    let cell = |piece| {
        let inside = str::trim_start(piece).strip_prefix(OPENERS)?.strip_suffix(CLOSERS)?.trim();
        (!inside.contains(|c: char| c.is_whitespace() || c == ',' || OPENERS.contains(&c)))
            .then_some(inside)
    };
    let cells: StringRecord =
        text.split_inclusive(CLOSERS).take(MAX_FIELDS).map(cell).collect::<Option<_>>()?;
    (!cells.is_empty()).then_some(cells)
}

/// Where a list of numbers opens, after any `grid =`, `np.array(` or `vec!`.
fn list_start(text: &str, hints: &Hints) -> Option<usize> {
    let start = text.find('[').or_else(|| text.find(OPENERS))?;
    let is_code = start == 0 || text[..start].trim_end().ends_with(['=', '(', '!']);
    let first = text[start..]
        .split(|c: char| c.is_whitespace() || ",;\"'[({})]".contains(c))
        .find(|word| !word.is_empty());
    if text[start..].starts_with('(')
        && text.split_whitespace().all(|word| Mark::of(word, hints).is_cell())
    {
        return None;
    }
    let is_title = start == 0
        && text.matches(OPENERS).count() == 1
        && !text.trim_end_matches(',').ends_with(CLOSERS)
        && text.contains(CLOSERS);
    (is_code && !is_title && first.is_none_or(|first| Mark::of(first, hints) != Mark::Word))
        .then_some(start)
}

impl List {
    fn read(&mut self, text: &str, line: &Line, hints: &Hints) -> Vec<Item> {
        let mut items = Vec::new();
        let mut outside = String::new();
        for c in text.chars().chain([' ']) {
            if OPENERS.contains(&c) {
                self.depth += 1;
                let outer = self.row.replace(Line { number: line.number, text: String::new() });
                outside.extend(outer.map(|outer| outer.text + " "));
            } else if CLOSERS.contains(&c) && self.depth > 0 {
                self.depth -= 1;
                let Some(inner) = self.row.take() else {
                    items.push(Item::Gap);
                    continue;
                };
                // MATLAB parts rows with semicolons.
                for text in inner.text.split(';').map(str::trim).filter(|text| !text.is_empty()) {
                    let fields = separated(&text.trim_end_matches(',').replace('\t', " "));
                    let has_pairs = fields.len() == 2 && self.width > 2;
                    if let Some((top, _)) =
                        self.name.take().filter(|(_, name)| is_other_list(name, has_pairs))
                    {
                        self.is_other = true;
                        items.push(Item::OtherList(top));
                    }
                    if self.is_other {
                        continue;
                    }
                    self.width = fields.len();
                    let line = Line { number: inner.number, text: format!("[{text}]") };
                    items.push(row(line, fields, Form::Bracketed, hints));
                }
            } else if let Some(inner) = &mut self.row {
                inner.text.extend((inner.text.len() < MAX_BYTES).then_some(c));
            } else {
                outside.push(c);
            }
        }
        let code = outside.split(['#', '/', '%']).next().unwrap_or("");
        if code.split(|c: char| !c.is_alphanumeric()).any(|word| word.parse::<u16>().is_ok()) {
            items.insert(0, Item::Stray(line.clone()));
        }
        items
    }
}

/// Whether a list with this name holds clues. So does one of pairs that follows a wider grid.
fn is_other_list(name: &str, has_pairs: bool) -> bool {
    let has_any = |stems: &[&str]| stems.iter().any(|stem| name.contains(stem));
    !has_any(&["grid", "board", "puzzle"])
        && (has_pairs || has_any(&["wall", "barrier", "block", "link", "hole", "sums", "start"]))
}

/// `| 1 |   | X |`, or with bars only round groups of cells, `| 1 . | . 4 |`.
fn boxed_cells(text: &str) -> StringRecord {
    let inside = text.strip_prefix('|').unwrap_or(text);
    let cells = inside.strip_suffix('|').unwrap_or(inside).split('|').map(str::trim);
    if cells.clone().any(|cell| cell.contains(char::is_whitespace)) {
        return words(&text.replace('|', " "));
    }
    cells.take(MAX_FIELDS).collect()
}

fn separated(text: &str) -> StringRecord {
    let outside_quotes = || text.split('"').step_by(2);
    // A tab beside commas is only indentation.
    let is_used =
        |&separator: &u8| outside_quotes().any(|part| part.contains(char::from(separator)));
    let has_inner_tab =
        text.trim().contains('\t') && !text.contains(",\t") && !text.contains(";\t");
    let order = if has_inner_tab { [b'\t', b';', b','] } else { [b';', b',', b'\t'] };
    let Some(separator) = order.into_iter().find(is_used) else { return words(text) };

    let record: StringRecord = if text.contains('"') {
        let mut reader = csv::ReaderBuilder::new();
        reader.has_headers(false).delimiter(separator).buffer_capacity(256);
        let record = reader.from_reader(text.as_bytes()).into_records().next();
        record.and_then(Result::ok).unwrap_or_default().iter().take(MAX_FIELDS).collect()
    } else {
        text.split(char::from(separator)).take(MAX_FIELDS).collect()
    };
    // Fields with spaces inside mean that spaces part the cells, unless blank fields show otherwise.
    let has_spaces = record.as_slice().contains([' ', '\t'])
        && record.iter().any(|field| unquoted(field).contains(char::is_whitespace));
    if has_spaces && (separator == b'\t' || !record.iter().rev().skip(1).any(str::is_empty)) {
        return words(&record.iter().join(" "));
    }
    record
}

fn words(text: &str) -> StringRecord {
    text.split_whitespace().take(MAX_FIELDS).collect()
}
