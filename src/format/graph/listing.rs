//! A graph as read from any of the graph formats, and its conversion to a puzzle.

use crate::board::Square;
use crate::format::error::{Ambiguity, InputError, Line};
use crate::format::hints::Hints;
use crate::puzzle::{Invalid, Network, PathClues, Puzzle, Tour};

#[derive(Default)]
pub(super) struct Listing {
    pub name: Option<String>,
    pub names: Vec<String>,
    pub edges: Vec<[usize; 2]>,
    /// Edges that the path must take.
    pub links: Vec<[usize; 2]>,
    pub asks_for_cycle: bool,
    pub ambiguity: Option<Ambiguity>,
}

impl Listing {
    /// `top` is the line to blame for a fault of the whole graph.
    pub fn puzzle(
        self,
        default_name: String,
        top: &Line,
        hints: &Hints,
    ) -> Result<Puzzle, InputError> {
        let ambiguities = self.ambiguity.as_slice();
        let refusal = |it: Invalid| InputError::at(top, it.cause).with_ambiguities(ambiguities);
        let tour = self.tour(hints).map_err(refusal)?;
        hints.confirm(ambiguities, || self.picture())?;
        Ok(Puzzle::new(self.name.unwrap_or(default_name), tour))
    }

    fn tour(&self, hints: &Hints) -> Result<Tour, Invalid> {
        hints.refuse_marks()?;
        hints.step()?;
        let network = Network::new(self.names.len(), &self.edges)?.named(self.names.clone())?;
        let links = self.links.iter().map(|link| link.map(|end| Square::new(0, end as u16)));
        let clues = PathClues { links: links.collect(), ..PathClues::default() };
        hints.complete(
            Tour::on_graph(network, hints.closed || self.asks_for_cycle)?.with_clues(clues)?,
        )
    }

    /// The first few vertices and edges, as they were read.
    fn picture(&self) -> Vec<String> {
        const MAX_SHOWN: usize = 10;
        let list = |items: Vec<String>, all: usize| {
            format!("({all}): {}{}", items.join(", "), if all > items.len() { ", …" } else { "" })
        };
        let name = |vertex: usize| format!("`{}`", self.names[vertex]);
        let vertices = (0..self.names.len().min(MAX_SHOWN)).map(name).collect();
        let edges =
            self.edges.iter().take(MAX_SHOWN).map(|edge| edge.map(name).join("–")).collect();
        vec![
            "read as an undirected graph:".to_owned(),
            format!("  vertices {}", list(vertices, self.names.len())),
            format!("  edges {}", list(edges, self.edges.len())),
        ]
    }

    /// Declares the vertices 1 to `count`.
    pub fn declare(&mut self, count: &str, line: &Line) -> Result<(), InputError> {
        if !self.names.is_empty() {
            return line.fault("a second graph starts here, but a file holds just one");
        }
        let vertices = count.parse().ok().filter(|it| (1..=Tour::MAX_SQUARES).contains(it));
        let cause = || format!("`{count}` is not a number of vertices from 1 to 65,535, the limit");
        let vertices = vertices.ok_or_else(|| InputError::at(line, cause()))?;
        self.names = (1..=vertices).map(|vertex| vertex.to_string()).collect();
        Ok(())
    }

    /// The index of a declared vertex.
    pub fn vertex(&self, word: &str, line: &Line) -> Result<usize, InputError> {
        let vertices = self.names.len();
        let cause = || match vertices {
            0 => "an edge comes before the number of vertices".to_owned(),
            _ => format!("`{word}` is not a vertex: they run from 1 to {vertices}"),
        };
        let index = word.parse::<usize>().ok().and_then(|vertex| vertex.checked_sub(1));
        index.filter(|&index| index < vertices).ok_or_else(|| InputError::at(line, cause()))
    }
}
