//! The learnt clauses, propagated by two watched literals, and thinned out by their glue (Audemard
//! and Simon, 2009): the number of decision levels that they span.

use super::trail::{ClauseId, Conflict, Literal, Reason, Trail};
use crate::solvers::tours::hamilton::options::CORE_GLUE;

/// The words before a clause's literals: its length, its glue, and whether a conflict has used it
/// since the last reduction.
const HEADER: usize = 3;

#[derive(Clone, Copy)]
struct Watch {
    clause: ClauseId,
    /// Another of its literals. While that is true, the clause need not be looked at.
    blocker: Literal,
}

#[derive(Default)]
pub struct Clauses {
    words: Vec<Literal>,
    /// By the literal whose falsehood wakes them. Empty until there is a clause.
    watches: Vec<Vec<Watch>>,
    pub ticks: u64,
}

impl Clauses {
    pub fn literals(&self, clause: ClauseId) -> &[Literal] {
        &self.words[clause as usize + HEADER..][..self.words[clause as usize].index()]
    }

    fn glue(&self, clause: ClauseId) -> u32 {
        self.words[clause as usize + 1].0
    }

    pub fn words(&self) -> usize {
        self.words.len()
    }

    pub fn mark_used(&mut self, clause: ClauseId) {
        self.words[clause as usize + 2].0 = 1;
    }

    /// It watches the first two literals.
    pub fn add(&mut self, literals: &[Literal], glue: u32, trail: &Trail) -> ClauseId {
        let clause = self.words.len() as ClauseId;
        self.words.extend([literals.len() as u32, glue, 1].map(Literal));
        self.words.extend(literals);
        self.watches.resize_with(2 * trail.levels.len(), Vec::new);
        self.watches[literals[0].index()].push(Watch { clause, blocker: literals[1] });
        self.watches[literals[1].index()].push(Watch { clause, blocker: literals[0] });
        clause
    }

    #[inline]
    pub fn propagate(&mut self, falsified: Literal, trail: &mut Trail) -> Result<(), Conflict> {
        let Some(watches) = self.watches.get_mut(falsified.index()).filter(|it| !it.is_empty())
        else {
            return Ok(());
        };
        let mut watches = std::mem::take(watches);
        let mut result = Ok(());
        self.ticks += watches.len() as u64 / 2;
        watches.retain_mut(|watch| {
            if result.is_err() || trail.value(watch.blocker) == Some(true) {
                return true;
            }
            self.ticks += 4;
            let length = self.words[watch.clause as usize].index();
            let literals = &mut self.words[watch.clause as usize + HEADER..][..length];
            if literals[0] == falsified {
                literals.swap(0, 1);
            }
            watch.blocker = literals[0];
            if trail.value(literals[0]) == Some(true) {
                return true;
            }
            match literals[2..].iter().position(|&it| trail.value(it) != Some(false)) {
                Some(at) => {
                    literals.swap(1, at + 2);
                    self.watches[literals[1].index()].push(*watch);
                    false
                }
                None => {
                    result = trail.imply(literals[0], Reason::Clause(watch.clause));
                    true
                }
            }
        });
        self.watches[falsified.index()] = watches;
        result
    }

    fn ids(&self) -> impl Iterator<Item = ClauseId> {
        let within = |at: usize| (at < self.words.len()).then_some(at as ClauseId);
        std::iter::successors(within(0), move |&it| {
            within(it as usize + HEADER + self.literals(it).len())
        })
    }

    /// The better half of the clauses, within `max_words`, and with no watches. Those of low glue
    /// come first, and then those that were used lately.
    pub fn best(&self, max_words: usize) -> Self {
        let mut ids = Vec::from_iter(self.ids());
        let is_idle = |id: ClauseId| self.words[id as usize + 2].0 == 0;
        let core = ids.iter().filter(|&&id| self.glue(id) <= CORE_GLUE).count();
        ids.sort_by_key(|&id| {
            (self.glue(id) > CORE_GLUE && is_idle(id), self.glue(id), self.literals(id).len())
        });
        let mut best = Self::default();
        for &id in &ids[..(core + ids.len()).div_ceil(2)] {
            if best.words.len() + self.literals(id).len() <= max_words {
                best.words.extend(&self.words[id as usize..][..HEADER + self.literals(id).len()]);
            }
        }
        best
    }

    /// Adds the clauses of `other`, less what the trail settles. No decision may stand.
    pub fn load(&mut self, other: &Self, trail: &mut Trail) -> Result<(), Conflict> {
        let mut open = Vec::new();
        for id in other.ids() {
            let literals = other.literals(id);
            if literals.iter().any(|&it| trail.value(it) == Some(true)) {
                continue;
            }
            open.clear();
            open.extend(literals.iter().filter(|&&it| trail.value(it).is_none()));
            if open.len() < 2 {
                trail.imply(*open.first().unwrap_or(&literals[0]), Reason::Assumed)?;
            } else {
                let id = self.add(&open, other.glue(id), trail);
                self.words[id as usize + 2].0 = 0;
            }
        }
        Ok(())
    }
}
