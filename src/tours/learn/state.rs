//! What is still possible, and the trail of how it came to be so.

use super::model::{Model, UNUSED, USED};
use crate::board::Bits;

/// Why values were removed.
#[derive(Clone, Copy)]
pub(super) enum Reason {
    /// A decision, or something true of the whole subproblem.
    Assumed,
    /// The square's neighbours cannot carry on from these numbers.
    Unsupported,
    /// The number is on this other square.
    Taken(u16),
    /// The square is the last home of this number.
    LastHome(u16),
    /// The edge's squares cannot be consecutive.
    Idle,
    /// This square has no edge to spare.
    Needed(u16),
    /// This square has its two edges.
    Full(u16),
    Clause(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Event<const W: usize> {
    pub removed: Bits<W>,
    pub reason: Reason,
    pub variable: u16,
    pub level: u16,
    /// The variable's event before this one.
    pub previous: u32,
}

const NO_EVENT: u32 = u32::MAX;

pub(super) enum Conflict {
    /// The variable of the last event has no value left.
    Emptied,
    /// This number has no square left.
    Homeless(usize),
}

/// A square's links, as masks of their slots.
#[derive(Clone, Copy)]
pub(super) struct Slots {
    pub open: Bits<1>,
    pub forced: Bits<1>,
}

pub(super) struct State<'a, const W: usize> {
    pub model: &'a Model<W>,
    pub domains: Vec<Bits<W>>,
    /// The domains before any decision. What they lack needs no explaining.
    pub roots: Vec<Bits<W>>,
    /// For each square, the numbers next to one that it may hold.
    pub beside: Vec<Bits<W>>,
    pub slots: Vec<Slots>,
    pub trail: Vec<Event<W>>,
    pub last_events: Vec<u32>,
    /// Where each decision level starts on the trail.
    pub levels: Vec<usize>,
    /// Squares whose surroundings changed since they were last revised.
    pub stale: Bits<W>,
    /// Squares down to one number that others may still list.
    pub newly_fixed: Bits<W>,
}

impl<'a, const W: usize> State<'a, W> {
    #[inline(always)]
    pub fn new(model: &'a Model<W>) -> Self {
        let mut domains = Vec::with_capacity(model.variables());
        domains.extend_from_slice(&model.numbers);
        domains.resize(model.variables(), Bits::below(2));
        let slots =
            |square| Slots { open: Bits::below(model.links(square).len()), forced: Bits::EMPTY };
        Self {
            model,
            roots: Vec::new(),
            beside: model.numbers.iter().map(|&numbers| model.beside(numbers)).collect(),
            slots: (0..model.squares).map(slots).collect(),
            trail: Vec::with_capacity(2 * model.variables()),
            last_events: vec![NO_EVENT; model.variables()],
            levels: Vec::new(),
            stale: model.all,
            newly_fixed: (0..model.squares).filter(|&square| domains[square].len() == 1).collect(),
            domains,
        }
    }

    /// Keeps only `values` of any variable.
    #[inline(always)]
    pub fn restrict(
        &mut self,
        variable: usize,
        values: Bits<W>,
        reason: Reason,
    ) -> Result<(), Conflict> {
        let removed = self.domains[variable] - values;
        if variable < self.model.squares {
            return if removed.is_empty() {
                Ok(())
            } else {
                self.remove_numbers(variable, removed, reason)
            };
        }
        for value in removed {
            self.set_edge(variable, value == UNUSED, reason)?;
        }
        Ok(())
    }

    /// `removed` is part of the square's domain, and not empty.
    #[inline(always)]
    pub fn remove_numbers(
        &mut self,
        square: usize,
        removed: Bits<W>,
        reason: Reason,
    ) -> Result<(), Conflict> {
        let left = self.record(square, removed, reason);
        let (beside, touched) = (self.model.beside(left), self.model.beside(removed));
        self.beside[square] = beside;
        if left.is_empty() {
            return Err(Conflict::Emptied);
        }
        self.newly_fixed |= Bits::single(square).when(!left.has_several());
        let (links, mut idle) = (self.model.links(square), Bits::<1>::EMPTY);
        for slot in self.slots[square].open {
            let neighbour = usize::from(links[slot].to);
            self.stale.insert_if(neighbour, self.domains[neighbour].meets(touched));
            idle |= Bits::single(slot).when(!self.domains[neighbour].meets(beside));
        }
        // An edge joins consecutive numbers. One that cannot gave this square no support, so the
        // square is looked at again only if it is running short of edges.
        for slot in idle {
            let edge = links[slot].variable.into();
            if self.record(edge, Bits::single(USED), Reason::Idle).is_empty() {
                return Err(Conflict::Emptied);
            }
            self.mirror_edge(edge);
        }
        self.stale.insert_if(square, self.slots[square].open.len() <= 2);
        Ok(())
    }

    /// The edge is not already as `used` says.
    #[inline(always)]
    pub fn set_edge(
        &mut self,
        variable: usize,
        used: bool,
        reason: Reason,
    ) -> Result<(), Conflict> {
        let left = self.record(variable, Bits::single(if used { UNUSED } else { USED }), reason);
        self.mirror_edge(variable);
        for end in self.model.edges[variable - self.model.squares] {
            self.stale.insert(end.square.into());
        }
        if left.is_empty() { Err(Conflict::Emptied) } else { Ok(()) }
    }

    #[inline(always)]
    fn record(&mut self, variable: usize, removed: Bits<W>, reason: Reason) -> Bits<W> {
        let previous = std::mem::replace(&mut self.last_events[variable], self.trail.len() as u32);
        self.trail.push(Event {
            removed,
            reason,
            variable: variable as u16,
            level: self.levels.len() as u16,
            previous,
        });
        self.domains[variable] -= removed;
        self.domains[variable]
    }

    #[inline(always)]
    fn mirror_edge(&mut self, variable: usize) {
        let values = self.domains[variable];
        for end in self.model.edges[variable - self.model.squares] {
            let (Slots { open, forced }, slot) =
                (&mut self.slots[usize::from(end.square)], Bits::single(end.slot.into()));
            *open = (*open - slot) | slot.when(values.contains(USED));
            *forced = (*forced - slot) | slot.when(!values.contains(UNUSED));
        }
    }

    /// A variable's events with their positions on the trail, latest first.
    #[inline(always)]
    pub fn history(&self, variable: usize) -> impl Iterator<Item = (usize, &Event<W>)> {
        let mut next = self.last_events[variable] as usize;
        std::iter::from_fn(move || {
            self.trail
                .get(next)
                .map(|event| (std::mem::replace(&mut next, event.previous as usize), event))
        })
    }

    /// Takes back the last event.
    #[inline(always)]
    fn undo(&mut self) {
        let Some(event) = self.trail.pop() else { return };
        let variable = usize::from(event.variable);
        self.last_events[variable] = event.previous;
        self.domains[variable] |= event.removed;
        match variable < self.model.squares {
            true => self.beside[variable] = self.model.beside(self.domains[variable]),
            false => self.mirror_edge(variable),
        }
    }

    /// Returns to the settled state at the end of `level`, if it is past that.
    #[inline(always)]
    pub fn backtrack(&mut self, level: usize) {
        if let Some(&start) = self.levels.get(level) {
            while self.trail.len() > start {
                self.undo();
            }
            self.levels.truncate(level);
            (self.stale, self.newly_fixed) = (Bits::EMPTY, Bits::EMPTY);
        }
    }

    /// Makes the present domains the roots. No decision may be standing.
    #[inline(always)]
    pub fn take_root(&mut self) {
        self.roots.clone_from(&self.domains);
        for event in self.trail.drain(..) {
            self.last_events[usize::from(event.variable)] = NO_EVENT;
        }
    }
}
