//! A tour's board as a graph. Vertices and numbers both count from 0 here.

use std::collections::VecDeque;

use super::Path;
use crate::board::{Bits, Leap, Square};
use crate::puzzle::{Cell, Tour};

const NO_VERTEX: u16 = u16::MAX;

pub(super) struct Graph<'a> {
    pub puzzle: &'a Tour,
    /// Ordered along the board's longer side, so that a transposed board is the same graph.
    pub squares: Vec<Square>,
    /// The vertex of each number that is given.
    pub givens: Vec<Option<u16>>,
    /// The vertex of each cell of the grid.
    vertices: Vec<u16>,
    /// Every vertex's neighbours, one list after another.
    links: Vec<u16>,
    first_links: Vec<u32>,
}

impl<'a> Graph<'a> {
    pub fn new(puzzle: &'a Tour) -> Self {
        let (shape, size) = (puzzle.shape(), puzzle.squares());
        let is_wide = shape.columns > shape.rows;
        let (rows, columns) = (i32::from(shape.rows), i32::from(shape.columns));
        let mut squares = Vec::with_capacity(size);
        squares.extend(
            shape
                .squares()
                .zip(puzzle.cells())
                .filter(|&(_, &cell)| cell != Cell::Hole)
                .map(|(square, _)| square),
        );
        let mut offsets = Leap::offsets(puzzle.step().leaps());
        if is_wide {
            squares.sort_unstable_by_key(|square| (square.column, square.row));
            offsets.sort_unstable_by_key(|&(down, right)| (right, down));
        }
        let cell = |square: &Square| {
            usize::from(square.row) * columns as usize + usize::from(square.column)
        };

        let (mut vertices, mut givens) = (vec![NO_VERTEX; shape.area()], vec![None; size]);
        for (square, vertex) in squares.iter().zip(0..) {
            vertices[cell(square)] = vertex;
            if let Cell::Given(number) = puzzle.cells()[cell(square)] {
                givens[usize::from(number) - 1] = Some(vertex);
            }
        }
        let (mut links, mut first_links) =
            (Vec::with_capacity(size * offsets.len().min(8)), Vec::with_capacity(size + 1));
        for square in &squares {
            first_links.push(links.len() as u32);
            for &(down, right) in &offsets {
                let (row, column) =
                    (i32::from(square.row) + down, i32::from(square.column) + right);
                if (0..rows).contains(&row) && (0..columns).contains(&column) {
                    links.extend(
                        Some(vertices[(row * columns + column) as usize])
                            .filter(|&vertex| vertex != NO_VERTEX),
                    );
                }
            }
        }
        first_links.push(links.len() as u32);
        Self { puzzle, squares, givens, vertices, links, first_links }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.squares.len()
    }

    pub fn is_closed(&self) -> bool {
        self.puzzle.is_closed()
    }

    pub fn vertex(&self, square: Square) -> Option<usize> {
        let vertex = self.vertices[self.puzzle.shape().index(square)?];
        (vertex != NO_VERTEX).then_some(vertex.into())
    }

    #[inline(always)]
    pub fn neighbours(&self, vertex: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.links[self.first_links[vertex] as usize..self.first_links[vertex + 1] as usize]
            .iter()
            .map(|&to| to.into())
    }

    pub fn are_adjacent(&self, a: usize, b: usize) -> bool {
        self.neighbours(a).any(|neighbour| neighbour == b)
    }

    pub fn most_neighbours(&self) -> usize {
        self.first_links.windows(2).map(|pair| (pair[1] - pair[0]) as usize).max().unwrap_or(0)
    }

    pub fn neighbour_sets<const W: usize>(&self) -> Vec<Bits<W>> {
        (0..self.len()).map(|vertex| self.neighbours(vertex).collect()).collect()
    }

    /// For each number: its vertex if it is given, else every vertex without a given.
    pub fn homes<const W: usize>(&self) -> Vec<Bits<W>> {
        let free = Bits::below(self.len()) - self.given_pairs().map(|(_, vertex)| vertex).collect();
        self.givens
            .iter()
            .map(|given| given.map_or(free, |vertex| Bits::single(vertex.into())))
            .collect()
    }

    /// Each given, as (number, vertex), ascending.
    pub fn given_pairs(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> + Clone {
        self.givens
            .iter()
            .enumerate()
            .filter_map(|(number, vertex)| Some((number, usize::from((*vertex)?))))
    }

    /// The fewest steps to each vertex from `from`, going on only from those that are `passable`.
    pub fn distances(&self, from: usize, passable: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
        let mut distances = vec![None; self.len()];
        distances[from] = Some(0);
        let mut queue = VecDeque::from([(from, 0)]);
        while let Some((vertex, distance)) = queue.pop_front() {
            for next in self.neighbours(vertex) {
                if distances[next].is_none() {
                    distances[next] = Some(distance + 1);
                    queue.extend(passable(next).then_some((next, distance + 1)));
                }
            }
        }
        distances
    }

    /// Two colours such that every step changes colour, if the board is connected and has them.
    pub fn colouring(&self) -> Option<Vec<bool>> {
        let colours =
            self.distances(0, |_| true).into_iter().map(|distance| Some(distance? % 2 == 1));
        let colours: Vec<bool> = colours.collect::<Option<_>>()?;
        (0..self.len())
            .all(|a| self.neighbours(a).all(|b| colours[a] != colours[b]))
            .then_some(colours)
    }

    pub fn path(&self, vertices: impl IntoIterator<Item = usize>) -> Path {
        vertices.into_iter().map(|vertex| self.squares[vertex]).collect()
    }
}
