//! The bounds propagator for sums and counts. A vertex holds at most the total less the others'
//! minima, and at least the total less their maxima.

use crate::board::Bits;
use crate::puzzle::Measure;
use crate::solvers::tours::cdcl::model::{Literal, Model, Values, Variable};
use crate::solvers::tours::cdcl::propagator::{Past, Propagator};
use crate::solvers::tours::cdcl::trail::{Conflict, PropagatorId, Reason, State};
use crate::solvers::tours::instance::{Total, Vertex};

/// The payload is twice the total, and one more if it was the lower bound that removed values.
pub(super) struct Totals(pub Vec<Total>);

/// One half of a total, as "these costs add up to no more than the budget". A cost is a vertex's
/// worth for the upper half, and minus that for the lower.
#[derive(Clone, Copy)]
struct Limit<'a, const W: usize> {
    model: &'a Model<W>,
    measure: Measure,
    is_lower: bool,
}

impl<const W: usize> Limit<'_, W> {
    #[inline(always)]
    fn signed(self, worth: usize) -> isize {
        if self.is_lower { -(worth as isize) } else { worth as isize }
    }

    #[inline(always)]
    fn least_cost(self, values: Values<W>) -> isize {
        let numbers = values & self.model.all;
        let extreme = match self.is_lower {
            true => numbers.last(),
            false => numbers.when(numbers == values).first(),
        };
        self.signed(extreme.map_or(0, |number| self.measure.worth(number)))
    }

    /// The values that cost no more than `cost`.
    #[inline(always)]
    fn within(self, cost: isize) -> Values<W> {
        let Model { all, skipped, .. } = *self.model;
        let worth_at_most = |worth: isize| match self.measure {
            _ if worth < 0 => Bits::EMPTY,
            Measure::Sums => skipped | Bits::below((worth as usize).min(64 * W)) & all,
            Measure::Counts => skipped | all.when(worth > 0),
        };
        if self.is_lower { (all | skipped) - worth_at_most(-cost - 1) } else { worth_at_most(cost) }
    }
}

impl<const W: usize> Propagator<W> for Totals {
    fn propagate(&self, state: &mut State<W>, me: PropagatorId) -> Result<(), Conflict<W>> {
        for (index, Total { vertices, measure, total }) in self.0.iter().enumerate() {
            for is_lower in [false, true] {
                let limit = Limit { model: state.model, measure: *measure, is_lower };
                let spent = vertices.iter().map(|&vertex| limit.least_cost(state.numbers(vertex)));
                let slack = limit.signed(*total) - spent.sum::<isize>();
                if slack >= measure.worth(state.model.last_number) as isize {
                    continue;
                }
                let reason = Reason::Propagated(me, 2 * index as u16 + u16::from(is_lower));
                for &vertex in vertices {
                    let values = limit.within(limit.least_cost(state.numbers(vertex)) + slack);
                    state.restrict(Literal { variable: vertex.into(), values }, reason)?;
                }
            }
        }
        Ok(())
    }

    /// The others may have cost more than was needed to remove `values`. That surplus generalises
    /// the reason: first by leaving vertices out, then by weaker bounds.
    fn explain(&self, past: &mut Past<W>, values: Values<W>, payload: u16) {
        let Total { vertices, measure, total } = &self.0[usize::from(payload / 2)];
        let state = past.state;
        let limit = Limit { model: state.model, measure: *measure, is_lower: payload % 2 == 1 };
        let others = vertices.iter().filter(|vertex| past.event().variable != vertex.index());
        let costs = |&vertex: &Vertex| {
            let root = limit.least_cost(state.roots[Variable::from(vertex)]);
            let cost = limit.least_cost(past.domain(vertex));
            (cost - root, cost, vertex)
        };
        let mut costs: Vec<_> = others.map(costs).collect();
        let spent =
            costs.iter().map(|&(_, cost, _)| cost).sum::<isize>() + limit.least_cost(values);
        let mut surplus = spent - limit.signed(*total) - 1;
        debug_assert!(surplus >= 0, "the removed values break the limit");
        costs.sort_unstable();
        for (rise, cost, vertex) in costs {
            let relief = rise.min(surplus);
            surplus -= relief;
            past.add_reason(vertex, limit.within(cost - relief - 1));
        }
    }
}
