//! Undirected graphs as boards, including the graphs of three-dimensional boxes.

use std::borrow::Cow;
use std::collections::HashSet;

use itertools::Itertools;

use super::{Invalid, Place};
use crate::board::Cuboid;

/// An undirected graph to set a tour on. Vertex `v` is the square `[0, v]`.
///
/// ```
/// use knightsweep::puzzle::{Network, Tour};
///
/// let triangle = Network::new(3, &[[0, 1], [1, 2], [2, 0]])?;
/// assert_eq!(Tour::on_graph(triangle, true)?.edges().len(), 3);
/// # Ok::<(), knightsweep::puzzle::Invalid>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Network {
    vertices: u16,
    edges: Vec<[u16; 2]>,
    names: Option<Vec<String>>,
    cuboid: Option<Cuboid>,
}

impl Network {
    pub(super) const MAX_VERTICES: usize = u16::MAX as usize;
    /// The most edges that a graph may have.
    pub const MAX_EDGES: usize = 1 << 24;

    /// Vertices count from 0. An edge may be listed twice; one from a vertex to itself is no step.
    pub fn new(vertices: usize, edges: &[[usize; 2]]) -> Result<Self, Invalid> {
        if !(1..=Self::MAX_VERTICES).contains(&vertices) {
            return Place::Key("vertices")
                .fault(format!("the graph has {vertices} vertices; it may have from 1 to 65,535"));
        }
        if edges.len() > Self::MAX_EDGES {
            return Place::Key("edges").fault("the graph passes the limit of 16,777,216 edges");
        }
        if let Some(index) = edges.iter().position(|edge| edge.iter().any(|&end| end >= vertices)) {
            return Place::Row("edges", index).fault(format!(
                "the edge {:?} has a vertex that is not one of the {vertices}, from 0 to {}",
                edges[index],
                vertices - 1
            ));
        }
        let steps = edges.iter().filter(|[a, b]| a != b);
        let steps = steps.map(|&[a, b]| [a.min(b) as u16, a.max(b) as u16]);
        let edges = steps.sorted_unstable().dedup().collect();
        Ok(Self { vertices: vertices as u16, edges, names: None, cuboid: None })
    }

    /// The same graph, with a name for each vertex.
    pub fn named(self, names: Vec<String>) -> Result<Self, Invalid> {
        if names.len() != self.vertices() {
            let names = names.len();
            let vertices = self.vertices;
            return Place::Key("names").fault(format!("{names} names for {vertices} vertices"));
        }
        let mut seen = HashSet::new();
        for (index, name) in names.iter().enumerate() {
            let fault = if name.is_empty() || name.trim() != name {
                "is empty, or has a space at an end"
            } else if name.contains(|c: char| c.is_control() || c == '→') {
                "holds a control character or an arrow"
            } else if !seen.insert(name) {
                "is used twice"
            } else {
                continue;
            };
            return Place::Row("names", index).fault(format!("the name {name:?} {fault}"));
        }
        let is_default = names.iter().zip(0..).all(|(name, index)| *name == format!("{index}"));
        Ok(Self { names: (!is_default).then_some(names), ..self })
    }

    /// The same graph, to be drawn as a box and to have its turns and reflections.
    pub(crate) fn in_box(self, cuboid: Cuboid) -> Result<Self, Invalid> {
        if cuboid.volume() != u64::from(self.vertices) {
            let cause = format!("a box of {cuboid} does not hold {} vertices", self.vertices);
            return Place::Key("box").fault(cause);
        }
        Ok(Self { cuboid: Some(cuboid), ..self })
    }

    /// The number of vertices.
    pub fn vertices(&self) -> usize {
        self.vertices.into()
    }

    /// Each edge once, in order, with its lower vertex first.
    pub fn edges(&self) -> &[[u16; 2]] {
        &self.edges
    }

    /// The names of the vertices, unless they are just their numbers.
    pub fn names(&self) -> Option<&[String]> {
        self.names.as_deref()
    }

    /// What text calls a vertex.
    pub fn name(&self, vertex: u16) -> Cow<'_, str> {
        let name = self.names().and_then(|names| names.get(usize::from(vertex)));
        name.map_or_else(|| vertex.to_string().into(), Cow::from)
    }

    /// The box that its vertices fill, if any.
    pub fn cuboid(&self) -> Option<Cuboid> {
        self.cuboid
    }
}
