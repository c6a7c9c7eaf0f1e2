//! The board from above. Labels are drawn last, each inside its own square.

use super::canvas::{Canvas, Font, GRID, HOLE, INK, Point, TOWER, ground};
use super::scene::{Scene, Stride, Tile};
use crate::board::Square;

pub(super) fn draw(scene: &Scene) -> Canvas {
    let side = if scene.has_towers { 76.0 } else { 46.0 };
    let at = |row: f64, column: f64| (column * side, row * side);
    let inside = |square: Square, down: f64, right: f64| {
        at(f64::from(square.row) + down, f64::from(square.column) + right)
    };
    // A tower puzzle's moves sit high, to leave room for the scores.
    let stop = |square| inside(square, if scene.has_towers { 0.38 } else { 0.5 }, 0.5);
    let outline = |square, inset: f64| {
        [(inset, inset), (inset, 1.0 - inset), (1.0 - inset, 1.0 - inset), (1.0 - inset, inset)]
            .map(|(down, right)| inside(square, down, right))
    };

    let (width, height) = at(scene.shape.rows.into(), scene.shape.columns.into());
    let mut canvas = Canvas::new((width, height));
    if scene.squares().count() < scene.shape.area() {
        canvas.polygon(&[(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)], HOLE, GRID);
    }
    for (square, tile) in scene.squares() {
        canvas.polygon(&outline(square, 0.0), ground(tile), GRID);
        if tile.is_tower {
            canvas.polygon(&outline(square, 0.11), TOWER[0], TOWER[2]);
        }
    }
    scene
        .borders()
        .into_iter()
        .for_each(|corners| canvas.border(corners.map(|(row, column)| at(row, column))));
    for &(from, to, stride) in &scene.strides {
        let (start, end) = (stop(from), stop(to));
        // A straight leap bows, or it would seem to visit the square between.
        let is_straight_leap = (from.row == to.row || from.column == to.column)
            && (start.0 - end.0).hypot(start.1 - end.1) > 1.5 * side;
        let bow = if is_straight_leap { 0.3 } else { 0.0 };
        let (x, y) = ((end.1 - start.1).abs() * bow, -(end.0 - start.0).abs() * bow);
        let via = ((start.0 + end.0) / 2.0 + x, (start.1 + end.1) / 2.0 + y);
        canvas.stride(
            [start, via, end],
            stride,
            (scene.has_towers && stride != Stride::Closing).then_some(18.0),
        );
    }
    for (square, tile) in scene.squares() {
        labels(
            &mut canvas,
            scene,
            tile,
            side,
            [stop(square), inside(square, 0.5, 0.5), inside(square, 0.73, 0.5)],
        );
    }
    canvas
}

fn labels(
    canvas: &mut Canvas,
    scene: &Scene,
    tile: &Tile,
    side: f64,
    [stop, centre, foot]: [Point; 3],
) {
    let font = |size, text: &str, room: f64| {
        Font { size, is_bold: tile.is_clue }.fitted(text, side * room)
    };
    let backing = if tile.is_tower && !tile.is_clue { TOWER[0] } else { ground(tile) };
    match (&tile.number, &tile.score, &tile.sum) {
        (Some(number), Some(score), _) => {
            canvas.pill(
                stop,
                number,
                Font { is_bold: false, ..font(14.0, number, 0.33) },
                super::canvas::PAPER,
                INK,
            );
            canvas.pill(foot, score, font(13.0, score, 0.68), backing, "none");
        }
        (Some(number), None, _) if !scene.strides.is_empty() => {
            canvas.pill(centre, number, font(16.0, number, 0.66), backing, "none")
        }
        (Some(text), None, _) | (None, Some(text), _) => {
            canvas.text(centre, text, font(20.0, text, 0.84))
        }
        (None, None, Some(sum)) => {
            let text = format!("Σ {sum}");
            canvas.pill(centre, &text, font(13.0, &text, 0.82), backing, "none");
        }
        (None, None, None) => {}
    }
}
