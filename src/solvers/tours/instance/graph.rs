//! A board as an undirected graph, in compressed sparse rows.

use std::collections::VecDeque;

use index_vec::{IndexVec, index_vec};

use crate::board::{Bits, Geometry, Shape, Square, index_type};
use crate::puzzle::{Cell, Steps, Tour};

index_type! {
    /// A square that is no hole.
    pub(crate) struct Vertex = u16;
}

/// Room for the vertices of any board that is not [large](Tour::is_large).
pub(crate) type VertexSet = Bits<16, Vertex>;

/// ```text
/// first_arcs  0       2           5      where each vertex's neighbours begin
/// arcs       [1   3 | 0   2   4 | 1 ...  each list ascending
/// ```
pub(crate) struct Graph {
    /// Where the squares lie. These hint at layouts and symmetries, but decide no edge.
    pub shape: Shape,
    pub geometry: Geometry,
    /// Ordered along the board's longer side, so that a transposed board is the same graph.
    pub squares: IndexVec<Vertex, Square>,
    /// Whether they are in the opposite order, as if the board had been given a half turn.
    is_reversed: bool,
    /// The vertex of each cell of the grid.
    vertices: Vec<Option<Vertex>>,
    arcs: Vec<Vertex>,
    first_arcs: Vec<u32>,
}

impl Graph {
    pub fn new(puzzle: &Tour) -> Self {
        let shape = puzzle.shape();
        let steps = Steps::new(puzzle);
        let cell =
            |at: Square| usize::from(at.row) * usize::from(shape.columns) + usize::from(at.column);
        let mut squares = IndexVec::with_capacity(puzzle.squares());
        let mut vertices = vec![None; shape.area()];
        let is_transposed = shape.columns > shape.rows;
        for line in 0..shape.rows.max(shape.columns) {
            for at in 0..shape.rows.min(shape.columns) {
                let square =
                    if is_transposed { Square::new(at, line) } else { Square::new(line, at) };
                if puzzle.cells()[cell(square)] != Cell::Hole {
                    vertices[cell(square)] = Some(squares.push(square));
                }
            }
        }
        let mut arcs: Vec<Vertex> = Vec::with_capacity(8 * squares.len());
        let mut first_arcs = vec![0; squares.len() + 1];
        for (&square, end) in squares.iter().zip(&mut first_arcs[1..]) {
            let start = arcs.len();
            steps.visit(square, |to| {
                if let Some(vertex) = vertices[cell(to)] {
                    arcs.push(vertex);
                }
            });
            if is_transposed {
                arcs[start..].sort_unstable();
            }
            *end = arcs.len() as u32;
        }
        Self {
            shape,
            geometry: puzzle.geometry(),
            squares,
            is_reversed: false,
            vertices,
            arcs,
            first_arcs,
        }
    }

    /// The same graph with its vertices numbered backwards, so that a search of it takes another
    /// route to the same solutions.
    pub fn reversed(mut self) -> Self {
        let last = self.len() - 1;
        let arc_count = self.arcs.len() as u32;
        self.squares.reverse();
        self.arcs.reverse();
        self.first_arcs.reverse();
        self.first_arcs.iter_mut().for_each(|first| *first = arc_count - *first);
        for vertex in self.arcs.iter_mut().chain(self.vertices.iter_mut().flatten()) {
            *vertex = Vertex::new(last - vertex.index());
        }
        Self { is_reversed: !self.is_reversed, ..self }
    }

    /// The vertex's number if the graph is not [reversed](Self::reversed). Whatever a journal depends
    /// on must go by this.
    pub fn original_index(&self, vertex: Vertex) -> usize {
        if self.is_reversed { self.len() - 1 - vertex.index() } else { vertex.index() }
    }

    pub fn len(&self) -> usize {
        self.squares.len()
    }

    pub fn vertices(&self) -> impl DoubleEndedIterator<Item = Vertex> + Clone + use<> {
        (0..self.len()).map(Vertex::new)
    }

    pub fn vertex(&self, square: Square) -> Option<Vertex> {
        self.vertices[self.shape.index(square)?]
    }

    /// Holes are left out.
    pub fn vertices_at(&self, squares: &[Square]) -> Vec<Vertex> {
        squares.iter().filter_map(|&square| self.vertex(square)).collect()
    }

    #[inline]
    pub fn neighbours(&self, vertex: Vertex) -> &[Vertex] {
        let (start, end) = (self.first_arcs[vertex.index()], self.first_arcs[vertex.index() + 1]);
        &self.arcs[start as usize..end as usize]
    }

    /// Each edge once, with its lower vertex first.
    pub fn edges(&self) -> impl Iterator<Item = (Vertex, Vertex)> {
        let from = |a| self.neighbours(a).iter().filter(move |&&b| a < b).map(move |&b| (a, b));
        self.vertices().flat_map(from)
    }

    pub fn edge_count(&self) -> usize {
        self.arcs.len() / 2
    }

    pub fn are_adjacent(&self, a: Vertex, b: Vertex) -> bool {
        self.neighbours(a).binary_search(&b).is_ok()
    }

    /// The first vertex with the fewest neighbours.
    pub fn min_degree_vertex(&self) -> Option<Vertex> {
        self.vertices().min_by_key(|&it| (self.neighbours(it).len(), self.original_index(it)))
    }

    pub fn max_degree(&self) -> usize {
        self.first_arcs.windows(2).fold(0, |most, span| most.max(span[1] - span[0])) as usize
    }

    pub fn neighbour_sets<const W: usize>(&self) -> IndexVec<Vertex, Bits<W, Vertex>> {
        self.vertices().map(|vertex| self.neighbours(vertex).iter().copied().collect()).collect()
    }

    /// The fewest steps to each vertex from `from`, going on only from those that are `passable`.
    pub fn distances(
        &self,
        from: Vertex,
        passable: &dyn Fn(Vertex) -> bool,
    ) -> IndexVec<Vertex, Option<usize>> {
        let mut distances = index_vec![None; self.len()];
        distances[from] = Some(0);
        let mut queue = VecDeque::from([(from, 0)]);
        while let Some((vertex, distance)) = queue.pop_front() {
            for &next in self.neighbours(vertex) {
                if distances[next].is_none() {
                    distances[next] = Some(distance + 1);
                    queue.extend(passable(next).then_some((next, distance + 1)));
                }
            }
        }
        distances
    }

    /// Two colours such that every step changes colour, if there are any. On a board in pieces, each
    /// piece's first vertex is light.
    pub fn colouring(&self) -> Option<IndexVec<Vertex, bool>> {
        let mut colours: IndexVec<Vertex, Option<bool>> = index_vec![None; self.len()];
        let mut waiting = Vec::from_iter(self.vertices().rev());
        while let Some(vertex) = waiting.pop() {
            let is_dark = *colours[vertex].get_or_insert(false);
            for &next in self.neighbours(vertex) {
                match colours[next].replace(!is_dark) {
                    None => waiting.push(next),
                    Some(other) => (other != is_dark).then_some(())?,
                }
            }
        }
        colours.into_iter().collect()
    }
}
