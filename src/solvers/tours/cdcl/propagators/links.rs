//! The propagator for links, which are edges that the puzzle says the path takes.

use crate::board::Bits;
use crate::solvers::tours::cdcl::model::{Literal, USED, Values};
use crate::solvers::tours::cdcl::propagator::{Past, Propagator};
use crate::solvers::tours::cdcl::trail::{Conflict, PropagatorId, Reason, State};
use crate::solvers::tours::instance::Vertex;

pub(super) struct Links(pub Vec<[Vertex; 2]>);

impl<const W: usize> Propagator<W> for Links {
    /// It acts only at level 0, which is never undone.
    fn propagate(&self, state: &mut State<W>, me: PropagatorId) -> Result<(), Conflict<W>> {
        for &[a, b] in self.0.iter().take(if state.levels.is_empty() { usize::MAX } else { 0 }) {
            let variable = state.model.edge(a, b).ok_or(Conflict::Violated(Vec::new()))?;
            let used = Literal { variable, values: Bits::single(USED) };
            state.restrict(used, Reason::Propagated(me, 0))?;
        }
        Ok(())
    }

    fn explain(&self, _: &mut Past<W>, _: Values<W>, _: u16) {}
}
