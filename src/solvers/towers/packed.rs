//! A tower puzzle's solution in compact form, at one byte a move.

use serde::{Deserialize, Serialize};

use super::score::score_after;
use crate::board::Shape;
use crate::puzzle::{Height, Route};

/// A route without the heights and scores that follow from it. Journals store this form.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct PackedRoute {
    pub k: Option<usize>,
    /// The height of the start.
    pub height: Height,
    /// Positions in reading order.
    pub squares: Box<[u8]>,
}

impl PackedRoute {
    /// An upper bound, with the allocator's overhead.
    pub fn heap_bytes(shape: Shape) -> usize {
        shape.area() + 16
    }

    pub fn route(&self, shape: Shape) -> Route {
        let squares: Vec<_> =
            self.squares.iter().map(|&index| shape.square(index.into())).collect();
        let mut heights = vec![self.height];
        let mut scores = vec![0];
        for (before, pair) in squares.windows(2).enumerate() {
            let is_straight = pair[0].row == pair[1].row || pair[0].column == pair[1].column;
            let from = heights[before];
            let to = if is_straight { from.other() } else { from };
            heights.push(to);
            // A journal may hold any route. No score is right after an inexact division, so the
            // verifier refuses whichever stands here.
            let score = scores[before];
            scores.push(score_after(score, before + 1, from, to).unwrap_or(score));
        }
        Route { k: self.k, squares, heights, scores }
    }
}
