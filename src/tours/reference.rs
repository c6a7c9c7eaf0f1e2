//! The plain search: place 1, then 2, and so on, with two pruning rules that are easy to trust.

use super::facts::Subject;
use super::graph::Graph;
use super::{Fact, Path};
use crate::board::Bits;
use crate::engine::{Context, Problem, Tuning};
use crate::puzzle::Tour;

pub(super) struct Reference<'a, const W: usize> {
    graph: Graph<'a>,
    neighbours: Vec<Bits<W>>,
}

/// The puzzle and a subproblem's facts, in one form.
struct Rules<const W: usize> {
    /// The vertices that each number may be on.
    allowed: Vec<Bits<W>>,
    /// For each vertex, those that it may be joined to, and those that it must be.
    may_join: Vec<Bits<W>>,
    must_join: Vec<Bits<W>>,
    /// The vertices of the first numbers, for as long as facts name them.
    opening: Vec<usize>,
    is_closed: bool,
}

#[derive(Clone, Copy)]
struct Walk<const W: usize> {
    unvisited: Bits<W>,
    placed: u16,
    /// The first two vertices and the last two. They mean nothing until that many are placed.
    first: [u16; 2],
    last: [u16; 2],
}

impl<'a, const W: usize> Reference<'a, W> {
    pub fn new(puzzle: &'a Tour) -> Self {
        let graph = Graph::new(puzzle);
        Self { neighbours: graph.neighbour_sets(), graph }
    }

    fn rules(&self, facts: &[Fact]) -> Option<Rules<W>> {
        let (graph, size) = (&self.graph, self.graph.len());
        let (mut may_join, mut must_join) = (self.neighbours.clone(), vec![Bits::EMPTY; size]);
        let (mut allowed, mut named) = (graph.homes(), vec![None; size]);
        for fact in facts {
            match fact.meaning(graph) {
                (Subject::Place { number, vertex }, true) => {
                    allowed[number] &= Bits::single(vertex);
                    named[number] = Some(vertex);
                }
                (Subject::Place { number, vertex }, false) => allowed[number].remove(vertex),
                (Subject::Edge(a, b), true) => {
                    [(a, b), (b, a)].into_iter().for_each(|(a, b)| must_join[a].insert(b))
                }
                (Subject::Edge(a, b), false) => {
                    [(a, b), (b, a)].into_iter().for_each(|(a, b)| may_join[a].remove(b))
                }
                (Subject::Nothing, true) => return None,
                (Subject::Nothing, false) => {}
            }
        }
        let opening = named.into_iter().map_while(|vertex| vertex).collect();
        Some(Rules { allowed, may_join, must_join, opening, is_closed: graph.is_closed() })
    }
}

impl<const W: usize> Rules<W> {
    /// The vertices that the next number can go on.
    fn steps(&self, walk: &Walk<W>) -> Bits<W> {
        let (placed, [before, here]) = (usize::from(walk.placed), walk.last.map(usize::from));
        let free = walk.unvisited & self.allowed[placed];
        if placed == 0 {
            return free;
        }
        // The first square of a closed tour keeps an edge for the last; `is_solution` checks it.
        let owed = self.must_join[here].when(placed > 1 || !self.is_closed)
            - Bits::single(before).when(placed > 1);
        let steps = free & self.may_join[here];
        if owed.is_empty() { steps } else { (steps & owed).when(!owed.has_several()) }
    }

    /// Rule 2: a square next to the one just left still needs a way in, and a way out unless the
    /// last number may be on it.
    fn strands_a_square(&self, walk: &Walk<W>) -> bool {
        let [left, here] = walk.last.map(usize::from);
        let ways = walk.unvisited
            | Bits::single(here)
            | Bits::single(walk.first[0].into()).when(self.is_closed);
        let may_end = self.allowed[self.allowed.len() - 1].when(!self.is_closed);
        let is_stranded = |square: usize| {
            (self.may_join[square] & ways).len() < if may_end.contains(square) { 1 } else { 2 }
        };
        walk.placed > 1 && (self.may_join[left] & walk.unvisited).into_iter().any(is_stranded)
    }

    fn is_solution(&self, walk: &Walk<W>) -> bool {
        let ([first, second], [before, last]) =
            (walk.first.map(usize::from), walk.last.map(usize::from));
        let has_its_edges = |end: usize, inward, other_end| {
            (self.must_join[end]
                - Bits::single(inward)
                - Bits::single(other_end).when(self.is_closed))
            .is_empty()
        };
        (!self.is_closed || self.may_join[last].contains(first))
            && has_its_edges(first, second, last)
            && has_its_edges(last, before, first)
    }

    /// Rule 1: a number is a step from some square that the next number may be on.
    fn look_ahead(&mut self) {
        for number in (self.opening.len()..self.allowed.len() - 1).rev() {
            let near = self.allowed[number + 1]
                .into_iter()
                .fold(Bits::EMPTY, |all, vertex| all | self.may_join[vertex]);
            self.allowed[number] &= near;
        }
    }
}

impl<const W: usize> Walk<W> {
    fn then(mut self, vertex: usize) -> Self {
        self.unvisited.remove(vertex);
        if let Some(first) = self.first.get_mut(usize::from(self.placed)) {
            *first = vertex as u16;
        }
        Self { placed: self.placed + 1, last: [self.last[1], vertex as u16], ..self }
    }
}

impl<const W: usize> Problem for Reference<'_, W> {
    type Fact = Fact;
    type Solution = Path;

    fn identity(&self) -> String {
        self.graph.puzzle.to_string()
    }

    fn run(&self, facts: &[Fact], cx: &mut Context<Fact, Path>) {
        let graph = &self.graph;
        let Some(mut rules) = self.rules(facts) else { return };
        rules.look_ahead();
        // The opening's own nodes were counted by the split.
        let empty =
            Walk { unvisited: Bits::below(graph.len()), placed: 0, first: [0; 2], last: [0; 2] };
        let replay = |walk: Walk<W>, &vertex: &usize| {
            rules.steps(&walk).contains(vertex).then(|| walk.then(vertex))
        };
        let Some(root) = rules.opening.iter().try_fold(empty, replay) else { return };
        let path = |steps: &[Fact]| {
            let later = steps.iter().filter_map(|fact| {
                if let Fact::At(_, square) = *fact { Some(square) } else { None }
            });
            rules.opening.iter().map(|&vertex| graph.squares[vertex]).chain(later).collect()
        };
        cx.depth_first(root, |walk, visit| {
            if walk.unvisited.is_empty() {
                if rules.is_solution(walk) {
                    visit.solution(path);
                }
            } else if !rules.strands_a_square(walk) {
                for vertex in rules.steps(walk) {
                    visit
                        .child(Fact::At(walk.placed + 1, graph.squares[vertex]), walk.then(vertex));
                }
            }
        });
    }

    fn ruled_out(&self, _: usize) -> Option<String> {
        super::obstacle(self.graph.puzzle)
    }

    fn tuning(&self) -> Tuning {
        let solution_bytes = super::path_bytes(self.graph.puzzle);
        Tuning {
            split_depth: 4,
            node_budget: 1 << 17,
            ramp_budget: None,
            nodes_per_second: 20_000_000 / W as u64,
            solution_bytes,
            ..Tuning::default()
        }
    }
}
