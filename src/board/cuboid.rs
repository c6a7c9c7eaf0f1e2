//! Boxes of cubes.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The size of a box. Its cubes are numbered from 0, layer by layer and in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[u16; 3]", into = "[u16; 3]")]
pub struct Cuboid {
    /// The number of layers.
    pub layers: u16,
    /// The rows of each.
    pub rows: u16,
    /// The columns of each.
    pub columns: u16,
}

impl Cuboid {
    /// The number of cubes.
    pub fn volume(self) -> u64 {
        <[u16; 3]>::from(self).into_iter().map(u64::from).product()
    }

    /// The layer, row and column of a cube.
    pub fn position(self, cube: u16) -> [u16; 3] {
        [cube / self.columns / self.rows, cube / self.columns % self.rows, cube % self.columns]
    }

    /// The cube at a position inside the box.
    pub(crate) fn cube(self, [layer, row, column]: [u16; 3]) -> u16 {
        (layer * self.rows + row) * self.columns + column
    }
}

impl From<[u16; 3]> for Cuboid {
    fn from([layers, rows, columns]: [u16; 3]) -> Self {
        Self { layers, rows, columns }
    }
}

impl From<Cuboid> for [u16; 3] {
    fn from(cuboid: Cuboid) -> Self {
        [cuboid.layers, cuboid.rows, cuboid.columns]
    }
}

impl fmt::Display for Cuboid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}x{}", self.layers, self.rows, self.columns)
    }
}
