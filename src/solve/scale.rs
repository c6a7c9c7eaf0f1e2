//! Scaling experiments on a puzzle. The measuring is that of [`engine::scale`](crate::engine::scale).

use super::method::{self, Choice};
use super::{Error, Method, Settings, Strategy};
pub use crate::engine::scale::{
    Breakdown, Experiment, Machine, Projection, Run, ScaleError, Scaling, Setting, Skew,
};
use crate::engine::scale::{Contender, distinct_or, measure};
use crate::engine::{Budget, Options};
use crate::puzzle::Puzzle;
use crate::solvers::tours::Goal;
use crate::solvers::tours::frontier::Frontier;

/// Runs the experiment. Repeats are interleaved, so that a drifting machine affects all alike.
/// `on_run` hears how many runs are done, and of how many.
///
/// It times the search, unless the settings ask for [`Method::Frontier`].
pub fn scale(
    puzzle: &Puzzle,
    experiment: &Experiment,
    settings: &Settings,
    on_run: impl FnMut(usize, usize),
) -> Result<Scaling, ScaleError> {
    let method = if settings.method == Method::Auto { Method::Search } else { settings.method };
    compare(puzzle, &[], experiment, &Settings { method, ..settings.clone() }, on_run)
}

/// Like [`scale`], for several strategies. If there are none, that of the settings is used.
///
/// Here [`Method::Auto`] chooses as a count would, once and before the timing.
pub fn compare(
    puzzle: &Puzzle,
    strategies: &[Strategy],
    experiment: &Experiment,
    settings: &Settings,
    on_run: impl FnMut(usize, usize),
) -> Result<Scaling, ScaleError> {
    Error::if_large(puzzle, "a scaling experiment")
        .map_err(|it| ScaleError::Unsuited(it.to_string()))?;
    let mut settings = settings.clone();
    settings.engine.journal = None;
    settings.longest = false;
    let strategies = distinct_or(strategies, settings.strategy);
    let shapes_the_search = strategies != [Strategy::Fast]
        || !experiment.split_depths.is_empty()
        || experiment.node_budgets.iter().any(|&budget| budget != Budget::Auto);
    if shapes_the_search && settings.method == Method::Auto {
        settings.method = Method::Search;
    }
    if frontier(puzzle, &settings, &settings.engine)?.is_none() {
        let with = |strategy| Settings { strategy, method: Method::Search, ..settings.clone() };
        let contenders: Vec<_> =
            strategies.into_iter().map(|strategy| contender(puzzle, with(strategy))).collect();
        return measure(&contenders, experiment, &settings.engine, on_run);
    }
    if shapes_the_search {
        let cause =
            "the frontier method has no strategies, split depths or node budgets to compare";
        return Err(ScaleError::Unsuited(cause.to_owned()));
    }
    let options = Options { split_depth: None, ..settings.engine.clone() };
    let contender = contender(puzzle, Settings { method: Method::Frontier, ..settings });
    measure(&[contender], experiment, &options, on_run)
}

fn contender(puzzle: &Puzzle, settings: Settings) -> Contender<'_> {
    let name = match (settings.method, settings.strategy) {
        (Method::Frontier, _) => "frontier",
        (_, Strategy::Fast) => "fast",
        (_, Strategy::Reference) => "reference",
    };
    Contender::with(name, move |trial| {
        let options = trial.options.clone();
        match frontier(puzzle, &settings, &options)? {
            Some(frontier) => trial.count(&frontier),
            None => {
                with_search!(puzzle, settings, Goal::Count, None, |search| trial.count(search))
            }
        }
    })
}

fn frontier<'a>(
    puzzle: &'a Puzzle,
    settings: &Settings,
    options: &'a Options,
) -> Result<Option<Frontier<'a>>, ScaleError> {
    match method::choose(puzzle, settings, settings.resources(None, options)) {
        Ok(Choice::Search) => Ok(None),
        Ok(Choice::Frontier(frontier)) => Ok(Some(*frontier)),
        Ok(Choice::Stopped(reason)) => Err(ScaleError::Stopped(reason)),
        Err(refusal) => Err(ScaleError::Unsuited(refusal.to_string())),
    }
}
