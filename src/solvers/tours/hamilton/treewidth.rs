//! Dynamic programming over a tree decomposition: all the Hamiltonian cycles of a graph of small
//! treewidth, in time linear in its size. Ziobro and Pilipczuk (2019) compare such methods.
//!
//! A *part* is a set of edges, and its *boundary* the nodes that have other edges too. A cycle meets
//! a part in disjoint paths, and the rest of it depends only on the *state*: which boundary nodes
//! have no edge yet, which have both, and how the others are paired by the paths. Parts begin as
//! single edges and are joined, with all their states, until one holds the whole graph.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::elimination;
use super::graph::{Cycle, Edge, Fixed, Graph, Node};
use super::options::{MAX_FAMILIES, MAX_STATES};

/// The most nodes on the boundaries of two parts that are joined.
const SLOTS: usize = 16;
/// For each node of the boundary, the slot of its path's other end, its own if it has no edge, or
/// `FULL`. Slots past the boundary hold themselves.
type Mates = [u8; SLOTS];
const FULL: u8 = u8::MAX;
const BARE: Mates = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
/// What it costs to join two states, in tests of whether they fit.
const JOIN_TICKS: u64 = 32;

/// A set of edge sets, as a node of a shared and-or graph.
#[derive(Clone, Copy)]
enum Family {
    Empty,
    Edge(Edge),
    /// Each union of a set from the one and a set from the other.
    Product(FamilyId, FamilyId),
    Either(FamilyId, FamilyId),
}

type FamilyId = u32;

struct Part {
    /// Ascending, each with the number of its edges that are in the part.
    boundary: Vec<(Node, usize)>,
    /// The nodes that have all their edges in the part.
    inner: usize,
    states: Vec<(Mates, FamilyId)>,
}

/// A state in the slots of a join, with the slots that have at least one edge and those with two.
struct Placed {
    mates: Mates,
    one: u16,
    two: u16,
    family: FamilyId,
}

struct Tables<'a> {
    degrees: IndexVec<Node, usize>,
    /// Each with its number of sets, or `wanted` if that is less.
    families: Vec<(Family, u32)>,
    wanted: u32,
    spend: &'a mut dyn FnMut(u64) -> bool,
}

/// `wanted` different cycles that agree with `fixed`, or all if there are fewer. `None` if the graph
/// is too wide, or once `spend` refuses some ticks of work.
pub fn cycles(
    graph: &Graph,
    fixed: &Fixed,
    wanted: u32,
    spend: &mut dyn FnMut(u64) -> bool,
) -> Option<Vec<Cycle>> {
    let order = elimination::order(graph, fixed, SLOTS - 1, spend)?;
    let open = |node| graph.arcs(node).iter().filter(|&&(_, edge)| fixed[edge] != Some(false));
    let degrees: IndexVec<Node, _> = graph.nodes().map(|node| open(node).count()).collect();
    if degrees.iter().any(|&degree| degree < 2) {
        return Some(Vec::new());
    }
    let mut ranks = graph.per_node(0);
    order.iter().enumerate().for_each(|(rank, &node)| ranks[node] = rank);
    let mut tables = Tables { degrees, families: vec![(Family::Empty, 1)], wanted, spend };
    // Each part waits for the first of its boundary to be eliminated.
    let mut waiting: IndexVec<Node, Vec<Part>> = graph.nodes().map(|_| Vec::new()).collect();
    for node in order {
        let mut parts = std::mem::take(&mut waiting[node]);
        let later = open(node).filter(|&&(to, _)| ranks[to] > ranks[node]);
        parts.extend(later.map(|&(_, edge)| tables.edge(graph, edge, fixed[edge].is_some())));
        parts.sort_by_key(|part| part.states.len());
        let mut parts = parts.into_iter();
        let Some(first) = parts.next() else { continue };
        let part = parts.try_fold(first, |part, other| tables.join(&part, &other))?;
        match part.boundary.iter().map(|&(node, _)| node).min_by_key(|&node| ranks[node]) {
            Some(next) if !part.states.is_empty() => waiting[next].push(part),
            _ => return Some(part.states.iter().flat_map(|it| tables.sets(it.1)).collect()),
        }
    }
    unreachable!("the last part has no boundary")
}

impl Tables<'_> {
    fn add(&mut self, family: Family) -> FamilyId {
        let size = match family {
            Family::Empty | Family::Edge(_) => 1,
            Family::Product(a, b) => self.size(a).saturating_mul(self.size(b)),
            Family::Either(a, b) => self.size(a).saturating_add(self.size(b)),
        };
        self.families.push((family, size.min(self.wanted)));
        self.families.len() as FamilyId - 1
    }

    fn size(&self, family: FamilyId) -> u32 {
        self.families[family as usize].1
    }

    fn sets(&self, family: FamilyId) -> impl Iterator<Item = Cycle> {
        (0..self.size(family)).map(move |rank| {
            let mut edges = Vec::new();
            let mut stack = vec![(family, rank)];
            while let Some((family, rank)) = stack.pop() {
                match self.families[family as usize].0 {
                    Family::Empty => {}
                    Family::Edge(edge) => edges.push(edge),
                    Family::Product(a, b) => {
                        stack.extend([(a, rank % self.size(a)), (b, rank / self.size(a))]);
                    }
                    Family::Either(a, _) if rank < self.size(a) => stack.push((a, rank)),
                    Family::Either(a, b) => stack.push((b, rank - self.size(a))),
                }
            }
            edges
        })
    }

    fn edge(&mut self, graph: &Graph, edge: Edge, is_required: bool) -> Part {
        let [a, b] = graph.ends[edge];
        let mut used = BARE;
        used.swap(0, 1);
        let mut states = vec![(used, self.add(Family::Edge(edge)))];
        states.extend((!is_required).then_some((BARE, 0)));
        Part { boundary: vec![(a.min(b), 1), (a.max(b), 1)], inner: 0, states }
    }

    fn join(&mut self, left: &Part, right: &Part) -> Option<Part> {
        let mut slots = [&left.boundary[..], &right.boundary].concat();
        slots.sort_unstable();
        slots.dedup_by(|later, kept| {
            kept.1 += if later.0 == kept.0 { later.1 } else { 0 };
            later.0 == kept.0
        });
        let with_at_most = |outside: usize| {
            let fits = |slot: &usize| self.degrees[slots[*slot].0] - slots[*slot].1 <= outside;
            (0..slots.len()).filter(fits).fold(0u16, |set, slot| set | 1 << slot)
        };
        let needs_two = with_at_most(0);
        let needs_one = with_at_most(1);
        let kept = Vec::from_iter((0..slots.len()).filter(|slot| needs_two >> slot & 1 == 0));
        let mut renamed = BARE;
        kept.iter().zip(0..).for_each(|(&old, new)| renamed[old] = new);
        let inner = left.inner + right.inner + slots.len() - kept.len();
        let is_spanning = inner + kept.len() == self.degrees.len();

        let lefts = place(left, &slots);
        let rights = place(right, &slots);
        let mut states: Vec<(Mates, FamilyId)> = Vec::new();
        let mut known = FxHashMap::default();
        for a in &lefts {
            let mut ticks = rights.len() as u64;
            for b in &rights {
                let two = a.two | b.two | (a.one & b.one);
                let overfull = (a.two & b.one) | (a.one & b.two);
                if overfull | (needs_two & !two) | (needs_one & !(a.one | b.one)) != 0 {
                    continue;
                }
                ticks += JOIN_TICKS;
                let may_close = is_spanning && two.count_ones() as usize == slots.len();
                let Some(joined) = concatenate(a, b, may_close) else { continue };
                let mut mates = BARE;
                for (mate, &old) in mates.iter_mut().zip(&kept) {
                    *mate = renamed.get(usize::from(joined[old])).copied().unwrap_or(FULL);
                }
                let product = Family::Product(a.family, b.family);
                let index = *known.entry(u128::from_le_bytes(mates)).or_insert(states.len());
                if index == states.len() {
                    states.push((mates, self.add(product)));
                } else if self.size(states[index].1) < self.wanted {
                    let more = self.add(product);
                    states[index].1 = self.add(Family::Either(states[index].1, more));
                }
            }
            let fits = states.len() <= MAX_STATES && self.families.len() <= MAX_FAMILIES;
            (fits && (self.spend)(ticks)).then_some(())?;
        }
        Some(Part { boundary: kept.into_iter().map(|slot| slots[slot]).collect(), inner, states })
    }
}

/// The part's states in the slots of a join.
fn place(part: &Part, slots: &[(Node, usize)]) -> Vec<Placed> {
    let slot = |&(node, _): &(Node, usize)| slots.partition_point(|it| it.0 < node) as u8;
    let renamed = Vec::from_iter(part.boundary.iter().map(slot));
    let place = |&(mates, family): &(Mates, FamilyId)| {
        let mut placed = Placed { mates: BARE, one: 0, two: 0, family };
        for (&slot, mate) in renamed.iter().zip(mates) {
            let mate = renamed.get(usize::from(mate)).copied().unwrap_or(FULL);
            placed.mates[usize::from(slot)] = mate;
            placed.one |= u16::from(mate != slot) << slot;
            placed.two |= u16::from(mate == FULL) << slot;
        }
        placed
    };
    part.states.iter().map(place).collect()
}

/// The paths of both states together. `None` if they hold a cycle, unless it `may_close` and is the
/// only one.
fn concatenate(a: &Placed, b: &Placed, mut may_close: bool) -> Option<Mates> {
    let mut mates = a.mates;
    let mut slots = b.one;
    while slots != 0 {
        let near = slots.trailing_zeros() as usize;
        slots &= slots - 1;
        if b.mates[near] == FULL {
            mates[near] = FULL;
            continue;
        }
        let far = usize::from(b.mates[near]);
        slots &= !(1 << far);
        let ends = [mates[near], mates[far]];
        mates[near] = FULL;
        mates[far] = FULL;
        if usize::from(ends[0]) == far {
            std::mem::take(&mut may_close).then_some(())?;
        } else {
            mates[usize::from(ends[0])] = ends[1];
            mates[usize::from(ends[1])] = ends[0];
        }
    }
    Some(mates)
}
