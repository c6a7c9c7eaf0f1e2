//! The reference search, against which the others are tested: plain backtracking that places 1,
//! then 2, and so on, with two pruning rules that are easy to trust.

use index_vec::{IndexVec, index_vec};

use crate::board::Bits;
use crate::solvers::tours::instance::presolve::reach;
use crate::solvers::tours::instance::{
    Assumption, Candidates, Constraint, Fact, Instance, Number, Path, Vertex,
};
use crate::solvers::tours::kernel::{Context, Kernel, Leftovers};
use crate::solvers::tours::options::REFERENCE_MAX_CHILDREN;

/// The reference is what the others are tested against, so it must take every instance.
fn accepts(Instance { graph: _, length: _, constraints, classes: _ }: &Instance) -> bool {
    constraints.iter().all(|constraint| match constraint {
        Constraint::Given(..) | Constraint::Closed | Constraint::Link(..) => true,
        // Each is checked when the path is complete.
        Constraint::Clue(_) => true,
    })
}

pub fn kernel(instance: &Instance) -> Box<dyn Kernel> {
    assert!(accepts(instance));
    match instance.graph.len() {
        ..=64 => Box::new(Reference::<1>),
        _ => Box::new(Reference::<16>),
    }
}

struct Reference<const W: usize>;

/// The instance and a subproblem's assumptions, in one form.
struct Rules<const W: usize> {
    allowed: Candidates<W>,
    /// For each vertex, those that it may be joined to, and those that it must be.
    may_join: IndexVec<Vertex, Bits<W, Vertex>>,
    must_join: IndexVec<Vertex, Bits<W, Vertex>>,
    must_visit: Bits<W, Vertex>,
    /// The vertices of the first numbers, for as long as assumptions name them.
    prefix: Vec<Vertex>,
    is_closed: bool,
    is_hamiltonian: bool,
}

#[derive(Clone, Copy)]
struct Walk<const W: usize> {
    unvisited: Bits<W, Vertex>,
    next: Number,
    /// The next number is on this vertex or a later one.
    least: Vertex,
    /// The first two vertices and the last two. They mean nothing until that many are placed.
    first: [Vertex; 2],
    last: [Vertex; 2],
}

impl<const W: usize> Rules<W> {
    fn new(instance: &Instance, assumed: &[Assumption]) -> Self {
        let graph = &instance.graph;
        let mut may_join = graph.neighbour_sets();
        let mut allowed = reach::unnarrowed(instance);
        let mut must_join: IndexVec<Vertex, _> = index_vec![Bits::EMPTY; graph.len()];
        let mut named: IndexVec<Number, _> = index_vec![None; instance.length];
        let mut must_visit = Bits::EMPTY;
        let links = instance.constraints.iter().filter_map(|constraint| match *constraint {
            Constraint::Link(a, b) => Some(Assumption::Edge(a, b, true)),
            _ => None,
        });
        for assumption in assumed.iter().copied().chain(links) {
            match assumption {
                Assumption::At(number, vertex, holds) if number == instance.skipped() => {
                    match holds {
                        true => allowed.iter_mut().for_each(|vertices| vertices.remove(vertex)),
                        false => must_visit.insert(vertex),
                    }
                }
                Assumption::At(number, vertex, true) => {
                    allowed[number] &= Bits::single(vertex);
                    named[number] = Some(vertex);
                }
                Assumption::At(number, vertex, false) => allowed[number].remove(vertex),
                Assumption::Edge(a, b, holds) => {
                    for (a, b) in [(a, b), (b, a)] {
                        if holds { must_join[a].insert(b) } else { may_join[a].remove(b) }
                    }
                }
            }
        }
        let prefix: Vec<_> = named.into_iter().map_while(|vertex| vertex).collect();
        // Rule 1: a number is a step from some vertex that the next number may be on.
        let later = (prefix.len() + 1..instance.length).map(Number::new).rev();
        reach::narrow(&mut allowed, &may_join, later.map(|number| (number, number - 1)));
        let is_closed = instance.is_closed();
        let is_hamiltonian = instance.is_hamiltonian();
        Self { allowed, may_join, must_join, must_visit, prefix, is_closed, is_hamiltonian }
    }

    /// The vertices that the next number can go on.
    fn steps(&self, walk: &Walk<W>) -> Bits<W, Vertex> {
        let [before, here] = walk.last;
        let free = (walk.unvisited & self.allowed[walk.next]) - Bits::below(walk.least.index());
        if walk.next == 0 {
            return free;
        }
        // The first vertex of a closed tour keeps an edge for the last; `is_solution` checks it.
        let required = self.must_join[here].when(walk.next > 1 || !self.is_closed)
            - Bits::single(before).when(walk.next > 1);
        let steps = free & self.may_join[here];
        if required.is_empty() { steps } else { (steps & required).when(!required.has_several()) }
    }

    /// Rule 2: a vertex next to the one just left still needs a way in, and a way out unless the
    /// last number may be on it.
    fn strands_a_vertex(&self, walk: &Walk<W>) -> bool {
        let [left, here] = walk.last;
        let ways =
            walk.unvisited | Bits::single(here) | Bits::single(walk.first[0]).when(self.is_closed);
        let may_end = self.allowed[self.allowed.last_idx()].when(!self.is_closed);
        let is_stranded = |vertex: Vertex| {
            (self.may_join[vertex] & ways).len() < if may_end.contains(vertex) { 1 } else { 2 }
        };
        self.is_hamiltonian
            && walk.next > 1
            && (self.may_join[left] & walk.unvisited).into_iter().any(is_stranded)
    }

    fn is_solution(&self, walk: &Walk<W>) -> bool {
        let [first, second] = walk.first;
        let [before, last] = walk.last;
        let has_its_edges = |end: Vertex, inward, other_end| {
            let edges = Bits::single(inward) | Bits::single(other_end).when(self.is_closed);
            (self.must_join[end] - edges).is_empty()
        };
        (!self.is_closed || self.may_join[last].contains(first))
            && has_its_edges(first, second, last)
            && has_its_edges(last, before, first)
            && !walk.unvisited.meets(self.must_visit)
            && walk.unvisited.into_iter().all(|skipped| self.must_join[skipped].is_empty())
    }
}

impl<const W: usize> Walk<W> {
    fn then(mut self, vertex: Vertex) -> Self {
        self.unvisited.remove(vertex);
        if let Some(first) = self.first.get_mut(self.next.index()) {
            *first = vertex;
        }
        Self { next: self.next + 1, least: Vertex::new(0), last: [self.last[1], vertex], ..self }
    }
}

impl<const W: usize> Kernel for Reference<W> {
    fn search(&self, instance: &Instance, assumed: &[Assumption], cx: &mut Context) -> Leftovers {
        if instance.unmet().is_some() {
            return Vec::new();
        }
        let has_clues = instance.clues().next().is_some();
        let rules = Rules::<W>::new(instance, assumed);
        let zero = Vertex::new(0);
        let unvisited = Bits::below(instance.graph.len());
        let empty =
            Walk { unvisited, next: Number::FIRST, least: zero, first: [zero; 2], last: [zero; 2] };
        // The prefix's own nodes were counted by the split.
        let replay = |walk: Walk<W>, &vertex: &Vertex| {
            rules.steps(&walk).contains(vertex).then(|| walk.then(vertex))
        };
        let Some(root) = rules.prefix.iter().try_fold(empty, replay) else { return Vec::new() };
        let path = |facts: &[Fact]| -> Path {
            let square =
                |fact: &Fact| if let Fact::At(_, square) = *fact { Some(square) } else { None };
            let prefix = rules.prefix.iter().map(|&vertex| instance.graph.squares[vertex]);
            let mut path = Vec::with_capacity(instance.length);
            path.extend(prefix.chain(facts.iter().filter_map(square)));
            path.into()
        };
        cx.depth_first(root, |walk, visit| {
            let fact = |vertex, holds| instance.fact(Assumption::At(walk.next, vertex, holds));
            if walk.next == instance.length {
                let is_wanted = |facts| {
                    (!has_clues || instance.allows(&instance.graph.vertices_at(&path(facts))))
                        && (instance.classes.is_none() || instance.represents(&path(facts)))
                };
                if rules.is_solution(walk) && is_wanted(visit.facts()) {
                    visit.solution(path);
                }
            } else if !rules.strands_a_vertex(walk) {
                let steps = rules.steps(walk);
                for vertex in steps {
                    if steps.len() > REFERENCE_MAX_CHILDREN {
                        visit.child(fact(vertex, false), Walk { least: vertex + 1, ..*walk });
                        return visit.child(fact(vertex, true), walk.then(vertex));
                    }
                    visit.child(fact(vertex, true), walk.then(vertex));
                }
            }
        });
        Vec::new()
    }
}
