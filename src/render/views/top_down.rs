//! The view from above. Labels are drawn last, each inside its own square.

use super::markings;
use crate::board::Geometry;
use crate::render::canvas::{Canvas, Font, GRID, HOLE, INK, NONE, PAPER, TOWER, ground};
use crate::render::layout::{Point, distance, middle};
use crate::render::scene::{LineStyle, Scene, Tile};

const MOVE: Font = Font { size: 14.0, is_bold: true };

pub(in crate::render) fn draw(scene: &Scene, for_print: bool) -> Canvas {
    let has_small_print =
        scene.squares().any(|(_, tile)| tile.header.is_some() || tile.footer.is_some());
    let side = match (scene.has_towers, has_small_print) {
        (true, _) => 80.0,
        (_, true) => 58.0,
        _ => 46.0,
    };
    let layout = scene.layout;
    let [(left, top), end] = scene.bounds();
    let at = |(x, y): Point| ((x - left) * side, (y - top) * side);
    let centre = |square| at(layout.centre(square));
    let outline =
        |square, scale| layout.outline(square, scale).into_iter().map(at).collect::<Vec<_>>();

    let mut canvas = Canvas::new(at(end), for_print);
    if matches!(layout.geometry, Geometry::Grid(_)) && scene.tiles.len() < layout.shape.area() {
        let (width, height) = (layout.shape.columns.into(), layout.shape.rows.into());
        let corners = [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)];
        canvas.polygon(&corners.map(at), HOLE, GRID);
    }
    markings::edges(&mut canvas, scene, &at);
    let is_graph = layout.geometry == Geometry::Abstract;
    let tiles = |canvas: &mut Canvas| {
        for (square, tile) in scene.squares() {
            canvas.polygon(&outline(square, 1.0), ground(tile), if is_graph { INK } else { GRID });
            if tile.is_tower {
                canvas.polygon(&outline(square, 0.8), TOWER[0], TOWER[2]);
            }
        }
    };
    if !is_graph {
        tiles(&mut canvas);
    }
    markings::draw(&mut canvas, scene, &at);
    for &segment in &scene.segments {
        if segment.wrapped.is_some() {
            markings::wrapped_segment(&mut canvas, scene, segment, &at);
            continue;
        }
        let ends @ [start, end] = [segment.from, segment.to].map(centre);
        // A straight leap bows, or it would seem to visit the square between.
        let across = (end.0 - start.0).abs();
        let down = (end.1 - start.1).abs();
        let is_straight_leap = across.min(down) < 1.0 && distance(start, end) > 1.5 * side;
        let most = if is_straight_leap && !is_graph { 0.3 } else { 0.0 };
        let bow = (1.2 * side / (across + down)).min(most);
        let via = (middle(ends).0 + down * bow, middle(ends).1 - across * bow);
        let target =
            scene.tile(segment.to).filter(|_| scene.has_towers).map(|it| badge(it, side).0);
        canvas.segment([start, via, end], segment.style, target.map(|(x, y)| (x + 2.0, y + 2.0)));
    }
    if is_graph {
        tiles(&mut canvas);
    }
    scene
        .squares()
        .for_each(|(square, tile)| labels(&mut canvas, scene, tile, side, centre(square)));
    canvas
}

/// The size of the box that holds a move over its score, and the score's font. Arrows stop at it.
fn badge(tile: &Tile, side: f64) -> (Point, Font) {
    let score = tile.score.as_deref().unwrap_or("");
    let font = Font { size: 12.0, is_bold: tile.is_clue }.fitted(score, side * 0.56);
    ((font.width(score).max(18.0) + 8.0, 34.0), font)
}

fn labels(canvas: &mut Canvas, scene: &Scene, tile: &Tile, side: f64, centre @ (x, y): Point) {
    let font = |size, text: &str, room: f64| {
        Font { size, is_bold: tile.is_clue }.fitted(text, side * room)
    };
    let is_bold_path =
        scene.segments.first().is_some_and(|segment| segment.style == LineStyle::Bold);
    match (&tile.number, &tile.score, &tile.sum) {
        (Some(number), Some(score), _) => {
            let (size, score_font) = badge(tile, side);
            canvas.rounded_rect(centre, size, ground(tile), INK);
            canvas.text((x, y - 7.0), number, MOVE);
            canvas.text((x, y + 8.0), score, score_font);
        }
        (Some(number), None, _) if is_bold_path => {
            canvas.pill(centre, number, font(16.0, number, 0.66), PAPER, INK)
        }
        (Some(number), None, _) if !scene.segments.is_empty() => {
            canvas.pill(centre, number, font(16.0, number, 0.66), ground(tile), NONE)
        }
        (None, Some(text), _) if !scene.segments.is_empty() => {
            canvas.pill(centre, text, font(16.0, text, 0.7), ground(tile), NONE)
        }
        (Some(text), None, _) | (None, Some(text), _) => {
            canvas.text(centre, text, font(20.0, text, 0.84))
        }
        (None, None, Some(sum)) => {
            let text = format!("Σ {sum}");
            canvas.pill(centre, &text, font(13.0, &text, 0.82), ground(tile), NONE);
        }
        (None, None, None) => {}
    }
    let small = |text| Font { size: 11.0, is_bold: false }.fitted(text, side * 0.6);
    if let Some(header) = &tile.header {
        canvas.pill((x, y - 0.31 * side), header, small(header), ground(tile), NONE);
    }
    if let Some(footer) = &tile.footer {
        canvas.pill((x, y + 0.28 * side), footer, small(footer), ground(tile), NONE);
    }
}
