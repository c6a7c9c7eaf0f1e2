//! A test for a user's own problem: its count must not depend on how it is split.

use crate::engine::{Budget, Count, Error, Options, Problem, Shard, Stopped, count};

/// A [`self_check`] failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SelfCheckError {
    /// A count could not be run.
    #[error(transparent)]
    Engine(#[from] Error),
    /// A count was cut short, so there was nothing to compare.
    #[error("a count was stopped before its end")]
    Stopped(Stopped),
    /// The problem loses or repeats solutions when it is split.
    #[error(
        "the count is {whole} in one piece, but {split} {how}: \
         a subproblem does not begin where its facts say, or a branch is lost or handed back twice"
    )]
    #[non_exhaustive]
    Differs {
        /// The count without any split.
        whole: Count,
        /// The count that differed.
        split: Count,
        /// How it was split, in words.
        how: String,
    },
}

/// Counts the problem in one piece, then at several split depths and node budgets and in shards,
/// and returns the count if all agree. That takes nine searches, so choose a small instance.
pub fn self_check<P: Problem + ?Sized>(
    problem: &P,
    options: &Options,
) -> Result<Count, SelfCheckError> {
    const SHARDS: usize = 3;
    let counted = |split_depth, node_budget, shard| {
        let options = Options { split_depth, node_budget, shard, journal: None, ..options.clone() };
        let outcome = count(problem, &options)?;
        match outcome.stopped {
            Some(stopped) => Err(SelfCheckError::Stopped(stopped)),
            None => Ok(outcome.count()),
        }
    };
    let whole = counted(Some(0), Budget::Off, None)?;
    let compare = |split: Count, how: String| match split == whole {
        true => Ok(()),
        false => Err(SelfCheckError::Differs { whole: whole.clone(), split, how }),
    };
    for depth in [1, 2, 3, 7] {
        compare(counted(Some(depth), Budget::Off, None)?, format!("at split depth {depth}"))?;
    }
    for nodes in [1, 7, 100] {
        let split = counted(Some(0), Budget::Nodes(nodes), None)?;
        compare(split, format!("with a node budget of {nodes}"))?;
    }
    let shards =
        (1..=SHARDS).map(|index| counted(None, Budget::Auto, Shard::new(index, SHARDS).ok()));
    compare(shards.sum::<Result<_, _>>()?, format!("in {SHARDS} shards"))?;
    Ok(whole)
}
