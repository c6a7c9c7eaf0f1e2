//! Scaling experiments on a puzzle. The measuring is that of [`engine::scale`](crate::engine::scale).

use super::{Settings, Strategy};
pub use crate::engine::scale::{
    Breakdown, Experiment, Machine, Projection, Run, ScaleError, Scaling, Setting, Skew,
};
use crate::engine::scale::{Contender, distinct_or, measure};
use crate::puzzle::Puzzle;
use crate::tours::Goal;

/// Runs the experiment. Repeats are interleaved, so that a drifting machine affects all alike.
/// `on_run` hears how many runs are done, and of how many.
pub fn scale(
    puzzle: &Puzzle,
    experiment: &Experiment,
    settings: &Settings,
    on_run: impl FnMut(usize, usize),
) -> Result<Scaling, ScaleError> {
    compare(puzzle, &[], experiment, settings, on_run)
}

/// Like [`scale`], for several strategies. If there are none, that of the settings is used.
pub fn compare(
    puzzle: &Puzzle,
    strategies: &[Strategy],
    experiment: &Experiment,
    settings: &Settings,
    on_run: impl FnMut(usize, usize),
) -> Result<Scaling, ScaleError> {
    let contenders: Vec<_> = distinct_or(strategies, settings.strategy)
        .into_iter()
        .map(|strategy| contender(puzzle, Settings { strategy, ..settings.clone() }))
        .collect();
    measure(&contenders, experiment, &settings.engine, on_run)
}

fn contender(puzzle: &Puzzle, settings: Settings) -> Contender<'_> {
    let name = match settings.strategy {
        Strategy::Fast => "fast",
        Strategy::Reference => "reference",
    };
    Contender::with(name, move |trial| {
        with_search!(puzzle, settings.strategy, Goal::Count, |search| trial.count(search))
    })
}
