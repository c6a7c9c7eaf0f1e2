//! The counting kernel: paths between two fixed ends, by choosing edges instead of walking.
//!
//! Chosen edges form fragments. A square is bare (no edge yet), the end of a fragment, or done.
//! Forced edges are taken anywhere on the board, which a walk from one end cannot do.

use multiversion::multiversion;

use super::facts::Subject;
use super::graph::Graph;
use super::{Fact, Path};
use crate::board::Bits;
use crate::engine::Context;

/// Four bit planes count this many neighbours.
pub(super) const MOST_NEIGHBOURS: usize = 15;

#[derive(Clone)]
pub(super) struct Fragments<const W: usize> {
    /// Squares that need another edge.
    live: Bits<W>,
    /// Squares that need two.
    bare: Bits<W>,
    /// Every square's number of live neighbours, in binary, one bit to a plane.
    degree: [Bits<W>; 4],
    /// The other end of each end's fragment. A bare square is its own.
    mates: [[u16; 64]; W],
}

impl<const W: usize> Fragments<W> {
    /// The subproblem as fragments. `None` if it is of a form that this kernel does not count:
    /// it must fix all numbers but one stretch, and otherwise only require edges inside that.
    pub fn new(graph: &Graph, neighbours: &[Bits<W>], facts: &[Fact]) -> Option<Self> {
        let (size, mut placed, mut edges) =
            (graph.len(), graph.givens.clone(), Vec::with_capacity(facts.len()));
        for fact in facts {
            match fact.meaning(graph) {
                (Subject::Place { number, vertex }, true)
                    if *placed[number].get_or_insert(vertex as u16) == vertex as u16 => {}
                (Subject::Edge(a, b), true) => edges.push((a, b)),
                _ => return None,
            }
        }
        let (mut taken, mut starts, mut stops) = (Bits::EMPTY, Vec::new(), Vec::new());
        for (number, next) in (0..size).zip((1..size).chain([0])) {
            let (here, there) = (placed[number].map(usize::from), placed[next].map(usize::from));
            let is_step = next > 0 || graph.is_closed();
            match (here, there) {
                (Some(here), _) if taken.contains(here) => return None,
                (Some(here), Some(there)) if !is_step || neighbours[here].contains(there) => {}
                (Some(here), None) if is_step => starts.push(here),
                (None, Some(there)) if is_step => stops.push(there),
                (None, None) if is_step => {}
                _ => return None,
            }
            taken |= here.map_or(Bits::EMPTY, Bits::single);
        }
        let (&[start], &[stop]) = (&starts[..], &stops[..]) else { return None };
        if start == stop {
            return None;
        }

        // The numbered part is one fragment, from `stop` round to `start`.
        let bare = Bits::below(size) - taken;
        let live = bare | Bits::single(start) | Bits::single(stop);
        let mut this = Self { live, bare, degree: [Bits::EMPTY; 4], mates: [[0; 64]; W] };
        for vertex in live {
            this.set_mate(vertex, vertex);
            let mut carry = neighbours[vertex];
            this.degree
                .iter_mut()
                .for_each(|plane| (*plane, carry) = (*plane ^ carry, *plane & carry));
        }
        this.set_mate(start, stop);
        for (a, b) in edges {
            if !(this.live.contains(a) && this.live.contains(b)) || this.mate(a) == b {
                return None;
            }
            this.join(a, b, neighbours);
        }
        Some(this)
    }

    #[inline(always)]
    fn mate(&self, vertex: usize) -> usize {
        self.mates[vertex / 64 % W][vertex % 64].into()
    }

    #[inline(always)]
    fn set_mate(&mut self, a: usize, b: usize) {
        self.mates[a / 64 % W][a % 64] = b as u16;
        self.mates[b / 64 % W][b % 64] = a as u16;
    }

    /// Adds an edge between two different fragments.
    #[inline(always)]
    fn join(&mut self, a: usize, b: usize, neighbours: &[Bits<W>]) {
        self.set_mate(self.mate(a), self.mate(b));
        for vertex in [a, b] {
            let is_done = !self.bare.contains(vertex);
            self.bare.remove(vertex);
            self.live -= Bits::single(vertex).when(is_done);
            let mut borrow = neighbours[vertex].when(is_done);
            for plane in &mut self.degree {
                (*plane, borrow) = (*plane ^ borrow, borrow - *plane);
            }
        }
    }

    /// Takes forced edges until the next real choice.
    #[inline(always)]
    fn settle(&mut self, neighbours: &[Bits<W>]) -> Next<W> {
        loop {
            let [ones, twos, fours, eights] = self.degree;
            let up_to_three = self.live - fours - eights;
            let (up_to_one, two) = (up_to_three - twos, up_to_three & (twos - ones));
            // A square needs as many live neighbours as it lacks edges.
            if up_to_one.meets(self.bare | (self.live - ones)) {
                return Next::Dead;
            }
            let ends = self.live - self.bare;
            let forced = up_to_one | (two & self.bare);
            let pick =
                |squares: Bits<W>, otherwise: Bits<W>| squares | otherwise.when(squares.is_empty());
            let Some(vertex) = pick(forced, pick(two, pick(up_to_three & ends, ends))).first()
            else {
                return Next::Dead;
            };
            let near = neighbours[vertex] & self.live;
            // An edge to its own mate would close a loop, which only the very last edge may do.
            let options = near - Bits::single(self.mate(vertex));
            let Some(first) = options.first() else {
                return if self.live.len() == 2 && !near.is_empty() {
                    Next::Tour
                } else {
                    Next::Dead
                };
            };
            if forced.is_empty() && options.has_several() {
                return Next::Choice(vertex, options);
            }
            self.join(vertex, first, neighbours);
        }
    }
}

enum Next<const W: usize> {
    Dead,
    Tour,
    /// An end, which takes exactly one of these edges.
    Choice(usize, Bits<W>),
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn count<const W: usize>(
    graph: &Graph,
    neighbours: &[Bits<W>],
    root: Fragments<W>,
    cx: &mut Context<Fact, Path>,
) {
    struct Fork<const W: usize> {
        fragments: Fragments<W>,
        vertex: usize,
        taken: usize,
        left: Bits<W>,
        mark: u64,
    }
    let (mut fragments, mut forks, mut tours) = (root, Vec::<Fork<W>>::with_capacity(32), 0u64);
    'search: loop {
        let mark = cx.enter();
        match fragments.settle(neighbours) {
            Next::Dead => {}
            Next::Tour => tours += 1,
            Next::Choice(vertex, left) => {
                forks.push(Fork { fragments: fragments.clone(), vertex, taken: 0, left, mark })
            }
        }
        loop {
            let Some(fork) = forks.last_mut() else { break 'search };
            let Some(next) = fork.left.pop_first() else {
                forks.pop();
                continue;
            };
            fork.taken = next;
            if cx.must_hand_back(fork.mark) {
                cx.hand_back(
                    forks
                        .iter()
                        .map(|fork| Fact::edge(graph, fork.vertex, fork.taken, true))
                        .collect(),
                );
                continue;
            }
            fragments = fork.fragments.clone();
            fragments.join(fork.vertex, next, neighbours);
            break;
        }
    }
    cx.add_count(tours.into());
}
