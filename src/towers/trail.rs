//! A solution at a byte a move.

use serde::{Deserialize, Serialize};

use crate::board::Shape;
use crate::puzzle::{Height, Route};

/// A route without what follows from it. Journals store this form.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Trail {
    pub k: Option<usize>,
    /// The height of the start.
    pub height: Height,
    /// Positions in reading order.
    pub squares: Box<[u8]>,
}

impl Trail {
    /// At most, with the allocator's own share.
    pub fn heap_bytes(shape: Shape) -> usize {
        shape.area() + 16
    }

    pub fn route(&self, shape: Shape) -> Route {
        let squares: Vec<_> =
            self.squares.iter().map(|&index| shape.square(index.into())).collect();
        let (mut heights, mut scores) = (vec![self.height], vec![0]);
        for (before, pair) in squares.windows(2).enumerate() {
            let is_straight = pair[0].row == pair[1].row || pair[0].column == pair[1].column;
            let from = heights[before];
            let to = if is_straight { from.other() } else { from };
            heights.push(to);
            // An inexact division is left for the verifier to find.
            scores.push(score_after(scores[before], before + 1, from, to).unwrap_or(0));
        }
        Route { k: self.k, squares, heights, scores }
    }
}

/// The score after move `number`, or `None` if it is a move down that does not divide exactly.
#[inline(always)]
pub(crate) fn score_after(score: u64, number: usize, from: Height, to: Height) -> Option<u64> {
    let number = number as u64;
    match (from, to) {
        (Height::Ground, Height::Tower) => Some(score * number),
        (Height::Tower, Height::Ground) => {
            // Scores fit in 32 bits, where division is quicker.
            let quotient = u64::from(score as u32 / number as u32);
            (quotient * number == score).then_some(quotient)
        }
        _ => Some(score + number),
    }
}
