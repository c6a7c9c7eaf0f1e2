//! Chooses the learnt clauses to keep, by three tiers of glue (Oh, 2015).

use super::database::{Database, Merit};
use super::options::{CORE_GLUE, MIDDLE_GLUE, MIDDLE_IDLE_REDUCTIONS};

/// In the order in which they are kept.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    /// Low glue, used or not.
    Core,
    /// Middling glue, and used lately.
    Middle,
    /// Any other that was used since the last reduction.
    Local,
    Idle,
}

fn tier(Merit { glue, idle_reductions }: Merit) -> Tier {
    if glue <= CORE_GLUE {
        Tier::Core
    } else if glue <= MIDDLE_GLUE && idle_reductions <= MIDDLE_IDLE_REDUCTIONS {
        Tier::Middle
    } else if idle_reductions == 0 {
        Tier::Local
    } else {
        Tier::Idle
    }
}

/// The better half of the clauses.
pub(super) fn survivors<const W: usize>(database: &Database<W>) -> Database<W> {
    let mut clauses: Vec<_> = database.clauses().collect();
    clauses.sort_by_key(|&(literals, merit)| (tier(merit), merit.glue, literals.len()));
    clauses.truncate(clauses.len() / 2);
    for (_, merit) in &mut clauses {
        merit.idle_reductions = merit.idle_reductions.saturating_add(1);
    }
    let mut survivors = Database::default();
    survivors.extend(clauses);
    survivors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn low_glue_outlasts_use_and_use_outlasts_middling_glue() {
        let mut database = Database::<1>::default();
        for (glue, idle_reductions) in [(3, 9), (20, 0), (9, 1), (2, 9), (30, 0), (5, 0)] {
            database.push(&[], Merit { glue, idle_reductions });
        }
        let kept = survivors(&database);
        let kept = kept.merits.iter().map(|merit| (merit.glue, merit.idle_reductions));
        assert_eq!(Vec::from_iter(kept), [(2, 10), (5, 1), (20, 1)]);
    }
}
