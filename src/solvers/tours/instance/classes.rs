//! Canonical forms, for `--up-to`: one representative for each class of equivalent solutions.
//!
//! A search keeps a solution only if it is its class's representative, so limits, shards and
//! journals need know nothing of classes. Stored journals do depend on which member that is.

use super::symmetry::{Map, automorphisms, survives};
use super::{Constraint, Graph, Instance, Number, Vertex};
use crate::board::Square;
use crate::puzzle::UpTo;

pub(crate) struct Classes {
    pub up_to: UpTo,
    /// A group of maps of the board, or only the identity.
    maps: Vec<Map>,
    /// Where a loop with no givens is numbered from.
    start: Option<Vertex>,
    /// The number that the first becomes when a solution is run backwards, if the givens allow
    /// that.
    reversal: Option<Number>,
    /// Whether it depends on the solution which other numberings of its steps are solutions too.
    tries_all: bool,
}

impl Instance {
    /// The same instance, with only the representatives as its solutions.
    pub fn up_to(mut self, up_to: Option<UpTo>) -> Self {
        let Some(up_to) = up_to else { return self };
        let maps = match up_to {
            UpTo::Numbering => vec![self.graph.vertices().collect()],
            UpTo::Symmetry => automorphisms(&self),
        };
        let tries_all = !self.is_hamiltonian() || self.clues().next().is_some();
        let can_turn =
            self.is_closed() && !tries_all && survives(&self, |number| self.after(number, 1));
        let start = self.graph.min_degree_vertex().filter(|_| can_turn);
        self.constraints.extend(start.map(|vertex| Constraint::Given(Number::FIRST, vertex)));
        let reversal = match self.givens().first() {
            Some(&(given, _)) if self.is_closed() => self.after(given, given.index()),
            _ => self.last(),
        };
        let can_reverse = survives(&self, |it| self.after(reversal, self.length - it.index()));
        let reversal = can_reverse.then_some(reversal);
        Self { classes: Some(Classes { up_to, maps, start, reversal, tries_all }), ..self }
    }

    /// Whether a tour stands for its class.
    pub fn represents(&self, tour: &[Square]) -> bool {
        let path = self.graph.vertices_at(tour);
        self.representative(&path) == path
    }

    /// The member of the solution's class with the least hash. With the lexicographically least, a
    /// search could spend very long among solutions of which none is a representative.
    pub fn representative(&self, path: &[Vertex]) -> Vec<Vertex> {
        let Some(classes) = &self.classes else { return path.to_vec() };
        let mut best = (u64::MAX, path.to_vec());
        let mut image = Vec::with_capacity(path.len());
        let mut offer = |image: &Vec<Vertex>| {
            let rank = stable_hash(&self.graph, image);
            if (rank, image) < (best.0, &best.1) && (!classes.tries_all || self.allows(image)) {
                best.0 = rank;
                best.1.clone_from(image);
            }
        };
        for map in &classes.maps {
            image.clear();
            image.extend(path.iter().map(|&vertex| map[vertex]));
            if classes.tries_all {
                for _ in 0..if self.is_closed() { self.length } else { 1 } {
                    for _ in 0..2 {
                        offer(&image);
                        image.reverse();
                    }
                    image.rotate_left(1);
                }
                continue;
            }
            let start = classes.start.and_then(|start| image.iter().position(|&at| at == start));
            image.rotate_left(start.unwrap_or(0));
            offer(&image);
            if let Some(reversal) = classes.reversal {
                image.reverse();
                image.rotate_right(reversal.index() + 1);
                offer(&image);
            }
        }
        best.1
    }
}

/// Below `u64::MAX`. Journals depend on it, so it is written out here and must never change.
fn stable_hash(graph: &Graph, path: &[Vertex]) -> u64 {
    let mix = |hash: u64, vertex: &Vertex| {
        (hash.rotate_left(29) ^ graph.original_index(*vertex) as u64)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    path.iter().fold(1, mix) >> 1
}
