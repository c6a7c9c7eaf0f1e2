//! The board at an angle, with towers as cubes.
//!
//! A cube is about half a square wide. Its top is then halfway to the square behind it, so no
//! cube hides a square and no two labels meet.

use super::canvas::{CLUE, Canvas, Font, GRID, INK, PAPER, TOWER, ground};
use super::scene::{Scene, Stride};
use crate::board::Square;

/// A cube's edge, in squares.
const CUBE: f64 = 0.52;
/// The thickness of the board, in squares.
const SLAB: f64 = 0.16;

pub(super) fn draw(scene: &Scene) -> Canvas {
    let edge = if scene.has_towers { 72.0 } else { 44.0 };
    let (rows, columns) = (f64::from(scene.shape.rows), f64::from(scene.shape.columns));
    let across = edge * 3f64.sqrt() / 2.0;
    let at = |row: f64, column: f64, up: f64| {
        ((rows + column - row) * across, ((row + column) / 2.0 + CUBE - up) * edge)
    };
    let around = |square: Square, down: f64, right: f64, up| {
        at(f64::from(square.row) + 0.5 + down, f64::from(square.column) + 0.5 + right, up)
    };
    let top = |square, half: f64, up| {
        [(-half, -half), (-half, half), (half, half), (half, -half)]
            .map(|(down, right)| around(square, down, right, up))
    };
    let stop = |square| {
        around(
            square,
            0.0,
            0.0,
            if scene.tile(square).is_some_and(|tile| tile.is_tower) { CUBE } else { 0.0 },
        )
    };
    let block = |canvas: &mut Canvas,
                 square,
                 half,
                 [low, high]: [f64; 2],
                 [lid, left, right]: [&str; 3],
                 outline| {
        let ([_, east, south, west], upper) = (top(square, half, low), top(square, half, high));
        canvas.polygon(&[west, south, upper[2], upper[3]], left, outline);
        canvas.polygon(&[south, east, upper[1], upper[2]], right, outline);
        canvas.polygon(&upper, lid, outline);
    };

    // Reading order is also back to front.
    let mut canvas = Canvas::new(((rows + columns) * across, at(rows, columns, -SLAB).1));
    for (square, tile) in scene.squares() {
        block(&mut canvas, square, 0.5, [-SLAB, 0.0], [ground(tile), "#d5d9e0", "#b4bac6"], GRID);
    }
    scene
        .borders()
        .into_iter()
        .for_each(|corners| canvas.border(corners.map(|(row, column)| at(row, column, 0.0))));
    for (square, _) in scene.squares().filter(|(_, tile)| tile.is_tower) {
        block(&mut canvas, square, CUBE / 2.0, [0.0, CUBE], TOWER, INK);
    }
    for &(from, to, stride) in &scene.strides {
        let (start, end) = (stop(from), stop(to));
        let lift = match stride {
            Stride::Up | Stride::Down => 0.9,
            _ if scene.has_towers => 0.3,
            _ => 0.0,
        };
        let via = ((start.0 + end.0) / 2.0, (start.1 + end.1) / 2.0 - lift * edge);
        canvas.stride(
            [start, via, end],
            stride,
            matches!(stride, Stride::Up | Stride::Down).then_some(18.0),
        );
    }
    for (square, tile) in scene.squares() {
        let text = match (&tile.number, &tile.score, &tile.sum) {
            (Some(number), Some(score), _) if tile.is_clue => format!("{number}: {score}"),
            (Some(text), ..) | (_, Some(text), _) => text.clone(),
            (.., Some(sum)) => format!("Σ {sum}"),
            _ => continue,
        };
        let font = Font { size: 13.0, is_bold: tile.is_clue }
            .fitted(&text, across * if scene.has_towers { 0.88 } else { 0.8 });
        match tile.number.is_some() && scene.has_towers {
            true => {
                canvas.pill(stop(square), &text, font, if tile.is_clue { CLUE } else { PAPER }, INK)
            }
            false => canvas.pill(stop(square), &text, font, ground(tile), "none"),
        }
    }
    canvas
}
