//! Grouping the rows of a file into blocks, one for each grid.

use std::iter::Peekable;

use super::block::{Block, Divider, Rule};
use super::row::Row;
use super::scan::Item;
use crate::format::error::{InputError, Line};
use crate::format::lines::MAX_BYTES;

pub(super) fn blocks(
    items: impl Iterator<Item = Result<Item, InputError>>,
) -> impl Iterator<Item = Block> {
    let mut runs = Runs { items: items.peekable(), has_given_up: false }.peekable();
    std::iter::from_fn(move || {
        let mut block = runs.next()?;
        while let Some(next) = runs.next_if(|next| next.is_padding() || block.continues_in(next)) {
            if !next.is_padding() {
                block.append(next);
            } else if block.skipped.titles.len() < MAX_BYTES / size_of::<Line>() {
                block.skipped.append(next.skipped);
            }
        }
        if let Some(next) = runs.next_if(|next| block.seems_cut_from(next)) {
            let cause = "a given is out of range, unless these rows carry on the grid above; if they do, delete what parts them";
            block.error = next.rows.first().map(|row| InputError::at(&row.line, cause));
        }
        let other_list = runs.peek().and_then(|next| next.skipped.other_list.clone());
        block.skipped.other_list = block.skipped.other_list.or(other_list);
        Some(block)
    })
}

/// Runs of rows with nothing between them. Text after the last is a run with no rows.
struct Runs<I: Iterator> {
    items: Peekable<I>,
    has_given_up: bool,
}

impl<I: Iterator<Item = Result<Item, InputError>>> Iterator for Runs<I> {
    type Item = Block;

    fn next(&mut self) -> Option<Block> {
        if self.has_given_up {
            return None;
        }
        self.items.peek()?;
        let mut block = Block::default();
        let mut title = None;
        let mut bytes = 0;
        while let Some(item) = self.items.next_if(|item| !ends(&block, item)) {
            let item = match item {
                Ok(item) => item,
                Err(error) => return Some(Block { error: Some(error), ..block }),
            };
            if let Some(line) = item.line() {
                bytes += line.text.len() + size_of::<Line>();
                // Only a sound grid, nearly all holes, has a reason to be long.
                let is_sound = block.has_begun() && block.error.is_none();
                if bytes > if is_sound { 16 * MAX_BYTES } else { MAX_BYTES } {
                    self.has_given_up = true;
                    let cause = "this is too long for a grid and its titles";
                    let error = block.error.take().unwrap_or_else(|| InputError::at(line, cause));
                    let note = format!("note: the file is not read past line {}", line.number);
                    return Some(Block { error: Some(error.with_notes([note])), ..block });
                }
            }
            add(item, &mut block, &mut title);
        }
        if !block.has_begun() {
            block.restart(Divider::Nothing);
            let lone_size = |(line, _): &_| InputError::at(line, "no grid follows this size line");
            block.error = block.size.as_ref().map(lone_size);
        }
        Some(block)
    }
}

/// `title` is a line of text that the next row may yet show to be a row with a typo.
fn add(item: Item, block: &mut Block, title: &mut Option<Row>) {
    match item {
        Item::Gap => {
            block.restart(Divider::BlankLine);
            *title = None;
        }
        Item::Stray(line) => _ = block.skipped.stray.get_or_insert(line),
        Item::OtherList(line) => _ = block.skipped.other_list.get_or_insert(line),
        Item::Rule(line) => {
            // Of several in a row, the one next to the grid is its frame.
            block.rules.pop_if(|_| block.rows.is_empty());
            if block.rules.last().is_none_or(|rule| rule.before < block.rows.len()) {
                block.rules.push(Rule { before: block.rows.len(), line });
            }
        }
        Item::Row(row) if row.marks.iter().all(|mark| mark.is_cell()) => {
            if let Some(title) = title.take_if(|_| !row.is_underline()) {
                block.is_titled = true;
                if title.is_typo(Some(row.marks.len())) {
                    block.error.get_or_insert_with(|| title.typo());
                }
            }
            block.push(row);
        }
        Item::Row(row) => match row.spelt_size() {
            Some(shape) => block.size = Some((row.line, shape)),
            None if row.is_typo(block.tally.width) => {
                block.error.get_or_insert_with(|| row.typo());
                block.push(row);
            }
            None => {
                let is_aside = row.is_comment() && block.divider != Divider::BlankLine;
                block.restart(if is_aside { Divider::Comment } else { Divider::Title });
                if row.fields[0].to_lowercase().trim_end_matches(':') == "walls" {
                    block.skipped.other_list = Some(row.line.clone());
                }
                block.skipped.titles.push(row.line.clone());
                *title = Some(row);
            }
        },
    }
}

/// Whether `item` is past the end of the block.
fn ends(block: &Block, item: &Result<Item, InputError>) -> bool {
    let width = block.tally.width;
    block.has_begun()
        && match item {
            Ok(Item::Gap) => true,
            Ok(Item::Rule(_) | Item::Stray(_) | Item::OtherList(_)) | Err(_) => false,
            // Where empty squares are written out, a spreadsheet's blank row parts two grids.
            Ok(Item::Row(row)) if row.is_blank() => {
                let is_stray_tab =
                    row.line.text.trim().is_empty() && width != Some(row.marks.len());
                !row.is_boxed() && (is_stray_tab || block.tally.has_written_empty)
            }
            Ok(Item::Row(row)) if row.marks.iter().all(|mark| mark.is_cell()) => false,
            Ok(Item::Row(row)) => row.spelt_size().is_some() || !row.is_typo(width),
        }
}
