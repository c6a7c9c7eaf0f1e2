//! Maps that take solutions to solutions. Each is tested against the instance, never assumed.

use index_vec::IndexVec;

use super::{Constraint, Graph, Instance, Number, Vertex};
use crate::board::Square;

pub(super) type Map = IndexVec<Vertex, Vertex>;

/// The turns and reflections of the grid that map the squares onto themselves.
fn candidates(graph: &Graph) -> impl Iterator<Item = Map> {
    let span = |axis: fn(&Square) -> u16| {
        let widen = |(low, high): (u16, u16), at| (low.min(at), high.max(at));
        graph.squares.iter().map(axis).fold((u16::MAX, 0), widen)
    };
    let ((top, bottom), (left, right)) = (span(|square| square.row), span(|square| square.column));
    let image = move |how: u8, square: &Square| {
        let down = if how & 1 == 0 { square.row - top } else { bottom - square.row };
        let across = if how & 2 == 0 { square.column - left } else { right - square.column };
        let (down, across) = if how & 4 == 0 { (down, across) } else { (across, down) };
        graph.vertex(Square::new(top + down, left + across))
    };
    (0..8).filter_map(move |how| graph.squares.iter().map(|square| image(how, square)).collect())
}

/// The candidates that keep the edges and the constraints, and so map solutions to solutions.
pub(crate) fn automorphisms(instance: &Instance) -> Vec<Map> {
    let Instance { graph, length: _, constraints, classes: _ } = instance;
    let preserves = |map: &Map| {
        constraints.iter().all(|constraint| match *constraint {
            Constraint::Given(_, vertex) => map[vertex] == vertex,
            Constraint::Closed => true,
        }) && graph.edges().all(|(a, b)| graph.are_adjacent(map[a], map[b]))
    };
    candidates(graph).filter(preserves).collect()
}

/// Whether a solution stays one when each number `n` is replaced by `renumber(n)`.
pub(crate) fn survives(instance: &Instance, renumber: impl Fn(Number) -> Number) -> bool {
    instance.constraints.iter().all(|constraint| match *constraint {
        Constraint::Given(number, _) => renumber(number) == number,
        Constraint::Closed => true,
    })
}
