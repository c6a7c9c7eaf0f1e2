//! From a dead end to a clause that rules it out.

use super::clauses::{Clauses, Literal};
use super::explain::Past;
use super::order::Order;
use super::state::{Conflict, Reason, State};
use crate::board::Bits;

/// A clause whose first literal is the only one left possible at `level`.
pub(super) struct Lesson<const W: usize> {
    pub literals: Vec<Literal<W>>,
    pub level: usize,
    /// The value of the second literal that was lost last.
    pub second_value: usize,
    /// How many levels its literals span. Clauses with few tend to be useful again.
    pub glue: usize,
}

/// Lost values that together cause the dead end.
#[derive(Default)]
pub(super) struct Analysis<const W: usize> {
    blamed: Vec<Bits<W>>,
    /// The values lost at the level being analysed, by the events not yet looked at.
    recent: Vec<Bits<W>>,
    /// Every variable that was blamed at some point, perhaps more than once.
    variables: Vec<usize>,
    /// How many variables are blamed for a recent loss.
    recent_variables: usize,
}

impl<const W: usize> Analysis<W> {
    #[inline(always)]
    fn blame(&mut self, variable: usize, values: Bits<W>, state: &State<W>) {
        let (values, before, recent) =
            (values & state.roots[variable], self.blamed[variable], self.recent[variable]);
        if before.is_empty() && !values.is_empty() {
            self.variables.push(variable);
        }
        self.recent_variables += usize::from(!before.meets(recent) & values.meets(recent));
        self.blamed[variable] |= values;
    }

    /// Replaces blamed losses by their reasons, latest first, until one variable alone is blamed
    /// for the last level. Each replacement keeps the blame sufficient, so the clause "one of the
    /// blamed values is taken" holds in every solution. `None` means that there is no solution.
    #[inline(always)]
    pub fn learn(
        &mut self,
        conflict: Conflict,
        state: &State<W>,
        clauses: &mut Clauses<W>,
        order: &mut Order,
    ) -> Option<Lesson<W>> {
        state.levels.last()?;
        self.blamed.resize(state.domains.len(), Bits::EMPTY);
        self.recent.resize(state.domains.len(), Bits::EMPTY);
        match conflict {
            Conflict::Emptied => self.blame(state.trail.last()?.variable.into(), Bits::FULL, state),
            Conflict::Homeless(number) => state.model.homes[number]
                .into_iter()
                .for_each(|square| self.blame(square, Bits::single(number), state)),
        }
        // Blaming every value of one variable says nothing, so that takes at least one step.
        let (mut must_step, mut end) = (matches!(conflict, Conflict::Emptied), state.trail.len());
        for &start in state.levels.iter().rev() {
            for event in &state.trail[start..end] {
                self.recent[usize::from(event.variable)] |= event.removed;
            }
            self.variables.sort_unstable();
            self.variables.dedup();
            self.recent_variables =
                self.variables.iter().filter(|&&variable| self.is_recent(variable)).count();
            while std::mem::take(&mut must_step) || self.recent_variables > 1 {
                end -= 1;
                self.replace(end, state, clauses, order);
            }
            let asserting =
                self.variables.iter().copied().find(|&variable| self.is_recent(variable));
            for event in &state.trail[start..end] {
                self.recent[usize::from(event.variable)] = Bits::EMPTY;
            }
            if let Some(variable) = asserting {
                return Some(self.lesson(variable, state, order));
            }
            end = start;
        }
        None
    }

    #[inline(always)]
    fn is_recent(&self, variable: usize) -> bool {
        self.blamed[variable].meets(self.recent[variable])
    }

    /// Moves any blame from an event to its reasons.
    #[inline(always)]
    fn replace(
        &mut self,
        index: usize,
        state: &State<W>,
        clauses: &mut Clauses<W>,
        order: &mut Order,
    ) {
        let event = &state.trail[index];
        let variable = usize::from(event.variable);
        let values = self.blamed[variable] & event.removed;
        self.recent[variable] -= event.removed;
        if !values.is_empty() {
            self.blamed[variable] -= values;
            self.recent_variables -= usize::from(!self.is_recent(variable));
            order.bump(variable, values, 1.0);
            if let Reason::Clause(clause) = event.reason {
                clauses.note_use(clause);
            }
            Past { state, event: index }.explain(
                values,
                clauses,
                #[inline(always)]
                |variable, values| self.blame(variable, values, state),
            );
        }
    }

    #[inline(always)]
    fn lesson(&mut self, asserting: usize, state: &State<W>, order: &mut Order) -> Lesson<W> {
        self.variables.sort_unstable_by_key(|&variable| (variable != asserting, variable));
        self.variables.dedup();
        let mut literals = Vec::with_capacity(self.variables.len());
        for variable in self.variables.drain(..) {
            let values = std::mem::replace(&mut self.blamed[variable], Bits::EMPTY);
            if !values.is_empty() {
                order.bump(variable, values, 0.5);
                literals.push(Literal { variable, values });
            }
        }

        let (mut lesson, mut levels) =
            (Lesson { literals, level: 0, second_value: 0, glue: 1 }, Bits::<4>::EMPTY);
        for index in 1..lesson.literals.len() {
            let Literal { variable, values } = lesson.literals[index];
            let last_loss = state.history(variable).find_map(|(_, event)| {
                Some((usize::from(event.level), (event.removed & values).first()?))
            });
            let (level, value) = last_loss.expect("a blamed value was lost");
            levels.insert(level % 256);
            if level > lesson.level {
                (lesson.level, lesson.second_value) = (level, value);
                lesson.literals.swap(1, index);
            }
        }
        lesson.glue += levels.len();
        lesson
    }
}
