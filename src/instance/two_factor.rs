//! The counting argument behind many impossible boards, such as Pósa's for closed knight's tours
//! with four rows, found by a flow instead of by insight.
//!
//! In a tour every square has two edges, if an open tour's ends are each joined to a token. So
//! each square can send two units along different edges and receive two. An edge that carries
//! nothing in any such flow is in no tour, and the remaining edges must still connect the board.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use petgraph::unionfind::UnionFind;

use super::{Graph, Vertex, VertexSet};

/// `ends` are where the path may start and end, unless it is closed.
pub(super) fn obstacle(graph: &Graph, ends: Option<[VertexSet; 2]>) -> Option<String> {
    let size = Some(graph.len()).filter(|&size| size > 2)?;
    let both_ways = |a: usize, b: usize| [(a, b), (b, a)];
    let mut arcs: Vec<_> =
        graph.edges().flat_map(|(a, b)| both_ways(a.index(), b.index())).collect();
    let (real_arcs, mut demands) = (arcs.len(), vec![2; size]);
    for candidates in ends.into_iter().flatten() {
        let token = demands.len();
        arcs.extend(candidates.into_iter().flat_map(|vertex| both_ways(vertex.index(), token)));
        demands.push(1);
    }

    let Some(flows) = Flow::saturating(&arcs, &demands) else {
        return Some("some squares compete for too few neighbours: they cannot all have a way in and a way out".to_owned());
    };

    let (sender, receiver) =
        (|vertex: usize| 2 * vertex as u32, |vertex: usize| 2 * vertex as u32 + 1);
    // Another flow uses an idle arc exactly if the arc lies on a cycle of the residual network.
    let residual = arcs.iter().zip(&flows).map(|(&(a, b), &flow)| {
        if flow { (receiver(b), sender(a)) } else { (sender(a), receiver(b)) }
    });
    let mut component = vec![0; 2 * demands.len()];
    for (id, nodes) in
        kosaraju_scc(&DiGraph::<(), ()>::from_edges(residual)).into_iter().enumerate()
    {
        nodes.into_iter().for_each(|node| component[node.index()] = id);
    }
    let mut parts = UnionFind::new(size);
    for (&(a, b), &flow) in arcs[..real_arcs].iter().zip(&flows) {
        if flow || component[sender(a) as usize] == component[receiver(b) as usize] {
            parts.union(a, b);
        }
    }
    let apart = (1..size).find(|&vertex| !parts.equiv(0, vertex))?;
    Some(format!(
        "some squares use up all the steps of their neighbours, and the steps that this allows do not connect {} to {}",
        graph.squares[Vertex::new(0)],
        graph.squares[Vertex::new(apart)]
    ))
}

/// Units on arcs, at most one on each. It is found by augmenting paths: a general maximum flow takes
/// several times as long, and every thread of a count waits for this.
struct Flow<'a> {
    /// Arcs `2i` and `2i + 1` are each other's reverse.
    arcs: &'a [(usize, usize)],
    leaving: Vec<Vec<usize>>,
    carries: Vec<bool>,
    /// The units that each vertex has yet to receive.
    room: Vec<u32>,
    is_seen: Vec<bool>,
}

impl<'a> Flow<'a> {
    /// Which arcs carry a unit, if each vertex can both send and receive its demand.
    fn saturating(arcs: &'a [(usize, usize)], demands: &[u32]) -> Option<Vec<bool>> {
        let mut leaving: Vec<_> = demands.iter().map(|_| Vec::with_capacity(10)).collect();
        arcs.iter().enumerate().for_each(|(arc, &(from, _))| leaving[from].push(arc));
        let (carries, is_seen) = (vec![false; arcs.len()], vec![false; demands.len()]);
        let mut flow = Self { arcs, leaving, carries, room: demands.to_vec(), is_seen };
        for (vertex, &units) in demands.iter().enumerate() {
            for _ in 0..units {
                flow.is_seen.fill(false);
                flow.send(vertex).then_some(())?;
            }
        }
        Some(flow.carries)
    }

    /// Sends one more unit from a vertex, if need be by having others send theirs elsewhere.
    fn send(&mut self, from: usize) -> bool {
        if std::mem::replace(&mut self.is_seen[from], true) {
            return false;
        }
        let has_room = |&&arc: &&usize| !self.carries[arc] && self.room[self.arcs[arc].1] > 0;
        if let Some(&arc) = self.leaving[from].iter().find(has_room) {
            self.carries[arc] = true;
            self.room[self.arcs[arc].1] -= 1;
            return true;
        }
        for at in 0..self.leaving[from].len() {
            let arc = self.leaving[from][at];
            if !self.carries[arc] && self.make_room(self.arcs[arc].1) {
                self.carries[arc] = true;
                return true;
            }
        }
        false
    }

    /// Has one of the vertices that send to this one send elsewhere.
    fn make_room(&mut self, to: usize) -> bool {
        for at in 0..self.leaving[to].len() {
            let arriving = self.leaving[to][at] ^ 1;
            if self.carries[arriving] && self.send(self.arcs[arriving].0) {
                self.carries[arriving] = false;
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use petgraph::algo::dinics;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn demands_are_met_exactly_when_a_maximum_flow_meets_them() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(0);
        let mut met = 0;
        for _ in 0..500 {
            let size = random.random_range(3..16);
            let demands: Vec<u32> = (0..size).map(|_| random.random_range(1..=2)).collect();
            let pairs = (0..size).flat_map(|a| (0..a).map(move |b| [(a, b), (b, a)]));
            let arcs: Vec<_> = pairs.filter(|_| random.random_bool(0.35)).flatten().collect();

            let (size, source, sink) = (size as u32, 2 * size as u32, 2 * size as u32 + 1);
            let supply = |(at, &units)| [(source, at, units), (size + at, sink, units)];
            let inner = arcs.iter().map(|&(a, b)| (a as u32, size + b as u32, 1));
            let supplies = (0..).zip(&demands).flat_map(supply);
            let network = DiGraph::<(), u32>::from_edges(inner.chain(supplies));
            let is_met =
                dinics(&network, source.into(), sink.into()).0 == demands.iter().sum::<u32>();

            let carries = Flow::saturating(&arcs, &demands);
            assert_eq!(carries.is_some(), is_met, "{arcs:?} {demands:?}");
            let Some(carries) = carries else { continue };
            let (mut sent, mut received) = (vec![0; demands.len()], vec![0; demands.len()]);
            for (&(from, to), _) in arcs.iter().zip(carries).filter(|&(_, carries)| carries) {
                (sent[from], received[to]) = (sent[from] + 1, received[to] + 1);
            }
            assert_eq!([&sent, &received], [&demands; 2]);
            met += 1;
        }
        assert!((100..400).contains(&met), "{met}");
    }
}
