//! Chooses between the two ways to count: the search, and the frontier method.

use super::{Error, Method, Settings, Strategy};
use crate::board::Geometry;
use crate::engine::{self, Budget, Stop, Stopped, bounded};
use crate::puzzle::{Puzzle, Rules, Tour, UpTo};
use crate::solvers::tours::frontier::{self, Frontier, Resources};
use crate::solvers::tours::{self, Goal};

/// A search that ends this soon is quicker than a forecast of the frontier.
const TINY_SECONDS: f64 = 1e-3;
/// A frontier that ends this soon is not worth weighing against the search.
const BRIEF_SECONDS: f64 = 0.1;
/// How many times too low a first estimate of the search tends to be.
const SEARCH_UNDERESTIMATE: f64 = 3.0;

pub(super) enum Choice<'a> {
    Search,
    Frontier(Box<Frontier<'a>>),
    /// The time limit or an interrupt came first. A journal keeps its method for good, and shards
    /// must agree on it, so a choice that was cut short is never used.
    Stopped(Stopped),
}

pub(super) fn choose<'a>(
    puzzle: &'a Puzzle,
    settings: &Settings,
    resources: Resources<'a>,
) -> Result<Choice<'a>, Error> {
    let options = resources.options;
    let stop = Stop::new(&options.for_setup());
    let journal = options.journal.as_deref().filter(|path| path.is_file());
    let method = match (settings.method, journal.map(engine::journal_header).transpose()?.flatten())
    {
        (Method::Auto, Some(header))
            if header.method.as_deref().and_then(frontier::classes_of_method).is_some() =>
        {
            Method::Frontier
        }
        (Method::Auto, Some(_)) => Method::Search,
        (method, _) => method,
    };
    let shapes_the_search = settings.strategy == Strategy::Reference
        || options.split_depth.is_some()
        || options.node_budget != Budget::Auto;
    let refusal =
        |reason: &str| Error::Method { puzzle: puzzle.name.clone(), reason: reason.into() };
    let frontier = match (method, &puzzle.rules) {
        (Method::Frontier, Rules::Towers(_)) => {
            return Err(refusal("it keeps no scores, so it is only for tours"));
        }
        (Method::Frontier, Rules::Tour(tour)) => {
            Frontier::new(tour, resources).map(Some).map_err(|reason| refusal(&reason))
        }
        (Method::Auto, Rules::Tour(tour)) if !shapes_the_search && Frontier::may_count(tour) => {
            Ok(frontier_if_cheaper(tour, resources, &stop))
        }
        _ => return Ok(Choice::Search),
    };
    match stop.poll().then(|| stop.reason()).flatten() {
        Some(reason) => Ok(Choice::Stopped(reason)),
        None => Ok(frontier?.map_or(Choice::Search, |it| Choice::Frontier(Box::new(it)))),
    }
}

fn frontier_if_cheaper<'a>(
    tour: &'a Tour,
    resources: Resources<'a>,
    stop: &Stop,
) -> Option<Frontier<'a>> {
    // Probes of so deep a tree are slow. A narrow grid has far too many tours to visit, while a
    // graph may well have few.
    if tour.is_large() {
        return (tour.geometry() != Geometry::Abstract)
            .then(|| Frontier::new(tour, resources).ok())?;
    }
    let search = tours::fast(tour, Goal::Count, resources.up_to);
    // Only the frontier says how many classes are symmetric.
    if resources.up_to != Some(UpTo::Symmetry)
        && bounded::count_within(&*search, search.tuning().nodes_in(TINY_SECONDS), None).is_some()
    {
        return None;
    }
    let frontier = Frontier::new(tour, resources).ok()?;
    let [nodes, _] = frontier.size(&|| stop.poll())?;
    let seconds = nodes.estimate / frontier::NODES_PER_SECOND;
    let is_cheaper = seconds < BRIEF_SECONDS
        || bounded::outlasts(&*search, seconds / SEARCH_UNDERESTIMATE, stop);
    is_cheaper.then_some(frontier)
}
