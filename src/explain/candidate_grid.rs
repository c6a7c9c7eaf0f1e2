//! The state of a human-style solver: each square's candidate numbers, and which edges the path may
//! or must use.

use index_vec::{IndexVec, index_vec};

use crate::board::Bits;
use crate::solvers::tours::instance::{Constraint, Instance, Number, Vertex};

pub(super) type Numbers<const W: usize> = Bits<W, Number>;
pub(super) type Squares<const W: usize> = Bits<W, Vertex>;

#[derive(Clone, Copy)]
struct Domain<const W: usize> {
    numbers: Numbers<W>,
    /// The candidates that a technique has eliminated, as opposed to propagation.
    eliminated: Numbers<W>,
    /// The neighbours that the path may still step to.
    edges: Squares<W>,
    /// Those that it must step to.
    links: Squares<W>,
}

/// Why the candidates allow no solution.
#[derive(Clone, Copy)]
pub(super) enum Contradiction {
    NoPlace(Number),
    NoNumber(Vertex),
    /// The number on this square cannot be joined to the one before or after.
    Stranded(Vertex),
    /// A technique found it, and has said what it is.
    Deduced,
}

/// Invariant: every solution agrees with it.
#[derive(Clone)]
pub(super) struct CandidateGrid<'a, const W: usize> {
    pub instance: &'a Instance,
    domains: IndexVec<Vertex, Domain<W>>,
    pub placed: IndexVec<Number, Option<Vertex>>,
    pub empty: Squares<W>,
    pub missing: Numbers<W>,
    /// 1 and N, unless the path is closed.
    pub ends: Numbers<W>,
    /// Squares beside which something has changed since the last [`propagate`](Self::propagate).
    stale: Squares<W>,
    contradiction: Option<Contradiction>,
}

impl<'a, const W: usize> CandidateGrid<'a, W> {
    /// Links and clues are left to techniques, so that a step can name them when it needs them.
    pub fn new(instance: &'a Instance) -> Self {
        let Instance { graph: _, length: _, constraints, classes: _ } = instance;
        let mut grid = Self::blank(instance);
        for constraint in constraints {
            match *constraint {
                Constraint::Given(number, square) => grid.place(number, square),
                Constraint::Closed => grid.ends = Bits::EMPTY,
                Constraint::Link(..) | Constraint::Clue(_) => {}
            }
        }
        grid.propagate();
        grid
    }

    fn blank(instance: &'a Instance) -> Self {
        let numbers = Bits::below(instance.length);
        let squares = Bits::below(instance.graph.len());
        let domain = |edges| Domain { numbers, eliminated: Bits::EMPTY, edges, links: Bits::EMPTY };
        Self {
            instance,
            domains: instance.graph.neighbour_sets().into_iter().map(domain).collect(),
            placed: index_vec![None; instance.length],
            empty: squares,
            missing: numbers,
            ends: [Number::FIRST, instance.last()].into_iter().collect(),
            stale: squares,
            contradiction: None,
        }
    }

    /// What the numbers on the board show by themselves, with every other deduction forgotten.
    pub fn placed_only(&self) -> Self {
        let mut grid = Self { ends: self.ends, ..Self::blank(self.instance) };
        for (number, square) in self.placed.iter_enumerated() {
            square.iter().for_each(|&square| grid.place(number, square));
        }
        grid.propagate();
        grid
    }

    /// The eliminations that techniques have stated, without what was propagated from them.
    pub fn as_stated(&self) -> Self {
        let mut grid = Self { stale: Bits::below(self.domains.len()), ..self.clone() };
        for square in self.empty {
            grid.domains[square].numbers = self.missing - self.domains[square].eliminated;
        }
        grid
    }

    /// Whether the path visits every square.
    pub fn fills_board(&self) -> bool {
        self.instance.is_hamiltonian()
    }

    pub fn is_solved(&self) -> bool {
        self.missing.is_empty()
    }

    /// Whether the numbers are all placed, and also meet the clues that no technique has checked.
    pub fn is_solution(&self) -> bool {
        self.is_solved()
            && self.instance.allows(&Vec::from_iter(self.placed.iter().flatten().copied()))
    }

    pub fn numbers(&self, square: Vertex) -> Numbers<W> {
        self.domains[square].numbers
    }

    pub fn edges(&self, square: Vertex) -> Squares<W> {
        self.domains[square].edges
    }

    pub fn links(&self, square: Vertex) -> Squares<W> {
        self.domains[square].links
    }

    /// The empty squares that may hold `number`.
    pub fn places(&self, number: Number) -> Squares<W> {
        self.holding(self.empty, number)
    }

    /// Those of `squares` that may hold `number`.
    pub fn holding(&self, squares: Squares<W>, number: Number) -> Squares<W> {
        squares.filter(|square| self.numbers(square).contains(number))
    }

    /// The missing numbers with at least one, two and three places.
    pub fn place_counts(&self) -> [Numbers<W>; 3] {
        self.empty.into_iter().fold([Bits::EMPTY; 3], |[once, twice, thrice], square| {
            let here = self.numbers(square);
            [once | here, twice | (once & here), thrice | (twice & here)]
        })
    }

    /// The numbers that follow one of `numbers`, and those that precede one.
    #[inline]
    pub fn beside(&self, numbers: Numbers<W>) -> [Numbers<W>; 2] {
        let mut after = numbers.raised(1);
        let mut before = numbers.lowered(1);
        if self.ends.is_empty() {
            after.insert_if(Number::FIRST, numbers.contains(self.instance.last()));
            before.insert_if(self.instance.last(), numbers.contains(Number::FIRST));
        }
        [after, before]
    }

    /// The numbers before and after `number`.
    pub fn neighbours_of(&self, number: Number) -> [Option<Number>; 2] {
        let [after, before] = self.beside(Bits::single(number));
        [before.first(), after.first().filter(|&next| next <= self.instance.last())]
    }

    /// The edges from `square` to those neighbours that may hold a number next to its own.
    pub fn usable_edges(&self, square: Vertex) -> Squares<W> {
        let [after, before] = self.beside(self.numbers(square));
        self.edges(square).filter(|to| self.numbers(to).meets(after | before))
    }

    /// The fewest steps from one square to another, by edges that are still allowed.
    pub fn distance(&self, from: Vertex, to: Vertex) -> Option<usize> {
        let mut seen = Bits::single(from);
        let mut layer = Bits::single(from);
        let mut steps = 0;
        while !layer.is_empty() && !layer.contains(to) {
            layer =
                layer.into_iter().fold(Squares::<W>::EMPTY, |all, at| all | self.edges(at)) - seen;
            seen |= layer;
            steps += 1;
        }
        layer.contains(to).then_some(steps)
    }

    pub fn place(&mut self, number: Number, square: Vertex) {
        self.domains[square].numbers = Bits::single(number);
        self.placed[number] = Some(square);
        self.empty.remove(square);
        self.missing.remove(number);
        self.stale |= self.edges(square) | Bits::single(square);
    }

    /// Leaves an empty square only `numbers`. True if that changes anything.
    pub fn restrict(&mut self, square: Vertex, numbers: Numbers<W>) -> bool {
        let domain = &mut self.domains[square];
        domain.eliminated |= domain.numbers - numbers;
        self.narrow(square, numbers)
    }

    #[inline]
    fn narrow(&mut self, square: Vertex, numbers: Numbers<W>) -> bool {
        let domain = &mut self.domains[square];
        let changed = !(domain.numbers - numbers).is_empty();
        if changed {
            domain.numbers &= numbers;
            self.stale |= domain.edges;
        }
        changed
    }

    /// Rules `numbers` out on empty `squares`. True if that changes anything.
    pub fn eliminate(&mut self, squares: Squares<W>, numbers: Numbers<W>) -> bool {
        squares.into_iter().fold(false, |any, at| self.restrict(at, Bits::FULL - numbers) | any)
    }

    /// Requires an edge. A square with two required edges loses its others.
    pub fn link(&mut self, a: Vertex, b: Vertex) {
        for (from, to) in [(a, b), (b, a)] {
            self.domains[from].links.insert(to);
            self.stale.insert(from);
            let spare = (self.edges(from) - self.links(from)).when(self.links(from).has_several());
            spare.into_iter().for_each(|other| self.cut(from, other));
        }
    }

    /// Forbids an edge.
    pub fn cut(&mut self, a: Vertex, b: Vertex) {
        for (from, to) in [(a, b), (b, a)] {
            self.domains[from].edges.remove(to);
            self.stale.insert(from);
        }
    }

    pub fn refute(&mut self) {
        self.contradiction = Some(Contradiction::Deduced);
    }

    /// Enforces arc consistency between consecutive numbers: a candidate needs its predecessor and
    /// its successor on neighbouring squares. Placed numbers stay, so that a contradiction shows
    /// where it began.
    pub fn propagate(&mut self) {
        for square in self.empty {
            self.narrow(square, self.missing);
        }
        let [first, last] =
            [Number::FIRST, self.instance.last()].map(|end| self.ends & Bits::single(end));
        while !self.stale.is_empty() {
            for square in self.stale {
                self.stale.remove(square);
                let Domain { numbers, edges, links, .. } = self.domains[square];
                let near = edges.into_iter().fold(Bits::EMPTY, |all, to| all | self.numbers(to));
                let [after, before] = self.beside(near);
                let mut joined = (after | first) & (before | last);
                for linked in links {
                    let [after, before] = self.beside(self.numbers(linked));
                    joined &= after | before;
                }
                if self.empty.contains(square) {
                    self.narrow(square, joined);
                } else if !numbers.meets(joined) {
                    self.contradiction.get_or_insert(Contradiction::Stranded(square));
                }
            }
        }
    }

    /// The contradiction that is easiest to explain, if there is one. Propagate first.
    pub fn contradiction(&self) -> Option<Contradiction> {
        if let Some(Contradiction::Deduced) = self.contradiction {
            return self.contradiction;
        }
        let mut placeless = self.missing;
        let mut bare = None;
        for square in self.empty {
            placeless -= self.numbers(square);
            if self.numbers(square).is_empty() && self.fills_board() {
                bare.get_or_insert(Contradiction::NoNumber(square));
            }
        }
        placeless.first().map(Contradiction::NoPlace).or(bare).or(self.contradiction)
    }
}
