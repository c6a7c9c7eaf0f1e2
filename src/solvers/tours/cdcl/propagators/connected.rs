//! The connectivity propagator: the edges that may still be used must connect the graph. A cut
//! gives the conflict. This also refutes subtours, since a cycle's vertices lose all their other
//! edges.

use crate::board::Bits;
use crate::solvers::tours::cdcl::model::{Literal, USED, Values};
use crate::solvers::tours::cdcl::propagator::{Past, Propagator};
use crate::solvers::tours::cdcl::trail::{Conflict, PropagatorId, State};
use crate::solvers::tours::instance::Vertex;

pub(super) struct Connected;

impl<const W: usize> Propagator<W> for Connected {
    fn propagate(&self, state: &mut State<W>, _: PropagatorId) -> Result<(), Conflict<W>> {
        let all = Bits::<W, Vertex>::below(state.slots.len());
        let mut unseen = all;
        let mut smallest = all;
        let mut stack = Vec::with_capacity(all.len());
        while let Some(seed) = unseen.first() {
            let before = unseen;
            unseen.remove(seed);
            stack.push(seed);
            while let Some(vertex) = stack.pop() {
                let links = &state.model.links[vertex];
                for next in state.slots[vertex].open.into_iter().map(|slot| links[slot].to) {
                    if unseen.contains(next) {
                        unseen.remove(next);
                        stack.push(next);
                    }
                }
            }
            smallest = std::cmp::min_by_key(smallest, before - unseen, |part| part.len());
        }
        if smallest == all {
            return Ok(());
        }
        let links = smallest.into_iter().flat_map(|vertex| &state.model.links[vertex]);
        let cut = links.filter(|link| !smallest.contains(link.to));
        Err(Conflict::Violated(
            cut.map(|link| Literal { variable: link.edge, values: Bits::single(USED) }).collect(),
        ))
    }

    fn explain(&self, _: &mut Past<W>, _: Values<W>, _: u16) {
        unreachable!("it removes no value")
    }
}
