//! The propagation rules. `explain` has the matching reason for each.

use super::state::{Conflict, Reason, Slots, State};
use crate::board::Bits;

impl<const W: usize> State<'_, W> {
    /// Applies the rules that look at one square and its neighbours, until they change nothing.
    #[inline(always)]
    pub fn settle_squares(&mut self) -> Result<(), Conflict> {
        // Going round in order lets a square gather several changes before its turn.
        let mut round = Bits::EMPTY;
        loop {
            if let Some(square) = self.newly_fixed.pop_first() {
                self.take_number(square)?;
            } else if let Some(square) = round.pop_first() {
                self.revise(square)?;
            } else if self.stale.is_empty() {
                return Ok(());
            } else {
                round = self.stale;
            }
        }
    }

    /// A number is on one square only.
    #[inline(always)]
    fn take_number(&mut self, square: usize) -> Result<(), Conflict> {
        let number = self.domains[square];
        let Some(value) = number.first() else { return Ok(()) };
        for other in self.model.homes[value] - Bits::single(square) {
            if self.domains[other].contains(value) {
                self.remove_numbers(other, number, Reason::Taken(square as u16))?;
            }
        }
        Ok(())
    }

    /// Every number is on some square. Returns whether that placed any.
    #[inline(always)]
    pub fn house_numbers(&mut self) -> Result<bool, Conflict> {
        let (mut once, mut twice) = (Bits::EMPTY, Bits::EMPTY);
        for &numbers in &self.domains[..self.model.squares] {
            twice |= once & numbers;
            once |= numbers;
        }
        if let Some(number) = (self.model.all - once).first() {
            return Err(Conflict::Homeless(number));
        }
        let before = self.trail.len();
        for square in 0..self.model.squares {
            let numbers = self.domains[square];
            let only_here = numbers - twice;
            if !only_here.is_empty() & numbers.has_several() {
                let number = only_here.first().unwrap_or(0);
                self.remove_numbers(
                    square,
                    numbers - Bits::single(number),
                    Reason::LastHome(number as u16),
                )?;
            }
        }
        Ok(self.trail.len() > before)
    }

    /// What the open edges of a square can offer it.
    #[inline(always)]
    fn support(&self, square: usize) -> Support<W> {
        let (model, Slots { open, forced }) = (self.model, self.slots[square]);
        let (links, numbers) = (model.links(square), self.domains[square]);
        let (mut near, mut once, mut twice, mut by_forced, mut idle) =
            (Bits::EMPTY, Bits::EMPTY, Bits::EMPTY, Bits::FULL, Bits::EMPTY);
        for slot in open {
            let neighbour = usize::from(links[slot].to);
            let beside = self.beside[neighbour];
            near |= self.domains[neighbour];
            twice |= once & beside;
            once |= beside;
            by_forced &= beside | Bits::FULL.when(!forced.contains(slot));
            idle |= Bits::single(slot).when(!beside.meets(numbers));
        }
        Support {
            from_before: model.after(near) | model.first,
            from_after: model.before(near) | model.last,
            on_two_sides: twice | model.first | model.last,
            by_forced: by_forced - (model.first | model.last).when(forced.has_several()),
            idle,
        }
    }

    #[inline(always)]
    fn revise(&mut self, square: usize) -> Result<(), Conflict> {
        let Support { from_before, from_after, on_two_sides, by_forced, idle } =
            self.support(square);
        let (links, here) = (self.model.links(square), square as u16);

        // An edge joins consecutive numbers.
        for slot in idle {
            self.set_edge(links[slot].variable.into(), false, Reason::Idle)?;
        }
        // A number has the one before it and the one after it on two different neighbours, and
        // these include the far square of each edge that is known to be used.
        let unsupported =
            self.domains[square] - (from_before & from_after & on_two_sides & by_forced);
        if unsupported.is_empty() {
            self.stale.remove(square);
        } else {
            self.remove_numbers(square, unsupported, Reason::Unsupported)?;
        }
        // A square has two edges, or one if the tour starts or ends there.
        let Slots { open, forced } = self.slots[square];
        if open == forced && forced.len() <= 2 {
            return Ok(());
        }
        let needs =
            if self.domains[square].meets(self.model.first | self.model.last) { 1 } else { 2 };
        if forced.has_several() {
            for slot in open - first_two(forced) {
                self.set_edge(links[slot].variable.into(), false, Reason::Full(here))?;
            }
        } else if open.len() <= needs {
            for slot in open - forced {
                self.set_edge(links[slot].variable.into(), true, Reason::Needed(here))?;
            }
        }
        Ok(())
    }
}

/// The numbers that pass each test of a square, and its edges that can join none.
pub(super) struct Support<const W: usize> {
    pub from_before: Bits<W>,
    pub from_after: Bits<W>,
    pub on_two_sides: Bits<W>,
    pub by_forced: Bits<W>,
    pub idle: Bits<1>,
}

#[inline(always)]
pub(super) fn first_two(slots: Bits<1>) -> Bits<1> {
    let mut rest = slots;
    rest.pop_first();
    rest.pop_first();
    slots - rest
}
