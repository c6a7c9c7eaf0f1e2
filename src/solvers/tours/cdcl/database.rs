//! Stores learnt clauses without their watches, which is also how one search passes them to another.

use std::ops::Range;

use index_vec::IndexVec;

use super::model::Literal;
use super::trail::ClauseId;

/// What predicts whether a clause will be of use again.
#[derive(Clone, Copy)]
pub(super) struct Merit {
    /// The decision levels that its literals spanned when it was learnt: the LBD of Glucose
    /// (Audemard and Simon, 2009).
    pub glue: u16,
    /// The reductions since it last helped to explain a conflict.
    pub idle_reductions: u8,
}

impl Merit {
    pub fn new(glue: u16) -> Self {
        Self { glue, idle_reductions: 0 }
    }
}

#[derive(Clone, Default)]
pub(super) struct Database<const W: usize> {
    spans: IndexVec<ClauseId, Range<u32>>,
    pub merits: IndexVec<ClauseId, Merit>,
    literals: Vec<Literal<W>>,
}

impl<const W: usize> Database<W> {
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.literals[..])
    }

    #[inline]
    fn span(&self, clause: ClauseId) -> Range<usize> {
        let Range { start, end } = self.spans[clause];
        start as usize..end as usize
    }

    #[inline]
    pub fn literals(&self, clause: ClauseId) -> &[Literal<W>] {
        &self.literals[self.span(clause)]
    }

    #[inline]
    pub fn literals_mut(&mut self, clause: ClauseId) -> &mut [Literal<W>] {
        let span = self.span(clause);
        &mut self.literals[span]
    }

    pub fn clauses(&self) -> impl Iterator<Item = (&[Literal<W>], Merit)> {
        self.merits.iter_enumerated().map(|(clause, &merit)| (self.literals(clause), merit))
    }

    pub fn push(&mut self, literals: &[Literal<W>], merit: Merit) -> ClauseId {
        let start = self.literals.len() as u32;
        self.literals.extend_from_slice(literals);
        self.merits.push(merit);
        self.spans.push(start..self.literals.len() as u32)
    }

    pub fn extend<'a>(&mut self, clauses: impl IntoIterator<Item = (&'a [Literal<W>], Merit)>) {
        for (literals, merit) in clauses {
            self.push(literals, merit);
        }
    }
}
