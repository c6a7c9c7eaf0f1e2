//! Unit propagation of the learnt clauses, by two watched literals.
//!
//! A literal is a set of values. A clause watches one 64-bit word of each of its first two, and the
//! watch holds a copy of that word. While a value of each is possible the clause can force nothing,
//! so most removals are passed over without reading it.

use index_vec::{IndexVec, index_vec};

use super::database::{Database, Merit};
use super::model::{Literal, Variable};
use super::trail::{ClauseId, Conflict, Event, Reason, State};
use crate::solvers::tours::instance::Number;

/// A conflict clause, whose first literal is the only one left possible at `level`.
pub(super) struct Learnt<const W: usize> {
    pub literals: Vec<Literal<W>>,
    pub level: usize,
    /// The value of the second literal that was lost last.
    pub second_watch: Option<Number>,
    pub glue: u16,
}

#[derive(Clone, Copy)]
struct Watch {
    values: u64,
    clause: ClauseId,
}

#[derive(Clone, Default)]
pub(super) struct Clauses<const W: usize> {
    pub database: Database<W>,
    /// For each variable and word of its values. Empty until there is a clause.
    watches: IndexVec<Variable, [Vec<Watch>; W]>,
    /// How much of the trail the watches have seen.
    pub seen: usize,
}

/// A value of the literal that is still possible.
#[inline(always)]
fn witness<const W: usize>(literal: &Literal<W>, state: &State<W>) -> Option<Number> {
    (literal.values & state.domains[literal.variable]).first()
}

impl<const W: usize> Clauses<W> {
    /// Adds a clause, and gives the reason of its first literal. The state is at the clause's
    /// level.
    pub fn add(&mut self, learnt: &Learnt<W>, state: &State<W>) -> Reason {
        let Some(second) = learnt.second_watch else { return Reason::Assumed };
        let first = witness(&learnt.literals[0], state).expect("the UIP was lost at a later level");
        Reason::Clause(self.push(&learnt.literals, [first, second], Merit::new(learnt.glue), state))
    }

    fn push(
        &mut self,
        literals: &[Literal<W>],
        watched: [Number; 2],
        merit: Merit,
        state: &State<W>,
    ) -> ClauseId {
        if self.watches.is_empty() {
            self.watches = index_vec![[const { Vec::new() }; W]; state.domains.len()];
        }
        let clause = self.database.push(literals, merit);
        for (literal, value) in literals.iter().zip(watched) {
            watch(&mut self.watches, literal, value, clause);
        }
        clause
    }

    /// Visits the watches that the removals since the last call left with no value.
    pub fn propagate(&mut self, state: &mut State<W>) -> Result<(), Conflict<W>> {
        if self.watches.is_empty() { Ok(()) } else { propagate_events(self, state) }
    }

    /// Moves a watch of `variable` to a value that is possible, and returns true; or else makes the
    /// clause's other watched literal true.
    #[inline(always)]
    fn visit(
        &mut self,
        variable: Variable,
        clause: ClauseId,
        state: &mut State<W>,
    ) -> Result<bool, Conflict<W>> {
        let literals = self.database.literals_mut(clause);
        let mine = usize::from(literals[0].variable != variable);
        let other = literals[1 - mine];
        if (state.domains[other.variable] - other.values).is_empty() {
            return Ok(false);
        }
        for next in std::iter::once(mine).chain(2..literals.len()) {
            if literals[next].values.meets(state.domains[literals[next].variable]) {
                let value = witness(&literals[next], state).expect("it is possible");
                literals.swap(mine, next);
                watch(&mut self.watches, &literals[mine], value, clause);
                return Ok(true);
            }
        }
        state.restrict(other, Reason::Clause(clause)).map(|()| false)
    }

    pub fn clear(&mut self) {
        self.database = Database::default();
        self.watches.iter_mut().flatten().for_each(Vec::clear);
    }

    /// Adds the clauses of `database`, simplified by the root domains.
    pub fn load(
        &mut self,
        database: &Database<W>,
        state: &mut State<W>,
    ) -> Result<(), Conflict<W>> {
        assert!(state.trail.is_empty(), "the watches must be shown all that the roots do not say");
        let mut literals = Vec::new();
        for (whole, merit) in database.clauses() {
            let roots = &state.roots;
            if whole.iter().any(|literal| (roots[literal.variable] - literal.values).is_empty()) {
                continue;
            }
            let narrowed =
                |&it: &Literal<W>| Literal { values: it.values & roots[it.variable], ..it };
            literals.clear();
            literals.extend(whole.iter().map(narrowed).filter(|it| !it.values.is_empty()));
            match literals[..] {
                [a, b, ..] => {
                    let watched = [a, b].map(|it| it.values.first().expect("it is not empty"));
                    self.push(&literals, watched, merit, state);
                }
                [only] => state.restrict(only, Reason::Assumed)?,
                [] => return Err(Conflict::Violated(Vec::new())),
            }
        }
        Ok(())
    }
}

/// Watches the word of `literal` that has `value`.
#[inline(always)]
fn watch<const W: usize>(
    watches: &mut IndexVec<Variable, [Vec<Watch>; W]>,
    literal: &Literal<W>,
    value: Number,
    clause: ClauseId,
) {
    let word = value.index() / 64;
    watches[literal.variable][word].push(Watch { values: literal.values.word(word), clause });
}

#[cfg_attr(
    not(debug_assertions),
    multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))
)]
fn propagate_events<const W: usize>(
    clauses: &mut Clauses<W>,
    state: &mut State<W>,
) -> Result<(), Conflict<W>> {
    while let Some(&Event { variable, removed, .. }) = state.trail.get(clauses.seen) {
        clauses.seen += 1;
        for word in (0..W).filter(|&word| removed.word(word) != 0) {
            let removed = removed.word(word);
            let left = state.domains[variable].word(word);
            let is_due = |watch: &Watch| (watch.values & left == 0) & (watch.values & removed != 0);
            // It goes backwards, so that the watch that fills a gap has been seen.
            let mut end = clauses.watches[variable][word].len();
            while let Some(index) = clauses.watches[variable][word][..end].iter().rposition(is_due)
            {
                let clause = clauses.watches[variable][word][index].clause;
                if clauses.visit(variable, clause, state)? {
                    clauses.watches[variable][word].swap_remove(index);
                }
                end = index;
            }
        }
    }
    Ok(())
}
