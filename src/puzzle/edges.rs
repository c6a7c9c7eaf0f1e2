//! A tour's board as a graph: the neighbours of each square, with walls and wrapping applied.

use itertools::Itertools;

use super::{Cell, Invalid, Place, Step, Tour};
use crate::board::{Geometry, Leap, Square};

/// Where a step leads from each square of a tour.
pub(crate) struct Steps<'a> {
    tour: &'a Tour,
    offsets: Vec<(i32, i32)>,
    /// A graph's edges in both directions, ascending.
    arcs: Vec<[u16; 2]>,
}

impl<'a> Steps<'a> {
    pub fn new(tour: &'a Tour) -> Self {
        let edges = if let Step::Graph(network) = tour.step() { network.edges() } else { &[] };
        let mut arcs: Vec<_> = edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
        arcs.sort_unstable();
        Self { tour, offsets: Leap::offsets(tour.step().leaps()), arcs }
    }

    /// Visits the cells that are a step from `from`, holes too: each once, in reading order.
    #[inline(always)]
    pub fn visit(&self, from: Square, mut visit: impl FnMut(Square)) {
        let shape = self.tour.shape();
        let walls = self.tour.walls();
        if walls.is_empty() && self.tour.wrap().is_none() && !self.offsets.is_empty() {
            return self.offsets.iter().filter_map(|&by| shape.offset(from, by)).for_each(visit);
        }
        for to in self.ignoring_walls(from) {
            if walls.binary_search(&[from.min(to), from.max(to)]).is_err() {
                visit(to);
            }
        }
    }

    fn ignoring_walls(&self, from: Square) -> Vec<Square> {
        let shape = self.tour.shape();
        match (self.tour.step(), self.tour.wrap()) {
            (Step::Graph(_), _) => {
                let own = self.arcs[self.arcs.partition_point(|arc| arc[0] < from.column)..].iter();
                let own = own.take_while(|arc| arc[0] == from.column);
                own.map(|arc| Square::new(0, arc[1])).collect()
            }
            (Step::Hex(indented), _) => {
                indented.offsets(from.row).iter().filter_map(|&by| shape.offset(from, by)).collect()
            }
            (_, Some(wrap)) => {
                let landings = self.offsets.iter().filter_map(|&by| wrap.offset(shape, from, by));
                landings.filter(|&to| to != from).sorted_unstable().dedup().collect()
            }
            (_, None) => self.offsets.iter().filter_map(|&by| shape.offset(from, by)).collect(),
        }
    }
}

impl Tour {
    /// The board as a graph: each two squares that are a step apart, once, in reading order.
    ///
    /// ```
    /// use knightsweep::board::{Shape, Square};
    /// use knightsweep::puzzle::{Step, Tour};
    ///
    /// // a . .
    /// // . . b
    /// let edges = Tour::empty(Step::Knight, false, Shape::new(2, 3))?.edges();
    /// assert_eq!((edges.len(), edges[0]), (2, [Square::new(0, 0), Square::new(1, 2)]));
    /// # Ok::<(), knightsweep::puzzle::Invalid>(())
    /// ```
    pub fn edges(&self) -> Vec<[Square; 2]> {
        let is_square = |&at: &Square| self.cell(at) != Cell::Hole;
        let mut edges = Vec::new();
        let steps = Steps::new(self);
        for from in self.shape().squares().filter(is_square) {
            steps.visit(from, |to| {
                edges.extend((to > from && is_square(&to)).then_some([from, to]))
            });
        }
        edges
    }

    /// The `walls` or `links` in order, each once. Each must join two cells a step apart.
    pub(super) fn checked_steps(
        &self,
        key: &'static str,
        pairs: &[[Square; 2]],
    ) -> Result<Vec<[Square; 2]>, Invalid> {
        let shape = self.shape();
        let all = Steps::new(self);
        let mut steps = Vec::new();
        for (index, &[a, b]) in pairs.iter().enumerate() {
            let fault = |fault: String| {
                let what = key.trim_end_matches('s');
                Place::Row(key, index).fault(format!("the {what} between {a} and {b}: {fault}"))
            };
            if let Some(outside) = [a, b].into_iter().find(|&at| shape.index(at).is_none()) {
                return fault(format!(
                    "{outside} is off the {shape} board, where squares count from 0"
                ));
            }
            if !all.ignoring_walls(a).contains(&b) {
                return fault("these squares are not a step apart".to_owned());
            }
            steps.push([a.min(b), a.max(b)]);
        }
        steps.sort_unstable();
        steps.dedup();
        Ok(steps)
    }

    pub(crate) fn geometry(&self) -> Geometry {
        match self.step() {
            Step::Hex(indented) => Geometry::Hexagons(*indented),
            Step::Graph(network) => network.cuboid().map_or(Geometry::Abstract, Geometry::Cuboid),
            _ => Geometry::Grid(self.wrap()),
        }
    }
}
