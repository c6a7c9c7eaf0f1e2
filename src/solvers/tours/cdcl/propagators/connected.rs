//! The connectivity propagator, on the edges that may still be used. They must connect the graph,
//! which also refutes subtours, since a cycle's vertices lose all their other edges. A part that
//! hangs on one vertex must hold an end of the tour, and a bridge must be used. One depth-first
//! search finds all three (Hopcroft and Tarjan, 1973).

use index_vec::{IndexVec, index_vec};

use crate::board::Bits;
use crate::solvers::tours::cdcl::model::{Link, Literal, Model, UNUSED, USED, Values};
use crate::solvers::tours::cdcl::propagator::{Past, Propagator};
use crate::solvers::tours::cdcl::trail::{Conflict, PropagatorId, Reason, State};
use crate::solvers::tours::instance::Vertex;

type Part<const W: usize> = Bits<W, Vertex>;

pub(super) struct Connected;

/// A vertex on the depth-first search's stack.
struct Frame {
    vertex: Vertex,
    /// The links that are yet to be followed.
    slots: Bits<1>,
    /// The earliest vertex that its subtree has an edge to, but for the edge to its parent.
    low: usize,
}

impl<const W: usize> Propagator<W> for Connected {
    fn propagate(&self, state: &mut State<W>, me: PropagatorId) -> Result<(), Conflict<W>> {
        const UNSEEN: usize = usize::MAX;
        let model = state.model;
        let ends = model.first | model.last;
        let all = Part::<W>::below(state.slots.len());
        let root = Vertex::new(0);
        let mut order = vec![root];
        let mut positions: IndexVec<Vertex, _> = index_vec![UNSEEN; state.slots.len()];
        positions[root] = 0;
        let mut stack = vec![Frame { vertex: root, slots: state.slots[root].open, low: 0 }];
        let mut bridges = Vec::new();
        while let Some(frame) = stack.last_mut() {
            if let Some(slot) = frame.slots.pop_first() {
                let Link { to, back, .. } = model.links[frame.vertex][slot];
                frame.low = frame.low.min(positions[to]);
                if positions[to] == UNSEEN {
                    positions[to] = order.len();
                    let slots = state.slots[to].open - Bits::single(back.into());
                    stack.push(Frame { vertex: to, slots, low: order.len() });
                    order.push(to);
                }
                continue;
            }
            let Frame { vertex, low, .. } = stack.pop().expect("it has a last frame");
            let Some(parent) = stack.last_mut() else { break };
            parent.low = parent.low.min(low);
            if low < positions[parent.vertex] {
                continue;
            }
            let part: Part<W> = order[positions[vertex]..].iter().copied().collect();
            let rest = all - part - Bits::single(parent.vertex);
            for (side, other) in [(part, rest), (rest, part)] {
                let has_end = side.into_iter().any(|it| state.numbers(it).meets(ends));
                if !has_end && !side.is_empty() && !other.is_empty() {
                    let end = |it: Vertex| Literal { variable: it.into(), values: ends };
                    let literals = cut(model, side, other).chain(side.into_iter().map(end));
                    return Err(Conflict::Violated(literals.collect()));
                }
            }
            if low > positions[parent.vertex] {
                bridges.extend(model.edge(parent.vertex, vertex));
            }
        }
        if order.len() < all.len() {
            let part: Part<W> = order.into_iter().collect();
            return Err(Conflict::Violated(cut(model, part, all - part).collect()));
        }
        bridges.retain(|&edge| state.domains[edge].contains(UNUSED));
        bridges
            .into_iter()
            .try_for_each(|edge| state.set_edge(edge, true, Reason::Propagated(me, 0)))
    }

    fn is_global(&self) -> bool {
        true
    }

    /// The reason for a bridge is that the other edges between its two sides were unused.
    fn explain(&self, past: &mut Past<W>, _: Values<W>, _: u16) {
        let model = past.state.model;
        let bridge = past.event().variable;
        let mut side = Part::<W>::single(model.ends(bridge)[0].vertex);
        let mut unexplored = side;
        while let Some(vertex) = unexplored.pop_first() {
            for link in model.links[vertex].iter().filter(|link| link.edge != bridge) {
                if !side.contains(link.to) && past.domain(link.edge).contains(USED) {
                    side.insert(link.to);
                    unexplored.insert(link.to);
                }
            }
        }
        for literal in cut(model, side, Bits::FULL - side).filter(|it| it.variable != bridge) {
            past.add_reason(literal.variable, literal.values);
        }
    }
}

/// For each edge between two parts, the literal that it is used.
fn cut<const W: usize>(
    model: &Model<W>,
    from: Part<W>,
    to: Part<W>,
) -> impl Iterator<Item = Literal<W>> {
    let links = from.into_iter().flat_map(|vertex| &model.links[vertex]);
    let crossing = links.filter(move |link| to.contains(link.to));
    crossing.map(|link| Literal { variable: link.edge, values: Bits::single(USED) })
}
