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

    /// A number has the one before it and the one after it on two different neighbours, and these
    /// include the far square of each edge that is known to be used.
    #[inline(always)]
    fn supported(&self, square: usize) -> Bits<W> {
        let (model, Slots { open, forced }) = (self.model, self.slots[square]);
        let (links, ends) = (model.links(square), model.first | model.last);
        let (mut near, mut once, mut twice) = (Bits::EMPTY, Bits::EMPTY, Bits::EMPTY);
        for slot in open {
            let neighbour = usize::from(links[slot].to);
            near |= self.domains[neighbour];
            twice |= once & self.beside[neighbour];
            once |= self.beside[neighbour];
        }
        let mut supported =
            (model.after(near) | model.first) & (model.before(near) | model.last) & (twice | ends);
        for slot in forced {
            supported &= self.beside[usize::from(links[slot].to)];
        }
        supported - ends.when(forced.has_several())
    }

    #[inline(always)]
    fn revise(&mut self, square: usize) -> Result<(), Conflict> {
        let unsupported = self.domains[square] - self.supported(square);
        if !unsupported.is_empty() {
            self.remove_numbers(square, unsupported, Reason::Unsupported)?;
        }
        self.stale.remove(square);

        // A square has two edges, or one if the tour starts or ends there.
        let (links, Slots { open, forced }) = (self.model.links(square), self.slots[square]);
        if open == forced && forced.len() <= 2 {
            return Ok(());
        }
        let needs =
            if self.domains[square].meets(self.model.first | self.model.last) { 1 } else { 2 };
        if forced.has_several() {
            for slot in open - first_two(forced) {
                self.set_edge(links[slot].variable.into(), false, Reason::Full(square as u16))?;
            }
        } else if open.len() <= needs {
            for slot in open - forced {
                self.set_edge(links[slot].variable.into(), true, Reason::Needed(square as u16))?;
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn first_two(slots: Bits<1>) -> Bits<1> {
    let mut rest = slots;
    rest.pop_first();
    rest.pop_first();
    slots - rest
}
