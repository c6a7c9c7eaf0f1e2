//! Turns a block of rows into a grid: takes out drawn lines, size lines and margins, and settles what
//! the empty marks mean.

use super::block::{Block, Rule, is_size_of};
use super::cells::{Grid, Origin};
use super::marks::Mark;
use super::row::{Form, Row};
use super::{ambiguities, drawing, titles, walls};
use crate::format::error::InputError;
use crate::format::hints::Hints;
use crate::puzzle::{Cell, Length};

pub(super) fn grid(mut block: Block, origin: Origin, hints: &Hints) -> Result<Grid, InputError> {
    let walls = if block.error.is_none() { walls::read(&mut block, hints) } else { None };
    if let Some(error) = block.error {
        return Err(error);
    }
    let nothing = block.rows.first().map_or_else(
        || InputError::new("no grid found (part cells with spaces or commas)"),
        |row| InputError::at(&row.line, "this box holds no grid"),
    );
    find_dashed_rules(&mut block);
    take_size_line(&mut block, origin)?;
    let skipped_lines = drawing::partial_line(&block).filter(|_| walls.is_none());
    join_tall_rows(&mut block);
    trim_margins(&mut block, origin)?;
    let walls = walls.unwrap_or_default();
    let mut ambiguities = titles::ambiguities(&block, !walls.pairs.is_empty(), hints);
    if block.rows.is_empty() {
        return Err(nothing.with_ambiguities(&ambiguities));
    }
    ambiguities.extend(walls.ambiguity.or(skipped_lines));
    ambiguities.extend(ambiguities::of_cells(&block, origin, hints));

    let soundness = check_empty_marks(&block.rows).and_then(|()| check_size(&block));
    let lone_zero = ambiguities::lone_zero(&block.rows);

    let last = match hints.length {
        Some(Length::Between(min, max)) if min == max => max,
        Some(_) if !hints.is_kind("zip") && block.marks().any(|mark| mark == Mark::Last) => {
            return block.rows[0].line.fault("--last needs one length, but there is a range");
        }
        _ => block.marks().filter(|&mark| mark != Mark::Hole).count(),
    };
    let last = u16::try_from(last).unwrap_or(u16::MAX);
    let cell = |mark: &Mark| match *mark {
        Mark::Given(number) => Cell::Given(number),
        Mark::Last => Cell::Given(last),
        Mark::Hole => Cell::Hole,
        _ => Cell::Empty,
    };
    let (cells, lines) =
        block.rows.into_iter().map(|row| (row.marks.iter().map(cell).collect(), row.line)).unzip();
    let grid = Grid { cells, lines, lone_zero, walls: walls.pairs, ambiguities };
    soundness.map_err(|error| grid.refusal(error))?;
    Ok(grid)
}

fn check_size(block: &Block) -> Result<(), InputError> {
    let (rows, columns) = (block.rows.len(), block.rows[0].marks.len());
    if let Some((line, size)) = &block.size
        && block.rows.iter().all(|row| row.marks.len() == columns)
        && !block.has_size(*size)
    {
        let cause = format!("the size line says {size}, but the grid is {rows}x{columns}");
        return line.fault(cause);
    }
    let is_run_together = |row: &&Row| {
        columns == 1
            && !row.is_boxed()
            && row.fields.iter().any(|field| field.trim_end_matches('*').len() > 4)
    };
    let cause = "this row is read as one cell: part the cells with spaces or commas";
    block.rows.iter().find(is_run_together).map_or(Ok(()), |row| row.line.fault(cause))
}

/// `-------` is a rule in a grid that is wider than one square, and `|---|---|` is one in a box
/// that has no other dashes.
fn find_dashed_rules(block: &mut Block) {
    let is_dashes = |row: &Row| {
        row.is_boxed()
            && row.marks.iter().all(|&mark| mark == Mark::Empty('-'))
            && row.fields[0].len() > 1
    };
    let dashes_are_cells = block.rows.iter().all(is_dashes)
        || block.rows.iter().any(|row| {
            !is_dashes(row) && !row.is_underline() && row.marks.contains(&Mark::Empty('-'))
        });
    let is_wide =
        block.rows.iter().any(|row| row.marks.len() > 1 || (row.is_boxed() && !row.is_underline()));
    let mut rules = std::mem::take(&mut block.rules).into_iter().peekable();
    for (index, row) in std::mem::take(&mut block.rows).into_iter().enumerate() {
        let before = block.rows.len();
        let rule = rules.next_if(|rule| rule.before == index);
        block.rules.extend(rule.map(|rule| Rule { before, ..rule }));
        if (is_wide && row.is_underline()) || (!dashes_are_cells && is_dashes(&row)) {
            block.rules.push(Rule { before, line: row.line });
        } else {
            block.rows.push(row);
        }
    }
    block.rules.extend(rules.map(|rule| Rule { before: block.rows.len(), ..rule }));
    block.rules.dedup_by_key(|rule| rule.before);
}

/// A first line of one or two numbers, or of `5 x 5`, gives the size, unless it fits as a row.
fn take_size_line(block: &mut Block, origin: Origin) -> Result<(), InputError> {
    let ([first, second, ..], None) = (&block.rows[..], &block.size) else { return Ok(()) };
    let Some(size) = first.as_size().or_else(|| first.line.text.parse().ok()) else {
        return Ok(());
    };
    if first.marks.len() == second.marks.len() {
        if !is_size_of(size, block.rows.len() - 1, second.marks.len()) {
            return Ok(());
        }
        // A row cannot hold the same given twice.
        if size.rows != size.columns || first.marks.len() == 1 {
            match origin {
                Origin::Solution(shape) if usize::from(shape.rows) != block.rows.len() => {}
                Origin::File if first.form == Form::Bare => {
                    let whole = format!("{}x{}", block.rows.len(), first.marks.len());
                    let cause = format!(
                        "this may be a size or a row: write it as {size}, or put the line {whole} above it"
                    );
                    return first.line.fault(cause);
                }
                _ => return Ok(()),
            }
        }
    }
    block.size = Some((block.rows.remove(0).line, size));
    block.rules.iter_mut().for_each(|rule| rule.before = rule.before.saturating_sub(1));
    block.rules.dedup_by_key(|rule| rule.before);
    Ok(())
}

/// In a box where every row is ruled, the lines between two rules are one row. That is so if no
/// band has more than one line with anything but the shading of holes.
fn join_tall_rows(block: &mut Block) {
    let rows = &block.rows;
    let rules: Vec<_> = block.rules.iter().map(|rule| rule.before).collect();
    let is_framed = rules.first() == Some(&0) && rules.last() == Some(&rows.len());
    let is_one_row =
        rules.len() == 2 && block.size.as_ref().is_some_and(|(_, size)| size.rows == 1);
    let has_content =
        |row: &Row| row.marks.iter().any(|mark| !matches!(mark, Mark::Blank | Mark::Hole));
    let bands = || rules.windows(2).map(|pair| pair[0]..pair[1]);
    let is_tall_row = |band: &[Row]| {
        band.iter().filter(|row| has_content(row)).count() <= 1
            && band.iter().all(|row| row.marks.len() == band[0].marks.len())
    };
    if !(is_framed
        && (rules.len() > 2 || is_one_row)
        && rows.iter().all(|row| row.is_boxed())
        && bands().all(|band| is_tall_row(&rows[band])))
    {
        return;
    }
    let heights: Vec<usize> = bands().map(|band| band.len()).collect();
    let mut lines = std::mem::take(&mut block.rows).into_iter();
    let join = |upper: Row, lower: Row| {
        let (mut kept, other) = if has_content(&lower) { (lower, upper) } else { (upper, lower) };
        for (mark, other) in kept.marks.iter_mut().zip(other.marks) {
            if *mark == Mark::Blank {
                *mark = other;
            }
        }
        kept
    };
    block.rows =
        heights.into_iter().filter_map(|height| lines.by_ref().take(height).reduce(join)).collect();
}

/// Where empty squares are written out, blank cells round the grid are a spreadsheet's margin.
/// Where they are not, blank cells are squares, unless they make a solution larger than its board.
fn trim_margins(block: &mut Block, origin: Origin) -> Result<(), InputError> {
    let is_misfit = matches!(origin, Origin::Solution(shape) if !block.has_size(shape));
    if !is_misfit && !block.marks().any(Mark::is_written_empty) {
        let is_spacing = |row: &&Row| {
            row.is_blank() && !row.is_boxed() && block.is_titled && block.size.is_none()
        };
        let cause = "this blank row may be spacing under the title or a row of the grid: delete it, or add a size line such as 5x5";
        return block.rows.first().filter(is_spacing).map_or(Ok(()), |row| row.line.fault(cause));
    }
    let rows = &mut block.rows;
    if rows.iter().any(|row| row.is_boxed()) {
        return Ok(());
    }
    rows.drain(..rows.iter().take_while(|row| row.is_blank()).count());
    rows.truncate(rows.iter().rposition(|row| !row.is_blank()).map_or(0, |last| last + 1));
    let start = |row: &Row| row.marks.iter().take_while(|&&mark| mark == Mark::Blank).count();
    let last = |row: &Row| row.marks.iter().rposition(|&mark| mark != Mark::Blank);
    let left = rows.iter().map(start).min().unwrap_or(0);
    let right = rows.iter().filter_map(last).max().map_or(0, |last| last + 1);
    for row in rows {
        row.marks = row.marks[left..right.min(row.marks.len())].to_vec();
        row.fields = row.fields.iter().skip(left).take(row.marks.len()).collect();
    }
    Ok(())
}

/// Some sites draw holes as dots, so two kinds of empty mark cannot be taken as one.
fn check_empty_marks(rows: &[Row]) -> Result<(), InputError> {
    let cells = rows.iter().flat_map(|row| {
        row.marks.iter().zip(&row.fields).map(move |(&mark, field)| (mark, field, row))
    });
    let mut empties = cells.filter(|(mark, ..)| mark.is_empty());
    let Some((first, first_field, _)) = empties.next() else { return Ok(()) };
    let Some((_, field, row)) = empties.find(|&(mark, ..)| mark != first) else { return Ok(()) };
    let name = |field: &str| {
        if field.is_empty() { "a blank ('')".to_owned() } else { format!("`{field}`") }
    };
    let cause = format!(
        "both {} and {} look like empty squares: if one marks holes, name it with --hole; if not, give each to --empty",
        name(first_field),
        name(field)
    );
    row.line.fault(cause)
}
