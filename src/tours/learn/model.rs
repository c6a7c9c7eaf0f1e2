//! The variables of a puzzle: its squares, then the edges that the givens leave possible.

use crate::board::Bits;
use crate::tours::graph::Graph;
use crate::tours::reach::Reach;

/// The values of an edge.
pub(super) const UNUSED: usize = 0;
pub(super) const USED: usize = 1;

/// An edge, seen from one of its squares.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    pub to: u16,
    pub variable: u16,
}

/// One end of an edge: a square, and the edge's position among its links.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub square: u16,
    pub slot: u8,
}

pub(in crate::tours) struct Model<const W: usize> {
    pub(super) squares: usize,
    /// The numbers that each square starts with.
    pub(super) numbers: Vec<Bits<W>>,
    /// The squares that each number starts with.
    pub(super) homes: Vec<Bits<W>>,
    pub(super) edges: Vec<[End; 2]>,
    pub(super) all: Bits<W>,
    /// The first and the last number if the tour is open, else nothing.
    pub(super) first: Bits<W>,
    pub(super) last: Bits<W>,
    is_closed: bool,
    /// Room for `stride` links at each square, of which `degrees` says how many are there.
    links: Vec<Link>,
    degrees: Vec<u8>,
    stride: usize,
}

impl<const W: usize> Model<W> {
    pub fn new(graph: &Graph, reach: &Reach<W>) -> Self {
        let (squares, is_closed, stride) =
            (graph.len(), graph.is_closed(), graph.most_neighbours());
        let mut numbers = vec![Bits::EMPTY; squares];
        for (number, &homes) in reach.homes.iter().enumerate() {
            homes.into_iter().for_each(|square| numbers[square].insert(number));
        }
        let mut model = Self {
            squares,
            numbers,
            homes: reach.homes.clone(),
            edges: Vec::with_capacity(squares * stride / 2),
            all: Bits::below(squares),
            first: Bits::single(0).when(!is_closed),
            last: Bits::single(squares - 1).when(!is_closed),
            is_closed,
            links: vec![Link::default(); squares * stride],
            degrees: vec![0; squares],
            stride,
        };
        for a in 0..squares {
            let beside = model.beside(model.numbers[a]);
            for b in reach.neighbours[a] - Bits::below(a) {
                if beside.meets(model.numbers[b]) {
                    let ends = [model.add_link(a, b), model.add_link(b, a)];
                    model.edges.push(ends);
                }
            }
        }
        model
    }

    fn add_link(&mut self, from: usize, to: usize) -> End {
        let (slot, variable) = (self.degrees[from], self.variables() as u16);
        self.links[from * self.stride + usize::from(slot)] = Link { to: to as u16, variable };
        self.degrees[from] += 1;
        End { square: from as u16, slot }
    }

    pub(super) fn variables(&self) -> usize {
        self.squares + self.edges.len()
    }

    #[inline(always)]
    pub(super) fn links(&self, square: usize) -> &[Link] {
        &self.links[square * self.stride..][..usize::from(self.degrees[square])]
    }

    /// The numbers that come right after any of `numbers`.
    #[inline(always)]
    pub(super) fn after(&self, numbers: Bits<W>) -> Bits<W> {
        let after = numbers.raised(1) & self.all;
        if self.is_closed {
            after | Bits::single(0).when(numbers.contains(self.squares - 1))
        } else {
            after
        }
    }

    #[inline(always)]
    pub(super) fn before(&self, numbers: Bits<W>) -> Bits<W> {
        let before = numbers.lowered(1);
        if self.is_closed {
            before | Bits::single(self.squares - 1).when(numbers.contains(0))
        } else {
            before
        }
    }

    #[inline(always)]
    pub(super) fn beside(&self, numbers: Bits<W>) -> Bits<W> {
        self.after(numbers) | self.before(numbers)
    }
}
