//! Counts classes of tours under the board's symmetries, by Burnside's lemma: their number is the
//! mean, over the symmetries, of the tours that each leaves unchanged.
//!
//! The symmetries that keep a cycle act on it as rotations and reflections, so they form a cyclic or
//! a dihedral group. This lists those subgroups, and the [`Fold`]s that count each one's tours.

use std::collections::BTreeSet;

use num_bigint::{BigInt, BigUint};

use super::fold::{Action, Fold};
use crate::engine::Count;
use crate::solvers::tours::instance::symmetry::automorphisms;
use crate::solvers::tours::instance::{Cycles, Instance, Vertex};

/// A set of symmetries, with a bit for each.
type Elements = u32;

/// Tori and boxes can have more, and too many subgroups to count one by one.
const MAX_ORDER: usize = 16;

pub(super) struct Symmetries {
    /// Each maps the vertices of [`Cycles`]. They are in lexicographic order, so the identity is first.
    maps: Vec<Vec<Vertex>>,
    /// Each with its subgroup. Journals name a fold by its position here, so the order is fixed:
    /// by subgroup, then the rotation, then the pairs of reflections.
    folds: Vec<(Elements, Fold)>,
}

fn members(set: Elements) -> impl Iterator<Item = usize> + Clone {
    (0..MAX_ORDER).filter(move |member| set >> member & 1 == 1)
}

impl Symmetries {
    /// `Err` says why the frontier cannot count these classes.
    pub fn new(instance: &Instance, cycles: &Cycles) -> Result<Self, String> {
        let hubs = (instance.graph.len()..cycles.neighbours.len()).map(Vertex::new);
        let maps =
            automorphisms(instance).into_iter().map(|map| map.into_iter().chain(hubs.clone()));
        let maps: BTreeSet<Vec<_>> = maps.map(Iterator::collect).collect();
        if !maps.len().is_power_of_two() || maps.len() > MAX_ORDER {
            return Err(format!(
                "it folds a board with 2, 4, 8 or 16 symmetries, not {}",
                maps.len()
            ));
        }
        let is_first_of_orbit = |&it: &Vertex| maps.iter().all(|map| map[it.index()] >= it);
        if instance.graph.vertices().filter(is_first_of_orbit).count() < 3 {
            return Err("the board is too small to fold".to_owned());
        }
        let mut symmetries = Self { maps: maps.into_iter().collect(), folds: Vec::new() };
        let table = symmetries.multiplication_table();
        for subgroup in table.subgroups() {
            let maps: Vec<_> = members(subgroup).map(|it| &symmetries.maps[it][..]).collect();
            let folds =
                table.actions(subgroup).into_iter().filter_map(|it| Fold::new(cycles, &maps, &it));
            let folds: Vec<_> = folds.map(|fold| (subgroup, fold)).collect();
            symmetries.folds.extend(folds);
        }
        Ok(symmetries)
    }

    fn multiplication_table(&self) -> Group {
        let product = |a: &Vec<Vertex>, b: &Vec<Vertex>| {
            let both = b.iter().map(|vertex| a[vertex.index()]).collect();
            self.maps.binary_search(&both).expect("the symmetries form a group")
        };
        Group(self.maps.iter().map(|a| self.maps.iter().map(|b| product(a, b)).collect()).collect())
    }

    pub fn folds(&self) -> impl ExactSizeIterator<Item = &Fold> {
        self.folds.iter().map(|(_, fold)| fold)
    }

    /// The classes, from the count of all tours and that of each fold. It rounds up, so partial
    /// counts give a lower bound.
    pub fn classes(&self, all: &Count, folded: &[Count]) -> Count {
        let table = self.multiplication_table();
        let mut unchanged = all.0.clone();
        for ((subgroup, _), count) in self.folds.iter().zip(folded) {
            let generators = members(*subgroup).filter(|&it| table.span(it, it) == *subgroup);
            unchanged += &count.0 * generators.count();
        }
        Count((unchanged + (self.maps.len() - 1)) / self.maps.len())
    }

    /// The classes whose tours have a symmetry of their own, from the complete count of each fold.
    pub fn symmetric_classes(&self, folded: &[Count]) -> Count {
        // Möbius inversion: a subgroup's own tours are those that it keeps, less the own tours of
        // every larger one. Those are the later folds, since a superset has more bits.
        let mut own: Vec<(Elements, BigInt)> = Vec::new();
        let folds: Vec<_> = self.folds.iter().map(|(subgroup, _)| *subgroup).zip(folded).collect();
        for subgroup in self.multiplication_table().subgroups().into_iter().rev() {
            let kept: BigUint = folds.iter().filter(|it| it.0 == subgroup).map(|it| &it.1.0).sum();
            let larger = own.iter().filter(|(larger, _)| larger & subgroup == subgroup);
            own.push((
                subgroup,
                BigInt::from(kept) - larger.map(|(_, tours)| tours).sum::<BigInt>(),
            ));
        }
        // A class has as many tours as its subgroup has cosets.
        let weighted: BigInt =
            own.iter().map(|(subgroup, tours)| tours * subgroup.count_ones()).sum();
        Count((weighted / self.maps.len()).to_biguint().unwrap_or_default())
    }
}

/// A multiplication table, in which 0 is the identity.
struct Group(Vec<Vec<usize>>);

impl Group {
    /// The subgroup that two elements generate.
    fn span(&self, a: usize, b: usize) -> Elements {
        let mut set = 1;
        loop {
            let products = members(set).flat_map(|it| [self.0[it][a], self.0[it][b]]);
            let larger = products.fold(set, |set, it| set | 1 << it);
            if larger == set {
                return set;
            }
            set = larger;
        }
    }

    /// Those with one or two generators, but for the identity alone. No other can keep a cycle.
    fn subgroups(&self) -> BTreeSet<Elements> {
        (1..self.0.len()).flat_map(|a| (1..=a).map(move |b| self.span(a, b))).collect()
    }

    /// The ways in which a subgroup can act on a cycle. Each marks its elements in order.
    fn actions(&self, subgroup: Elements) -> Vec<Action> {
        let elements = members(subgroup);
        let marks =
            |set: Elements| elements.clone().map(|it| set >> it & 1 == 1).collect::<Vec<_>>();
        let mut actions = Vec::new();
        if let Some(generator) = elements.clone().find(|&it| self.span(it, it) == subgroup) {
            let square = self.0[generator][generator];
            actions.push(Action::Rotation { is_odd: marks(!self.span(square, square)) });
        }
        let conjugates = |a: usize| {
            let is_conjugate =
                |&b: &usize| elements.clone().any(|by| self.0[by][a] == self.0[b][by]);
            elements.clone().filter(is_conjugate).fold(0, |set: Elements, it| set | 1 << it)
        };
        let involutions = elements.clone().filter(|&it| it != 0 && self.0[it][it] == 0);
        let firsts = involutions.filter(|&it| conjugates(it).trailing_zeros() as usize == it);
        for a in firsts.clone() {
            // In a group of order 2ⁿ, whether two elements generate it depends only on their
            // conjugacy classes (Burnside's basis theorem).
            for b in firsts.clone().filter(|&b| a <= b && self.span(a, b) == subgroup) {
                actions.push(Action::Reflections { ends: [a, b].map(|it| marks(conjugates(it))) });
            }
        }
        actions
    }
}
