//! Restarts, for boards so loose that an early choice can be wrong for a very long time.
//!
//! A restart keeps the clauses, the activities and the phases. Each run between two has its own
//! [`Tactic`], since no one of them suits all such boards.

use super::order::Tactic;
use crate::solvers::tours::instance::Instance;

/// In conflicts.
const SHORTEST_RUN: u64 = 100;
/// The conflicts after which the beliefs have had their chance. The first run is as short.
const TRUST: u64 = 20;
/// The placements that a conflict pays for weighing, for each square.
const WAGE: usize = 30;

#[derive(Clone)]
pub(super) struct Restarts {
    has_beliefs: bool,
    /// For even runs and odd ones.
    edge_weights: [f32; 2],
    runs: u64,
    /// Until the next restart.
    conflicts_left: u64,
    /// The conflicts for which this run still follows the beliefs.
    trust: u64,
    /// The work that the beliefs may yet do. Conflicts earn it, so they never take all the time.
    credit: i64,
    wage: i64,
}

/// Whether the board is large or has few givens. On any other, the work is mostly proof, which
/// restarts, phases, edges and the dearer rules all make slower.
pub(in crate::solvers::tours) fn is_loose(instance: &Instance) -> bool {
    instance.length > 256 || is_bare(instance)
}

fn is_bare(instance: &Instance) -> bool {
    instance.length > 14 * instance.given_count()
}

impl Restarts {
    /// `None` unless the board is loose.
    pub fn new(instance: &Instance) -> Option<Self> {
        is_loose(instance).then(|| Self {
            has_beliefs: instance.given_count() >= 10 && instance.is_hamiltonian(),
            edge_weights: match instance.given_count() {
                0..=1 => [0.25, 2.5],
                _ if is_bare(instance) => [0.0, 0.075],
                _ => [1.0, 0.25],
            },
            runs: 1,
            conflicts_left: TRUST,
            trust: 0,
            credit: 0,
            wage: (instance.length * WAGE) as i64,
        })
    }

    pub fn note_conflict(&mut self) {
        self.conflicts_left = self.conflicts_left.saturating_sub(1);
        self.trust = self.trust.saturating_sub(1);
        self.credit = self.credit.min(0) + self.wage;
    }

    /// Begins the next run, if this one is over.
    pub fn is_due(&mut self) -> bool {
        let is_due = self.conflicts_left == 0;
        if is_due {
            self.runs += 1;
            self.trust = if self.has_beliefs && self.credit >= 0 { TRUST } else { 0 };
            self.conflicts_left = self.trust + SHORTEST_RUN * luby(self.runs);
        }
        is_due
    }

    pub fn trusts_beliefs(&self) -> bool {
        self.trust > 0
    }

    pub fn charge(&mut self, work: usize) {
        self.credit -= work as i64;
    }

    pub fn tactic(&self) -> Tactic {
        let edge_weight = self.edge_weights[self.runs as usize % 2];
        Tactic { edge_weight, keeps_phases: true }
    }
}

/// 1, 1, 2, 1, 1, 2, 4, 1, ...
fn luby(index: u64) -> u64 {
    let half = 1 << index.ilog2();
    if index == 2 * half - 1 { half } else { luby(index + 1 - half) }
}
