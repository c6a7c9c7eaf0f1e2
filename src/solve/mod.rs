//! The front door: pick the solver for a puzzle, search, and verify what it found.

/// Evaluates `$body` with `$search` bound to the puzzle's search, whose type depends on the family.
macro_rules! with_search {
    ($puzzle:expr, $strategy:expr, $goal:expr, $up_to:expr, |$search:ident| $body:expr) => {
        match (&$puzzle.rules, $strategy == $crate::Strategy::Fast) {
            ($crate::puzzle::Rules::Towers(rules), is_fast) => {
                let $search = &*if is_fast {
                    $crate::solvers::towers::fast(rules)
                } else {
                    $crate::solvers::towers::reference(rules)
                };
                $body
            }
            ($crate::puzzle::Rules::Tour(rules), is_fast) => {
                let $search = &*if is_fast {
                    $crate::solvers::tours::fast(rules, $goal, $up_to)
                } else {
                    $crate::solvers::tours::reference(rules, $up_to)
                };
                $body
            }
        }
    };
}

mod allowance;
mod each;
mod json;
mod merge;
mod method;
mod recorded;
mod report;
pub mod scale;
mod stored;

pub(crate) use allowance::Allowance;
pub(crate) use each::search_each;
pub use merge::{Remainder, Sample, merge};
pub use method::{Method, Series};
pub use recorded::Recorded;
pub use report::{Interval, LengthSearch, Report, Status};

use self::stored::Verifier;
use crate::board::Geometry;
use crate::check::Violation;
use crate::engine::{self, Estimate};
use crate::format::InputError;
use crate::puzzle::{Puzzle, Rules, UpTo};
use crate::solvers::tours::Goal;
use crate::solvers::tours::frontier::Resources;

/// Which search to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// The tuned search.
    #[default]
    Fast,
    /// A plain depth-first search that is easy to trust.
    Reference,
}

/// How to search a puzzle. Start from the default and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// Which search to use.
    pub strategy: Strategy,
    /// How to count.
    pub method: Method,
    /// The most bytes that the frontier method may hold. `None` means half of what the machine or
    /// its cgroup has free. It changes the time, never the count.
    pub frontier_memory: Option<usize>,
    /// Take a tour's solutions in classes. Counts, limits and verdicts then speak of these, and one
    /// solution is listed for each.
    pub up_to: Option<UpTo>,
    /// Threads, limits, journal and progress.
    pub engine: engine::Options,
}

impl Settings {
    fn resources<'a>(&self, options: &'a engine::Options) -> Resources<'a> {
        Resources { memory_cap: self.frontier_memory, checkpoints: None, options }
    }

    /// The engine's options, with a journal named after the puzzle.
    fn options(&self, puzzle: &Puzzle) -> std::borrow::Cow<'_, engine::Options> {
        let mut options = std::borrow::Cow::Borrowed(&self.engine);
        if options.journal.is_some() && options.label.is_empty() {
            options.to_mut().label = puzzle.name.clone();
        }
        options
    }

    fn classes(&self, puzzle: &Puzzle) -> Result<Option<UpTo>, Error> {
        match (self.up_to, &puzzle.rules) {
            (Some(up_to), Rules::Towers(_)) => Err(Error::NoClasses(up_to)),
            (Some(UpTo::Symmetry), Rules::Tour(tour)) if tour.geometry() == Geometry::Abstract => {
                Err(Error::NoSymmetry)
            }
            (up_to, _) => Ok(up_to),
        }
    }

    /// The classes that a count must tell apart, and what it is then divided by. Division is far
    /// quicker, but a journal or a shard could hold part of a class.
    fn counted_classes(&self, puzzle: &Puzzle) -> Result<(Option<UpTo>, u128), Error> {
        let is_whole = self.engine.journal.is_none() && self.engine.shard.is_none();
        Ok(match (self.classes(puzzle)?, &puzzle.rules) {
            (up_to @ Some(UpTo::Numbering), Rules::Tour(tour)) if is_whole => {
                tour.numberings_per_tour().map_or((up_to, 1), |size| (None, size))
            }
            (up_to, _) => (up_to, 1),
        })
    }
}

/// A search could not give a report.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A journal or the threads failed.
    #[error(transparent)]
    Engine(#[from] engine::Error),
    /// A journal's puzzle could not be read.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The frontier method was asked for, and cannot count this puzzle.
    #[error("the frontier method cannot count {puzzle:?}: {reason}")]
    #[non_exhaustive]
    Method {
        /// The puzzle's name.
        puzzle: String,
        /// Why not.
        reason: String,
    },
    /// [`Settings::up_to`] was set for a tower puzzle.
    #[error("only a tour can be searched {0}, and this is a tower puzzle")]
    NoClasses(UpTo),
    /// [`UpTo::Symmetry`] was asked of a graph.
    #[error("a graph has no turns or reflections, so it can be searched only up to numbering")]
    NoSymmetry,
    /// The verifier rejected a solution. This is a bug in knightsweep.
    #[error(
        "internal error: the search gave a solution that breaks the rules ({0}); please report this"
    )]
    Unsound(#[from] Violation),
}

/// Searches until it has `limit` solutions or has tried everything. A limit of 2 settles whether
/// a puzzle is unique. Every solution in the report has passed [`verify`](crate::check::verify).
pub fn solve(puzzle: &Puzzle, limit: Option<usize>, settings: &Settings) -> Result<Report, Error> {
    let goal = if limit.is_some() { Goal::Hunt } else { Goal::List };
    let up_to = settings.classes(puzzle)?;
    with_search!(puzzle, settings.strategy, goal, up_to, |search| {
        let (options, verifier) = (settings.options(puzzle), Verifier::new(puzzle));
        let outcome = engine::solve_checked(search, limit, &options, &|it| verifier.passes(it));
        verifier.finish()?;
        let report = Report::new(puzzle, outcome?, true, |group| search.ruled_out(group), &options);
        Ok(report.of_classes(up_to))
    })
}

/// Counts every solution, by the [`Method`] of the settings.
pub fn count(puzzle: &Puzzle, settings: &Settings) -> Result<Report, Error> {
    method::count(puzzle, settings, None)
}

/// Predicts the nodes, time and solutions of [`count`], as [`engine::estimate`] does.
pub fn estimate(
    puzzle: &Puzzle,
    seed: u64,
    settings: &Settings,
) -> Result<Option<Estimate>, Error> {
    let (up_to, _) = settings.counted_classes(puzzle)?;
    let options = &settings.engine;
    let frontier = method::choose(puzzle, settings, settings.resources(options))?;
    let of_search = |options: &engine::Options| {
        with_search!(puzzle, settings.strategy, Goal::Count, up_to, |search| {
            engine::estimate(search, seed, options)
        })
    };
    let Some(frontier) = frontier else { return Ok(of_search(options)?) };
    // Only the search's probes can guess the count.
    let whole = of_search(&engine::Options { journal: None, ..options.clone() })?;
    let whole = whole.and_then(|it| method::estimate(&frontier, it, options));
    if options.journal.is_none() {
        return Ok(whole);
    }
    let both = whole.zip(engine::estimate(&frontier, seed, options)?);
    Ok(both.map(|(whole, left)| Estimate { nodes: left.nodes, seconds: left.seconds, ..whole }))
}
