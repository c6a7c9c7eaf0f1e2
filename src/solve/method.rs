//! Counting by the search or by the frontier, and choosing between them.

use std::time::Instant;

use serde::Serialize;

use super::{Error, Report, Settings, Strategy};
use crate::engine::{self, Budget, Estimate, Options, Prediction, Problem, ThreadPool, glimpse};
use crate::puzzle::{Puzzle, Rules};
use crate::solvers::tours::frontier::{self, Checkpoints, Frontier, Resources};
use crate::solvers::tours::{self, Goal};

/// A search that ends this soon is quicker than a forecast of the frontier.
const TINY_SECONDS: f64 = 1e-3;
/// A frontier that ends this soon is not worth weighing against the search.
const BRIEF_SECONDS: f64 = 0.1;
/// How many times too low a first guess at the search tends to be.
const SEARCH_DOUBT: f64 = 3.0;

/// How to count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// That of the journal, or else the one that a quick estimate finds cheaper. The choice is the
    /// same on every machine. Asking for the reference, a split depth or a node budget asks for
    /// the search.
    #[default]
    Auto,
    /// Visit every solution.
    Search,
    /// Merge equal partial tours. Only the ends of the tour may be given.
    Frontier,
}

/// Counts puzzles one after another. A board that only lengthens the one before starts from where
/// that one's frontier was.
#[derive(Default)]
pub struct Series(Checkpoints);

impl Series {
    /// Like [`count`](super::count).
    pub fn count(&self, puzzle: &Puzzle, settings: &Settings) -> Result<Report, Error> {
        count(puzzle, settings, Some(&self.0))
    }
}

pub(super) fn count(
    puzzle: &Puzzle,
    settings: &Settings,
    checkpoints: Option<&Checkpoints>,
) -> Result<Report, Error> {
    let (started, options) = (Instant::now(), settings.options(puzzle));
    let (up_to, class_size) = settings.counted_classes(puzzle)?;
    let frontier =
        choose(puzzle, settings, Resources { checkpoints, ..settings.resources(&options) })?;
    let time_limit = options.time_limit.map(|limit| limit.saturating_sub(started.elapsed()));
    let options = Options { time_limit, ..options.as_ref().clone() };
    let mut report = match frontier {
        Some(frontier) => {
            let outcome =
                engine::count(&frontier, &Options { split_depth: None, ..options.clone() })?;
            Report::of_frontier(puzzle, outcome, &frontier, &options)
        }
        None => with_search!(puzzle, settings.strategy, Goal::Count, up_to, |search| {
            let outcome = engine::count(search, &options)?;
            Report::new(puzzle, outcome, false, |group| search.ruled_out(group), &options)
        }),
    };
    report.outcome = report.outcome.in_classes_of(class_size);
    report.outcome.elapsed = started.elapsed();
    Ok(report.of_classes(settings.up_to))
}

/// The frontier, if it is to count this puzzle.
pub(super) fn choose<'a>(
    puzzle: &'a Puzzle,
    settings: &Settings,
    resources: Resources<'a>,
) -> Result<Option<Frontier<'a>>, Error> {
    let options = resources.options;
    let journal = options.journal.as_deref().filter(|path| path.is_file());
    let method = match (settings.method, journal.map(engine::heading).transpose()?.flatten()) {
        (Method::Auto, Some(heading)) if heading.method.as_deref() == Some(frontier::METHOD) => {
            Method::Frontier
        }
        (Method::Auto, Some(_)) => Method::Search,
        (method, _) => method,
    };
    let shapes_the_search = settings.strategy == Strategy::Reference
        || options.split_depth.is_some()
        || options.node_budget != Budget::Auto;
    let has_classes = settings.counted_classes(puzzle)?.0.is_some();
    match (method, &puzzle.rules) {
        (Method::Auto, _) if has_classes => Ok(None),
        (Method::Frontier, rules) => {
            let frontier = match rules {
                Rules::Tour(_) if has_classes => Err("it sees no whole tour, so it counts classes only up to numbering, with no givens, journal or shard".to_owned()),
                Rules::Tour(tour) => Frontier::new(tour, resources),
                Rules::Towers(_) => Err("it keeps no scores, so it is only for tours".to_owned()),
            };
            frontier
                .map(Some)
                .map_err(|reason| Error::Method { puzzle: puzzle.name.clone(), reason })
        }
        (Method::Auto, Rules::Tour(tour)) if !shapes_the_search && Frontier::may_count(tour) => {
            let search = tours::fast(tour, Goal::Count, None);
            if glimpse::ends_within(&*search, TINY_SECONDS) {
                return Ok(None);
            }
            let is_cheaper = |frontier: &Frontier| {
                frontier.size(&glimpse::stop_signal(options)).is_some_and(|[nodes, _]| {
                    let seconds = nodes.estimate / frontier::NODES_PER_SECOND;
                    seconds < BRIEF_SECONDS
                        || glimpse::outlasts(&*search, seconds / SEARCH_DOUBT, options)
                })
            };
            Ok(Frontier::new(tour, resources).ok().filter(is_cheaper))
        }
        _ => Ok(None),
    }
}

/// Puts the frontier's nodes, time and memory in place of the search's. `None` if told to stop.
pub(super) fn estimate(
    frontier: &Frontier,
    mut estimate: Estimate,
    options: &Options,
) -> Option<Estimate> {
    /// The speed is a typical machine's, not this one's.
    const SPEED_DOUBT: f64 = 2.0;
    let [nodes, memory] = frontier.size(&glimpse::stop_signal(options))?;
    let workers = ThreadPool::new(options).size() * options.shard.map_or(1, |shard| shard.count());
    let seconds = |nodes: f64| nodes / frontier.tuning().nodes_per_second as f64 / workers as f64;
    let (low, high) = (seconds(nodes.low) / SPEED_DOUBT, seconds(nodes.high) * SPEED_DOUBT);
    estimate.seconds = Prediction::new(low, seconds(nodes.estimate), high);
    (estimate.nodes, estimate.memory) = (nodes, Some(memory));
    Some(estimate)
}
