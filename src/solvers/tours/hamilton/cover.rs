//! A local search among covers by disjoint cycles (2-factors), which splices them into one. It may
//! miss every Hamiltonian cycle, so it proves nothing.
//!
//! A first cover comes from augmenting paths. Two cycles are spliced wherever an edge of each lies
//! on one four-sided loop of the graph, as in Karp's patching. Cycles that remain are opened, and
//! closed again along longer alternating paths.

use index_vec::IndexVec;
use petgraph::unionfind::UnionFind;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::graph::{Cycle, Edge, Fixed, Graph, Node};
use super::options::{AUGMENT_ATTEMPTS, INNER_EDGE_ODDS, SPLICE_PATIENCE, UPHILL_ODDS};

/// How a cover falls into cycles.
#[derive(Default)]
struct Cycles {
    /// The nodes, a cycle after another, and where each cycle begins. The last entry is the end.
    nodes: Vec<Node>,
    starts: Vec<usize>,
    cycle_of: IndexVec<Node, u32>,
}

impl Cycles {
    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    fn nodes(&self, cycle: usize) -> &[Node] {
        &self.nodes[self.starts[cycle]..self.starts[cycle + 1]]
    }
}

pub struct Cover<'a> {
    graph: &'a Graph,
    /// These edges are never flipped.
    is_locked: IndexVec<Edge, bool>,
    is_used: IndexVec<Edge, bool>,
    /// Each node's used edges, filled from the front.
    links: IndexVec<Node, [Option<Edge>; 2]>,
    cycles: Cycles,
    /// The last search that reached each node, and the edges that it added and dropped to get there.
    reached: IndexVec<Node, (u32, [Edge; 2])>,
    searches: u32,
    random: ChaCha8Rng,
    /// The work so far, in nodes and edges looked at.
    pub ticks: u64,
}

impl<'a> Cover<'a> {
    /// It keeps to `fixed`, which must give no node three edges.
    pub fn new(graph: &'a Graph, fixed: &Fixed, seed: u64) -> Self {
        let mut cover = Self {
            graph,
            is_locked: fixed.iter().map(Option::is_some).collect(),
            is_used: graph.per_edge(false),
            links: graph.per_node([None; 2]),
            cycles: Cycles::default(),
            reached: graph.per_node((0, [Edge::new(0); 2])),
            searches: 0,
            random: ChaCha8Rng::seed_from_u64(seed),
            ticks: 4 * graph.ends.len() as u64,
        };
        fixed.indices().filter(|&edge| fixed[edge] == Some(true)).for_each(|it| cover.flip(it));
        cover
    }

    /// The ticks without progress after which a search ends.
    pub fn patience(graph: &Graph) -> u64 {
        SPLICE_PATIENCE * graph.len() as u64
    }

    /// Looks for a Hamiltonian cycle, starting from as many `preferred` edges as fit. Exchanges
    /// end once `budget` ticks are spent.
    pub fn search(
        &mut self,
        preferred: impl Fn(Edge) -> bool,
        budget: u64,
        should_stop: &mut dyn FnMut() -> bool,
    ) -> Option<Cycle> {
        for (edge, ends) in self.graph.ends.iter_enumerated() {
            if !self.is_locked[edge] && preferred(edge) && ends.iter().all(|&it| self.lacks(it) > 0)
            {
                self.flip(edge);
            }
        }
        self.complete(should_stop)?;
        self.cycles = self.trace();
        self.patch();
        self.cycles = self.trace();
        let mut fewest = usize::MAX;
        let mut deadline = 0;
        while self.cycles.len() > 1 {
            if self.cycles.len() < fewest {
                fewest = self.cycles.len();
                deadline = budget.min(self.ticks + Self::patience(self.graph));
            }
            (self.ticks < deadline && !should_stop()).then_some(())?;
            self.perturb();
        }
        Some(self.is_used.indices().filter(|&edge| self.is_used[edge]).collect())
    }

    /// Gives every node two edges, or fails.
    fn complete(&mut self, should_stop: &mut dyn FnMut() -> bool) -> Option<()> {
        let graph = self.graph;
        // Nodes with few edges choose first, while they still can.
        let mut nodes = Vec::from_iter(graph.nodes().filter(|&node| self.lacks(node) > 0));
        nodes.shuffle(&mut self.random);
        nodes.sort_by_key(|&node| graph.arcs(node).len());
        for node in nodes {
            while self.lacks(node) > 0 {
                let path = (0..AUGMENT_ATTEMPTS).find_map(|_| self.augmenting_path(node))?;
                (path.len() == 1 || !should_stop()).then_some(())?;
                self.flip_all(&path);
            }
        }
        Some(())
    }

    /// Tries one random exchange of edges at the smaller of two random cycles, and keeps it unless
    /// it makes more cycles. Now and then it keeps that too.
    fn perturb(&mut self) {
        self.ticks += 16;
        let count = self.cycles.len();
        let first = self.random.random_range(0..count);
        let second = (first + self.random.random_range(1..count)) % count;
        let [first, second] = [first, second].map(|cycle| self.cycles.nodes(cycle));
        let smaller = std::cmp::min_by_key(first, second, |nodes| nodes.len());
        let node = smaller[self.random.random_range(0..smaller.len())];
        let Some(exchange) = self.exchange(node) else { return };
        let cycles = self.trace();
        if cycles.len() <= count || self.random.random_ratio(1, UPHILL_ODDS) {
            self.cycles = cycles;
        } else {
            self.flip_all(&exchange);
        }
    }

    /// Flips an alternating cycle that gives `node` a new edge, and returns it.
    fn exchange(&mut self, node: Node) -> Option<Vec<Edge>> {
        let &(other, added) = self.graph.arcs(node).choose(&mut self.random)?;
        let stays_inside = self.cycles.cycle_of[node] == self.cycles.cycle_of[other];
        if self.is_locked[added]
            || self.is_used[added]
            || (stays_inside && !self.random.random_ratio(1, INNER_EDGE_ODDS))
        {
            return None;
        }
        let [near, far] = [node, other].map(|end| {
            let first = self.random.random_range(0..2);
            let links = [first, 1 - first].into_iter().filter_map(|side| self.links[end][side]);
            links.into_iter().find(|&edge| !self.is_locked[edge])
        });
        let mut flipped = vec![near?, added, far?];
        self.flip_all(&flipped);
        flipped.iter().for_each(|&edge| self.is_locked[edge] = true);
        let path = self.augmenting_path(self.graph.across(flipped[0], node));
        flipped.iter().for_each(|&edge| self.is_locked[edge] = false);
        self.flip_all(path.as_ref().unwrap_or(&flipped));
        flipped.extend(path?);
        Some(flipped)
    }

    fn lacks(&self, node: Node) -> usize {
        self.links[node].iter().filter(|link| link.is_none()).count()
    }

    fn flip(&mut self, edge: Edge) {
        self.is_used[edge] ^= true;
        for node in self.graph.ends[edge] {
            let [first, second] = self.links[node];
            self.links[node] = match self.is_used[edge] {
                true => [Some(edge), first],
                false if first == Some(edge) => [second, None],
                false => [first, None],
            };
        }
    }

    /// Drops the used ones first, so that no node ever has three.
    fn flip_all(&mut self, edges: &[Edge]) {
        let (used, unused): (Vec<_>, Vec<_>) = edges.iter().partition(|&&it| self.is_used[it]);
        used.into_iter().chain(unused).for_each(|edge| self.flip(edge));
    }

    /// A shortest path of unused and used edges in turn, from `source` to another node that lacks an
    /// edge. It shrinks no blossoms, so it may miss one in a graph with odd cycles.
    fn augmenting_path(&mut self, source: Node) -> Option<Vec<Edge>> {
        let graph = self.graph;
        self.searches += 1;
        self.reached[source].0 = self.searches;
        let mut queue = vec![source];
        let mut next = 0;
        while let Some(&node) = queue.get(next) {
            next += 1;
            let arcs = graph.arcs(node);
            self.ticks += 2 * arcs.len() as u64;
            let (early, late) = arcs.split_at(self.random.random_range(0..=arcs.len()));
            for &(other, added) in late.iter().chain(early) {
                if self.is_locked[added] || self.is_used[added] {
                    continue;
                }
                if self.lacks(other) > usize::from(other == source)
                    && let Some(path) = self.path_to(source, node, added)
                {
                    return Some(path);
                }
                for dropped in self.links[other].into_iter().flatten() {
                    let freed = graph.across(dropped, other);
                    if !self.is_locked[dropped] && self.reached[freed].0 != self.searches {
                        self.reached[freed] = (self.searches, [added, dropped]);
                        queue.push(freed);
                    }
                }
            }
        }
        None
    }

    /// The search's path from `source` to `node`, and then `last`, unless it repeats an edge.
    fn path_to(&mut self, source: Node, mut node: Node, last: Edge) -> Option<Vec<Edge>> {
        let mut path = vec![last];
        while node != source {
            let [added, dropped] = self.reached[node].1;
            path.extend([added, dropped]);
            node = self.graph.across(added, self.graph.across(dropped, node));
        }
        self.ticks += path.len() as u64;
        path.sort_unstable();
        path.windows(2).all(|pair| pair[0] != pair[1]).then_some(path)
    }

    /// Finds the cycles of a whole cover.
    fn trace(&mut self) -> Cycles {
        const UNSEEN: u32 = u32::MAX;
        let graph = self.graph;
        self.ticks += graph.len() as u64;
        let mut cycle_of = graph.per_node(UNSEEN);
        let mut nodes = Vec::with_capacity(graph.len());
        let mut starts = Vec::new();
        for mut node in graph.nodes() {
            starts.extend((cycle_of[node] == UNSEEN).then_some(nodes.len()));
            let mut edge = None;
            while cycle_of[node] == UNSEEN {
                cycle_of[node] = starts.len() as u32 - 1;
                nodes.push(node);
                edge = self.links[node][usize::from(self.links[node][0] == edge)];
                node = graph.across(edge.expect("every node has two edges"), node);
            }
        }
        starts.push(nodes.len());
        Cycles { nodes, starts, cycle_of }
    }

    /// Splices cycles along four-sided loops, for as long as there are any.
    fn patch(&mut self) {
        let graph = self.graph;
        let mut spliced = UnionFind::new(self.cycles.len());
        let mut is_changing = self.cycles.len() > 1;
        while std::mem::take(&mut is_changing) {
            self.ticks += graph.ends.len() as u64;
            for (edge, &[a, b]) in graph.ends.iter_enumerated() {
                let [first, second] = [a, b].map(|end| self.cycles.cycle_of[end]);
                if spliced.find_mut(first) != spliced.find_mut(second)
                    && let Some(square) = self.square(edge)
                {
                    self.flip_all(&square);
                    is_changing |= spliced.union(first, second);
                }
            }
        }
    }

    /// A loop of `edge`, a used edge at each of its ends, and a fourth that joins those.
    fn square(&self, edge: Edge) -> Option<[Edge; 4]> {
        let graph = self.graph;
        let [a, b] = graph.ends[edge];
        let links = |node: Node| self.links[node].into_iter().flatten();
        let pairs = links(a).flat_map(|near| links(b).map(move |far| (near, far)));
        let mut squares = pairs.filter_map(|(near, far)| {
            Some([edge, near, far, graph.edge(graph.across(near, a), graph.across(far, b))?])
        });
        squares.find(|square| square.iter().all(|&side| !self.is_locked[side]))
    }
}
