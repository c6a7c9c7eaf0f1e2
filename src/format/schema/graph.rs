//! The keys that give a graph and its givens.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cell::JsonCell;
use super::document::Document;
use crate::board::Cuboid;
use crate::format::error::InputError;
use crate::format::hints::Hints;
use crate::puzzle::{Cell, Invalid, Network, Place, Step, Tour};

#[derive(Default, Serialize, Deserialize)]
pub(in crate::format) struct GraphKeys {
    vertices: Option<usize>,
    #[serde(rename = "box")]
    cuboid: Option<Cuboid>,
    names: Option<Vec<String>>,
    edges: Option<Vec<Vec<usize>>>,
    givens: Option<Vec<JsonCell>>,
}

impl GraphKeys {
    pub fn of(tour: &Tour) -> Option<Self> {
        let Step::Graph(network) = tour.step() else { return None };
        let has_givens = tour.cells().iter().any(|&cell| cell != Cell::Empty);
        Some(Self {
            vertices: Some(network.vertices()),
            cuboid: network.cuboid(),
            names: network.names().map(<[_]>::to_vec),
            edges: Some(
                network.edges().iter().map(|edge| edge.map(usize::from).to_vec()).collect(),
            ),
            givens: has_givens.then(|| tour.cells().iter().copied().map(JsonCell).collect()),
        })
    }

    pub fn read(self, document: &impl Document, hints: &Hints) -> Result<Tour, InputError> {
        self.tour(hints).map_err(|invalid| match invalid.place {
            Place::Key("grid") | Place::Row("grid", _) => document.at_key("givens", invalid.cause),
            _ => document.locate(invalid),
        })
    }

    fn tour(self, hints: &Hints) -> Result<Tour, Invalid> {
        let Self { vertices: Some(vertices), cuboid, names, edges: Some(edges), givens } = self
        else {
            return Place::Key("kind").fault("a graph needs `vertices`, their number, and `edges`");
        };
        let pair = |(index, edge): (usize, Vec<usize>)| {
            let fault =
                |edge| Place::Row("edges", index).fault(format!("{edge:?} is not two vertices"));
            edge.try_into().or_else(fault)
        };
        let edges: Vec<_> = edges.into_iter().enumerate().map(pair).collect::<Result<_, _>>()?;
        let mut network = Network::new(vertices, &edges)?;
        if let Some(names) = names {
            network = network.named(names)?;
        }
        if let Some(cuboid) = cuboid {
            network = network.in_box(cuboid)?;
        }
        let cells = |givens: Vec<JsonCell>| givens.into_iter().map(|cell| cell.0).collect();
        let row = givens.map_or_else(|| vec![Cell::Empty; vertices], cells);
        hints.complete(Tour::new(Step::Graph(Arc::new(network)), hints.closed, &[row])?)
    }
}
