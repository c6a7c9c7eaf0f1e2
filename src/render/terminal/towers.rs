//! A tower puzzle's board as text.

use std::fmt::{self, Write};

use anstyle::Style;

use super::Palette;
use crate::board::Square;
use crate::puzzle::{Puzzle, Solution};
use crate::render::scene::Tile;
use crate::render::{Options, scene};

/// By their arms: 1 for up, 2 for right, 4 for down and 8 for left.
const CORNERS: [char; 16] =
    [' ', '╵', '╶', '└', '╷', '│', '┌', '├', '╴', '┘', '─', '┴', '┐', '┤', '┬', '┼'];

/// A tower puzzle's route, with lines round the regions. Each square has its move over its score.
pub fn route(
    out: &mut String,
    puzzle: &Puzzle,
    solution: &Solution,
    other: Option<&Solution>,
    palette: Palette,
) -> fmt::Result {
    let scene_of = |solution| scene(puzzle, Some(solution), &Options::default());
    let scene = scene_of(solution);
    let other = other.map(scene_of);
    let shape = puzzle.shape();
    let lines = |(square, tile): (Square, &Tile)| {
        let differs = other
            .as_ref()
            .and_then(|other| other.tile(square))
            .is_some_and(|other| (&other.number, other.is_tower) != (&tile.number, tile.is_tower));
        let tower = if tile.is_tower { "▲" } else { "" };
        let star = if differs { "*" } else { "" };
        let number = [tower, tile.number.as_deref().unwrap_or("·"), star].concat();
        let score = tile.score.as_deref().unwrap_or("").replace(',', "");
        let style = match (differs, tile.is_tower) {
            (true, _) => palette.different,
            (_, true) => palette.tower,
            _ => Style::new(),
        };
        [
            (number, style),
            if tile.is_clue { (format!("[{score}]"), palette.bold) } else { (score, Style::new()) },
        ]
    };
    let cells: Vec<_> = scene.squares().map(lines).collect();
    let width = cells.iter().flatten().map(|(text, _)| text.chars().count()).max().unwrap_or(0) + 1;

    let (rows, columns) = (i32::from(shape.rows), i32::from(shape.columns));
    let wall = "─".repeat(width);
    let spaces = " ".repeat(width);
    let region =
        |row, column| Some(scene.tile(shape.offset(Square::new(0, 0), (row, column))?)?.region);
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

fn paint(out: &mut String, text: &str, style: Style) -> fmt::Result {
    if style.is_plain() { out.write_str(text) } else { write!(out, "{style}{text}{style:#}") }
}
