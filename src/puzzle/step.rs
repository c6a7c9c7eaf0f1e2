//! The kinds of tour, which differ in what counts as one step.

use std::sync::Arc;

use super::{Invalid, Network, Place};
use crate::board::{Indented, Leap};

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
        let step = match kind.trim().to_ascii_lowercase().as_str() {
            "knight" => Self::Knight,
            "hidato" | "hidoku" => Self::Hidato,
            "numbrix" => Self::Numbrix,
            "hex" => Self::Hex(Indented::Odd),
            "zip" => Self::Zip,
            "graph" => Self::Graph(Arc::default()),
            "leaper" => match moves {
                Some(moves) => return Ok(Self::Leaper(moves)),
                None => {
                    return Place::Key("kind")
                        .fault("a leaper needs `moves`, such as [[0, 3], [2, 2]]");
                }
            },
            "towers" => {
                return Place::Key("kind")
                    .fault("a tower puzzle needs a TOML or JSON file with its regions and clues");
            }
            _ => {
                return Place::Key("kind").fault(format!(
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
