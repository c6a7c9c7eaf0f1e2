//! The all-different propagators, by naked and hidden singles: each number is on exactly one
//! vertex.

use crate::board::Bits;
use crate::solvers::tours::cdcl::model::{Literal, Values};
use crate::solvers::tours::cdcl::propagator::{Past, Propagator};
use crate::solvers::tours::cdcl::trail::{Conflict, PropagatorId, Reason, State};
use crate::solvers::tours::instance::{Number, Vertex};

/// A placed number leaves all other vertices. The payload is the vertex that has it.
pub(super) struct Distinct;

impl<const W: usize> Propagator<W> for Distinct {
    fn propagate(&self, state: &mut State<W>, me: PropagatorId) -> Result<(), Conflict<W>> {
        if state.newly_fixed.is_empty() { Ok(()) } else { take_numbers(state, me) }
    }

    fn explain(&self, past: &mut Past<W>, values: Values<W>, holder: u16) {
        past.add_reason(Vertex::from_raw(holder), Bits::FULL - values);
    }
}

#[cfg_attr(
    not(debug_assertions),
    multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))
)]
fn take_numbers<const W: usize>(state: &mut State<W>, me: PropagatorId) -> Result<(), Conflict<W>> {
    while let Some(holder) = state.newly_fixed.pop_first() {
        let taken = state.numbers(holder);
        let Some(number) = (taken & state.model.all).first() else { continue };
        for other in state.model.candidates[number] - Bits::single(holder) {
            if state.numbers(other).contains(number) {
                state.remove_numbers(other, taken, Reason::Propagated(me, holder.raw()))?;
            }
        }
    }
    Ok(())
}

/// A number with one vertex left takes it. The payload is that number.
pub(super) struct Cover;

impl<const W: usize> Propagator<W> for Cover {
    fn propagate(&self, state: &mut State<W>, me: PropagatorId) -> Result<(), Conflict<W>> {
        place_numbers(state, me)
    }

    fn explain(&self, past: &mut Past<W>, _: Values<W>, number: u16) {
        let number = Number::from_raw(number);
        let holder = past.event().variable;
        past.also_refuted = Bits::FULL - Bits::single(number);
        for other in past.state.model.candidates[number] {
            if holder != other.index() {
                past.add_reason(other, Bits::single(number));
            }
        }
    }
}

#[cfg_attr(
    not(debug_assertions),
    multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))
)]
fn place_numbers<const W: usize>(
    state: &mut State<W>,
    me: PropagatorId,
) -> Result<(), Conflict<W>> {
    let model = state.model;
    let mut once = Bits::EMPTY;
    let mut twice = state.model.skipped;
    for &numbers in &state.domains.raw[..model.numbers.len()] {
        twice |= once & numbers;
        once |= numbers;
    }
    if let Some(number) = (model.all - once).first() {
        let literal =
            |vertex: Vertex| Literal { variable: vertex.into(), values: Bits::single(number) };
        return Err(Conflict::Violated(
            model.candidates[number].into_iter().map(literal).collect(),
        ));
    }
    for vertex in model.numbers.indices() {
        let numbers = state.numbers(vertex);
        if !(numbers - twice).is_empty() & numbers.has_several()
            && let Some(number) = (numbers - twice).first()
        {
            let others = numbers - Bits::single(number);
            state.remove_numbers(vertex, others, Reason::Propagated(me, number.raw()))?;
        }
    }
    Ok(())
}
