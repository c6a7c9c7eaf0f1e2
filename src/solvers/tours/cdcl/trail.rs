//! The current domains, and the trail: every removal of values, in order, with its reason.

use index_vec::{IndexVec, index_vec};

use super::model::{Literal, Model, UNUSED, USED, Values, Variable};
use crate::board::{Bits, index_type};
use crate::solvers::tours::instance::{Candidates, Vertex};

index_type! {
    pub(super) struct PropagatorId = u8;
}

index_type! {
    pub(super) struct ClauseId = u32;
}

/// Why values were removed.
#[derive(Clone, Copy)]
pub(super) enum Reason {
    /// A decision, or something true of the whole subproblem.
    Assumed,
    /// The edge's vertices cannot hold consecutive numbers. The state itself keeps this so.
    NotConsecutive,
    /// With a payload that the propagator gets back when it is asked to explain.
    Propagated(PropagatorId, u16),
    Clause(ClauseId),
}

/// One removal of values from one variable.
#[derive(Clone, Copy)]
pub(super) struct Event<const W: usize> {
    pub removed: Values<W>,
    pub reason: Reason,
    pub variable: Variable,
    pub level: u16,
    /// The variable's event before this one.
    previous: u32,
}

const NO_EVENT: u32 = u32::MAX;

pub(super) enum Conflict<const W: usize> {
    /// The variable of the last event has no value left.
    Wipeout,
    /// Every solution meets one of these, and none is possible any more.
    Violated(Vec<Literal<W>>),
}

/// A vertex's links, as masks of their slots: those that may be used, and those that must.
#[derive(Clone, Copy)]
pub(super) struct Slots {
    pub open: Bits<1>,
    pub forced: Bits<1>,
}

#[derive(Clone)]
pub(super) struct State<'a, const W: usize> {
    pub model: &'a Model<W>,
    pub domains: IndexVec<Variable, Values<W>>,
    /// The domains before any decision. What they lack needs no explaining.
    pub roots: IndexVec<Variable, Values<W>>,
    /// For each vertex, the numbers next to one that it may hold.
    pub beside: IndexVec<Vertex, Values<W>>,
    pub slots: IndexVec<Vertex, Slots>,
    pub trail: Vec<Event<W>>,
    last_events: IndexVec<Variable, u32>,
    /// Where each decision level starts on the trail.
    pub levels: Vec<usize>,
    /// The queue of the `Steps` propagator: vertices whose surroundings changed, and those of them
    /// in its current round. Taking them in rounds lets a vertex gather several changes before its
    /// turn.
    pub stale: Bits<W, Vertex>,
    pub round: Bits<W, Vertex>,
    /// Vertices down to one number that others may still list.
    pub newly_fixed: Bits<W, Vertex>,
    /// The arcs of the last two-factor that was found: two for each edge, in order.
    pub flow: Vec<bool>,
}

impl<'a, const W: usize> State<'a, W> {
    pub fn new(model: &'a Model<W>) -> Self {
        let mut domains: IndexVec<Variable, _> = model.numbers.iter().copied().collect();
        domains.resize(model.variables(), Bits::from_iter([UNUSED, USED]));
        let slots = |links: &Vec<_>| Slots { open: Bits::below(links.len()), forced: Bits::EMPTY };
        Self {
            model,
            domains,
            roots: IndexVec::new(),
            beside: model.numbers.iter().map(|&numbers| model.beside(numbers)).collect(),
            slots: model.links.iter().map(slots).collect(),
            trail: Vec::with_capacity(2 * model.variables()),
            last_events: index_vec![NO_EVENT; model.variables()],
            levels: Vec::new(),
            stale: Bits::below(model.numbers.len()),
            round: Bits::EMPTY,
            flow: Vec::new(),
            newly_fixed: model
                .numbers
                .indices()
                .filter(|&at| model.numbers[at].len() == 1)
                .collect(),
        }
    }

    #[inline]
    pub fn numbers(&self, vertex: Vertex) -> Values<W> {
        self.domains[Variable::from(vertex)]
    }

    /// The vertices that each number may be on before any decision.
    pub fn candidates(&self) -> Candidates<16> {
        let mut candidates: Candidates<16> = index_vec![Bits::EMPTY; self.model.candidates.len()];
        for (vertex, &numbers) in self.slots.indices().zip(&self.roots) {
            (numbers & self.model.all).into_iter().for_each(|it| candidates[it].insert(vertex));
        }
        candidates
    }

    /// Makes a literal true.
    #[inline(always)]
    pub fn restrict(&mut self, literal: Literal<W>, reason: Reason) -> Result<(), Conflict<W>> {
        let removed = self.domains[literal.variable] - literal.values;
        match self.model.vertex(literal.variable) {
            _ if removed.is_empty() => Ok(()),
            Some(vertex) => self.remove_numbers(vertex, removed, reason),
            None => (removed.into_iter())
                .try_for_each(|value| self.set_edge(literal.variable, value == UNUSED, reason)),
        }
    }

    #[inline(always)]
    pub fn remove_numbers(
        &mut self,
        vertex: Vertex,
        removed: Values<W>,
        reason: Reason,
    ) -> Result<(), Conflict<W>> {
        let model = self.model;
        let left = self.record(vertex.into(), removed, reason)?;
        let beside = model.beside(left);
        let touched = model.beside(removed);
        self.beside[vertex] = beside;
        self.newly_fixed.insert_if(vertex, !left.has_several());
        let links = &model.links[vertex];
        let mut idle = Bits::<1>::EMPTY;
        for slot in self.slots[vertex].open {
            let numbers = self.numbers(links[slot].to);
            self.stale.insert_if(links[slot].to, numbers.meets(touched));
            idle.insert_if(slot, !numbers.meets(beside));
        }
        // An edge joins consecutive numbers. One that cannot gave this vertex no support, so the
        // vertex is looked at again only if it is running short of edges.
        for slot in idle {
            self.record(links[slot].edge, Bits::single(USED), Reason::NotConsecutive)?;
            self.mirror_edge(links[slot].edge);
        }
        self.stale.insert_if(vertex, self.slots[vertex].open.len() <= 2);
        Ok(())
    }

    #[inline]
    pub fn set_edge(
        &mut self,
        edge: Variable,
        used: bool,
        reason: Reason,
    ) -> Result<(), Conflict<W>> {
        self.record(edge, Bits::single(if used { UNUSED } else { USED }), reason)?;
        self.mirror_edge(edge);
        self.model.ends(edge).into_iter().for_each(|end| self.stale.insert(end.vertex));
        Ok(())
    }

    /// Returns the values that are left.
    #[inline(always)]
    fn record(
        &mut self,
        variable: Variable,
        removed: Values<W>,
        reason: Reason,
    ) -> Result<Values<W>, Conflict<W>> {
        debug_assert!(!removed.is_empty() && (removed - self.domains[variable]).is_empty());
        let previous = std::mem::replace(&mut self.last_events[variable], self.trail.len() as u32);
        let level = self.levels.len() as u16;
        self.trail.push(Event { removed, reason, variable, level, previous });
        self.domains[variable] -= removed;
        Some(self.domains[variable]).filter(|left| !left.is_empty()).ok_or(Conflict::Wipeout)
    }

    /// Copies an edge's domain into the slots of its two ends.
    #[inline]
    fn mirror_edge(&mut self, edge: Variable) {
        let values = self.domains[edge];
        for end in self.model.ends(edge) {
            let Slots { open, forced } = &mut self.slots[end.vertex];
            let slot = Bits::single(end.slot.into());
            *open = (*open - slot) | slot.when(values.contains(USED));
            *forced = (*forced - slot) | slot.when(!values.contains(UNUSED));
        }
    }

    /// A variable's events with their positions on the trail, latest first.
    #[inline(always)]
    pub fn history(&self, variable: Variable) -> impl Iterator<Item = (usize, &Event<W>)> {
        let mut next = self.last_events[variable] as usize;
        std::iter::from_fn(move || {
            let event = self.trail.get(next)?;
            Some((std::mem::replace(&mut next, event.previous as usize), event))
        })
    }

    /// Undoes every level after `level`.
    pub fn backtrack(&mut self, level: usize) {
        let Some(&start) = self.levels.get(level) else { return };
        for index in (start..self.trail.len()).rev() {
            let Event { removed, variable, previous, .. } = self.trail[index];
            self.last_events[variable] = previous;
            self.domains[variable] |= removed;
            match self.model.vertex(variable) {
                Some(vertex) => self.beside[vertex] |= self.model.beside(removed),
                None => self.mirror_edge(variable),
            }
        }
        self.trail.truncate(start);
        self.levels.truncate(level);
        [self.stale, self.round, self.newly_fixed] = [Bits::EMPTY; 3];
    }

    /// Makes the present domains the roots, and empties the trail.
    pub fn commit_roots(&mut self) {
        assert!(self.levels.is_empty(), "what follows from a decision is not so for all");
        self.roots.clone_from(&self.domains);
        for event in self.trail.drain(..) {
            self.last_events[event.variable] = NO_EVENT;
        }
    }
}
