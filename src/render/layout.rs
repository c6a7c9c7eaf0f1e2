//! Where each square of a board is drawn, in cell widths.

use std::f64::consts::TAU;

use crate::board::{Cuboid, Geometry, Shape, Square};

/// Rightwards and downwards.
pub(super) type Point = (f64, f64);

/// From a hexagon's centre to a corner, if its flat sides are a cell apart.
const HEX_RADIUS: f64 = 0.577_350_269;
/// A box's layers are drawn side by side, in rows about this many cells wide.
const MAX_WIDTH: u16 = 20;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub geometry: Geometry,
    pub shape: Shape,
}

impl Layout {
    pub fn centre(self, square: Square) -> Point {
        let (row, column) = (f64::from(square.row), f64::from(square.column));
        match self.geometry {
            Geometry::Grid(_) => (column + 0.5, row + 0.5),
            Geometry::Hexagons(indented) => {
                let start = if indented.includes(square.row) { 1.0 } else { 0.5 };
                (start + column, (1.0 + 1.5 * row) * HEX_RADIUS)
            }
            Geometry::Cuboid(cuboid) => {
                let [layer, row, column] = cuboid.position(square.column);
                let (x, y) = layer_corner(cuboid, layer);
                (x + f64::from(column) + 0.5, y + f64::from(row) + 0.5)
            }
            Geometry::Abstract => {
                let vertices = f64::from(self.shape.columns);
                polar((vertices * 1.25 / TAU).max(1.3), column / vertices)
            }
        }
    }

    /// The corners of a square's outline, clockwise, at `scale` times its size.
    pub fn outline(self, square: Square, scale: f64) -> Vec<Point> {
        let (corners, radius, twist) = match self.geometry {
            Geometry::Grid(_) | Geometry::Cuboid(_) => (4, 0.5f64.sqrt(), 0.5),
            Geometry::Hexagons(_) => (6, HEX_RADIUS, 0.0),
            Geometry::Abstract => (24, 0.42, 0.0),
        };
        let (x, y) = self.centre(square);
        let corner = |at| polar(radius * scale, (f64::from(at) + twist) / f64::from(corners));
        (0..corners).map(corner).map(|(right, down)| (x + right, y + down)).collect()
    }

    /// Each side of a square, as its two corners.
    pub fn sides(self, square: Square) -> Vec<[Point; 2]> {
        let corners = self.outline(square, 1.0);
        (0..corners.len()).map(|at| [corners[at], corners[(at + 1) % corners.len()]]).collect()
    }

    /// The side that two squares share, if they touch.
    pub fn side_between(self, a: Square, b: Square) -> Option<[Point; 2]> {
        let halfway = middle([self.centre(a), self.centre(b)]);
        self.sides(a).into_iter().find(|&side| distance(middle(side), halfway) < 0.01)
    }

    /// Where each layer of a box has its heading.
    pub fn headings(self) -> Vec<(Point, String)> {
        let Geometry::Cuboid(cuboid) = self.geometry else { return Vec::new() };
        let heading = |layer| {
            let (x, y) = layer_corner(cuboid, layer);
            ((x + f64::from(cuboid.columns) / 2.0, y - 0.35), format!("layer {layer}"))
        };
        (0..cuboid.layers).map(heading).collect()
    }
}

fn layer_corner(cuboid: Cuboid, layer: u16) -> Point {
    let (width, height) = (cuboid.columns + 1, cuboid.rows + 1);
    let abreast = (MAX_WIDTH / width).max(1);
    (f64::from(layer % abreast * width), f64::from(layer / abreast * height))
}

/// So much of a turn clockwise from straight up.
fn polar(radius: f64, turns: f64) -> Point {
    (radius * (turns * TAU).sin(), -radius * (turns * TAU).cos())
}

pub(super) fn between(a: Point, b: Point, share: f64) -> Point {
    (a.0 + (b.0 - a.0) * share, a.1 + (b.1 - a.1) * share)
}

pub(super) fn middle([a, b]: [Point; 2]) -> Point {
    between(a, b, 0.5)
}

pub(super) fn distance(a: Point, b: Point) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

/// The top left and bottom right corners of a box round the points.
pub(super) fn bounds(points: impl IntoIterator<Item = Point>) -> [Point; 2] {
    let widen = |[low, high]: [Point; 2], (x, y): Point| {
        [(low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y))]
    };
    points.into_iter().fold([(f64::MAX, f64::MAX), (f64::MIN, f64::MIN)], widen)
}
