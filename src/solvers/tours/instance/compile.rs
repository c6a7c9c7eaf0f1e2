//! Compiles a puzzle's board and clues to an [`Instance`], one for each length that its path may
//! have.

use std::sync::Arc;

use super::constraint::{Clue, Constraint};
use super::totals::Partition;
use super::{Graph, Instance, Number, Vertex};
use crate::board::Square;
use crate::puzzle::{Cell, PathClues, Side, Step, Tour};
use crate::render::words::square_name;

/// What the instances of all a puzzle's lengths share.
pub(crate) struct Compiler<'a> {
    puzzle: &'a Tour,
    graph: Arc<Graph>,
    /// The numbers that are written in the grid, with their vertices.
    marks: Vec<(u16, Vertex)>,
    partitions: Vec<Partition>,
    /// The written number that is seen first along each of these lines.
    sights: Vec<(Vec<Vertex>, u16)>,
}

impl<'a> Compiler<'a> {
    pub fn new(puzzle: &'a Tour) -> Self {
        Self::on(Graph::new(puzzle), puzzle)
    }

    /// `graph` is the puzzle's.
    pub fn on(graph: Graph, puzzle: &'a Tour) -> Self {
        let partition = |(&key, totals)| Partition::new(puzzle, &graph, key, totals);
        let partitions = puzzle.clues().totals.iter().map(partition).collect();
        let sights = |(&side, numbers): (&Side, &Vec<Option<u16>>)| -> Vec<_> {
            let lines = puzzle.sight_lines(side).into_iter().zip(numbers);
            lines
                .filter_map(|(line, &seen)| Some((graph.vertices_at(&line.squares), seen?)))
                .collect()
        };
        let sights = puzzle.clues().first_seen.iter().flat_map(sights).collect();
        let mut marks = Vec::with_capacity(graph.len());
        for (vertex, &square) in graph.squares.iter_enumerated() {
            if let Cell::Given(written) = puzzle.cell(square) {
                marks.push((written, vertex));
            }
        }
        Self { puzzle, graph: Arc::new(graph), marks, partitions, sights }
    }

    pub fn instance(&self, length: usize) -> Instance {
        let unmet = |reason| vec![Constraint::Clue(Clue::Unmet(reason))];
        let constraints = self.constraints(length).unwrap_or_else(unmet);
        Instance { graph: Arc::clone(&self.graph), length, constraints, classes: None }
    }

    /// `Err` says why no path has this length, in words that are the same for all such lengths.
    fn constraints(&self, length: usize) -> Result<Vec<Constraint>, String> {
        // The regions, totals and sides are in `self` already.
        let PathClues { links, length: _, regions: _, totals: _, first_seen: _, labels, spells } =
            self.puzzle.clues();
        let mut constraints = Vec::from_iter(self.puzzle.is_closed().then_some(Constraint::Closed));
        let largest = self.sights.iter().map(|&(_, seen)| seen).chain(self.positions()).max();
        if let Some(largest) = largest.filter(|&largest| usize::from(largest) > length) {
            return Err(format!("the path must reach {largest}, which is a clue"));
        }
        self.add_givens(length, &mut constraints)?;
        let mut clues = Vec::new();
        for partition in &self.partitions {
            clues.extend(partition.totals(length, &constraints)?.into_iter().map(Clue::Total));
        }
        for (line, seen) in &self.sights {
            let number = Number::from_raw(seen - 1);
            let mut vertices = line.clone();
            vertices.sort_unstable();
            clues.extend([Clue::Among(number, vertices), Clue::FirstSeen(line.clone(), number)]);
        }
        for (index, letter) in spells.chars().enumerate() {
            if index >= length {
                return Err(format!("the path must spell {} letters", spells.chars().count()));
            }
            let label = |at: Square| labels[usize::from(at.row)][usize::from(at.column)];
            let fits = |&vertex: &Vertex| label(self.graph.squares[vertex]) == letter;
            match self.graph.vertices().filter(fits).collect::<Vec<_>>() {
                _ if letter == '?' => {}
                none if none.is_empty() => {
                    return Err(format!("no square has the letter {letter:?}"));
                }
                vertices => clues.push(Clue::Among(Number::new(index), vertices)),
            }
        }
        for &[a, b] in links {
            match self.graph.vertices_at(&[a, b])[..] {
                [a, b] if self.graph.are_adjacent(a, b) => {
                    constraints.push(Constraint::Link(a.min(b), a.max(b)))
                }
                _ => {
                    let [a, b] = [a, b].map(|square| square_name(self.puzzle, square));
                    return Err(format!("a wall cuts the link between {a} and {b}"));
                }
            }
        }
        constraints.extend(clues.into_iter().map(Constraint::Clue));
        Ok(constraints)
    }

    /// The marks that are positions on the path.
    fn positions(&self) -> impl Iterator<Item = u16> {
        self.marks
            .iter()
            .map(|&(written, _)| written)
            .take_while(|_| *self.puzzle.step() != Step::Zip)
    }

    fn add_givens(&self, length: usize, constraints: &mut Vec<Constraint>) -> Result<(), String> {
        if *self.puzzle.step() != Step::Zip {
            let given =
                |&(written, at): &(u16, _)| Constraint::Given(Number::from_raw(written - 1), at);
            constraints.extend(self.marks.iter().map(given));
            return Ok(());
        }
        let mut marks = self.marks.clone();
        marks.sort_unstable();
        let stops: Vec<_> = marks.into_iter().map(|(_, vertex)| vertex).collect();
        match stops[..] {
            [] => {}
            _ if stops.len() > length => {
                return Err(format!("the path must meet {} numbers", stops.len()));
            }
            [only] if length == 1 => constraints.push(Constraint::Given(Number::FIRST, only)),
            [_] => return Err("the path would start and end on the only number".to_owned()),
            [first, ref between @ .., last] => {
                constraints.push(Constraint::Given(Number::FIRST, first));
                constraints.push(Constraint::Given(Number::new(length - 1), last));
                if !between.is_empty() {
                    constraints.push(Constraint::Clue(Clue::Waypoints(stops)));
                }
            }
        }
        Ok(())
    }
}
