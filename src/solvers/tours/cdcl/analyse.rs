//! Conflict analysis: learns the clause of the first unique implication point (UIP), as in GRASP
//! and Chaff, with literals that are sets of values.

use index_vec::IndexVec;

use super::audit::Audit;
use super::clauses::{Database, Learnt};
use super::decide::Activities;
use super::model::{Literal, Values, Variable};
use super::options::CLAUSE_BUMP;
use super::poll::Poll;
use super::propagator::{Past, Propagators};
use super::trail::{ClauseId, Conflict, Reason, State};
use crate::board::Bits;

/// What a conflict comes to.
pub(super) enum Analysed<const W: usize> {
    Learnt(Learnt<W>),
    /// It depends on no decision, so the subproblem has no solution.
    Refuted,
    /// The search is ending. Nothing was shown, and this `Analysis` must not be used again.
    Stopped,
}

/// The working state of an analysis, kept for its buffers.
#[derive(Default)]
pub(super) struct Analysis<const W: usize> {
    /// Removed values that together cause the conflict.
    nogood: IndexVec<Variable, Values<W>>,
    /// The values lost at the level being analysed, by the events not yet looked at.
    recent: IndexVec<Variable, Values<W>>,
    /// Every variable that was in the nogood at some point, perhaps more than once.
    variables: Vec<Variable>,
    /// How many variables of the nogood have a value in `recent`.
    recent_variables: usize,
    /// The latest explanation.
    lost: Vec<Literal<W>>,
    /// The clauses that were resolved with.
    antecedents: Vec<ClauseId>,
}

impl<const W: usize> Analysis<W> {
    /// Replaces the nogood's removals by their reasons, latest first, until one variable alone has
    /// any from the last level. The nogood still implies the conflict after each step, so the
    /// clause "one of its values is taken" holds in every solution.
    pub fn learn(
        &mut self,
        conflict: Conflict<W>,
        state: &State<W>,
        propagators: &Propagators<W>,
        database: &mut Database<W>,
        activities: &mut Activities,
        poll: &mut Poll,
    ) -> Analysed<W> {
        if state.levels.is_empty() {
            return Analysed::Refuted;
        }
        self.nogood.resize(state.domains.len(), Bits::EMPTY);
        self.recent.resize(state.domains.len(), Bits::EMPTY);
        self.antecedents.clear();
        // A nogood of all the values of one variable is trivial, so it needs at least one step.
        let mut must_step = matches!(conflict, Conflict::Wipeout);
        let mut end = state.trail.len();
        match conflict {
            Conflict::Violated(literals) => self.lost.extend(literals),
            Conflict::Wipeout => self
                .lost
                .push(Literal { variable: state.trail[end - 1].variable, values: Bits::FULL }),
        }
        self.extend_nogood(state);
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
                let event = &state.trail[end];
                let lost = &mut self.lost;
                let variable = event.variable;
                let values = self.nogood[event.variable] & event.removed;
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
                    Reason::Propagated(id, payload) => {
                        propagators[id].explain(past, values, payload)
                    }
                    Reason::Clause(clause) => {
                        let others =
                            database.literals(clause).iter().filter(|it| it.variable != variable);
                        others.for_each(|other| past.add_reason(other.variable, other.values));
                        self.antecedents.push(clause);
                    }
                }
                if let Some(audit) =
                    audit.as_mut().filter(|_| !matches!(event.reason, Reason::Clause(_)))
                {
                    audit.check_reason(event.reason, Literal { variable, values }, &self.lost);
                }
                self.nogood[variable] -= values;
                self.recent_variables -= usize::from(!self.is_recent(variable));
                activities.bump(variable, values, 1.0);
                self.extend_nogood(state);
            }
            let uip = self.variables.iter().copied().find(|&variable| self.is_recent(variable));
            for event in &state.trail[start..end] {
                self.recent[event.variable] = Bits::EMPTY;
            }
            if let Some(uip) = uip {
                let learnt = self.clause(uip, state, activities);
                audit
                    .iter_mut()
                    .for_each(|it| it.check_clause(&learnt.literals, &self.antecedents, database));
                self.antecedents.iter().for_each(|&clause| database.mark_used(clause));
                return Analysed::Learnt(learnt);
            }
            end = start;
        }
        audit.iter_mut().for_each(|audit| audit.check_clause(&[], &self.antecedents, database));
        Analysed::Refuted
    }

    fn extend_nogood(&mut self, state: &State<W>) {
        for Literal { variable, values } in self.lost.drain(..) {
            let values = values & state.roots[variable];
            let before = self.nogood[variable];
            if before.is_empty() && !values.is_empty() {
                self.variables.push(variable);
            }
            let recent = self.recent[variable];
            self.recent_variables += usize::from(!before.meets(recent) & values.meets(recent));
            self.nogood[variable] |= values;
        }
    }

    fn is_recent(&self, variable: Variable) -> bool {
        self.nogood[variable].meets(self.recent[variable])
    }

    /// Turns the nogood into a clause, with the UIP first and the literal of the backjump level
    /// second.
    fn clause(
        &mut self,
        uip: Variable,
        state: &State<W>,
        activities: &mut Activities,
    ) -> Learnt<W> {
        self.variables.retain(|&variable| variable != uip);
        self.variables.sort_unstable();
        let mut literals = Vec::with_capacity(self.variables.len() + 1);
        for variable in [uip].into_iter().chain(self.variables.drain(..)) {
            let values = std::mem::take(&mut self.nogood[variable]);
            if !values.is_empty() {
                activities.bump(variable, values, CLAUSE_BUMP);
                literals.push(Literal { variable, values });
            }
        }

        let mut level = 0;
        let mut second_watch = None;
        let mut levels = Bits::<4>::EMPTY;
        for index in 1..literals.len() {
            let Literal { variable, values } = literals[index];
            let last_loss = state.history(variable).find_map(|(_, event)| {
                Some((usize::from(event.level), (event.removed & values).first()?))
            });
            let (lost_at, value) = last_loss.expect("a value of the nogood was removed");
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
