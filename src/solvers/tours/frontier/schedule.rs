//! Turns a vertex order into stages: for each vertex, the edges that are decided, the vertices that
//! join the frontier, and the moves from one pattern to the next.

use index_vec::{IndexVec, index_vec};

use super::pattern::{Pattern, Slot};
use crate::solvers::tours::instance::order::VertexOrder;
use crate::solvers::tours::instance::{Cycles, Vertex};

/// A vertex on the frontier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Entry {
    pub slot: Slot,
    pub vertex: Vertex,
    /// Its place among the variables of a diagram, which stays small if neighbours lie close.
    pub level: u16,
}

/// The step that decides the remaining edges of one vertex.
#[derive(Clone)]
pub(super) struct Stage {
    pub entry: Entry,
    /// Its unfinished neighbours, each with whether the edge must be taken.
    pub edges: Vec<(Entry, bool)>,
    /// The vertices that come onto the frontier now, perhaps with itself.
    pub arrivals: Vec<Entry>,
    /// The degrees that some vertices must have afterwards.
    pub demands: Vec<(Entry, usize)>,
    /// The frontier afterwards, by level.
    pub frontier: Vec<Entry>,
    /// The pattern in which every vertex has its edges, if none is still beyond the frontier.
    pub closure: Option<Pattern>,
}

/// The stages, or `None` if the frontier would outgrow a pattern.
pub(super) fn stages(cycles: &Cycles, order: &VertexOrder) -> Option<Vec<Stage>> {
    let size = cycles.neighbours.len();
    let hubs = (order.vertices.len()..size).map(Vertex::new);
    let vertices: Vec<Vertex> = order.vertices.iter().copied().chain(hubs).collect();
    let mut by_level = vertices.clone();
    let mut levels = index_vec![0; size];
    by_level.sort_by_key(|&vertex| order.across.get(vertex));
    by_level.into_iter().zip(0..).for_each(|(vertex, level)| levels[vertex] = level);

    let mut is_finished: IndexVec<Vertex, bool> = index_vec![false; size];
    let mut frontier = Vec::<Entry>::new();
    let mut stages = Vec::with_capacity(size);
    for vertex in vertices {
        let mut arrivals = Vec::new();
        let mut entry_of = |vertex: Vertex| {
            frontier.iter().copied().find(|entry| entry.vertex == vertex).or_else(|| {
                let mut slots = (0..Pattern::SLOTS).map(Slot::new);
                let slot = slots.find(|&slot| frontier.iter().all(|entry| entry.slot != slot))?;
                let entry = Entry { slot, vertex, level: levels[vertex] };
                frontier.push(entry);
                arrivals.push(entry);
                Some(entry)
            })
        };
        let entry = entry_of(vertex)?;
        let ahead = cycles.neighbours[vertex].iter().filter(|&&other| !is_finished[other]);
        let edges = ahead
            .map(|&it| Some((entry_of(it)?, cycles.requires(vertex, it))))
            .collect::<Option<_>>()?;
        is_finished[vertex] = true;
        frontier.retain(|&other| other != entry);
        frontier.sort_by_key(|entry| entry.level);
        let closure = (stages.len() + 1 + frontier.len() == size).then(|| {
            frontier.iter().fold(Pattern::default(), |all, entry| all.with(entry.slot, 2))
        });
        let demands = Vec::new();
        let frontier = frontier.clone();
        stages.push(Stage { entry, edges, arrivals, demands, frontier, closure });
    }
    Some(stages)
}

impl Stage {
    /// Calls `visit` for each way to give the vertex its missing edges, with the new pattern and
    /// the two slots that become connected, if any do.
    #[inline]
    pub fn moves(&self, from: Pattern, mut visit: impl FnMut(Pattern, Option<[Slot; 2]>)) {
        let own = self.entry.slot;
        let rest = from.with(self.entry.slot, 0);
        let required = self.edges.iter().filter(|&&(_, is_required)| is_required).count();
        let add = |pattern: Pattern, slot| pattern.with(slot, pattern.degree(slot) + 1);
        let edges =
            self.edges.iter().map(|&(entry, is_required)| (entry.slot, usize::from(is_required)));
        let mut open = edges.filter(|&(slot, _)| from.degree(slot) < 2);
        let mut visit = |to: Pattern, joined, taken: usize| {
            if taken == required
                && self.demands.iter().all(|&(entry, it)| to.degree(entry.slot) == it)
            {
                visit(to, joined);
            }
        };
        match from.degree(own) {
            2 => visit(rest, None, 0),
            1 => open.for_each(|(slot, taken)| visit(add(rest, slot), Some([own, slot]), taken)),
            _ => {
                while let Some((a, taken)) = open.next() {
                    for (b, also) in open.clone() {
                        visit(add(add(rest, a), b), Some([a, b]), taken + also);
                    }
                }
            }
        }
    }

    /// A mask with 3 in each slot that may change.
    pub fn touched(&self) -> Pattern {
        let own = Pattern::default().with(self.entry.slot, 3);
        self.edges.iter().fold(own, |mask, (entry, _)| mask.with(entry.slot, 3))
    }

    /// Whether the two do the same to any layer, though they may be of different boards.
    pub fn acts_like(&self, other: &Self) -> bool {
        let edges =
            |stage: &Self| Vec::from_iter(stage.edges.iter().map(|&(entry, it)| (entry.slot, it)));
        (self.entry.slot, edges(self), self.closure)
            == (other.entry.slot, edges(other), other.closure)
            && self.demands.is_empty()
            && other.demands.is_empty()
    }
}
