//! The propagator for Zip's waypoints: each one's number exceeds that of the one before by at least
//! the distance between them.

use crate::board::Bits;
use crate::solvers::tours::cdcl::model::{Literal, Values};
use crate::solvers::tours::cdcl::propagator::{Past, Propagator};
use crate::solvers::tours::cdcl::trail::{Conflict, PropagatorId, Reason, State};
use crate::solvers::tours::instance::{Instance, Vertex, VertexSet};

/// The payload is twice the leg that was used, and one more if it was used backwards.
pub(super) struct Waypoints(Vec<Leg>);

struct Leg {
    from: Vertex,
    to: Vertex,
    /// The fewest steps that pass no other waypoint.
    steps: usize,
}

impl Waypoints {
    pub fn new(instance: &Instance, stops: &[Vertex]) -> Self {
        let all: VertexSet = stops.iter().copied().collect();
        let leg = |pair: &[Vertex]| {
            let distances = instance.graph.distances(pair[0], &|vertex| !all.contains(vertex));
            Leg { from: pair[0], to: pair[1], steps: distances[pair[1]].unwrap_or(instance.length) }
        };
        Self(stops.windows(2).map(leg).collect())
    }
}

impl<const W: usize> Propagator<W> for Waypoints {
    fn propagate(&self, state: &mut State<W>, me: PropagatorId) -> Result<(), Conflict<W>> {
        let all = state.model.all;
        let keep = |state: &mut State<W>, vertex: Vertex, values, payload: usize| {
            let literal = Literal { variable: vertex.into(), values: values & all };
            state.restrict(literal, Reason::Propagated(me, payload as u16))
        };
        for (index, leg) in self.0.iter().enumerate() {
            let first = state.numbers(leg.from).first().expect("no domain is empty");
            let least = (first.index() + leg.steps).min(64 * W);
            keep(state, leg.to, Bits::FULL - Bits::below(least), 2 * index)?;
        }
        for (index, leg) in self.0.iter().enumerate().rev() {
            let last = state.numbers(leg.to).last().expect("no domain is empty");
            let room = (last.index() + 1).saturating_sub(leg.steps);
            keep(state, leg.from, Bits::below(room), 2 * index + 1)?;
        }
        Ok(())
    }

    fn explain(&self, past: &mut Past<W>, values: Values<W>, payload: u16) {
        let leg = &self.0[usize::from(payload / 2)];
        let all = past.state.model.all;
        // That a waypoint is not skipped needs no reason.
        let Some((least, most)) = (values & all).first().zip((values & all).last()) else { return };
        if payload.is_multiple_of(2) {
            past.add_reason(leg.from, Bits::below((most.index() + 1).saturating_sub(leg.steps)));
        } else {
            past.add_reason(leg.to, all - Bits::below((least.index() + leg.steps).min(64 * W)));
        }
    }
}
