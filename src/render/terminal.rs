//! Boards as text. Colour only repeats what brackets and marks already say.

use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};

use super::scene::{Scene, Tile};
use super::words::numeral;
use crate::board::Square;
use crate::puzzle::{Cell, Numbering, Puzzle, Solution, Tour};

/// By their arms: 1 for up, 2 for right, 4 for down and 8 for left.
const CORNERS: [char; 16] =
    [' ', '╵', '╶', '└', '╷', '│', '┌', '├', '╴', '┘', '─', '┴', '┐', '┤', '┬', '┼'];

/// The default has no colour.
#[derive(Clone, Copy, Debug, Default)]
pub struct Palette {
    /// For what must stand out.
    pub bold: Style,
    tower: Style,
    different: Style,
}

impl Palette {
    /// For a terminal that wants colour.
    pub const COLOURED: Self = Self {
        bold: Style::new().bold(),
        tower: AnsiColor::Cyan.on_default().bold(),
        different: AnsiColor::Yellow.on_default().bold(),
    };
}

/// A tower puzzle's route, with lines round the regions. Each square has its move over its score.
pub fn route(
    out: &mut String,
    puzzle: &Puzzle,
    solution: &Solution,
    other: Option<&Solution>,
    palette: Palette,
) -> fmt::Result {
    let (scene, other) = (
        Scene::new(puzzle, Some(solution), false),
        other.map(|other| Scene::new(puzzle, Some(other), false)),
    );
    let lines = |(square, tile): (Square, &Tile)| {
        let differs = other
            .as_ref()
            .and_then(|other| other.tile(square))
            .is_some_and(|other| (&other.number, other.is_tower) != (&tile.number, tile.is_tower));
        let (tower, star) = (if tile.is_tower { "▲" } else { "" }, if differs { "*" } else { "" });
        let number = [tower, tile.number.as_deref().unwrap_or("·"), star].concat();
        let score = tile.score.as_deref().unwrap_or("").replace(',', "");
        let style = if differs {
            palette.different
        } else if tile.is_tower {
            palette.tower
        } else {
            Style::new()
        };
        [
            (number, style),
            if tile.is_clue { (format!("[{score}]"), palette.bold) } else { (score, Style::new()) },
        ]
    };
    let cells: Vec<_> = scene.squares().map(lines).collect();
    let width = cells.iter().flatten().map(|(text, _)| text.chars().count()).max().unwrap_or(0) + 1;

    let (rows, columns) = (i32::from(scene.shape.rows), i32::from(scene.shape.columns));
    let (wall, spaces) = ("─".repeat(width), " ".repeat(width));
    let region = |row, column| {
        Some(scene.tile(scene.shape.offset(Square::new(0, 0), (row, column))?)?.region)
    };
    let wall_left = |row, column| region(row, column - 1) != region(row, column);
    let wall_above = |row, column| region(row - 1, column) != region(row, column);
    for row in 0..=rows {
        for column in 0..=columns {
            let arms = [
                wall_left(row - 1, column),
                wall_above(row, column),
                wall_left(row, column),
                wall_above(row, column - 1),
            ];
            out.push(CORNERS[arms.iter().rev().fold(0, |bits, &arm| bits * 2 + usize::from(arm))]);
            if column < columns {
                out.push_str(if arms[1] { &wall } else { &spaces });
            }
        }
        out.push('\n');
        for line in (0..2).filter(|_| row < rows) {
            for column in 0..columns {
                let (text, style) = &cells[(row * columns + column) as usize][line];
                out.push(if wall_left(row, column) { '│' } else { ' ' });
                let (before, after) =
                    spaces[text.chars().count()..].split_at((width - text.chars().count()) / 2);
                out.push_str(before);
                paint(out, text, *style)?;
                out.push_str(after);
            }
            out.push_str("│\n");
        }
    }
    Ok(())
}

/// A filled grid, in a form that can be read back. Squares that differ from `other` get a `*`.
pub fn grid(
    out: &mut String,
    tour: &Tour,
    numbering: &Numbering,
    other: Option<&Numbering>,
    letters: bool,
    palette: Palette,
) -> fmt::Result {
    let shape = tour.shape();
    let (numbers, others) = (numbering.numbers(shape), other.map(|other| other.numbers(shape)));
    let width = numeral(tour.squares() as u16, letters).len() + 1;
    for (index, square) in shape.squares().enumerate() {
        let text = numbers[index].map_or("#".to_owned(), |number| numeral(number, letters));
        let (style, mark) = match tour.cells()[index] {
            _ if others.as_ref().is_some_and(|others| others[index] != numbers[index]) => {
                (palette.different, "*")
            }
            Cell::Given(_) => (palette.bold, " "),
            _ => (Style::new(), " "),
        };
        write!(out, "{style}{text:>width$}{}{style:#}", if other.is_some() { mark } else { "" })?;
        if square.column + 1 == shape.columns {
            out.push('\n');
        }
    }
    Ok(())
}

fn paint(out: &mut String, text: &str, style: Style) -> fmt::Result {
    if style.is_plain() { out.write_str(text) } else { write!(out, "{style}{text}{style:#}") }
}
