//! Box drawings in which a line between two squares is a wall, and a gap is a way through.
//!
//! ```text
//! +---+---+---+
//! | 1         |
//! +---+---+   +
//! | 2         |
//! +---+---+---+
//! ```

use csv::StringRecord;
use itertools::Itertools;

use super::block::{Block, Rule};
use super::marks::Mark;
use super::row::{Form, Row};
use super::scan::plain;
use crate::board::Square;
use crate::format::error::{Ambiguity, Line};
use crate::format::hints::Hints;
use crate::puzzle::Tour;

/// A wider cell may be several, with no corner drawn between them.
pub(super) const MAX_CELL_WIDTH: usize = 7;

#[derive(Default)]
pub(super) struct Walls {
    pub pairs: Vec<[Square; 2]>,
    pub ambiguity: Option<Ambiguity>,
}

/// If the block is such a drawing, cuts its rows again at the columns of the drawing's corners.
pub(super) fn read(block: &mut Block, hints: &Hints) -> Option<Walls> {
    let drawing = Drawing::of(block)?;
    let row = |(line, text): &(Line, Vec<char>)| {
        let fields: StringRecord = drawing.cells(text).map(|it| it.trim().to_owned()).collect();
        Row::new(line.clone(), fields, Form::Boxed, hints)
    };
    let rows: Vec<_> = drawing.rows.iter().map(row).collect();
    if !rows.iter().flat_map(|row| &row.marks).all(|mark| mark.is_cell()) {
        return None;
    }
    let walls = drawing.walls(&rows, hints);
    block.replace_rows(block.rules[0].before, rows);
    Some(walls)
}

struct Drawing {
    /// The lines that hold cells, with their characters.
    rows: Vec<(Line, Vec<char>)>,
    /// The characters under each row but the last, or nothing if no line parts the rows.
    rules: Vec<Vec<char>>,
    /// The columns of text in which corners and bars stand, evenly spaced.
    corners: Vec<usize>,
}

impl Drawing {
    /// `None` unless the box is whole and regular, and a bar is missing from some row.
    fn of(block: &Block) -> Option<Self> {
        let [top, inner @ .., bottom] = &block.rules[..] else { return None };
        let rows = block.rows.get(top.before..).filter(|_| bottom.before == block.rows.len())?;
        if top.before > 1 || !rows.iter().all(Row::is_boxed) {
            return None;
        }
        let characters = |line: &Line| line.text.trim_end().chars().collect::<Vec<_>>();
        // The lines inside the frame, each with its row unless it is a rule.
        let mut lines = Vec::new();
        for (row, index) in rows.iter().zip(top.before..) {
            let rule = inner.binary_search_by_key(&index, |rule: &Rule| rule.before).ok();
            lines.extend(rule.map(|rule| (&inner[rule].line, None)));
            lines.push((&row.line, Some(row)));
        }
        let frame = [characters(&top.line), characters(&bottom.line)];
        let texts: Vec<_> = lines.iter().map(|(line, _)| characters(line)).collect();
        let uprights = |text: &Vec<char>| text.iter().positions(|&c| is_upright(c)).collect_vec();
        let corners = texts.iter().chain(&frame).flat_map(uprights).sorted().dedup().collect_vec();
        let [left, second, .., right] = corners[..] else { return None };
        let is_framed = |text: &Vec<char>| text.len() == right + 1 && is_upright(text[left]);
        let is_regular = corners.len() <= Tour::MAX_SIDE
            && (2..=MAX_CELL_WIDTH + 1).contains(&(second - left))
            && corners.windows(2).all(|pair| pair[1] - pair[0] == second - left)
            && texts.iter().chain(&frame).all(is_framed)
            && !frame.iter().any(|rule| rule[left..].contains(&' '));

        // Every second line parts two rows. One that draws no wall may look like an empty row.
        let stride = if inner.is_empty() { 1 } else { 2 };
        let is_in_place = |(index, (_, row)): (usize, &(_, Option<&Row>))| match index % stride {
            0 => row.is_some(),
            _ => row.is_none_or(Row::is_blank),
        };
        let alternates =
            (lines.len() - 1) % stride == 0 && lines.iter().enumerate().all(is_in_place);
        if !is_regular || !alternates {
            return None;
        }
        let rules = texts.iter().skip(1).step_by(2).filter(|_| stride == 2).cloned().collect();
        let rows = lines.iter().map(|&(line, _)| line.clone()).zip(texts).step_by(stride).collect();
        let drawing = Self { rows, rules, corners };
        drawing.has_gaps_and_whole_cells().then_some(drawing)
    }

    fn has_gaps_and_whole_cells(&self) -> bool {
        let at_corners =
            || self.rows.iter().flat_map(|(_, text)| self.corners.iter().map(|&at| text[at]));
        let mut cells = self.rows.iter().flat_map(|(_, text)| self.cells(text));
        let mut strokes = self.rules.iter().flat_map(|text| self.cells(text));
        at_corners().any(char::is_whitespace)
            && at_corners().all(|c| c.is_whitespace() || is_upright(c))
            && cells.all(|cell| !cell.trim().contains(' '))
            && strokes.all(|stroke| !stroke.trim().contains(' '))
    }

    /// The text between each two corners.
    fn cells<'a>(&'a self, text: &'a [char]) -> impl Iterator<Item = String> + 'a {
        self.corners
            .windows(2)
            .map(|pair| text[pair[0] + 1..pair[1]].iter().copied().filter_map(plain).collect())
    }

    fn walls(&self, rows: &[Row], hints: &Hints) -> Walls {
        let square = |row: usize, column: usize| Square::new(row as u16, column as u16);
        // For each line across the board: the squares on its two sides, and whether it is drawn there.
        let vertical = |column: usize| {
            let is_drawn = |row: usize| is_upright(self.rows[row].1[self.corners[column]]);
            (0..rows.len())
                .map(|row| ([square(row, column - 1), square(row, column)], is_drawn(row)))
                .collect()
        };
        let horizontal = |(row, rule): (usize, &Vec<char>)| {
            let side = |(column, stroke): (usize, String)| {
                ([square(row, column), square(row + 1, column)], !stroke.trim().is_empty())
            };
            self.cells(rule).enumerate().map(side).collect()
        };
        let mut directions: [Vec<Vec<_>>; 2] = [
            (1..self.corners.len() - 1).map(vertical).collect(),
            self.rules.iter().enumerate().map(horizontal).collect(),
        ];
        let is_square =
            |at: &Square| rows[usize::from(at.row)].marks[usize::from(at.column)] != Mark::Hole;
        for line in directions.iter_mut().flatten() {
            line.retain(|(pair, _)| pair.iter().all(is_square));
        }
        // Lines that are all drawn or all absent only show where the squares are.
        let is_uniform =
            |lines: &Vec<Vec<(_, bool)>>| lines.iter().flatten().map(|it| it.1).all_equal();
        if directions.iter().all(is_uniform) {
            return Walls::default();
        }
        let lines = || directions.iter().flatten();
        let pairs =
            lines().flatten().filter(|(_, is_drawn)| *is_drawn).map(|&(pair, _)| pair).collect();
        let ambiguity = |text: &str| Some(Ambiguity::at(&rows[0].line, text));
        if !hints.is_kind("zip") && !hints.is_kind("numbrix") {
            let text = "the lines drawn in this box are skipped, since drawn walls are read only for zip and numbrix; list the steps that they bar under `walls` in a TOML file, or complete or delete the lines";
            return Walls { pairs: Vec::new(), ambiguity: ambiguity(text) };
        }
        let is_cut =
            lines().any(|line| !line.is_empty() && line.iter().all(|&(_, is_drawn)| is_drawn));
        let text = "the lines drawn in this box are read as walls, and one cuts the board in two; if they are decoration, complete or delete them";
        Walls { pairs, ambiguity: ambiguity(text).filter(|_| is_cut) }
    }
}

/// A bar or a corner, as against a horizontal stroke.
pub(super) fn is_upright(c: char) -> bool {
    matches!(plain(c), Some('|' | '+')) && !"─━═┄┅┈┉╌╍".contains(c)
}
