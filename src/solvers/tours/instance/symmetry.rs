//! The symmetries of an instance: maps of vertices or of numbers that take solutions to solutions.
//! Each is tested against the instance, never assumed.

use index_vec::IndexVec;

use super::{Constraint, Instance, Number, Vertex};

pub(super) type Map = IndexVec<Vertex, Vertex>;

/// The turns and reflections of the board that keep its squares, edges and constraints, and so map
/// solutions to solutions.
pub(crate) fn automorphisms(instance: &Instance) -> Vec<Map> {
    let Instance { graph, length: _, constraints, classes: _ } = instance;
    let neighbours = graph.neighbour_sets::<16>();
    let edges = Vec::from_iter(graph.edges());
    let preserves = |map: &Map| {
        constraints.iter().all(|constraint| constraints.contains(&constraint.mapped(map)))
            && edges.iter().all(|&(a, b)| neighbours[map[a]].contains(map[b]))
    };
    let mut maps = Vec::new();
    graph.geometry.motions(graph.shape, &graph.squares.raw, |motion| {
        let images = graph.squares.iter().map(|&square| graph.vertex(motion.apply(square)?));
        maps.extend(images.collect::<Option<Map>>().filter(preserves));
    });
    maps
}

/// Whether every solution is sure to stay one when each number `n` is replaced by `renumber(n)`,
/// which keeps the steps.
pub(crate) fn survives(instance: &Instance, renumber: impl Fn(Number) -> Number) -> bool {
    instance.constraints.iter().all(|constraint| match *constraint {
        Constraint::Given(number, _) => renumber(number) == number,
        Constraint::Closed | Constraint::Link(..) => true,
        Constraint::Clue(_) => false,
    })
}
