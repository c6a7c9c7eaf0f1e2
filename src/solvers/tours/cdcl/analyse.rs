//! Conflict analysis: from a conflict to the clause of its first unique implication point (UIP).

use index_vec::IndexVec;

use super::audit::Audit;
use super::clauses::{Database, Learnt};
use super::model::{Literal, Values, Variable};
use super::order::Order;
use super::poll::Poll;
use super::propagator::{Past, Propagators};
use super::state::{ClauseId, Conflict, Reason, State};
use crate::board::Bits;

/// What a conflict comes to.
pub(super) enum Analysed<const W: usize> {
    Learnt(Learnt<W>),
    /// It depends on no decision, so the subproblem has no solution.
    Refuted,
    /// The search is ending. Nothing was shown, and this `Analysis` must not be used again.
    Stopped,
}

/// Lost values that together cause the conflict.
#[derive(Default)]
pub(super) struct Analysis<const W: usize> {
    blamed: IndexVec<Variable, Values<W>>,
    /// The values lost at the level being analysed, by the events not yet looked at.
    recent: IndexVec<Variable, Values<W>>,
    /// Every variable that was blamed at some point, perhaps more than once.
    variables: Vec<Variable>,
    /// How many variables are blamed for a recent loss.
    recent_variables: usize,
    /// The latest explanation.
    lost: Vec<Literal<W>>,
    /// The clauses that were resolved with.
    antecedents: Vec<ClauseId>,
}

impl<const W: usize> Analysis<W> {
    /// Replaces blamed losses by their reasons, latest first, until one variable alone is blamed
    /// for the last level. Each replacement keeps the blame sufficient, so the clause "one of the
    /// blamed values is taken" holds in every solution.
    pub fn learn(
        &mut self,
        conflict: Conflict<W>,
        state: &State<W>,
        propagators: &Propagators<W>,
        database: &mut Database<W>,
        order: &mut Order,
        poll: &mut Poll,
    ) -> Analysed<W> {
        if state.levels.is_empty() {
            return Analysed::Refuted;
        }
        self.blamed.resize(state.domains.len(), Bits::EMPTY);
        self.recent.resize(state.domains.len(), Bits::EMPTY);
        self.antecedents.clear();
        // Blaming every value of one variable says nothing, so that takes at least one step.
        let (mut must_step, mut end) = (matches!(conflict, Conflict::Wipeout), state.trail.len());
        match conflict {
            Conflict::Violated(literals) => self.lost.extend(literals),
            Conflict::Wipeout => self
                .lost
                .push(Literal { variable: state.trail[end - 1].variable, values: Bits::FULL }),
        }
        self.blame_lost(state);
        let mut audit = Audit::new(state, propagators);
        for &start in state.levels.iter().rev() {
            for event in &state.trail[start..end] {
                self.recent[event.variable] |= event.removed;
            }
            self.variables.sort_unstable();
            self.variables.dedup();
            self.recent_variables = self.variables.iter().filter(|&&it| self.is_recent(it)).count();
            while std::mem::take(&mut must_step) || self.recent_variables > 1 {
                end -= 1;
                let (event, lost) = (&state.trail[end], &mut self.lost);
                let (variable, values) =
                    (event.variable, self.blamed[event.variable] & event.removed);
                self.recent[variable] -= event.removed;
                if values.is_empty() {
                    continue;
                }
                if poll.is_stopping_after(1) {
                    return Analysed::Stopped;
                }
                let past = &mut Past { state, position: end, lost };
                match event.reason {
                    Reason::Assumed => {
                        unreachable!("a decision is alone at the start of its level")
                    }
                    Reason::NotConsecutive => past.explain_not_consecutive(),
                    Reason::Propagated(id, note) => propagators[id].explain(past, values, note),
                    Reason::Clause(clause) => {
                        let others =
                            database.literals(clause).iter().filter(|it| it.variable != variable);
                        others.for_each(|other| past.blame(other.variable, other.values));
                        self.antecedents.push(clause);
                    }
                }
                if let Some(audit) =
                    audit.as_mut().filter(|_| !matches!(event.reason, Reason::Clause(_)))
                {
                    audit.check_reason(event.reason, Literal { variable, values }, &self.lost);
                }
                self.blamed[variable] -= values;
                self.recent_variables -= usize::from(!self.is_recent(variable));
                order.bump(variable, values, 1.0);
                self.blame_lost(state);
            }
            let uip = self.variables.iter().copied().find(|&variable| self.is_recent(variable));
            for event in &state.trail[start..end] {
                self.recent[event.variable] = Bits::EMPTY;
            }
            if let Some(uip) = uip {
                let learnt = self.clause(uip, state, order);
                audit
                    .iter_mut()
                    .for_each(|it| it.check_clause(&learnt.literals, &self.antecedents, database));
                self.antecedents.iter().for_each(|&clause| database.note_use(clause));
                return Analysed::Learnt(learnt);
            }
            end = start;
        }
        audit.iter_mut().for_each(|audit| audit.check_clause(&[], &self.antecedents, database));
        Analysed::Refuted
    }

    fn blame_lost(&mut self, state: &State<W>) {
        for Literal { variable, values } in self.lost.drain(..) {
            let (values, before) = (values & state.roots[variable], self.blamed[variable]);
            if before.is_empty() && !values.is_empty() {
                self.variables.push(variable);
            }
            let recent = self.recent[variable];
            self.recent_variables += usize::from(!before.meets(recent) & values.meets(recent));
            self.blamed[variable] |= values;
        }
    }

    fn is_recent(&self, variable: Variable) -> bool {
        self.blamed[variable].meets(self.recent[variable])
    }

    fn clause(&mut self, uip: Variable, state: &State<W>, order: &mut Order) -> Learnt<W> {
        self.variables.retain(|&variable| variable != uip);
        self.variables.sort_unstable();
        let mut literals = Vec::with_capacity(self.variables.len() + 1);
        for variable in [uip].into_iter().chain(self.variables.drain(..)) {
            let values = std::mem::take(&mut self.blamed[variable]);
            if !values.is_empty() {
                order.bump(variable, values, 0.5);
                literals.push(Literal { variable, values });
            }
        }

        let (mut level, mut second_watch, mut levels) = (0, None, Bits::<4>::EMPTY);
        for index in 1..literals.len() {
            let Literal { variable, values } = literals[index];
            let last_loss = state.history(variable).find_map(|(_, event)| {
                Some((usize::from(event.level), (event.removed & values).first()?))
            });
            let (lost_at, value) = last_loss.expect("a blamed value was lost");
            debug_assert!(lost_at > 0, "the roots hold all that is lost at level 0");
            levels.insert(lost_at % 256);
            if lost_at > level {
                (level, second_watch) = (lost_at, Some(value));
                literals.swap(1, index);
            }
        }
        Learnt { literals, level, second_watch, glue: 1 + levels.len() as u16 }
    }
}
