//! Where each number can be, judging only by its distance from the givens.

use super::graph::Graph;
use crate::board::Bits;

pub(super) struct Reach<const W: usize> {
    pub neighbours: Vec<Bits<W>>,
    /// For each number, the vertices that a walk between the givens could put it on.
    pub homes: Vec<Bits<W>>,
}

impl<const W: usize> Reach<W> {
    pub fn new(graph: &Graph) -> Self {
        let (size, mut reach) =
            (graph.len(), Self { neighbours: graph.neighbour_sets(), homes: graph.homes() });
        if let Some(((first, _), (last, _))) =
            graph.given_pairs().next().zip(graph.given_pairs().next_back())
        {
            let (ahead, behind) =
                if graph.is_closed() { (size - 1, size - 1) } else { (size - 1 - first, last) };
            reach.sweep(graph, (first..size).chain(0..first).take(ahead + 1));
            reach.sweep(graph, (0..=last).rev().chain((last + 1..size).rev()).take(behind + 1));
        }
        reach
    }

    /// Keeps each number a step from the one before it in `order`. Givens stay, so that one
    /// impossible stretch does not spread to the others.
    fn sweep(&mut self, graph: &Graph, order: impl Iterator<Item = usize> + Clone) {
        // On an open board the sets soon repeat with period two, which saves most of the work.
        let mut recent = [(Bits::EMPTY, Bits::EMPTY); 2];
        for (from, to) in
            order.clone().zip(order.skip(1)).filter(|&(_, to)| graph.givens[to].is_none())
        {
            let (known, spread) = &mut recent[from % 2];
            if *known != self.homes[from] {
                *known = self.homes[from];
                *spread = known
                    .into_iter()
                    .fold(Bits::EMPTY, |all, vertex| all | self.neighbours[vertex]);
            }
            self.homes[to] &= *spread;
        }
    }
}
