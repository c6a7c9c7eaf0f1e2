//! Sets of patterns as reduced ternary decision diagrams.
//!
//! The millions of patterns of a chessboard's layer take a few thousand nodes, so whole sets can be
//! carried forwards and backwards, and counted, in moments.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::options::COMBINATIONS_PER_POLL;
use super::pattern::{Pattern, Slot};
use super::schedule::Entry;
use crate::board::index_type;

index_type! {
    pub(super) struct Set = u32;
}

pub(super) const NONE: Set = Set::from_raw_unchecked(0);
pub(super) const ALL: Set = Set::from_raw_unchecked(1);

/// A choice by the degree in one slot. A level that no node asks about may have any degree.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    level: u16,
    slot: Slot,
    children: [Set; 3],
}

const LEAF: Node = Node { level: u16::MAX, slot: Slot::from_raw_unchecked(0), children: [NONE; 3] };

/// A change to the degree of one vertex. Entry `d` is the old degree that becomes `d`, if any does.
pub(super) type Shift = [Option<usize>; 3];

/// Keeps the patterns in which a vertex has this degree.
pub(super) fn only(degree: usize) -> Shift {
    std::array::from_fn(|own| (own == degree).then_some(degree))
}

/// Children come before their parents.
#[derive(Clone)]
pub(super) struct Diagram {
    nodes: IndexVec<Set, Node>,
    root: Set,
}

/// How many patterns have each number of fragment ends.
pub(super) type Census = [f64; Pattern::SLOTS + 1];

impl Diagram {
    pub fn everything() -> Self {
        Self { nodes: index_vec![LEAF; 2], root: ALL }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn contains(&self, pattern: Pattern) -> bool {
        let mut set = self.root;
        while set > ALL {
            let node = &self.nodes[set];
            set = node.children[pattern.degree(node.slot)];
        }
        set == ALL
    }

    /// `entries` are all the variables, by level.
    pub fn census(&self, entries: &[Entry]) -> Census {
        let depth = |set: Set| entries.partition_point(|entry| entry.level < self.nodes[set].level);
        let mut counts: IndexVec<Set, Census> = index_vec![[0.0; _]; self.nodes.len()];
        counts[ALL][0] = 1.0;
        let from_depth = |mut census: Census, top: usize, set| {
            for _skipped in top..depth(set) {
                (1..=entries.len()).rev().for_each(|k| census[k] = 2.0 * census[k] + census[k - 1]);
                census[0] *= 2.0;
            }
            census
        };
        for (set, node) in self.nodes.iter_enumerated().skip(2) {
            for (degree, child) in node.children.into_iter().enumerate().filter(|it| it.1 != NONE) {
                let below = from_depth(counts[child], depth(set) + 1, child);
                counts[set][degree % 2..].iter_mut().zip(below).for_each(|(sum, it)| *sum += it);
            }
        }
        from_depth(counts[self.root], 0, self.root)
    }
}

/// Where diagrams are combined. Equal sets are the same node.
pub(super) struct Builder<'a> {
    nodes: IndexVec<Set, Node>,
    unique: FxHashMap<Node, Set>,
    combined: FxHashMap<(Set, Set, Set), Set>,
    is_stopping: &'a dyn Fn() -> bool,
    /// After a stop, results mean nothing, and none can be exported.
    is_stopped: bool,
}

impl<'a> Builder<'a> {
    pub fn new(is_stopping: &'a dyn Fn() -> bool) -> Self {
        Self {
            nodes: index_vec![LEAF; 2],
            unique: Default::default(),
            combined: Default::default(),
            is_stopping,
            is_stopped: is_stopping(),
        }
    }

    fn node(&mut self, node: Node) -> Set {
        match node.children {
            [a, b, c] if a == b && b == c => a,
            _ => *self.unique.entry(node).or_insert_with(|| self.nodes.push(node)),
        }
    }

    /// The children of `set` at a level that is not below its own.
    fn cofactors(&self, set: Set, level: u16) -> [Set; 3] {
        if self.nodes[set].level == level { self.nodes[set].children } else { [set; 3] }
    }

    pub fn import(&mut self, diagram: &Diagram) -> Set {
        let mut copies: IndexVec<Set, Set> = index_vec![NONE, ALL];
        for &node in diagram.nodes.iter().skip(2) {
            copies.push(self.node(Node { children: node.children.map(|it| copies[it]), ..node }));
        }
        copies[diagram.root]
    }

    /// `None` if told to stop.
    pub fn export(&self, root: Set) -> Option<Diagram> {
        if self.is_stopped {
            return None;
        }
        let mut is_used: IndexVec<Set, bool> = index_vec![false; self.nodes.len()];
        is_used[root] = true;
        for (set, node) in self.nodes.iter_enumerated().rev() {
            node.children.into_iter().for_each(|child| is_used[child] |= is_used[set]);
        }
        let mut copies: IndexVec<Set, Set> = self.nodes.indices().collect();
        let mut diagram = Diagram::everything();
        for (set, &node) in self.nodes.iter_enumerated().skip(2).filter(|&(set, _)| is_used[set]) {
            let children = node.children.map(|child: Set| copies[child]);
            copies[set] = diagram.nodes.push(Node { children, ..node });
        }
        Some(Diagram { root: copies[root], ..diagram })
    }

    pub fn union(&mut self, a: Set, b: Set) -> Set {
        self.combine(a, b, ALL)
    }

    pub fn intersection(&mut self, a: Set, b: Set) -> Set {
        self.combine(a, b, NONE)
    }

    /// `absorbing` is the leaf that decides the result alone.
    fn combine(&mut self, a: Set, b: Set, absorbing: Set) -> Set {
        let (a, b) = (a.min(b), a.max(b));
        if a == absorbing || b == absorbing || self.is_stopped {
            return absorbing;
        } else if a <= ALL || a == b {
            return b;
        } else if let Some(&known) = self.combined.get(&(a, b, absorbing)) {
            return known;
        }
        let top = std::cmp::min_by_key(self.nodes[a], self.nodes[b], |node| node.level);
        let [left, right] = [a, b].map(|set| self.cofactors(set, top.level));
        let children = std::array::from_fn(|at| self.combine(left[at], right[at], absorbing));
        let set = self.node(Node { children, ..top });
        self.combined.insert((a, b, absorbing), set);
        self.is_stopped |=
            self.combined.len().is_multiple_of(COMBINATIONS_PER_POLL) && (self.is_stopping)();
        set
    }

    /// The patterns that are in `set` once the degree of `entry` is changed as `shift` says.
    pub fn shift(&mut self, set: Set, entry: Entry, shift: Shift) -> Set {
        self.shift_below(set, entry, shift, &mut index_vec![None; set.index() + 1])
    }

    fn shift_below(
        &mut self,
        set: Set,
        entry: Entry,
        shift: Shift,
        done: &mut IndexVec<Set, Option<Set>>,
    ) -> Set {
        done[set].unwrap_or_else(|| {
            let node = self.nodes[set];
            let shifted = if node.level < entry.level {
                let children =
                    node.children.map(|child| self.shift_below(child, entry, shift, done));
                Node { children, ..node }
            } else {
                let old = self.cofactors(set, entry.level);
                let children = shift.map(|degree| degree.map_or(NONE, |degree| old[degree]));
                Node { level: entry.level, slot: entry.slot, children }
            };
            *done[set].insert(self.node(shifted))
        })
    }
}
