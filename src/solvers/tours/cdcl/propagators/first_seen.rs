//! The propagator for "first number seen" clues: along a line of sight, only skipped vertices come
//! before that number.

use crate::board::Bits;
use crate::solvers::tours::cdcl::model::{Literal, Values};
use crate::solvers::tours::cdcl::propagator::{Past, Propagator};
use crate::solvers::tours::cdcl::trail::{Conflict, PropagatorId, Reason, State};
use crate::solvers::tours::instance::{Number, Vertex};

/// Each line, nearest vertex first, and its number. The payload is the line.
pub(super) struct FirstSeen(pub Vec<(Vec<Vertex>, Number)>);

impl<const W: usize> Propagator<W> for FirstSeen {
    fn propagate(&self, state: &mut State<W>, me: PropagatorId) -> Result<(), Conflict<W>> {
        let skipped = state.model.skipped;
        for (index, (line, number)) in self.0.iter().enumerate() {
            let seen = Bits::single(*number);
            let reason = Reason::Propagated(me, index as u16);
            let mut may_be_past = false;
            let mut is_hidden = false;
            for &vertex in line {
                // Until the number may have come, no other can. Behind a visited vertex, it cannot.
                let values = (skipped | seen | Bits::FULL.when(may_be_past)) - seen.when(is_hidden);
                state.restrict(Literal { variable: vertex.into(), values }, reason)?;
                may_be_past |= state.numbers(vertex).meets(seen);
                is_hidden |= !state.numbers(vertex).meets(skipped);
            }
        }
        Ok(())
    }

    fn explain(&self, past: &mut Past<W>, values: Values<W>, line: u16) {
        let (line, number) = &self.0[usize::from(line)];
        let skipped = past.state.model.skipped;
        let here = past.event().variable;
        let seen = Bits::single(*number);
        let nearer = line.iter().copied().take_while(|vertex| here != vertex.index());
        if values.meets(seen) {
            let screen = nearer.clone().find(|&vertex| !past.domain(vertex).meets(skipped));
            past.add_reason(screen.expect("a visited vertex hid the number"), skipped);
        }
        if values != seen {
            nearer.for_each(|vertex| past.add_reason(vertex, seen));
        }
    }
}
