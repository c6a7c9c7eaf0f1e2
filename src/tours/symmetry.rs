//! Counting one pair of ends for each class that symmetry makes alike.

use std::collections::BTreeMap;

use super::Fact;
use super::graph::Graph;
use crate::board::Square;
use crate::engine::Subproblem;

/// The turns and reflections that keep the holes and the givens, as maps of the vertices. Every
/// leap comes with its reflections, so these map tours to tours.
fn symmetries(graph: &Graph) -> Vec<Vec<usize>> {
    let span = |axis: fn(&Square) -> u16| {
        graph
            .squares
            .iter()
            .map(axis)
            .fold((u16::MAX, 0), |(low, high), at| (low.min(at), high.max(at)))
    };
    let ((top, bottom), (left, right)) = (span(|square| square.row), span(|square| square.column));
    let image = |how: u8, square: &Square| {
        let down = if how & 1 == 0 { square.row - top } else { bottom - square.row };
        let across = if how & 2 == 0 { square.column - left } else { right - square.column };
        let (down, across) = if how & 4 == 0 { (down, across) } else { (across, down) };
        graph.vertex(Square::new(top + down, left + across))
    };
    let maps = (0..8).filter_map(|how| {
        graph.squares.iter().map(|square| image(how, square)).collect::<Option<Vec<_>>>()
    });
    maps.filter(|map| graph.given_pairs().all(|(_, vertex)| map[vertex] == vertex)).collect()
}

/// Weighted subproblems that add up to the count, each fixing both ends of the stretch that is
/// still to be numbered. `None` unless the givens leave just one such stretch.
pub(super) fn roots(graph: &Graph) -> Option<Vec<Subproblem<Fact>>> {
    let size = graph.len();
    let given = |number: usize| graph.givens[number % size].map(usize::from);
    let is_bare = graph.given_pairs().next().is_none();
    let vertices = |number: usize| given(number).map_or(0..size, |vertex| vertex..vertex + 1);
    let (mut symmetries, mut shared, mut weight) = (symmetries(graph), Vec::new(), 1);

    let (from, to, pairs): (_, _, Vec<(usize, usize)>) = if !graph.is_closed() {
        let colours = graph.colouring();
        // Steps change colour, so the length decides whether the ends' colours differ.
        let fits = |a: usize, b: usize| {
            a != b
                && colours
                    .as_ref()
                    .is_none_or(|colours| (colours[a] != colours[b]) == size.is_multiple_of(2))
        };
        (
            0,
            size - 1,
            vertices(0)
                .flat_map(|a| vertices(size - 1).map(move |b| (a, b)))
                .filter(|&(a, b)| fits(a, b))
                .collect(),
        )
    } else {
        // A cycle can be numbered from any square, so one with few neighbours stands for all.
        let quiet = (0..size).min_by_key(|&vertex| graph.neighbours(vertex).len())?;
        let (number, anchor) = graph.given_pairs().next().unwrap_or((0, quiet));
        if is_bare {
            (shared, weight) = (vec![Fact::place(graph, 0, anchor, true)], size as u64);
            symmetries.retain(|map| map[anchor] == anchor);
        }
        let (from, to) = ((number + 1) % size, (number + size - 1) % size);
        let around = |number| {
            graph.neighbours(anchor).filter(move |vertex| vertices(number).contains(vertex))
        };
        (
            from,
            to,
            around(from)
                .flat_map(|a| around(to).map(move |b| (a, b)))
                .filter(|(a, b)| a != b)
                .collect(),
        )
    };
    let is_settled = |number| {
        given(number).is_some() || number == from || number == to || (is_bare && number == 0)
    };
    let stretches =
        (0..size).filter(|&number| is_settled(number) && !is_settled((number + 1) % size)).count();
    if stretches != 1 {
        return None;
    }

    // Reversal keeps a closed tour's one given, but would move those of an open tour.
    let can_reverse = is_bare || (graph.is_closed() && graph.given_pairs().count() == 1);
    let mut classes = BTreeMap::new();
    for (a, b) in pairs {
        let images = symmetries.iter().map(|map| (map[a], map[b]));
        let least =
            images.map(|(a, b)| if can_reverse { (a.min(b), a.max(b)) } else { (a, b) }).min()?;
        *classes.entry(least).or_insert(0) += weight;
    }
    let root = |((a, b), weight)| {
        let ends = [Fact::place(graph, from, a, true), Fact::place(graph, to, b, true)];
        Subproblem { group: 0, weight, facts: [&shared[..], &ends].concat() }
    };
    Some(classes.into_iter().map(root).collect())
}
