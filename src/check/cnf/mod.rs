//! The rules as a formula whose models are the solutions. `docs/proofs.md` explains it.

mod circuit;
mod clues;
mod path;
mod tour;
mod towers;

use std::io::{self, Write};

use itertools::Itertools;

use self::circuit::{Circuit, Literal};
use crate::puzzle::{Puzzle, Rules, Solution};

/// A puzzle in conjunctive normal form. It is generated afresh for writing, never held in memory.
pub struct Formula<'a> {
    puzzle: &'a Puzzle,
    excluded: &'a [Solution],
    legend: Vec<String>,
    variables: usize,
    clauses: u64,
    literals: u64,
}

impl<'a> Formula<'a> {
    /// The formula of `puzzle`, less the `excluded` solutions. They must be solutions of this
    /// puzzle, as [`verify`](super::verify) returns them.
    ///
    /// # Panics
    /// If it is a [large](crate::puzzle::Tour::is_large) tour, whose variables are too many to number.
    pub fn new(puzzle: &'a Puzzle, excluded: &'a [Solution]) -> Self {
        let mut clauses = 0;
        let mut literals = 0;
        let (legend, variables) = encode(puzzle, excluded, &mut |clause| {
            clauses += 1;
            literals += clause.len() as u64;
        });
        Self { puzzle, excluded, legend, variables, clauses, literals }
    }

    /// The number of variables.
    pub fn variables(&self) -> usize {
        self.variables
    }

    /// The number of clauses.
    pub fn clauses(&self) -> u64 {
        self.clauses
    }

    /// About how long the DIMACS text is.
    pub fn estimated_bytes(&self) -> u64 {
        self.literals * (u64::from(self.variables.ilog10()) + 2) + 2 * self.clauses
    }

    /// Writes DIMACS, under a comment that explains the variables.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let name = &self.puzzle.name;
        let excluded = self.excluded.len();
        let width = self.puzzle.shape().columns;
        writeln!(out, "c knightsweep: the rules of {name:?}, with {excluded} solutions excluded")?;
        writeln!(out, "c Square s is the one at [s / {width}, s % {width}]. Variable 1 is true.")?;
        self.legend.iter().try_for_each(|line| writeln!(out, "c {line}"))?;
        writeln!(out, "c Later variables are gates of adders, and of at-most-one constraints.")?;
        writeln!(out, "p cnf {} {}", self.variables, self.clauses)?;
        let mut result = Ok(());
        encode(self.puzzle, self.excluded, &mut |clause| {
            if result.is_ok() {
                result = writeln!(out, "{} 0", clause.iter().format(" "));
            }
        });
        result
    }
}

/// Returns the legend and the number of variables.
fn encode(
    puzzle: &Puzzle,
    excluded: &[Solution],
    sink: &mut dyn FnMut(&[Literal]),
) -> (Vec<String>, usize) {
    let mut circuit = Circuit::new(sink);
    match &puzzle.rules {
        Rules::Towers(rules) => towers::encode(rules, excluded, &mut circuit),
        Rules::Tour(rules) => tour::encode(rules, excluded, &mut circuit),
    }
    circuit.finish()
}
