//! A solver's pencil marks: the numbers that each square may hold, and the steps that are drawn in
//! or crossed out.

use index_vec::{IndexVec, index_vec};

use crate::board::Bits;
use crate::solvers::tours::instance::{Constraint, Instance, Number, Vertex};

pub(super) type Numbers<const W: usize> = Bits<W, Number>;
pub(super) type Squares<const W: usize> = Bits<W, Vertex>;

#[derive(Clone, Copy)]
struct Marks<const W: usize> {
    numbers: Numbers<W>,
    /// Those that a technique has ruled out, rather than mere distance.
    struck: Numbers<W>,
    /// The neighbours that the path may still step to.
    ways: Squares<W>,
    /// Those that it must step to.
    links: Squares<W>,
}

/// Why the marks allow no solution.
#[derive(Clone, Copy)]
pub(super) enum Fault {
    NoPlace(Number),
    NoNumber(Vertex),
    /// The number on this square cannot be joined to the one before or after.
    Stranded(Vertex),
    /// A technique found it, and has said what it is.
    Argued,
}

/// Every solution agrees with the marks.
#[derive(Clone)]
pub(super) struct Notes<'a, const W: usize> {
    pub instance: &'a Instance,
    marks: IndexVec<Vertex, Marks<W>>,
    pub placed: IndexVec<Number, Option<Vertex>>,
    pub empty: Squares<W>,
    pub missing: Numbers<W>,
    /// 1 and N, unless the path is closed.
    pub ends: Numbers<W>,
    /// Squares beside which something has changed since the last [`spread`](Self::spread).
    stale: Squares<W>,
    fault: Option<Fault>,
}

impl<'a, const W: usize> Notes<'a, W> {
    /// Links and clues are left to techniques, so that a step can name them when it needs them.
    pub fn new(instance: &'a Instance) -> Self {
        let Instance { graph: _, length: _, constraints, classes: _ } = instance;
        let mut notes = Self::blank(instance);
        for constraint in constraints {
            match *constraint {
                Constraint::Given(number, square) => notes.place(number, square),
                Constraint::Closed => notes.ends = Bits::EMPTY,
                Constraint::Link(..) | Constraint::Clue(_) => {}
            }
        }
        notes.spread();
        notes
    }

    fn blank(instance: &'a Instance) -> Self {
        let (numbers, squares) = (Bits::below(instance.length), Bits::below(instance.graph.len()));
        let marks = |ways| Marks { numbers, struck: Bits::EMPTY, ways, links: Bits::EMPTY };
        Self {
            instance,
            marks: instance.graph.neighbour_sets().into_iter().map(marks).collect(),
            placed: index_vec![None; instance.length],
            empty: squares,
            missing: numbers,
            ends: [Number::FIRST, instance.last()].into_iter().collect(),
            stale: squares,
            fault: None,
        }
    }

    /// What the numbers on the board show by themselves, with all other marks rubbed out.
    pub fn unmarked(&self) -> Self {
        let mut notes = Self { ends: self.ends, ..Self::blank(self.instance) };
        for (number, square) in self.placed.iter_enumerated() {
            square.iter().for_each(|&square| notes.place(number, square));
        }
        notes.spread();
        notes
    }

    /// The marks that techniques have made, without any that were spread from them.
    pub fn as_stated(&self) -> Self {
        let mut notes = Self { stale: Bits::below(self.marks.len()), ..self.clone() };
        for square in self.empty {
            notes.marks[square].numbers = self.missing - self.marks[square].struck;
        }
        notes
    }

    /// Whether the path visits every square.
    pub fn fills_board(&self) -> bool {
        self.instance.is_hamiltonian()
    }

    pub fn is_solved(&self) -> bool {
        self.missing.is_empty()
    }

    /// Whether the numbers are all placed, and also meet the clues that no technique has looked at.
    pub fn is_solution(&self) -> bool {
        self.is_solved()
            && self.instance.allows(&Vec::from_iter(self.placed.iter().flatten().copied()))
    }

    pub fn numbers(&self, square: Vertex) -> Numbers<W> {
        self.marks[square].numbers
    }

    pub fn ways(&self, square: Vertex) -> Squares<W> {
        self.marks[square].ways
    }

    pub fn links(&self, square: Vertex) -> Squares<W> {
        self.marks[square].links
    }

    /// The empty squares that may hold `number`.
    pub fn places(&self, number: Number) -> Squares<W> {
        self.holding(self.empty, number)
    }

    /// Those of `squares` that may hold `number`.
    pub fn holding(&self, squares: Squares<W>, number: Number) -> Squares<W> {
        squares.into_iter().fold(Bits::EMPTY, |mut holding, square| {
            holding.insert_if(square, self.numbers(square).contains(number));
            holding
        })
    }

    /// The missing numbers with at least one, two and three places.
    pub fn census(&self) -> [Numbers<W>; 3] {
        self.empty.into_iter().fold([Bits::EMPTY; 3], |[once, twice, thrice], square| {
            let here = self.numbers(square);
            [once | here, twice | (once & here), thrice | (twice & here)]
        })
    }

    /// The numbers that follow one of `numbers`, and those that precede one.
    #[inline]
    pub fn beside(&self, numbers: Numbers<W>) -> [Numbers<W>; 2] {
        let (mut after, mut before) = (numbers.raised(1), numbers.lowered(1));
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

    /// The ways from `square` to those neighbours that may hold a number next to its own.
    pub fn usable_ways(&self, square: Vertex) -> Squares<W> {
        let [after, before] = self.beside(self.numbers(square));
        self.ways(square).into_iter().filter(|&to| self.numbers(to).meets(after | before)).collect()
    }

    /// The fewest steps from one square to another, by ways that are not crossed out.
    pub fn distance(&self, from: Vertex, to: Vertex) -> Option<usize> {
        let (mut seen, mut edge, mut steps) = (Bits::single(from), Bits::single(from), 0);
        while !edge.is_empty() && !edge.contains(to) {
            edge = edge.into_iter().fold(Squares::<W>::EMPTY, |all, at| all | self.ways(at)) - seen;
            (seen, steps) = (seen | edge, steps + 1);
        }
        edge.contains(to).then_some(steps)
    }

    pub fn place(&mut self, number: Number, square: Vertex) {
        self.marks[square].numbers = Bits::single(number);
        self.placed[number] = Some(square);
        self.empty.remove(square);
        self.missing.remove(number);
        self.stale |= self.ways(square) | Bits::single(square);
    }

    /// Leaves an empty square only `numbers`. True if that is news.
    pub fn keep(&mut self, square: Vertex, numbers: Numbers<W>) -> bool {
        let marks = &mut self.marks[square];
        marks.struck |= marks.numbers - numbers;
        self.narrow(square, numbers)
    }

    #[inline]
    fn narrow(&mut self, square: Vertex, numbers: Numbers<W>) -> bool {
        let marks = &mut self.marks[square];
        let is_news = !(marks.numbers - numbers).is_empty();
        if is_news {
            marks.numbers &= numbers;
            self.stale |= marks.ways;
        }
        is_news
    }

    /// Rules `numbers` out on empty `squares`. True if that is news.
    pub fn strike(&mut self, squares: Squares<W>, numbers: Numbers<W>) -> bool {
        squares.into_iter().fold(false, |news, at| self.keep(at, Bits::FULL - numbers) | news)
    }

    /// Draws a step in. A square with two such steps has no other.
    pub fn link(&mut self, a: Vertex, b: Vertex) {
        for (from, to) in [(a, b), (b, a)] {
            self.marks[from].links.insert(to);
            self.stale.insert(from);
            let spare = (self.ways(from) - self.links(from)).when(self.links(from).has_several());
            spare.into_iter().for_each(|other| self.cut(from, other));
        }
    }

    /// Crosses a step out.
    pub fn cut(&mut self, a: Vertex, b: Vertex) {
        for (from, to) in [(a, b), (b, a)] {
            self.marks[from].ways.remove(to);
            self.stale.insert(from);
        }
    }

    pub fn refute(&mut self) {
        self.fault = Some(Fault::Argued);
    }

    /// Keeps each number a step from a place of the one before, and of the one after. Numbers on the
    /// board stay, so that a fault shows where it began.
    pub fn spread(&mut self) {
        for square in self.empty {
            self.narrow(square, self.missing);
        }
        let [first, last] =
            [Number::FIRST, self.instance.last()].map(|end| self.ends & Bits::single(end));
        while !self.stale.is_empty() {
            for square in self.stale {
                self.stale.remove(square);
                let Marks { numbers, ways, links, .. } = self.marks[square];
                let near = ways.into_iter().fold(Bits::EMPTY, |all, to| all | self.numbers(to));
                let [after, before] = self.beside(near);
                let mut joined = (after | first) & (before | last);
                for linked in links {
                    let [after, before] = self.beside(self.numbers(linked));
                    joined &= after | before;
                }
                if self.empty.contains(square) {
                    self.narrow(square, joined);
                } else if !numbers.meets(joined) {
                    self.fault.get_or_insert(Fault::Stranded(square));
                }
            }
        }
    }

    /// The plainest fault of marks that have been spread.
    pub fn fault(&self) -> Option<Fault> {
        if let Some(Fault::Argued) = self.fault {
            return self.fault;
        }
        let (mut homeless, mut bare) = (self.missing, None);
        for square in self.empty {
            homeless -= self.numbers(square);
            if self.numbers(square).is_empty() && self.fills_board() {
                bare.get_or_insert(Fault::NoNumber(square));
            }
        }
        homeless.first().map(Fault::NoPlace).or(bare).or(self.fault)
    }
}
