//! The kinds of tour, which differ in what counts as one step.

use std::sync::Arc;

use itertools::Itertools;

use super::{Invalid, Network, Place};
use crate::board::{Cuboid, Indented, Leap};

/// What counts as a step, from the square of one number to that of the next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// A knight's move apart.
    Knight,
    /// A king's step apart.
    Hidato,
    /// Sharing a side.
    Numbrix,
    /// Any of these leaps apart.
    Leaper(Vec<Leap>),
    /// Sharing a side, on hexagons.
    Hex(Indented),
    /// Sharing a side. The givens are then only an order: the path starts on the least, meets them
    /// as they rise, and ends on the largest.
    Zip,
    /// Joined by an edge. The grid is one row, with a square for each vertex.
    Graph(Arc<Network>),
}

impl Step {
    /// The `kind` that names this step in files.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Knight => "knight",
            Self::Hidato => "hidato",
            Self::Numbrix => "numbrix",
            Self::Leaper(_) => "leaper",
            Self::Hex(_) => "hex",
            Self::Zip => "zip",
            Self::Graph(_) => "graph",
        }
    }

    /// The leaps that make one step, of which hexagons and graphs have none.
    /// [`Tour::edges`](super::Tour::edges) lists the steps of any board.
    pub(crate) fn leaps(&self) -> &[Leap] {
        match self {
            Self::Knight => &[Leap::KNIGHT],
            Self::Hidato => &[Leap::SIDE, Leap::CORNER],
            Self::Numbrix | Self::Zip => &[Leap::SIDE],
            Self::Leaper(leaps) => leaps,
            Self::Hex(_) | Self::Graph(_) => &[],
        }
    }

    /// The step that a file's `kind` and `moves` mean. A graph has no vertices yet.
    pub(crate) fn named(kind: &str, moves: Option<Vec<Leap>>) -> Result<Self, Invalid> {
        let fault = |cause: &str| Place::Key("kind").fault(cause);
        let step = match kind.trim().to_ascii_lowercase().as_str() {
            "knight" => Self::Knight,
            "hidato" | "hidoku" => Self::Hidato,
            "numbrix" => Self::Numbrix,
            "hex" => Self::Hex(Indented::Odd),
            "zip" => Self::Zip,
            "graph" => Self::Graph(Arc::default()),
            "leaper" => match moves {
                Some(moves) => return Ok(Self::Leaper(moves)),
                None => return fault("a leaper needs `moves`, such as [[0, 3], [2, 2]]"),
            },
            "towers" => {
                return fault(
                    "a tower puzzle needs a TOML or JSON file with its regions and clues",
                );
            }
            _ => {
                return fault(&format!(
                    "unknown kind `{kind}`: expected towers, knight, hidato, numbrix, leaper, hex, zip or graph"
                ));
            }
        };
        match moves {
            Some(moves)
                if !moves.is_empty() && Leap::offsets(&moves) != Leap::offsets(step.leaps()) =>
            {
                Place::Key("moves")
                    .fault(format!("`moves` and --moves go with the kind `leaper`, not `{kind}`"))
            }
            _ => Ok(step),
        }
    }
}

impl Network {
    /// The cubes of a box. A leap takes any two of the three axes, and a king's step all three too.
    pub fn of_box(step: &Step, cuboid: Cuboid) -> Result<Self, Invalid> {
        if !matches!(step, Step::Knight | Step::Hidato | Step::Numbrix | Step::Leaper(_)) {
            return Place::Key("kind").fault("a box is for knight, hidato, numbrix or leaper");
        }
        let cubes = Self::new(cuboid.volume().try_into().unwrap_or(usize::MAX), &[])?.vertices();
        let flat = Leap::offsets(step.leaps()).into_iter();
        let flat = flat.flat_map(|(a, b)| [[0, a, b], [a, 0, b], [a, b, 0]]);
        let corners = itertools::iproduct!([-1, 1], [-1, 1], [-1, 1]).map(<[i32; 3]>::from);
        let offsets = flat.chain(corners.filter(|_| *step == Step::Hidato));
        let forwards = offsets.filter(|&offset| offset > [0; 3]).unique().collect_vec();
        let sides = <[u16; 3]>::from(cuboid);
        let edge = |(cube, offset): (usize, &[i32; 3])| {
            let from = cuboid.position(cube as u16);
            let along = |axis: usize| {
                u16::try_from(i32::from(from[axis]) + offset[axis])
                    .ok()
                    .filter(|&to| to < sides[axis])
            };
            Some([cube, cuboid.cube([along(0)?, along(1)?, along(2)?]).into()])
        };
        let edges = (0..cubes).cartesian_product(&forwards).filter_map(edge);
        let edges = edges.take(Self::MAX_EDGES + 1).collect_vec();
        Self::new(cubes, &edges)?.in_box(cuboid)
    }
}
