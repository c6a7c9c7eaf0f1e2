//! The propagator that ties numbers to edges. Consecutive numbers are joined by an edge, so a
//! vertex has two used edges, or one if the path ends there, or none if it is skipped.

use crate::board::Bits;
use crate::solvers::tours::cdcl::model::{Link, UNUSED, USED, Values, Variable};
use crate::solvers::tours::cdcl::options::MAX_EVENTS_PER_CALL;
use crate::solvers::tours::cdcl::propagator::{Past, Propagator};
use crate::solvers::tours::cdcl::trail::{Conflict, PropagatorId, Reason, Slots, State};
use crate::solvers::tours::instance::{Number, Vertex};

/// The payload is the vertex that was being revised.
pub(super) struct Steps;

impl<const W: usize> Propagator<W> for Steps {
    fn propagate(&self, state: &mut State<W>, me: PropagatorId) -> Result<(), Conflict<W>> {
        revise_stale(state, me)
    }

    fn explain(&self, past: &mut Past<W>, values: Values<W>, vertex: u16) {
        let model = past.state.model;
        let vertex = Vertex::from_raw(vertex);
        let links = &model.links[vertex];
        if model.vertex(past.event().variable).is_some() {
            explain_unsupported(past, vertex, values);
        } else if values.contains(USED) {
            add_edge_reasons(past, links, UNUSED, 2);
        } else {
            let needs_two = links.len() - add_edge_reasons(past, links, USED, links.len()) > 1;
            past.add_reason(vertex, model.skipped | (model.first | model.last).when(needs_two));
        }
    }
}

/// It returns as soon as a vertex is fixed, since taking that number off the others is cheaper.
#[cfg_attr(
    not(debug_assertions),
    multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))
)]
fn revise_stale<const W: usize>(state: &mut State<W>, me: PropagatorId) -> Result<(), Conflict<W>> {
    let before = state.trail.len();
    while state.trail.len() == before
        || (state.newly_fixed.is_empty() && state.trail.len() < before + MAX_EVENTS_PER_CALL)
    {
        match state.round.pop_first() {
            Some(vertex) => revise(state, vertex, Reason::Propagated(me, vertex.raw()))?,
            None if state.stale.is_empty() => break,
            None => state.round = state.stale,
        }
    }
    Ok(())
}

/// A number has the one before it and the one after it on two different neighbours, and these
/// include the far end of each edge that is known to be used.
#[inline(always)]
fn supported<const W: usize>(state: &State<W>, vertex: Vertex) -> Values<W> {
    let model = state.model;
    let Slots { open, forced } = state.slots[vertex];
    let links = &model.links[vertex];
    let ends = model.first | model.last;
    let [mut near, mut once, mut twice] = [Bits::EMPTY; 3];
    for slot in open {
        let neighbour = links[slot].to;
        near |= state.numbers(neighbour);
        twice |= once & state.beside[neighbour];
        once |= state.beside[neighbour];
    }
    let mut supported =
        (model.after(near) | model.first) & (model.before(near) | model.last) & (twice | ends)
            | model.skipped;
    for slot in forced {
        supported &= state.beside[links[slot].to];
    }
    supported - ends.when(forced.has_several())
}

#[inline(always)]
fn revise<const W: usize>(
    state: &mut State<W>,
    vertex: Vertex,
    reason: Reason,
) -> Result<(), Conflict<W>> {
    let model = state.model;
    let unsupported = state.numbers(vertex) - supported(state, vertex);
    if !unsupported.is_empty() {
        state.remove_numbers(vertex, unsupported, reason)?;
    }
    state.stale.remove(vertex);

    let Slots { open, forced } = state.slots[vertex];
    let needs = if state.numbers(vertex).meets(model.first | model.last) { 1 } else { 2 };
    let needs = if state.numbers(vertex).meets(model.skipped) { 0 } else { needs };
    let (slots, used) = match forced.has_several() {
        true => (open - forced.into_iter().take(2).collect(), false),
        false => ((open - forced).when(open.len() <= needs), true),
    };
    for slot in slots {
        state.set_edge(model.links[vertex][slot].edge, used, reason)?;
    }
    Ok(())
}

#[inline(always)]
fn lacked<const W: usize>(past: &Past<W>, link: &Link, value: Number) -> bool {
    !past.state.domains[link.edge].contains(value) && !past.domain(link.edge).contains(value)
}

/// Gives as reasons the first `most` edges that lacked `value`, and returns how many that was.
#[inline(always)]
fn add_edge_reasons<const W: usize>(
    past: &mut Past<W>,
    links: &[Link],
    value: Number,
    most: usize,
) -> usize {
    let mut added = 0;
    for link in links {
        if added < most && lacked(past, link, value) {
            past.add_reason(link.edge, Bits::single(value));
            added += 1;
        }
    }
    added
}

#[cfg_attr(
    not(debug_assertions),
    multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))
)]
fn explain_unsupported<const W: usize>(past: &mut Past<W>, vertex: Vertex, mut numbers: Values<W>) {
    let model = past.state.model;
    let mut used = 0;
    let links = &model.links[vertex];
    let ends = model.first | model.last;
    // A used edge gives the shortest reason, so it goes first.
    for link in past.state.slots[vertex].forced.into_iter().map(|slot| &links[slot]) {
        if lacked(past, link, UNUSED) {
            let supported = model.beside(past.domain(link.to));
            let mut barred = numbers - supported;
            barred |= (past.wanted - supported - past.also_refuted).when(!barred.is_empty());
            past.also_refuted |= barred;
            past.add_reason(link.edge, Bits::single(UNUSED).when(!barred.is_empty()));
            past.add_reason(link.to, model.beside(barred));
            (numbers, used) = (numbers - barred, used + 1);
        }
    }
    if used > 1 && numbers.meets(ends) {
        add_edge_reasons(past, links, UNUSED, 2);
        numbers -= ends;
    }
    if numbers.is_empty() {
        return;
    }
    let mut near = Bits::EMPTY;
    let mut cut = Bits::<1>::EMPTY;
    for (slot, link) in links.iter().enumerate() {
        if lacked(past, link, USED) { cut.insert(slot) } else { near |= past.domain(link.to) }
    }
    // What the neighbours would need to hold. The rest have both their numbers on one neighbour.
    let has_before = numbers & (model.after(near) | model.first);
    let has_after = model.before(near) | model.last;
    let wanted = model.before(numbers - has_before)
        | model.after(has_before - has_after)
        | model.beside(has_before & has_after);
    for (slot, link) in links.iter().enumerate() {
        if wanted.meets(past.state.roots[Variable::from(link.to)]) {
            let held = past.domain(link.to);
            match cut.contains(slot) && wanted.meets(held) {
                true => past.add_reason(link.edge, Bits::single(USED)),
                false => past.add_reason(link.to, wanted - held),
            }
        }
    }
}
