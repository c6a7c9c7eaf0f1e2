//! Looks for drawn lines and spacing that the reader skips, but that may be meant as walls, hexagons
//! or holes.

use std::collections::HashSet;
use std::ops::Range;

use super::block::Block;
use super::marks::Mark;
use super::row::{Form, Row};
use super::scan::plain;
use super::walls::{MAX_CELL_WIDTH, is_upright};
use crate::format::error::Ambiguity;

/// Lines are decoration if they run the whole way across in one style, and otherwise may be walls.
pub(super) fn partial_line(block: &Block) -> Option<Ambiguity> {
    let rows = &block.rows;
    let length = |text: &str| text.trim().chars().count();
    let narrowest = rows.iter().map(|row| length(&row.line.text)).min()?;
    if rows.len() > 1
        && narrowest > MAX_CELL_WIDTH + 2
        && rows.iter().all(|row| row.is_boxed() && row.marks.len() == 1)
    {
        let text = "this box is read as one column; if it has more, draw their corners with +, or write . in each empty square";
        return Some(Ambiguity::at(&rows[0].line, text));
    }
    let inner = block.rules.iter().filter(|rule| (1..rows.len()).contains(&rule.before));
    // Markdown's rules have any length.
    let mut rules = inner
        .map(|rule| &rule.line)
        .filter(|rule| !rule.text.contains('|') || rule.text.contains('+'));
    let broken_rule = rules.find(|rule| {
        let text: String = rule.text.trim().chars().filter_map(plain).collect();
        let strokes: HashSet<_> =
            rule.text.chars().filter(|&c| !is_upright(c) && c != ' ' && c != ':').collect();
        text.contains("  ")
            || text.contains("+ +")
            || length(&text) + 2 <= narrowest
            || strokes.len() > 1
    });
    let usual = bars(&rows[0]);
    let odd_bars = || {
        let odd = rows.iter().find(|row| bars(row) != usual)?;
        Some(&if odd.is_boxed() { odd } else { &rows[0] }.line)
    };
    let text = "the lines drawn here are skipped, so a step may cross them; if they are walls, draw the whole box with + at each corner and gaps where there is no wall, or list them under `walls` in a TOML file; if not, complete or delete them";
    Some(Ambiguity::at(broken_rule.or_else(odd_bars)?, text))
}

/// Each bar between two cells of a row, with the number of cells since the last.
fn bars(row: &Row) -> Vec<(usize, Option<char>)> {
    let is_bar = |c| plain(c) == Some('|');
    let text = if row.is_boxed() { row.line.text.trim() } else { "" };
    let text = text.strip_prefix(is_bar).unwrap_or(text);
    let groups = text.strip_suffix(is_bar).unwrap_or(text).split_inclusive(is_bar);
    let cells = |group: &str| group.trim_end_matches(is_bar).split_whitespace().count().max(1);
    let barred = groups.filter(|group| group.ends_with(is_bar));
    barred.map(|group| (cells(group), group.chars().last())).collect()
}

/// Cells that are set off from their column may draw hexagons, or leave room for holes.
pub(super) fn misalignment(rows: &[Row]) -> Option<Ambiguity> {
    // Where blank cells are separated, white space means nothing.
    let rows: Vec<_> = rows.iter().filter(|row| row.marks.first() != Some(&Mark::Blank)).collect();
    // Single spaces make no claim to line up, so only the first column is judged.
    let is_spread = rows.iter().any(|row| row.line.text.trim().contains("   "))
        && rows
            .iter()
            .all(|row| row.form == Form::Bare && !row.line.text.contains([',', ';', '\t']))
        && rows.iter().all(|row| row.marks.len() == rows[0].marks.len());
    let columns = if is_spread { rows.first()?.marks.len() } else { 1 };
    let is_off = |(column, (a, b)): (usize, (&Range<usize>, Range<usize>))| {
        let centres_apart = (a.start + a.end).abs_diff(b.start + b.end);
        a.start != b.start && a.end != b.end && centres_apart > if column == 0 { 1 } else { 3 }
    };
    let off_from = |top: &str| {
        let top = spans(top, columns);
        rows.iter()
            .skip(1)
            .find(|row| top.iter().zip(spans(&row.line.text, columns)).enumerate().any(is_off))
    };
    let top = &rows.first()?.line.text;
    // Pasting often trims the first line. Hexagons would have their third row back in line with it.
    let odd = off_from(top).filter(|_| rows.len() < 3 || off_from(&format!(" {top}")).is_some())?;
    let text = "this row is out of line with the first, but spacing is skipped: the cells are read as squares in straight columns, not as hexagons; add --kind hex, or else line the columns up, with # for each hole";
    Some(Ambiguity::at(&odd.line, text))
}

/// Where the first `most` words of a line stand. A separator is a word of its own.
fn spans(text: &str, most: usize) -> Vec<Range<usize>> {
    let mut spans = Vec::<Range<usize>>::new();
    let mut is_in_word = false;
    for (at, c) in text.chars().filter_map(plain).enumerate() {
        let is_word = !c.is_whitespace() && !",;|".contains(c);
        if let Some(span) = spans.last_mut().filter(|_| is_word && is_in_word) {
            span.end += 1;
        } else if spans.len() == most {
            break;
        } else if !c.is_whitespace() {
            spans.push(at..at + 1);
        }
        is_in_word = is_word;
    }
    spans
}
