//! Proves an instance infeasible without search, by connectivity, parity, distances, cut vertices
//! or flows, and says why in words. A search would take exponential time over these counting
//! arguments.

use index_vec::{IndexVec, index_vec};
use petgraph::algo::articulation_points::articulation_points;
use petgraph::graph::UnGraph;
use petgraph::unionfind::UnionFind;

use super::two_factor::Failure;
use super::{reach, two_factor};
use crate::puzzle::{Step, Tour};
use crate::render::words::square_name;
use crate::solvers::tours::instance::{Candidates, Clue, Graph, Instance, Number, Vertex};

/// With more edges for each vertex, cuts and flows are slow to find, and all but never matter.
const MAX_EDGES_PER_VERTEX: usize = 16;
/// Each search for an augmenting path may look at all the edges of one vertex, or at every possible
/// end, so with more than this many the flow takes too long.
const MAX_FLOW_DEGREE: usize = 2048;

/// The first argument that applies, in the puzzle's own names for its squares. A constraint that an
/// argument ignores only takes more solutions away.
pub(crate) fn find(puzzle: &Tour, instance: &Instance) -> Option<String> {
    Arguments::new(puzzle, instance).first()
}

/// Whether one of the arguments that take linear time rules out a path through every square.
pub(crate) fn is_evident(puzzle: &Tour, instance: &Instance) -> bool {
    let arguments = Arguments::new(puzzle, instance);
    instance.unmet().is_some()
        || (instance.is_hamiltonian()
            && arguments.disconnection().or_else(|| arguments.colour_count()).is_some())
}

/// What the puzzle calls its vertices.
pub(crate) fn squares(puzzle: &Tour) -> &'static str {
    if matches!(puzzle.step(), Step::Graph(_)) { "vertices" } else { "squares" }
}

struct Arguments<'a> {
    puzzle: &'a Tour,
    instance: &'a Instance,
    graph: &'a Graph,
    squares: &'static str,
}

impl<'a> Arguments<'a> {
    fn new(puzzle: &'a Tour, instance: &'a Instance) -> Self {
        Self { puzzle, instance, graph: &instance.graph, squares: squares(puzzle) }
    }

    fn name(&self, vertex: Vertex) -> String {
        square_name(self.puzzle, self.graph.squares[vertex])
    }

    fn first(&self) -> Option<String> {
        let Self { instance, graph, .. } = *self;
        let is_closed = instance.is_closed();
        if let Some(reason) = instance.unmet() {
            return Some(reason.to_owned());
        }
        if instance.length <= 2 && is_closed {
            return (instance.length == 1)
                .then(|| "a single square is not a step from itself".to_owned());
        }
        if !instance.is_hamiltonian() {
            if is_closed && instance.length % 2 == 1 && graph.colouring().is_some() {
                return Some(
                    "every step changes colour, so a closed path has an even length".to_owned(),
                );
            }
            return self.distant_givens(&reach::candidates(instance));
        }
        self.disconnection().or_else(|| self.colour_count()).or_else(|| {
            if self.puzzle.is_large() {
                return self.cuts_and_flows(self.given_ends());
            }
            let candidates = reach::candidates(instance);
            let ends = [Number::FIRST, instance.last()].map(|end| Vec::from_iter(candidates[end]));
            self.distant_givens(&candidates).or_else(|| self.cuts_and_flows(ends))
        })
    }

    /// Where the path may start and end, judging only by the givens there.
    fn given_ends(&self) -> [Vec<Vertex>; 2] {
        let placements = self.instance.placements();
        [Number::FIRST, self.instance.last()].map(|end| match placements[end] {
            Some(vertex) => vec![vertex],
            None => self.graph.vertices().collect(),
        })
    }

    fn cuts_and_flows(&self, ends: [Vec<Vertex>; 2]) -> Option<String> {
        let graph = self.graph;
        (graph.edge_count() <= MAX_EDGES_PER_VERTEX * graph.len()).then_some(())?;
        let ends = (!self.instance.is_closed()).then_some(&ends);
        let degree = ends.into_iter().flatten().map(Vec::len).fold(graph.max_degree(), usize::max);
        self.end_blocks(ends)
            .or_else(|| (degree <= MAX_FLOW_DEGREE).then(|| self.two_factor(ends))?)
    }

    fn disconnection(&self) -> Option<String> {
        let first = Vertex::new(0);
        let cut_off = self.graph.distances(first, &|_| true).position(Option::is_none)?;
        let (from, to) = (self.name(first), self.name(cut_off));
        Some(format!("the board is not connected: no steps lead from {from} to {to}"))
    }

    /// If every step changes colour, the odd numbers are all on one colour and the even on the
    /// other.
    fn colour_count(&self) -> Option<String> {
        let Self { instance, squares, .. } = *self;
        let colours = instance.graph.colouring()?;
        let size = instance.length;
        let dark = colours.iter().filter(|&&colour| colour).count();
        let many = dark.max(size - dark);
        let few = dark.min(size - dark);
        if many - few > usize::from(!instance.is_closed()) {
            let need = match instance.is_closed() {
                true => "a closed tour needs as many of each",
                false => "a tour needs them to differ by one at most",
            };
            return Some(format!(
                "every step changes colour, and there are {many} {squares} of one colour and {few} of the other; {need}"
            ));
        }
        let is_misplaced = |&(number, vertex): &(Number, Vertex)| {
            many > few && (number.index() % 2 == 0) != (colours[vertex] == (dark == many))
        };
        let (number, vertex) = instance.givens().into_iter().find(is_misplaced)?;
        Some(format!(
            "every step changes colour, so the odd numbers need the {many} {squares} of one colour and the even \
         numbers the {few} of the other; but {} at {} is on the wrong colour",
            number.index() + 1,
            self.name(vertex)
        ))
    }

    fn distant_givens(&self, candidates: &Candidates<16>) -> Option<String> {
        let Self { instance, graph, .. } = *self;
        let givens = instance.givens();
        // A clue that leaves a number few places would make the words below untrue.
        if instance.clues().any(|clue| matches!(clue, Clue::Among(..))) {
            return None;
        }
        let successors =
            givens.iter().skip(1).chain(givens.first().filter(|_| instance.is_closed()));
        let (&(from, a), &(to, b)) = givens.iter().zip(successors).find(|&(&(from, a), _)| {
            !graph
                .neighbours(a)
                .iter()
                .any(|&next| candidates[instance.after(from, 1)].contains(next))
        })?;
        let (from, to) = (from.index() + 1, to.index() + 1);
        let (a, b) = (self.name(a), self.name(b));
        let steps = if to > from { to - from } else { to + instance.length - from };
        let plural = if steps == 1 { "" } else { "s" };
        Some(format!("{from} at {a} cannot reach {to} at {b} in exactly {steps} step{plural}"))
    }

    /// An end block is a part of the graph that hangs on one cut vertex. The path cannot pass that
    /// vertex twice, so it must start or end inside. `ends` are where it may, unless it is closed.
    fn end_blocks(&self, ends: Option<&[Vec<Vertex>; 2]>) -> Option<String> {
        let graph = self.graph;
        let edges = graph.edges().map(|(a, b)| (u32::from(a.raw()), u32::from(b.raw())));
        let cuts = articulation_points(&UnGraph::<(), ()>::from_edges(edges));
        (!cuts.is_empty()).then_some(())?;
        let mut is_cut: IndexVec<Vertex, _> = index_vec![false; graph.len()];
        cuts.into_iter().for_each(|node| is_cut[node.index()] = true);
        let mut parts = UnionFind::new(graph.len());
        for (a, b) in graph.edges().filter(|&(a, b)| !is_cut[a] && !is_cut[b]) {
            parts.union(a.index(), b.index());
        }
        let part = |vertex: Vertex| parts.find(vertex.index());
        // The cut vertices beside each part that they leave.
        let mut beside = vec![Vec::new(); graph.len()];
        for cut in graph.vertices().filter(|&vertex| is_cut[vertex]) {
            for &inside in graph.neighbours(cut).iter().filter(|&&vertex| !is_cut[vertex]) {
                let cuts = &mut beside[part(inside)];
                cuts.extend((cuts.last() != Some(&cut)).then_some(cut));
            }
        }
        let hanging = |inside| match std::mem::take(&mut beside[part(inside)])[..] {
            [cut] => Some((inside, cut)),
            _ => None,
        };
        let blocks = Vec::from_iter(graph.vertices().filter_map(hanging));
        let &(inside, cut) = blocks.first()?;
        let meets = |block, ends: &[Vertex]| ends.iter().any(|&end| part(end) == part(block));
        let fault = match (ends, &blocks[..]) {
            (None, _) => "a closed tour would have to pass it twice".to_owned(),
            (Some([firsts, lasts]), &[(a, _), (b, _)]) => {
                if (meets(a, firsts) && meets(b, lasts)) || (meets(a, lasts) && meets(b, firsts)) {
                    return None;
                }
                "there are two such dead ends, and the givens keep the tour from starting in one and ending in the other".to_owned()
            }
            _ => format!("there are {} such dead ends, and a tour has only two ends", blocks.len()),
        };
        Some(format!(
            "the only way to {} is through {}; {fault}",
            self.name(inside),
            self.name(cut)
        ))
    }

    fn two_factor(&self, ends: Option<&[Vec<Vertex>; 2]>) -> Option<String> {
        let squares = self.squares;
        Some(match two_factor::failure(self.graph, ends)? {
            Failure::NoFlow => format!(
                "some {squares} compete for too few neighbours: they cannot all have a way in and a way out"
            ),
            Failure::Apart(a, b) => format!(
                "some {squares} use up all the steps of their neighbours, and the steps that this allows do not connect {} to {}",
                self.name(a),
                self.name(b)
            ),
        })
    }
}
