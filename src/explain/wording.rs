//! Puts deductions into words. Grading turns it off, and so formats nothing.

use super::candidate_grid::{Numbers, Squares};
use crate::puzzle::Tour;
use crate::render::words::{listed, numeral, square_name};
use crate::solvers::tours::instance::{Graph, Number, Vertex};

/// What numbers and squares are called.
#[derive(Clone, Copy)]
pub(super) struct Names<'a> {
    pub tour: &'a Tour,
    pub graph: &'a Graph,
    pub letters: bool,
}

impl Names<'_> {
    pub fn number(&self, number: Number) -> String {
        numeral(number.raw() + 1, self.letters)
    }

    pub fn square(&self, square: Vertex) -> String {
        square_name(self.tour, self.graph.squares[square])
    }

    /// In reading order, with `conjunction` before the last.
    pub fn squares<const W: usize>(&self, squares: Squares<W>, conjunction: &str) -> String {
        let mut squares = Vec::from_iter(squares);
        squares.sort_by_key(|&square| self.graph.squares[square]);
        listed(squares.into_iter().map(|square| self.square(square)), conjunction)
    }

    /// With runs shortened: `3, 5–8 or 12`.
    pub fn numbers<const W: usize>(&self, numbers: Numbers<W>, conjunction: &str) -> String {
        let numbers = Vec::from_iter(numbers);
        let words = numbers.chunk_by(|&a, &b| a + 1 == b).flat_map(|run| match *run {
            [first, _, .., last] => vec![format!("{}–{}", self.number(first), self.number(last))],
            _ => run.iter().map(|&number| self.number(number)).collect(),
        });
        listed(words, conjunction)
    }
}

/// Collects a technique's sentences. When it is off, the closures that make them are not run.
#[derive(Default)]
pub(super) struct Wording<'a> {
    names: Option<Names<'a>>,
    sentences: Vec<String>,
}

impl<'a> Wording<'a> {
    pub fn off() -> Self {
        Self::default()
    }

    pub fn new(names: Names<'a>) -> Self {
        Self { names: Some(names), sentences: Vec::new() }
    }

    pub fn add(&mut self, sentence: impl FnOnce(&Names) -> String) {
        self.sentences.extend(self.names.as_ref().map(sentence));
    }

    pub fn text(self) -> String {
        self.sentences.join(" ")
    }
}
