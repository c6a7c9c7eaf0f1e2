//! Skipped text that could be data.

use super::block::Block;
use super::marks::Mark;
use crate::board::Shape;
use crate::format::error::{Line, Warning};
use crate::format::hints::Hints;
use crate::puzzle::{Step, Tour};

/// How the words for other boards begin.
const HEXAGONS: [&str; 3] = ["hex", "honeycomb", "rikudo"];
const WRAPPED: [&str; 3] = ["torus", "toroid", "cylind"];
const OTHERS: [&str; 2] = ["triang", "walls"];
const CLOSED: [&str; 4] = ["closed", "loop", "cycle", "cyclic"];

/// The first few skipped lines that could be data.
pub(super) fn doubts(block: &Block, hints: &Hints) -> Vec<Warning> {
    let text = "a number here is in no innermost list, and is skipped; write each row out in full";
    let stray = block.skipped.stray.iter().map(|line| Warning::at(line, text));
    let title = |line: &Line| {
        let other = other_meaning(&line.text, block, hints)?;
        Some(Warning::at(line, format!("this line is skipped as a title, but {other}")))
    };
    stray.chain(block.skipped.titles.iter().filter_map(title)).take(3).collect()
}

fn other_meaning(title: &str, block: &Block, hints: &Hints) -> Option<String> {
    let title = title.trim().to_lowercase();
    let words = || title.split(|c: char| !c.is_alphabetic());
    let names_another_board = |word: &&str| {
        let begins = |stems: &[&str]| stems.iter().any(|stem| word.starts_with(stem));
        begins(&HEXAGONS) && !hints.is_kind("hex")
            || begins(&WRAPPED) && hints.wrap.is_none()
            || begins(&OTHERS)
    };
    if let Some(word) = words().find(names_another_board) {
        return Some(format!(
            "`{word}` names another board: that is not how the grid is read; see --kind hex, --wrap and the key `walls`, or delete the line"
        ));
    }
    let kinds: Vec<_> = words().filter_map(|word| Step::named(word, None).ok()).collect();
    if let (Some(named), Ok(step)) = (kinds.first(), hints.step())
        && !kinds.contains(&step)
        && !matches!(step, Step::Leaper(_) | Step::Hex(_))
    {
        let (named, taken) = (named.kind(), step.kind());
        return Some(format!("it names another kind than {taken}: for that, use --kind {named}"));
    }
    if let Some(word) = words().find(|word| !hints.closed && CLOSED.contains(word)) {
        return Some(format!("it says `{word}`: for a tour that returns to 1, add --closed"));
    }

    let fields = title.split(|c: char| c.is_whitespace() || ",;=|\"()[]{}".contains(c));
    let fields: Vec<_> = fields.filter(|field| !field.is_empty()).collect();
    let read = (block.rows.len(), block.rows.last().map_or(0, |row| row.marks.len()));
    let mut sizes = fields.iter().filter_map(|field| field.parse::<Shape>().ok());
    if let Some(size) = sizes.next().filter(|&size| read.0 > 0 && !block.has_size(size)) {
        return Some(format!(
            "it says {size}, and the grid is read as {}x{}; correct one of them",
            read.0, read.1
        ));
    }
    let marks = || fields.iter().map(|field| Mark::of(field, &Hints::default()));
    // A dash is punctuation, and a large number a year.
    let is_cell = |mark: &Mark| match *mark {
        Mark::Given(number) => usize::from(number) <= Tour::MAX_SQUARES,
        _ => mark.is_written_empty() && *mark != Mark::Empty('-'),
    };
    let (cells, words) =
        (marks().filter(is_cell).count(), marks().filter(|&mark| mark == Mark::Word).count());
    let is_record = cells > 1 && (cells > words || !title.contains(char::is_whitespace));
    let is_row_of_one_mark =
        read.1 > 1 && fields.len() == read.1 && fields.iter().all(|field| *field == fields[0]);
    (is_record || is_row_of_one_mark).then(|| {
        "it looks like data: if it is a row, leave only its cells; if it is a size, write it as RxC; if not, delete it".to_owned()
    })
}
