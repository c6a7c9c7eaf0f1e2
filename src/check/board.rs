//! Which squares of a tour are a step apart, from their coordinates.

use super::distances;
use crate::board::{Indented, Leap, Square, Wrap};
use crate::puzzle::{Step, Tour};

#[inline(always)]
pub(super) fn is_step(tour: &Tour, a: Square, b: Square) -> bool {
    let is_near = match (tour.step(), tour.wrap()) {
        (Step::Graph(network), _) => {
            network.edges().binary_search(&[a.min(b).column, a.max(b).column]).is_ok()
        }
        (Step::Hex(indented), _) => hexagons_touch(*indented, a, b),
        (step, Some(wrap)) => {
            a != b && step.leaps().iter().any(|&it| wraps_to(tour, wrap, it, a, b))
        }
        (step, None) => {
            let apart = distances(a, b);
            step.leaps().iter().fold(false, |is_step, leap| is_step | (leap.distances() == apart))
        }
    };
    is_near
        && (tour.walls().is_empty() || tour.walls().binary_search(&[a.min(b), a.max(b)]).is_err())
}

/// Measured in half cells, neighbours are two apart in a row, or one apart in the next.
fn hexagons_touch(indented: Indented, a: Square, b: Square) -> bool {
    let lead = u16::from(indented == Indented::Even);
    let across = |square: Square| 2 * square.column + (square.row + lead) % 2;
    matches!((a.row.abs_diff(b.row), across(a).abs_diff(across(b))), (0, 2) | (1, 1))
}

fn wraps_to(tour: &Tour, wrap: Wrap, leap: Leap, a: Square, b: Square) -> bool {
    let spans = |apart: u16, by: u16, size: u16, wraps: bool| match wraps {
        true => by % size == apart || by % size == size - apart,
        false => by == apart,
    };
    let shape = tour.shape();
    let [short, long] = leap.distances();
    [(short, long), (long, short)].into_iter().any(|(down, across)| {
        spans(a.row.abs_diff(b.row), down, shape.rows, wrap != Wrap::Columns)
            && spans(a.column.abs_diff(b.column), across, shape.columns, wrap != Wrap::Rows)
    })
}
