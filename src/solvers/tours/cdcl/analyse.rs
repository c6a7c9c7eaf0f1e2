//! Conflict analysis: learns the clause of the first unique implication point (UIP), as in GRASP
//! and Chaff, with literals that are sets of values.

use index_vec::IndexVec;

use super::clauses::Learnt;
use super::decide::Activities;
use super::minimise::minimise;
use super::model::{Literal, Values, Variable};
use super::options::CLAUSE_BUMP;
use super::poll::Poll;
use super::reasons::Reasons;
use super::trail::{Conflict, State};
use crate::board::Bits;
use crate::solvers::tours::instance::Number;

/// What a conflict comes to.
pub(super) enum Analysed<const W: usize> {
    /// With the number of literals that minimisation dropped.
    Learnt(Learnt<W>, usize),
    /// It depends on no decision, so the subproblem has no solution.
    Refuted,
    /// The search is ending. Nothing was shown, and this `Analysis` must not be used again.
    Stopped,
}

/// The working state of an analysis, kept for its buffers.
#[derive(Clone, Default)]
pub(super) struct Analysis<const W: usize> {
    /// Removed values that together cause the conflict.
    nogood: IndexVec<Variable, Values<W>>,
    /// The values lost at the level being analysed, by the events not yet looked at.
    recent: IndexVec<Variable, Values<W>>,
    /// Every variable that was in the nogood at some point.
    variables: Vec<Variable>,
    is_listed: IndexVec<Variable, bool>,
    /// How many variables of the nogood have a value in `recent`.
    recent_variables: usize,
    /// The latest explanation.
    lost: Vec<Literal<W>>,
}

/// Replaces the nogood's removals by their reasons, latest first, until one variable alone has any
/// from the last level. The nogood still implies the conflict after each step, so the clause "one
/// of its values is taken" holds in every solution.
#[cfg_attr(
    not(debug_assertions),
    multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))
)]
pub(super) fn analyse<const W: usize>(
    this: &mut Analysis<W>,
    conflict: Conflict<W>,
    reasons: &mut Reasons<W>,
    activities: &mut Activities,
    poll: &mut Poll,
) -> Analysed<W> {
    let state = reasons.state;
    this.nogood.resize(state.domains.len(), Bits::EMPTY);
    this.recent.resize(state.domains.len(), Bits::EMPTY);
    this.is_listed.resize(state.domains.len(), false);
    // A nogood of all the values of one variable is trivial, so it needs at least one step.
    let mut must_step = matches!(conflict, Conflict::Wipeout);
    let mut end = state.trail.len();
    match conflict {
        Conflict::Violated(literals) => this.lost.extend(literals),
        Conflict::Wipeout => {
            this.lost.push(Literal { variable: state.trail[end - 1].variable, values: Bits::FULL })
        }
    }
    this.extend_nogood(state);
    for &start in state.levels.iter().rev() {
        for event in &state.trail[start..end] {
            this.recent[event.variable] |= event.removed;
        }
        this.recent_variables = this.variables.iter().filter(|&&it| this.is_recent(it)).count();
        while std::mem::take(&mut must_step) || this.recent_variables > 1 {
            end -= 1;
            let event = &state.trail[end];
            let variable = event.variable;
            let values = this.nogood[variable] & event.removed;
            this.recent[variable] -= event.removed;
            if values.is_empty() {
                continue;
            }
            if poll.is_stopping_after(1) {
                return Analysed::Stopped;
            }
            let explained = reasons.explain(end, values, this.nogood[variable], &mut this.lost);
            this.nogood[variable] -= explained;
            this.recent_variables -= usize::from(!this.is_recent(variable));
            activities.bump(variable, values, 1.0);
            this.extend_nogood(state);
        }
        let uip = this.variables.iter().position(|&variable| this.is_recent(variable));
        for event in &state.trail[start..end] {
            this.recent[event.variable] = Bits::EMPTY;
        }
        if let Some(uip) = uip {
            let mut literals = this.literals(uip);
            for literal in &literals {
                activities.bump(literal.variable, literal.values, CLAUSE_BUMP);
            }
            for literal in &mut literals[1..] {
                minimise(literal, &this.nogood, reasons, &mut this.lost);
            }
            this.clear();
            let length = literals.len();
            literals.retain(|literal| !literal.values.is_empty());
            reasons.audit_clause(&literals);
            let dropped = length - literals.len();
            return Analysed::Learnt(with_watches(literals, state), dropped);
        }
        end = start;
    }
    reasons.audit_clause(&[]);
    Analysed::Refuted
}

impl<const W: usize> Analysis<W> {
    #[inline(always)]
    fn extend_nogood(&mut self, state: &State<W>) {
        for &Literal { variable, values } in &self.lost {
            let values = values & state.roots[variable];
            let before = self.nogood[variable];
            if !std::mem::replace(&mut self.is_listed[variable], true) {
                self.variables.push(variable);
            }
            let recent = self.recent[variable];
            self.recent_variables += usize::from(!before.meets(recent) & values.meets(recent));
            self.nogood[variable] |= values;
        }
        self.lost.clear();
    }

    #[inline(always)]
    fn is_recent(&self, variable: Variable) -> bool {
        self.nogood[variable].meets(self.recent[variable])
    }

    /// The nogood as a clause, with the variable at position `uip` first.
    #[inline(always)]
    fn literals(&mut self, uip: usize) -> Vec<Literal<W>> {
        self.variables.swap(0, uip);
        let literal = |&variable: &Variable| Literal { variable, values: self.nogood[variable] };
        self.variables.iter().map(literal).filter(|it| !it.values.is_empty()).collect()
    }

    #[inline(always)]
    fn clear(&mut self) {
        for variable in self.variables.drain(..) {
            self.is_listed[variable] = false;
            self.nogood[variable] = Bits::EMPTY;
        }
    }
}

/// The level at which a false literal lost its last value, and that value.
#[inline(always)]
fn last_loss<const W: usize>(literal: &Literal<W>, state: &State<W>) -> Option<(usize, Number)> {
    for (_, event) in state.history(literal.variable) {
        if let Some(value) = (event.removed & literal.values).first() {
            return Some((event.level.into(), value));
        }
    }
    None
}

/// Puts the literal of the backjump level second.
#[inline(always)]
fn with_watches<const W: usize>(mut literals: Vec<Literal<W>>, state: &State<W>) -> Learnt<W> {
    let mut level = 0;
    let mut second_watch = None;
    let mut levels = Bits::<4>::EMPTY;
    for index in 1..literals.len() {
        let (lost_at, value) = last_loss(&literals[index], state).expect("the clause is false");
        debug_assert!(lost_at > 0, "the roots hold all that is lost at level 0");
        levels.insert(lost_at % 256);
        if lost_at > level {
            (level, second_watch) = (lost_at, Some(value));
            literals.swap(1, index);
        }
    }
    Learnt { literals, level, second_watch, glue: 1 + levels.len() as u16 }
}
