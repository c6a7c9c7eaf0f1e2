//! Grouping rows into grids.

use std::collections::HashSet;
use std::iter::Peekable;

use super::marks::Mark;
use super::row::Row;
use super::scan::Item;
use crate::board::Shape;
use crate::format::InputError;
use crate::format::lines::Line;
use crate::puzzle::Tour;

/// The rows that belong to one grid.
#[derive(Default)]
pub(super) struct Block {
    pub rows: Vec<Row>,
    /// The positions in `rows` before which a rule is drawn.
    pub rules: Vec<usize>,
    pub size: Option<(Line, Shape)>,
    /// Whether a line of text stands right above it.
    pub is_titled: bool,
    pub error: Option<InputError>,
    parted_by: Parting,
    /// Cells that must be squares, counted to refuse a huge grid early.
    squares: usize,
}

/// What stands between a block and the one before.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Parting {
    #[default]
    Nothing,
    Comment,
    BlankLine,
    Title,
}

impl Block {
    fn width(&self) -> Option<usize> {
        self.rows.iter().rev().find(|row| !row.is_underline()).map(|row| row.marks.len())
    }

    fn marks(&self) -> impl Iterator<Item = Mark> {
        self.rows.iter().flat_map(|row| row.marks.iter().copied())
    }

    fn givens(&self) -> impl Iterator<Item = u16> {
        self.marks()
            .filter_map(|mark| if let Mark::Given(number) = mark { Some(number) } else { None })
    }

    fn push(&mut self, row: Row) {
        // A drawn box may spend several lines on a row, and dashes may be rules.
        let is_square = |mark: &&Mark| !matches!(mark, Mark::Hole | Mark::Blank | Mark::Empty('-'));
        self.squares += row.marks.iter().filter(is_square).count();
        let is_too_long =
            self.rows.len() > 4 * Tour::MAX_SIDE || row.marks.len() > Tour::MAX_SIDE + 2;
        if self.squares > Tour::MAX_SQUARES + 2 || is_too_long {
            self.error.get_or_insert_with(|| {
                InputError::at(
                    &row.line,
                    "the grid passes the limit of 1,024 squares (or 2,048 rows or columns) here",
                )
            });
        }
        if self.error.is_none() || self.rows.is_empty() {
            self.rows.push(row);
        }
    }

    /// Whether `next` carries this grid on, though something stands between them.
    fn continues_in(&self, next: &Self) -> bool {
        let is_double_spaced = next.rows.len() == 1
            && self.rows.windows(2).all(|pair| pair[0].line.number + 1 < pair[1].line.number);
        let is_size_line =
            matches!(&self.rows[..], [row] if row.as_size().is_some()) && self.size.is_none();
        let is_alike = self.width() == next.width() && next.size.is_none();
        match next.parted_by {
            _ if self.error.is_some() || self.rows.is_empty() => false,
            _ if is_size_line && next.size.is_none() && next.width() > self.width() => true,
            Parting::Comment => {
                let is_fragment = |block: &Self| block.rows.len() == 1 || block.overflows();
                is_alike && (is_fragment(self) || is_fragment(next)) && self.shares_no_given(next)
            }
            Parting::BlankLine => is_alike && is_double_spaced && self.shares_no_given(next),
            Parting::Nothing | Parting::Title => false,
        }
    }

    /// Whether `next` looks like the rest of this grid, cut off by a stray line. It might also be
    /// a bad puzzle of its own, so the two are refused together and neither gets a verdict.
    fn is_torn_from(&self, next: &Self) -> bool {
        let is_sound = self.error.is_none() && next.error.is_none() && next.size.is_none();
        // The line between them may itself be a spoilt row.
        let squares = self.squares_with_blanks()
            + next.squares_with_blanks()
            + self.width().filter(|_| next.is_titled).unwrap_or(0);
        let fits_joined =
            self.givens().chain(next.givens()).all(|number| usize::from(number) <= squares);
        is_sound
            && self.width() == next.width()
            && (self.overflows() || next.overflows())
            && fits_joined
            && self.shares_no_given(next)
    }

    fn squares_with_blanks(&self) -> usize {
        self.marks().filter(|&mark| mark != Mark::Hole).count()
    }

    /// Whether a given is too high for these rows alone.
    fn overflows(&self) -> bool {
        let squares = self.squares_with_blanks();
        self.givens().any(|number| usize::from(number) > squares)
    }

    fn shares_no_given(&self, next: &Self) -> bool {
        self.givens().collect::<HashSet<_>>().is_disjoint(&next.givens().collect())
    }
}

pub(super) fn blocks(
    items: impl Iterator<Item = Result<Item, InputError>>,
) -> impl Iterator<Item = Block> {
    let mut items = items.peekable();
    // Blank rows after a grid are a spreadsheet's padding, not an empty board.
    let is_padding = |block: &Block| {
        block.error.is_none()
            && block.size.is_none()
            && block.rows.iter().all(|row| row.is_blank() && !row.is_boxed)
    };
    let pieces = std::iter::from_fn(move || piece(&mut items)).enumerate();
    let mut pieces = pieces
        .filter_map(move |(index, block)| (index == 0 || !is_padding(&block)).then_some(block))
        .peekable();
    std::iter::from_fn(move || {
        let mut block = pieces.next()?;
        while let Some(next) = pieces.next_if(|next| block.continues_in(next)) {
            block.rules.extend(next.rules.iter().map(|rule| rule + block.rows.len()));
            block.error = next.error;
            next.rows.into_iter().for_each(|row| block.push(row));
        }
        if let Some(next) = pieces.next_if(|next| block.is_torn_from(next)) {
            let cause = "a given is out of range, unless these rows carry on the grid above; if they do, delete what parts them";
            block.error = next.rows.first().map(|row| InputError::at(&row.line, cause));
        }
        Some(block)
    })
}

/// The next run of rows with nothing between them.
fn piece(items: &mut Peekable<impl Iterator<Item = Result<Item, InputError>>>) -> Option<Block> {
    let (mut block, mut title) = (Block::default(), None::<Row>);
    while let Some(item) = items.next_if(|item| !ends(&block, item)) {
        match item {
            Err(error) => return Some(Block { error: Some(error), ..block }),
            Ok(Item::Gap) => {
                // Underlines and blank cells with no grid beside them are not a grid.
                block = Block {
                    size: block.size,
                    parted_by: block.parted_by.max(Parting::BlankLine),
                    ..Block::default()
                };
                title = None;
            }
            Ok(Item::Rule) if block.rules.last() == Some(&block.rows.len()) => {}
            Ok(Item::Rule) => block.rules.push(block.rows.len()),
            Ok(Item::Row(row)) if row.marks.iter().all(|mark| mark.is_cell()) => {
                if let Some(title) = title.take_if(|_| !row.is_underline()) {
                    block.is_titled = true;
                    block.error = block
                        .error
                        .or_else(|| title.is_typo(Some(row.marks.len())).then(|| title.typo()));
                }
                block.push(row);
            }
            Ok(Item::Row(row)) => match row.spelt_size() {
                Some(shape) => block.size = Some((row.line, shape)),
                None if row.is_typo(block.width()) => {
                    block.error.get_or_insert_with(|| row.typo());
                    block.push(row);
                }
                None => {
                    let parting = if row.is_comment() { Parting::Comment } else { Parting::Title };
                    let is_spaced = block.parted_by == Parting::BlankLine;
                    let parted_by =
                        block.parted_by.max(if is_spaced { Parting::Title } else { parting });
                    (block, title) =
                        (Block { size: block.size, parted_by, ..Block::default() }, Some(row));
                }
            },
        }
    }
    if let Some((line, _)) = block.size.as_ref().filter(|_| !has_begun(&block)) {
        block.error = Some(InputError::at(line, "no grid follows this size line"));
    }
    has_begun(&block).then_some(block)
}

fn has_begun(block: &Block) -> bool {
    // White space alone looks like nothing, but commas and boxes draw a row.
    block.error.is_some()
        || block.rows.iter().any(|row| !row.is_underline() && !row.line.text.trim().is_empty())
}

/// Whether `item` is past the end of the block.
fn ends(block: &Block, item: &Result<Item, InputError>) -> bool {
    has_begun(block)
        && match item {
            Ok(Item::Gap) => true,
            Ok(Item::Rule) | Err(_) => false,
            // Where empty squares are written out, a spreadsheet's blank row parts two grids.
            Ok(Item::Row(row)) if row.is_blank() => {
                let is_stray_tab =
                    row.line.text.trim().is_empty() && block.width() != Some(row.marks.len());
                !row.is_boxed && (is_stray_tab || block.marks().any(Mark::is_written_empty))
            }
            Ok(Item::Row(row)) if row.marks.iter().all(|mark| mark.is_cell()) => false,
            Ok(Item::Row(row)) => row.spelt_size().is_some() || !row.is_typo(block.width()),
        }
}
