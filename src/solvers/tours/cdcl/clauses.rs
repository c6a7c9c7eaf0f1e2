//! The learnt clauses: their database, unit propagation by two watched literals, and reduction.
//!
//! A literal is a set of values, so a clause watches one value in each of its first two literals.
//! While both are possible it can force nothing, so it is visited only when one is removed.

use std::ops::Range;

use index_vec::{IndexVec, index_vec};

use super::model::{Literal, Values, Variable};
use super::options::CORE_GLUE;
use super::trail::{ClauseId, Conflict, Reason, State};
use crate::board::Bits;
use crate::solvers::tours::instance::Number;

/// A conflict clause, whose first literal is the only one left possible at `level`.
pub(super) struct Learnt<const W: usize> {
    pub literals: Vec<Literal<W>>,
    pub level: usize,
    /// The value of the second literal that was lost last.
    pub second_watch: Option<Number>,
    /// How many decision levels its literals span: the LBD of Glucose. Low glue predicts reuse.
    pub glue: u16,
}

#[derive(Clone)]
struct Clause {
    literals: Range<u32>,
    glue: u16,
    /// Whether it helped to explain a conflict since the last reduction.
    was_used: bool,
}

/// Clauses without their watches, as a subproblem passes them on.
#[derive(Clone, Default)]
pub(super) struct Database<const W: usize> {
    clauses: IndexVec<ClauseId, Clause>,
    literals: Vec<Literal<W>>,
}

impl<const W: usize> Database<W> {
    pub fn len(&self) -> usize {
        self.clauses.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.literals[..])
    }

    fn span(&self, clause: ClauseId) -> Range<usize> {
        let Range { start, end } = self.clauses[clause].literals;
        start as usize..end as usize
    }

    pub fn literals(&self, clause: ClauseId) -> &[Literal<W>] {
        &self.literals[self.span(clause)]
    }

    pub fn mark_used(&mut self, clause: ClauseId) {
        self.clauses[clause].was_used = true;
    }
}

#[derive(Default)]
pub(super) struct Clauses<const W: usize> {
    pub database: Database<W>,
    /// For each variable, the values that have watchers.
    watched: IndexVec<Variable, Values<W>>,
    /// For each variable and value, one more than its position in `watchers`.
    lists: Vec<u32>,
    watchers: Vec<Vec<ClauseId>>,
    vertices: usize,
    /// How much of the trail the watchers have seen.
    pub seen: usize,
}

/// A value of the literal that is still possible.
#[inline]
fn witness<const W: usize>(literal: Literal<W>, state: &State<W>) -> Option<Number> {
    (literal.values & state.domains[literal.variable]).first()
}

impl<const W: usize> Clauses<W> {
    /// Adds a clause, and gives the reason of its first literal. The state is at the clause's
    /// level.
    pub fn add(&mut self, learnt: &Learnt<W>, state: &State<W>) -> Reason {
        let Some(second) = learnt.second_watch else { return Reason::Assumed };
        let first = witness(learnt.literals[0], state).expect("the UIP was lost at a later level");
        Reason::Clause(self.push(&learnt.literals, [first, second], learnt.glue, state))
    }

    fn push(
        &mut self,
        literals: &[Literal<W>],
        watches: [Number; 2],
        glue: u16,
        state: &State<W>,
    ) -> ClauseId {
        if self.watched.is_empty() {
            self.vertices = state.model.numbers.len();
            self.watched = index_vec![Bits::EMPTY; state.domains.len()];
            self.lists = vec![0; self.key(state.domains.len_idx(), Number::FIRST)];
        }
        let start = self.database.literals.len() as u32;
        self.database.literals.extend_from_slice(literals);
        let span = start..start + literals.len() as u32;
        let id = self.database.clauses.push(Clause { literals: span, glue, was_used: true });
        literals
            .iter()
            .zip(watches)
            .for_each(|(literal, value)| self.watch(literal.variable, value, id));
        id
    }

    /// The position in `lists`. A vertex has one for each number, and an edge two.
    #[inline]
    fn key(&self, variable: Variable, value: Number) -> usize {
        let variable = variable.index();
        let vertices = self.vertices;
        variable.min(vertices) * vertices + 2 * variable.saturating_sub(vertices) + value.index()
    }

    #[inline]
    fn watch(&mut self, variable: Variable, value: Number, clause: ClauseId) {
        let key = self.key(variable, value);
        if self.lists[key] == 0 {
            self.watchers.push(Vec::new());
            self.lists[key] = self.watchers.len() as u32;
        }
        self.watchers[self.lists[key] as usize - 1].push(clause);
        self.watched[variable].insert(value);
    }

    /// Visits the watchers of every value that was removed since the last call.
    pub fn propagate(&mut self, state: &mut State<W>) -> Result<(), Conflict<W>> {
        if self.watched.is_empty() { Ok(()) } else { propagate_events(self, state) }
    }

    #[inline(always)]
    fn visit_watchers(
        &mut self,
        variable: Variable,
        value: Number,
        state: &mut State<W>,
    ) -> Result<(), Conflict<W>> {
        let list = self.lists[self.key(variable, value)] as usize - 1;
        let mut watchers = std::mem::take(&mut self.watchers[list]);
        let mut result = Ok(());
        let mut kept = 0;
        for index in 0..watchers.len() {
            let clause = watchers[index];
            let span = self.database.span(watchers[index]);
            let literals = &mut self.database.literals[span];
            let mine = usize::from(literals[0].variable != variable);
            let other = literals[1 - mine];
            if result.is_ok() && !(state.domains[other.variable] - other.values).is_empty() {
                let is_possible =
                    |literal: &Literal<W>| literal.values.meets(state.domains[literal.variable]);
                let next = match is_possible(&literals[mine]) {
                    true => Some(mine),
                    false => literals[2..].iter().position(is_possible).map(|at| at + 2),
                };
                if let Some(next) = next {
                    literals.swap(mine, next);
                    let literal = literals[mine];
                    let value = witness(literal, state).expect("it is possible");
                    self.watch(literal.variable, value, clause);
                    continue;
                }
                result = state.restrict(other, Reason::Clause(clause));
            }
            watchers[kept] = clause;
            kept += 1;
        }
        watchers.truncate(kept);
        if kept == 0 {
            self.watched[variable].remove(value);
        }
        self.watchers[list] = watchers;
        result
    }

    /// Deletes half of the clauses, keeping those with low glue or recent use.
    pub fn reduce(&mut self, state: &mut State<W>) -> Result<(), Conflict<W>> {
        let mut database = std::mem::take(&mut self.database);
        let clauses = &mut database.clauses;
        clauses.sort_by_key(|it| (it.glue > CORE_GLUE, !it.was_used, it.glue, it.literals.len()));
        clauses.truncate(clauses.len() / 2);
        clauses.iter_mut().for_each(|clause| clause.was_used = false);
        self.load(&database, state)
    }

    /// Replaces the clauses by those of `database`, simplified by the root domains.
    pub fn load(
        &mut self,
        database: &Database<W>,
        state: &mut State<W>,
    ) -> Result<(), Conflict<W>> {
        assert!(state.trail.is_empty(), "the watchers must be shown all that the roots do not say");
        self.database = Database::default();
        self.watchers.iter_mut().for_each(Vec::clear);
        let mut literals = Vec::new();
        for (id, clause) in database.clauses.iter_enumerated() {
            let whole = database.literals(id).iter();
            let roots = &state.roots;
            if whole.clone().any(|literal| (roots[literal.variable] - literal.values).is_empty()) {
                continue;
            }
            literals.clear();
            literals
                .extend(whole.map(|&it| Literal { values: it.values & roots[it.variable], ..it }));
            literals.retain(|literal| !literal.values.is_empty());
            match literals[..] {
                [a, b, ..] => {
                    let watches =
                        [a, b].map(|literal| literal.values.first().expect("it was retained"));
                    let id = self.push(&literals, watches, clause.glue, state);
                    self.database.clauses[id].was_used = clause.was_used;
                }
                [only] => state.restrict(only, Reason::Assumed)?,
                [] => return Err(Conflict::Violated(Vec::new())),
            }
        }
        Ok(())
    }
}

#[cfg_attr(
    not(debug_assertions),
    multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))
)]
fn propagate_events<const W: usize>(
    clauses: &mut Clauses<W>,
    state: &mut State<W>,
) -> Result<(), Conflict<W>> {
    while let Some(event) = state.trail.get(clauses.seen) {
        let variable = event.variable;
        clauses.seen += 1;
        for value in event.removed & clauses.watched[variable] {
            clauses.visit_watchers(variable, value, state)?;
        }
    }
    Ok(())
}
