//! Why each rule acted: the earlier removals that it needed, and no others if that is cheap.

use super::clauses::Clauses;
use super::model::{Link, UNUSED, USED};
use super::state::{Reason, State};
use crate::board::Bits;

/// The state as it was just before an event.
pub(super) struct Past<'s, const W: usize> {
    pub state: &'s State<'s, W>,
    /// The event's position on the trail.
    pub event: usize,
}

impl<const W: usize> Past<'_, W> {
    #[inline(always)]
    fn domain(&self, variable: impl Into<usize>) -> Bits<W> {
        let variable = variable.into();
        let later = self.state.history(variable).take_while(|&(index, _)| index >= self.event);
        later.fold(self.state.domains[variable], |values, (_, event)| values | event.removed)
    }

    #[inline(always)]
    fn lacks(&self, link: &Link, value: usize) -> bool {
        !self.state.domains[usize::from(link.variable)].contains(value)
            && !self.domain(link.variable).contains(value)
    }

    /// Calls `blame` with variables and values that they had lost, which together imply that the
    /// event removes `values`. It may name values that a variable never had.
    #[inline(always)]
    pub fn explain(
        &self,
        values: Bits<W>,
        clauses: &Clauses<W>,
        mut blame: impl FnMut(usize, Bits<W>),
    ) {
        let blame = &mut blame;
        let (model, event) = (self.state.model, &self.state.trail[self.event]);
        let variable = usize::from(event.variable);
        match event.reason {
            Reason::Assumed => unreachable!("nobody asks why a decision was made"),
            Reason::Unsupported => self.explain_unsupported(variable, values, blame),
            Reason::Taken(square) => blame(square.into(), Bits::FULL - values),
            Reason::LastHome(number) => {
                for square in model.homes[usize::from(number)] - Bits::single(variable) {
                    blame(square, Bits::single(number.into()));
                }
            }
            Reason::Idle => {
                let [a, b] = model.edges[variable - model.squares];
                let (a, b) = (
                    (usize::from(a.square), self.domain(a.square)),
                    (usize::from(b.square), self.domain(b.square)),
                );
                let ((narrow, numbers), (wide, _)) =
                    if a.1.len() <= b.1.len() { (a, b) } else { (b, a) };
                blame(wide, model.beside(numbers));
                blame(narrow, model.beside(self.state.roots[wide] - model.beside(numbers)));
            }
            Reason::Needed(square) => {
                let links = model.links(square.into());
                let cut = self.blame_edges(links, USED, links.len(), blame);
                blame(square.into(), (model.first | model.last).when(links.len() - cut > 1));
            }
            Reason::Full(square) => {
                self.blame_edges(model.links(square.into()), UNUSED, 2, blame);
            }
            Reason::Clause(clause) => {
                for literal in
                    clauses.literals(clause).iter().filter(|literal| literal.variable != variable)
                {
                    blame(literal.variable, literal.values);
                }
            }
        }
    }

    /// Blames the first `most` edges that lack `value`, and says how many that was.
    #[inline(always)]
    fn blame_edges(
        &self,
        links: &[Link],
        value: usize,
        most: usize,
        blame: &mut impl FnMut(usize, Bits<W>),
    ) -> usize {
        let mut blamed = 0;
        for link in links {
            if blamed < most && self.lacks(link, value) {
                blame(link.variable.into(), Bits::single(value));
                blamed += 1;
            }
        }
        blamed
    }

    #[inline(always)]
    fn explain_unsupported(
        &self,
        square: usize,
        mut numbers: Bits<W>,
        blame: &mut impl FnMut(usize, Bits<W>),
    ) {
        let (model, links) = (self.state.model, self.state.model.links(square));
        // A used edge gives the shortest reason, so it goes first.
        let mut used = 0;
        for slot in self.state.slots[square].forced {
            let link = &links[slot];
            if self.lacks(link, UNUSED) {
                let barred = numbers - model.beside(self.domain(link.to));
                blame(link.variable.into(), Bits::single(UNUSED).when(!barred.is_empty()));
                blame(link.to.into(), model.beside(barred));
                (numbers, used) = (numbers - barred, used + 1);
            }
        }
        if used > 1 && numbers.meets(model.first | model.last) {
            self.blame_edges(links, UNUSED, 2, blame);
            numbers -= model.first | model.last;
        }
        if numbers.is_empty() {
            return;
        }
        let (mut near, mut cut) = (Bits::EMPTY, Bits::<1>::EMPTY);
        for (slot, link) in links.iter().enumerate() {
            if self.lacks(link, USED) { cut.insert(slot) } else { near |= self.domain(link.to) }
        }
        // What the neighbours would need to hold. The rest have both their numbers on one neighbour.
        let (has_before, has_after) =
            (numbers & (model.after(near) | model.first), model.before(near) | model.last);
        let wanted = model.before(numbers - has_before)
            | model.after(has_before - has_after)
            | model.beside(has_before & has_after);
        for (slot, link) in links.iter().enumerate() {
            if wanted.meets(self.state.roots[usize::from(link.to)]) {
                let held = self.domain(link.to);
                match cut.contains(slot) && wanted.meets(held) {
                    true => blame(link.variable.into(), Bits::single(USED)),
                    false => blame(link.to.into(), wanted - held),
                }
            }
        }
    }
}
