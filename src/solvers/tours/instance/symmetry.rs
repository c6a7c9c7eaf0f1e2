//! The symmetries of an instance: maps of vertices or of numbers that take solutions to solutions.
//! Each is tested against the instance, never assumed.

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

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
    // A torus has thousands, too many to test on every edge. A product of symmetries needs no test.
    let mut generators = Vec::new();
    let mut known = FxHashSet::default();
    let mut maps = Vec::new();
    graph.geometry.motions(graph.shape, &graph.squares.raw, |motion| {
        let images = graph.squares.iter().map(|&square| graph.vertex(motion.apply(square)?));
        let Some(map) = images.collect::<Option<Map>>() else { return };
        if !known.contains(&map) && preserves(&map) {
            generators.push(map.clone());
            known.insert(map.clone());
            add_products(&mut known, &generators);
        }
        maps.extend(known.contains(&map).then_some(map));
    });
    maps
}

/// Extends `group` to all that `generators` make of it.
fn add_products(group: &mut FxHashSet<Map>, generators: &[Map]) {
    let mut waiting: Vec<_> = group.iter().cloned().collect();
    while let Some(map) = waiting.pop() {
        for generator in generators {
            let product: Map = map.iter().map(|&vertex| generator[vertex]).collect();
            if !group.contains(&product) {
                group.insert(product.clone());
                waiting.push(product);
            }
        }
    }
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
