//! A proof checker for debug builds: it derives every reason and learnt clause again by propagation
//! from the root domains, and panics if one does not follow.

use super::database::Database;
use super::model::Literal;
use super::propagator::Propagators;
use super::trail::{ClauseId, Conflict, Reason, State};
use crate::board::Bits;

pub(super) struct Audit<'a, const W: usize> {
    root: State<'a, W>,
    propagators: &'a Propagators<W>,
}

impl<'a, const W: usize> Audit<'a, W> {
    /// `None` in a release build.
    pub fn new(state: &State<'a, W>, propagators: &'a Propagators<W>) -> Option<Self> {
        cfg!(debug_assertions).then(|| {
            let mut root = state.clone();
            root.backtrack(0);
            Self { root, propagators }
        })
    }

    /// With `lost` gone, what gave `reason` must on its own refute `removed`.
    pub fn check_reason(&mut self, reason: Reason, removed: Literal<W>, lost: &[Literal<W>]) {
        let kept = Literal { values: Bits::FULL - removed.values, ..removed };
        let propagators = self.propagators;
        let is_refuted = self.refutes(&[lost, &[kept]].concat(), |state| match reason {
            Reason::Propagated(id, _) => propagators[id].propagate(state, id),
            _ => Ok(()),
        });
        assert!(is_refuted, "a reason does not imply its event");
    }

    /// Reverse unit propagation: with the clause false, the rules and its antecedents must
    /// conflict.
    pub fn check_clause(
        &mut self,
        clause: &[Literal<W>],
        antecedents: &[ClauseId],
        database: &Database<W>,
    ) {
        let propagators = self.propagators;
        let is_refuted = self.refutes(clause, |state| {
            for &antecedent in antecedents {
                let literals = database.literals(antecedent).iter();
                let mut possible =
                    literals.filter(|it| it.values.meets(state.domains[it.variable]));
                match (possible.next(), possible.next()) {
                    (None, _) => return Err(Conflict::Wipeout),
                    (Some(&only), None) => state.restrict(only, Reason::Assumed)?,
                    _ => {}
                }
            }
            propagators.iter_enumerated().try_for_each(|(id, it)| it.propagate(state, id))
        });
        assert!(is_refuted, "a learnt clause does not follow from its antecedents");
    }

    /// Whether repeating `propagate` meets a conflict once all the literals are false.
    fn refutes(
        &mut self,
        literals: &[Literal<W>],
        propagate: impl Fn(&mut State<W>) -> Result<(), Conflict<W>>,
    ) -> bool {
        let state = &mut self.root;
        state.levels.push(state.trail.len());
        let mut settle = || {
            for &Literal { variable, values } in literals {
                state
                    .restrict(Literal { variable, values: Bits::FULL - values }, Reason::Assumed)?;
                state
                    .model
                    .vertex(variable)
                    .into_iter()
                    .for_each(|vertex| state.stale.insert(vertex));
            }
            let mut before = usize::MAX;
            while std::mem::replace(&mut before, state.trail.len()) != state.trail.len() {
                propagate(state)?;
            }
            Ok::<(), Conflict<W>>(())
        };
        let is_refuted = settle().is_err();
        state.backtrack(0);
        is_refuted
    }
}
