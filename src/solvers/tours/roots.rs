//! Counting one pair of ends for each class that symmetry makes alike.

use super::edges::Gap;
use crate::engine::Subproblem;
use crate::solvers::tours::instance::symmetry::{automorphisms, survives};
use crate::solvers::tours::instance::{Assumption, Fact, Instance, Vertex};

/// Weighted subproblems that add up to the count, each with the ends of the [`Gap`] placed. The
/// edge kernel must accept the instance.
pub(super) fn by_symmetry(instance: &Instance) -> Option<Vec<Subproblem<Fact>>> {
    let (graph, size, placements) = (&instance.graph, instance.length, instance.placements());
    let (ends, mut maps) = (Gap::of(instance, &placements)?.ends, automorphisms(instance));
    let (mut shared, mut weight, mut places) = (None, 1, Vec::from_iter(graph.vertices()));
    if let [anchor, _, _] = ends[..] {
        // A cycle can be numbered from any vertex, so one with few neighbours stands for all.
        let quiet = graph.quietest()?;
        if placements[anchor].is_none() {
            survives(instance, |number| instance.after(number, 1)).then_some(())?;
            (shared, weight) = (Some(Assumption::At(anchor, quiet, true)), size as u64);
            maps.retain(|map| map[quiet] == quiet);
        }
        places = graph.neighbours(placements[anchor].unwrap_or(quiet)).to_vec();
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

    let (mut roots, mut class) = (Vec::new(), Vec::new());
    // The least pair of a class begins with the least vertex of its own class.
    let firsts = places.iter().filter(|&&a| maps.iter().all(|map| map[a] >= a));
    for (a, b) in firsts.flat_map(|&a| places.iter().map(move |&b| (a, b))) {
        let images = maps.iter().map(|map| (map[a], map[b]));
        let images = images.flat_map(|(a, b)| [(a, b), if can_reverse { (b, a) } else { (a, b) }]);
        if fits(a, b) && images.clone().all(|image| image >= (a, b)) {
            class.clear();
            class.extend(images);
            class.sort_unstable();
            class.dedup();
            let ends = [Assumption::At(from, a, true), Assumption::At(to, b, true)];
            let facts = shared.into_iter().chain(ends).map(|end| instance.fact(end)).collect();
            roots.push(Subproblem { group: 0, weight: weight * class.len() as u64, facts });
        }
    }
    Some(roots)
}
