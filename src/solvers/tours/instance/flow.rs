//! An incremental flow for degree constraints: every node sends and receives its demand, with at
//! most one unit each way on an edge. With demands of two, it is a relaxation of a two-factor.
//!
//! It is found by augmenting paths. A general maximum flow takes several times as long, and cannot
//! start from the last one.

/// What is known of an edge. Both its arcs are alike.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub may_idle: bool,
    pub may_carry: bool,
}

impl Bounds {
    pub const FREE: Self = Self { may_idle: true, may_carry: true };
}

/// Why there is no flow, as in Hall's theorem: the senders have no other way out, and the receivers
/// are full.
pub(crate) struct HallViolator {
    pub senders: Vec<usize>,
    pub receivers: Vec<usize>,
}

/// Edge `e` has the arcs `2e` and `2e + 1`.
pub(crate) struct Network {
    demands: Vec<u8>,
    pub heads: Vec<usize>,
    pub arcs_from: Vec<Vec<usize>>,
}

impl Network {
    pub fn new(demands: Vec<u8>, edges: impl IntoIterator<Item = [usize; 2]>) -> Self {
        let mut arcs_from: Vec<_> = demands.iter().map(|_| Vec::with_capacity(10)).collect();
        let mut heads = Vec::new();
        for (tail, head) in edges.into_iter().flat_map(|[a, b]| [(a, b), (b, a)]) {
            arcs_from[tail].push(heads.len());
            heads.push(head);
        }
        Self { demands, heads, arcs_from }
    }

    #[inline]
    pub fn tail(&self, arc: usize) -> usize {
        self.heads[arc ^ 1]
    }

    /// Makes `flow`, which says of each arc whether it carries a unit, meet the demands within the
    /// bounds of each edge. Only edges that cannot idle ever take a node past its demand.
    pub fn augment(&self, flow: &mut Vec<bool>, bounds: &[Bounds]) -> Result<(), HallViolator> {
        const UNSEEN: usize = usize::MAX;
        let demands = &self.demands;
        let nodes = self.demands.len();
        let mut sent = vec![0; nodes];
        let mut received = vec![0; nodes];
        flow.resize(self.heads.len(), false);
        // Forced arcs go first, and then those of the old flow that still have room.
        for is_forced in [true, false] {
            for (arc, carries) in flow.iter_mut().enumerate() {
                let Bounds { may_idle, may_carry } = bounds[arc / 2];
                if may_idle != is_forced && (is_forced || *carries) {
                    let tail = self.tail(arc);
                    let head = self.heads[arc];
                    *carries = is_forced
                        || may_carry
                            && sent[tail] < demands[tail]
                            && received[head] < demands[head];
                    sent[tail] += u8::from(*carries);
                    received[head] += u8::from(*carries);
                }
            }
        }
        // The nodes that a breadth-first search has reached, and the arc by which it came to each.
        let mut senders = Vec::new();
        let mut receivers = Vec::new();
        let mut to_sender = Vec::new();
        let mut to_receiver = Vec::new();
        for source in 0..nodes {
            while sent[source] < demands[source] {
                to_sender.resize(nodes, UNSEEN);
                to_receiver.resize(nodes, UNSEEN);
                senders.drain(..).for_each(|node: usize| to_sender[node] = UNSEEN);
                receivers.drain(..).for_each(|node: usize| to_receiver[node] = UNSEEN);
                senders.push(source);
                let mut next = 0;
                let mut arc = 'search: loop {
                    let Some(&sender) = senders.get(next) else {
                        return Err(HallViolator { senders, receivers });
                    };
                    next += 1;
                    for &arc in &self.arcs_from[sender] {
                        let head = self.heads[arc];
                        if flow[arc] || !bounds[arc / 2].may_carry || to_receiver[head] != UNSEEN {
                            continue;
                        }
                        if received[head] < demands[head] {
                            break 'search arc;
                        }
                        to_receiver[head] = arc;
                        receivers.push(head);
                        for &back in &self.arcs_from[head] {
                            let rival = self.heads[back];
                            let is_new = rival != source && to_sender[rival] == UNSEEN;
                            if flow[back ^ 1] && bounds[back / 2].may_idle && is_new {
                                to_sender[rival] = back ^ 1;
                                senders.push(rival);
                            }
                        }
                    }
                };
                sent[source] += 1;
                received[self.heads[arc]] += 1;
                flow[arc] = true;
                while self.tail(arc) != source {
                    let freed = to_sender[self.tail(arc)];
                    arc = to_receiver[self.heads[freed]];
                    (flow[freed], flow[arc]) = (false, true);
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use petgraph::algo::dinics;
    use petgraph::graph::DiGraph;
    use rand::{Rng, SeedableRng};

    use super::*;

    /// A forced edge takes a unit off the demands at its ends.
    fn has_maximum_flow(demands: &[u8], edges: &[[usize; 2]], bounds: &[Bounds]) -> bool {
        let size = demands.len() as u32;
        let mut left = demands.to_vec();
        let source = 2 * size;
        let sink = 2 * size + 1;
        let mut arcs = Vec::new();
        for (&[a, b], bounds) in edges.iter().zip(bounds).filter(|(_, it)| it.may_carry) {
            for (tail, head) in [(a, b), (b, a)] {
                left[tail] -= u8::from(!bounds.may_idle);
                arcs.push((tail as u32, size + head as u32, u8::from(bounds.may_idle)));
            }
        }
        let supply = |(at, &units)| [(source, at, units), (size + at, sink, units)];
        arcs.extend((0..).zip(&left).flat_map(supply));
        let network = DiGraph::<(), u8>::from_edges(arcs);
        dinics(&network, source.into(), sink.into()).0 == left.iter().sum::<u8>()
    }

    #[test]
    fn any_flow_is_repaired_exactly_when_a_maximum_flow_meets_the_demands() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(0);
        let mut met = 0;
        for _ in 0..1000 {
            let size = random.random_range(3..16);
            let demands: Vec<u8> = (0..size).map(|_| random.random_range(1..=2)).collect();
            let pairs = (0..size).flat_map(|a| (0..a).map(move |b| [a, b]));
            let edges: Vec<_> = pairs.filter(|_| random.random_bool(0.5)).collect();
            let mut room = demands.clone();
            let bound = |&[a, b]: &[usize; 2]| {
                let is_forced = room[a].min(room[b]) > 0 && random.random_bool(0.1);
                [a, b].into_iter().for_each(|end| room[end] -= u8::from(is_forced));
                Bounds { may_idle: !is_forced, may_carry: is_forced || random.random_bool(0.8) }
            };
            let bounds: Vec<_> = edges.iter().map(bound).collect();

            let network = Network::new(demands.clone(), edges.iter().copied());
            let mut flow = network.heads.iter().map(|_| random.random()).collect();
            let is_met = network.augment(&mut flow, &bounds).is_ok();
            assert_eq!(is_met, has_maximum_flow(&demands, &edges, &bounds), "{edges:?}");
            let mut sent = vec![0; size];
            let mut received = vec![0; size];
            for (arc, carries) in flow.into_iter().enumerate() {
                assert!(if carries { bounds[arc / 2].may_carry } else { bounds[arc / 2].may_idle });
                sent[network.tail(arc)] += u8::from(carries);
                received[network.heads[arc]] += u8::from(carries);
            }
            assert_eq!([&sent, &received] == [&demands; 2], is_met);
            met += usize::from(is_met);
        }
        assert!((200..800).contains(&met), "{met}");
    }
}
