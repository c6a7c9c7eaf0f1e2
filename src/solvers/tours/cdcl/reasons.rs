//! Asks whatever made an event for its reason, on behalf of conflict analysis and minimisation.

use super::audit::Audit;
use super::database::Database;
use super::model::{Literal, Values};
use super::propagator::{Past, Propagators};
use super::trail::{ClauseId, Reason, State};
use crate::board::Bits;

pub(super) struct Reasons<'a, const W: usize> {
    pub state: &'a State<'a, W>,
    propagators: &'a Propagators<W>,
    database: &'a Database<W>,
    /// The clauses that have given a reason.
    pub antecedents: Vec<ClauseId>,
    audit: Option<Audit<'a, W>>,
}

impl<'a, const W: usize> Reasons<'a, W> {
    pub fn new(
        state: &'a State<'a, W>,
        propagators: &'a Propagators<W>,
        database: &'a Database<W>,
    ) -> Self {
        let audit = Audit::new(state, propagators);
        Self { state, propagators, database, antecedents: Vec::new(), audit }
    }

    /// Adds to `lost` the earlier removals that made the event at `position` remove `values`.
    /// Returns `values`, and those of `wanted` that the same removals rule out.
    #[inline(always)]
    pub fn explain(
        &mut self,
        position: usize,
        values: Values<W>,
        wanted: Values<W>,
        lost: &mut Vec<Literal<W>>,
    ) -> Values<W> {
        let state = self.state;
        let event = &state.trail[position];
        let variable = event.variable;
        let start = lost.len();
        let past = &mut Past { state, position, wanted, also_refuted: Bits::EMPTY, lost };
        match event.reason {
            Reason::Assumed => unreachable!("a decision is alone at the start of its level"),
            Reason::NotConsecutive => past.explain_not_consecutive(),
            Reason::Propagated(id, payload) => self.propagators[id].explain(past, values, payload),
            Reason::Clause(clause) => {
                self.antecedents.push(clause);
                for literal in self.database.literals(clause) {
                    match literal.variable == variable {
                        true => past.also_refuted = Bits::FULL - literal.values,
                        false => past.add_reason(literal.variable, literal.values),
                    }
                }
            }
        }
        let values = values | past.also_refuted & wanted;
        if let Some(audit) = self.audit.as_mut()
            && !matches!(event.reason, Reason::Clause(_))
        {
            audit.check_reason(event.reason, Literal { variable, values }, &lost[start..]);
        }
        values
    }

    /// In a debug build, checks that the clause follows from the reasons that were given.
    pub fn audit_clause(&mut self, literals: &[Literal<W>]) {
        if let Some(audit) = &mut self.audit {
            audit.check_clause(literals, &self.antecedents, self.database);
        }
    }
}
