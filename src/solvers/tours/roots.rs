//! Symmetry breaking for counts: the pairs of end vertices fall into orbits under the board's
//! symmetries, and one pair of each orbit is counted, weighted by the orbit's size.

use super::dfs::edges::Gap;
use crate::engine::Subproblem;
use crate::solvers::tours::instance::symmetry::{automorphisms, survives};
use crate::solvers::tours::instance::{Assumption, Fact, Instance, Vertex};

/// Weighted subproblems that add up to the count, each with the ends of the [`Gap`] placed. The
/// edge kernel must accept the instance.
pub(super) fn by_symmetry(instance: &Instance) -> Option<Vec<Subproblem<Fact>>> {
    let graph = &instance.graph;
    let size = instance.length;
    let placements = instance.placements();
    let ends = Gap::of(instance, &placements)?.ends;
    let mut maps = automorphisms(instance);
    let mut shared = None;
    let mut weight = 1;
    let mut places = Vec::from_iter(graph.vertices());
    if let [anchor, _, _] = ends[..] {
        // A cycle can be numbered from any vertex, so one with few neighbours stands for all.
        let start = graph.min_degree_vertex()?;
        if placements[anchor].is_none() {
            survives(instance, |number| instance.after(number, 1)).then_some(())?;
            (shared, weight) = (Some(Assumption::At(anchor, start, true)), size as u64);
            maps.retain(|map| map[start] == start);
        }
        places = graph.neighbours(placements[anchor].unwrap_or(start)).to_vec();
    }
    let &[from, to] = ends.last_chunk()?;
    let can_reverse =
        survives(instance, |number| instance.after(from, to.index() + size - number.index()));
    // Steps change colour, so the length decides whether the colours of a path's ends differ.
    let colours = graph.colouring().filter(|_| !instance.is_closed());
    let fits = |a: Vertex, b: Vertex| {
        a != b
            && placements[from].is_none_or(|given| given == a)
            && placements[to].is_none_or(|given| given == b)
            && colours.as_ref().is_none_or(|it| (it[a] != it[b]) == size.is_multiple_of(2))
    };

    let mut roots = Vec::new();
    let mut orbit = Vec::new();
    // The least pair of an orbit begins with the least vertex of its own orbit.
    let firsts = places.iter().filter(|&&a| maps.iter().all(|map| map[a] >= a));
    for (a, b) in firsts.flat_map(|&a| places.iter().map(move |&b| (a, b))) {
        let images = maps.iter().map(|map| (map[a], map[b]));
        let images = images.flat_map(|(a, b)| [(a, b), if can_reverse { (b, a) } else { (a, b) }]);
        if fits(a, b) && images.clone().all(|image| image >= (a, b)) {
            orbit.clear();
            orbit.extend(images);
            orbit.sort_unstable();
            orbit.dedup();
            let ends = [Assumption::At(from, a, true), Assumption::At(to, b, true)];
            let facts = shared.into_iter().chain(ends).map(|end| instance.fact(end)).collect();
            roots.push(Subproblem { group: 0, weight: weight * orbit.len() as u64, facts });
        }
    }
    Some(roots)
}
