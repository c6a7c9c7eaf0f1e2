//! The steps of a tour's board, and the walls that take some away.

use super::{Cell, Invalid, Place, Step, Tour};
use crate::board::{Geometry, Leap, Square};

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
        let (mut edges, offsets) = (Vec::with_capacity(4 * self.squares()), self.later_offsets());
        let has_holes = self.squares() < self.shape().area();
        for from in self.shape().squares().filter(is_square) {
            self.later_squares(from, &offsets, |to| {
                if !has_holes || is_square(&to) {
                    edges.push([from, to]);
                }
            });
        }
        if self.wrap().is_some() {
            edges.sort_unstable();
            edges.dedup();
        }
        if !self.walls().is_empty() {
            edges.retain(|edge| self.walls().binary_search(edge).is_err());
        }
        edges
    }

    /// The leaps that may lead on in reading order.
    fn later_offsets(&self) -> Vec<(i32, i32)> {
        let mut offsets = Leap::offsets(self.step().leaps());
        offsets.retain(|&offset| offset > (0, 0) || self.wrap().is_some());
        offsets
    }

    /// Visits the later cells that are a step from `from`, holes and walls aside.
    #[inline(always)]
    fn later_squares(&self, from: Square, offsets: &[(i32, i32)], visit: impl FnMut(Square)) {
        let shape = self.shape();
        match (self.step(), self.wrap()) {
            (Step::Graph(network), _) => {
                let edges = network.edges();
                let own = edges[edges.partition_point(|edge| edge[0] < from.column)..].iter();
                let own = own.take_while(|edge| edge[0] == from.column);
                own.map(|edge| Square::new(0, edge[1])).for_each(visit)
            }
            (Step::Hex(indented), _) => {
                let later = indented.offsets(from.row).into_iter().filter(|&by| by > (0, 0));
                later.filter_map(|by| shape.offset(from, by)).for_each(visit)
            }
            (_, Some(wrap)) => {
                let landings = offsets.iter().filter_map(|&by| wrap.offset(shape, from, by));
                landings.filter(|&to| to > from).for_each(visit)
            }
            (_, None) => offsets.iter().filter_map(|&by| shape.offset(from, by)).for_each(visit),
        }
    }

    /// The `walls` or `links` in order, each once. Each must join two cells a step apart.
    pub(super) fn checked_steps(
        &self,
        key: &'static str,
        pairs: &[[Square; 2]],
    ) -> Result<Vec<[Square; 2]>, Invalid> {
        let (shape, offsets, mut steps) = (self.shape(), self.later_offsets(), Vec::new());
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
            let mut is_step = false;
            self.later_squares(a.min(b), &offsets, |to| is_step |= to == a.max(b));
            if !is_step {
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
