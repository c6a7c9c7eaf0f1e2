//! Learnt clauses, and keeping them in force.
//!
//! A clause watches one value in each of its first two literals. While both are possible the
//! clause can force nothing, so it is looked at only when one of them goes.

use std::ops::Range;

use super::analyse::Lesson;
use super::state::{Conflict, Reason, State};
use crate::board::Bits;

/// "The variable takes one of these values."
#[derive(Clone, Copy)]
pub(super) struct Literal<const W: usize> {
    pub variable: usize,
    pub values: Bits<W>,
}

#[derive(Clone)]
struct Clause {
    literals: Range<u32>,
    glue: u16,
    /// Whether it helped to explain a dead end since the last clear-out.
    was_used: bool,
}

/// Clauses without their watches, as a subproblem passes them on.
#[derive(Clone, Default)]
pub(super) struct Store<const W: usize> {
    clauses: Vec<Clause>,
    literals: Vec<Literal<W>>,
}

#[derive(Default)]
pub(super) struct Clauses<const W: usize> {
    store: Store<W>,
    /// For each variable, the values that have watchers.
    watched: Vec<Bits<W>>,
    /// For each variable and value, one more than its position in `watchers`.
    lists: Vec<u32>,
    watchers: Vec<Vec<u32>>,
    squares: usize,
    /// How much of the trail the watchers have seen.
    pub seen: usize,
}

impl<const W: usize> Clauses<W> {
    pub fn len(&self) -> usize {
        self.store.clauses.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.store.literals[..])
    }

    pub fn store(&self) -> &Store<W> {
        &self.store
    }

    #[inline(always)]
    pub fn literals(&self, clause: u32) -> &[Literal<W>] {
        let Range { start, end } = self.store.clauses[clause as usize].literals;
        &self.store.literals[start as usize..end as usize]
    }

    #[inline(always)]
    pub fn note_use(&mut self, clause: u32) {
        self.store.clauses[clause as usize].was_used = true;
    }

    /// Adds a lesson and draws its conclusion. The state is at the lesson's level.
    #[inline(always)]
    pub fn add(&mut self, lesson: &Lesson<W>, state: &mut State<W>) -> Result<(), Conflict> {
        let Literal { variable, values } = lesson.literals[0];
        let mut reason = Reason::Assumed;
        if lesson.literals.len() > 1 {
            let first_value = (values & state.domains[variable]).first().unwrap_or(0);
            reason = Reason::Clause(self.push(
                &lesson.literals,
                [first_value, lesson.second_value],
                lesson.glue as u16,
                state,
            ));
        }
        state.restrict(variable, values, reason)
    }

    fn push(
        &mut self,
        literals: &[Literal<W>],
        values: [usize; 2],
        glue: u16,
        state: &State<W>,
    ) -> u32 {
        if self.watched.is_empty() {
            self.squares = state.model.squares;
            self.watched = vec![Bits::EMPTY; state.domains.len()];
            self.lists = vec![0; self.key(state.domains.len(), 0)];
        }
        let (id, start) = (self.len() as u32, self.store.literals.len() as u32);
        self.store.literals.extend_from_slice(literals);
        self.store.clauses.push(Clause {
            literals: start..start + literals.len() as u32,
            glue,
            was_used: true,
        });
        literals
            .iter()
            .zip(values)
            .for_each(|(literal, value)| self.watch(literal.variable, value, id));
        id
    }

    #[inline(always)]
    fn key(&self, variable: usize, value: usize) -> usize {
        variable.min(self.squares) * self.squares
            + 2 * variable.saturating_sub(self.squares)
            + value
    }

    #[inline(always)]
    fn watch(&mut self, variable: usize, value: usize, clause: u32) {
        let key = self.key(variable, value);
        if self.lists[key] == 0 {
            self.watchers.push(Vec::new());
            self.lists[key] = self.watchers.len() as u32;
        }
        self.watchers[self.lists[key] as usize - 1].push(clause);
        self.watched[variable].insert(value);
    }

    /// Shows the watchers the events that they have not seen. Returns whether that caused any.
    #[inline(always)]
    pub fn propagate(&mut self, state: &mut State<W>) -> Result<bool, Conflict> {
        let before = state.trail.len();
        while !self.watched.is_empty()
            && let Some(event) = state.trail.get(self.seen)
        {
            let variable = usize::from(event.variable);
            self.seen += 1;
            for value in event.removed & self.watched[variable] {
                self.visit_watchers(variable, value, state)?;
            }
        }
        Ok(state.trail.len() > before)
    }

    #[inline(always)]
    fn visit_watchers(
        &mut self,
        variable: usize,
        value: usize,
        state: &mut State<W>,
    ) -> Result<(), Conflict> {
        let list = self.lists[self.key(variable, value)] as usize - 1;
        let (mut watchers, mut result) = (std::mem::take(&mut self.watchers[list]), Ok(()));
        let mut kept = 0;
        for index in 0..watchers.len() {
            let clause = watchers[index];
            let Range { start, end } = self.store.clauses[clause as usize].literals;
            let literals = &mut self.store.literals[start as usize..end as usize];
            let mine = usize::from(literals[0].variable != variable);
            let other = literals[1 - mine];
            if result.is_ok() && !(state.domains[other.variable] - other.values).is_empty() {
                let is_possible =
                    |literal: &Literal<W>| literal.values.meets(state.domains[literal.variable]);
                let next = if is_possible(&literals[mine]) {
                    Some(mine)
                } else {
                    literals[2..].iter().position(is_possible).map(|at| at + 2)
                };
                if let Some(next) = next {
                    literals.swap(mine, next);
                    let Literal { variable, values } = literals[mine];
                    self.watch(
                        variable,
                        (values & state.domains[variable]).first().unwrap_or(0),
                        clause,
                    );
                    continue;
                }
                result = state.restrict(other.variable, other.values, Reason::Clause(clause));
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

    /// Forgets about half of the clauses, keeping those with little glue or recent use.
    pub fn thin_out(&mut self, state: &mut State<W>) -> Result<(), Conflict> {
        let mut store = std::mem::take(&mut self.store);
        store.clauses.sort_by_key(|clause| {
            (clause.glue > 2, !clause.was_used, clause.glue, clause.literals.len())
        });
        store.clauses.truncate(store.clauses.len() / 2);
        self.load(&store, state)?;
        self.store.clauses.iter_mut().for_each(|clause| clause.was_used = false);
        Ok(())
    }

    /// Replaces the clauses by those of `store` that still say something. No decision may be
    /// standing, and the state's roots must be up to date.
    pub fn load(&mut self, store: &Store<W>, state: &mut State<W>) -> Result<(), Conflict> {
        self.store = Store::default();
        self.watchers.iter_mut().for_each(Vec::clear);
        let mut literals = Vec::new();
        for clause in &store.clauses {
            let whole =
                &store.literals[clause.literals.start as usize..clause.literals.end as usize];
            if whole
                .iter()
                .any(|literal| (state.roots[literal.variable] - literal.values).is_empty())
            {
                continue;
            }
            literals.clear();
            literals.extend(whole.iter().map(|&Literal { variable, values }| Literal {
                variable,
                values: values & state.roots[variable],
            }));
            literals.retain(|literal| !literal.values.is_empty());
            match literals[..] {
                [a, b, ..] => {
                    let id = self.push(
                        &literals,
                        [a, b].map(|literal| literal.values.first().unwrap_or(0)),
                        clause.glue,
                        state,
                    );
                    self.store.clauses[id as usize].was_used = clause.was_used;
                }
                [only] => state.restrict(only.variable, only.values, Reason::Assumed)?,
                [] => return Err(Conflict::Emptied),
            }
        }
        Ok(())
    }
}
