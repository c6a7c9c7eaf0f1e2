//! Where a board's squares lie in space, and the isometries that may be its symmetries.
//!
//! These are only candidates, for the caller to test: geometry decides no step.

use itertools::{Itertools, iproduct};

use super::{Cuboid, Indented, Shape, Square, Wrap};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Geometry {
    Grid(Option<Wrap>),
    Hexagons(Indented),
    /// Cube `c` is the square `[0, c]`.
    Cuboid(Cuboid),
    /// A graph's vertices lie nowhere in particular.
    Abstract,
}

/// An isometry: each new axis is an old one, perhaps reversed, and shifted if it wraps.
#[derive(Clone, Copy)]
pub(crate) struct Motion {
    geometry: Geometry,
    axes: [Axis; 3],
}

#[derive(Clone, Copy)]
struct Axis {
    source: usize,
    /// The old coordinate that becomes `low`, before the shift.
    origin: i32,
    direction: i32,
    shift: i32,
    low: i32,
    size: i32,
}

impl Geometry {
    pub fn coordinates(self, square: Square) -> [i32; 3] {
        match self {
            Self::Grid(_) | Self::Abstract => [square.row.into(), square.column.into(), 0],
            Self::Hexagons(indented) => indented.cube(square),
            Self::Cuboid(cuboid) => cuboid.position(square.column).map(i32::from),
        }
    }

    fn square(self, at: [i32; 3]) -> Option<Square> {
        match self {
            Self::Grid(_) | Self::Abstract => Some(Square::new(at[0] as u16, at[1] as u16)),
            Self::Hexagons(indented) => indented.square(at),
            Self::Cuboid(cuboid) => Some(Square::new(0, cuboid.cube(at.map(|it| it as u16)))),
        }
    }

    /// Visits some motions, among them all that map `squares` onto themselves. They may repeat.
    pub fn motions(self, shape: Shape, squares: &[Square], mut visit: impl FnMut(Motion)) {
        const PERMUTATIONS: [[usize; 3]; 6] =
            [[0, 1, 2], [1, 0, 2], [0, 2, 1], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let [rows, columns] = if let Self::Grid(Some(it)) = self { it.axes() } else { [false; 2] };
        let periods = [rows.then_some(shape.rows), columns.then_some(shape.columns), None];
        let spans = [0, 1, 2].map(|axis| {
            let along = || squares.iter().map(|&square| self.coordinates(square)[axis]);
            let bounds = || (along().fold(i32::MAX, i32::min), along().fold(i32::MIN, i32::max));
            periods[axis].map_or_else(bounds, |period| (0, i32::from(period) - 1))
        });
        let kind = |axis: usize| (spans[axis].1 - spans[axis].0 + 1, periods[axis].is_some());
        let images = |axis: usize, source: usize| -> Vec<Axis> {
            let (low, _) = spans[axis];
            let (size, wraps) = kind(axis);
            let (first, last) = spans[source];
            let directions = if size > 1 && self != Self::Abstract { 2 } else { 1 };
            let ends = [(first, 1), (last, -1)].into_iter().take(directions);
            // A turn about a cylinder's own axis takes some square to where the first one was.
            let moved = |(origin, direction): (i32, i32)| {
                let place =
                    |&square: &Square| (self.coordinates(square)[source] - origin) * direction;
                let target = self.coordinates(squares[0])[axis];
                let shift = |square| (target - place(square)).rem_euclid(size);
                let shifts = if wraps { squares.iter().map(shift).collect() } else { vec![0] };
                let axis = move |shift| Axis { source, origin, direction, shift, low, size };
                shifts.into_iter().sorted().dedup().map(axis)
            };
            if kind(axis) == kind(source) { ends.flat_map(moved).collect() } else { Vec::new() }
        };
        let permutations = match self {
            Self::Abstract => 1,
            Self::Grid(_) => 2,
            Self::Hexagons(_) | Self::Cuboid(_) => 6,
        };
        for permutation in &PERMUTATIONS[..permutations] {
            let [firsts, seconds, thirds] = [0, 1, 2].map(|axis| images(axis, permutation[axis]));
            for (&a, &b, &c) in iproduct!(&firsts, &seconds, &thirds) {
                visit(Motion { geometry: self, axes: [a, b, c] });
            }
        }
    }
}

impl Motion {
    pub fn apply(&self, square: Square) -> Option<Square> {
        let old = self.geometry.coordinates(square);
        let new = self.axes.map(|Axis { source, origin, direction, shift, low, size }| {
            low + ((old[source] - origin) * direction + shift) % size
        });
        self.geometry.square(new)
    }
}
