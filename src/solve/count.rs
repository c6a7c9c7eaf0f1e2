//! [`count`] and [`estimate`]: how many solutions a puzzle has, and what counting them would take.

use std::fs::File;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::confirm::confirm;
use super::method::{self, Choice};
use super::report::Confirmation;
use super::{Error, Report, Settings, longest};
use crate::engine::{self, Estimate, Options, Prediction, Problem, Stop, ThreadPool};
use crate::puzzle::{Puzzle, Rules, UpTo};
use crate::solvers::tours::frontier::{Checkpoints, Frontier, Resources};
use crate::solvers::tours::{Goal, Stabilisers};

/// Counts every solution, by the [`Method`](super::Method) of the settings.
pub fn count(puzzle: &Puzzle, settings: &Settings) -> Result<Report, Error> {
    count_from(puzzle, settings, None)
}

/// Like [`count`], for a board of a series, which passes on its `checkpoints`.
pub(super) fn count_from(
    puzzle: &Puzzle,
    settings: &Settings,
    checkpoints: Option<&Checkpoints>,
) -> Result<Report, Error> {
    if settings.longest {
        return longest::count(puzzle, settings, |puzzle, settings| {
            count_once(puzzle, settings, None)
        });
    }
    let mut report = count_once(puzzle, settings, checkpoints)?;
    if settings.confirm && report.is_exhaustive() {
        let started = Instant::now();
        let mut second = settings.with_journal_suffix("confirm");
        second.engine = Options { trace: None, ..second.engine.after(report.elapsed()) };
        let confirmation = confirm(puzzle, &report, &second)?;
        if let Confirmation::Differed(_) = confirmation {
            report.outcome = report.outcome.disputed();
        }
        report.confirmation = Some(confirmation);
        report.outcome.elapsed += started.elapsed();
    }
    Ok(report)
}

fn count_once(
    puzzle: &Puzzle,
    settings: &Settings,
    checkpoints: Option<&Checkpoints>,
) -> Result<Report, Error> {
    let started = Instant::now();
    let (up_to, class_size) = settings.counted_classes(puzzle)?;
    let options = settings.options(puzzle);
    let choice = method::choose(
        puzzle,
        settings,
        Resources { checkpoints, ..settings.resources(up_to, &options) },
    )?;
    let mut options = options.after(started.elapsed());
    if let Choice::Stopped(_) = choice {
        // The search will stop at once and give the report. The journal is left as it was, or
        // empty, which `merge` takes for a shard that has not begun.
        options.time_limit = Some(Duration::ZERO);
        if let Some(path) = options.journal.take() {
            let created = File::options().append(true).create(true).open(&path);
            created.map_err(engine::Error::io(&path))?;
        }
    }
    let mut report = match choice {
        Choice::Frontier(frontier) => {
            Report::of_frontier(puzzle, frontier.count_all(&options)?, &frontier, &options)
        }
        _ => count_by_search(puzzle, settings, up_to, &options)?,
    };
    report.outcome.divide_into_classes(class_size);
    report.outcome.elapsed = started.elapsed();
    Ok(report.of_classes(settings.up_to))
}

fn count_by_search(
    puzzle: &Puzzle,
    settings: &Settings,
    up_to: Option<UpTo>,
    options: &Options,
) -> Result<Report, Error> {
    // A journal has no place for the number of symmetric classes.
    let is_whole = options.journal.is_none() && options.shard.is_none();
    let (Rules::Tour(tour), Some(UpTo::Symmetry), true) = (&puzzle.rules, up_to, is_whole) else {
        return with_search!(puzzle, settings, Goal::Count, up_to, |search| {
            let outcome = engine::count(search, options)?;
            Ok(Report::new(puzzle, outcome, false, |group| search.ruled_out(group), options))
        });
    };
    let search = settings.tour_search(tour, Goal::Count, up_to);
    let symmetries = Stabilisers::new(tour);
    let symmetric = AtomicU64::new(0);
    let outcome = engine::stream(&*search, None, options, &|path| {
        if symmetries.is_symmetric(path) {
            symmetric.fetch_add(1, Relaxed);
        }
        Ok(())
    })?;
    let mut report = Report::new(puzzle, outcome, false, |group| search.ruled_out(group), options);
    report.symmetric = Some(u128::from(symmetric.into_inner()).into());
    Ok(report)
}

/// Predicts the nodes, time and solutions of [`count`], as [`engine::estimate`] does.
pub fn estimate(
    puzzle: &Puzzle,
    seed: u64,
    settings: &Settings,
) -> Result<Option<Estimate>, Error> {
    Error::if_large(puzzle, "an estimate")?;
    if settings.longest {
        return Err(Error::NeedsLength("an estimate"));
    }
    let (up_to, class_size) = settings.counted_classes(puzzle)?;
    let options = &settings.engine;
    let of_search = |options: &Options| {
        let estimate = with_search!(puzzle, settings, Goal::Count, up_to, |search| {
            engine::estimate(search, seed, options)?
        });
        let in_classes = |count: Prediction| count.map(|count| count / class_size as f64);
        Ok(estimate.map(|it| Estimate { count: it.count.map(in_classes), ..it }))
    };
    let frontier = match method::choose(puzzle, settings, settings.resources(up_to, options))? {
        Choice::Search => return of_search(options),
        Choice::Stopped(_) => return Ok(None),
        Choice::Frontier(frontier) => frontier,
    };
    // Only samples of the search can estimate the count.
    let whole = of_search(&Options { journal: None, ..options.clone() })?;
    let whole = whole.and_then(|search| with_cost_of(&frontier, search, options));
    if options.journal.is_none() {
        return Ok(whole);
    }
    let both = whole.zip(engine::estimate(&*frontier, seed, options)?);
    Ok(both.map(|(whole, left)| Estimate { nodes: left.nodes, seconds: left.seconds, ..whole }))
}

/// Puts the frontier's nodes, time and memory in place of the search's. `None` if told to stop.
fn with_cost_of(frontier: &Frontier, search: Estimate, options: &Options) -> Option<Estimate> {
    /// The nominal speed is a typical machine's, and this one's may differ by this factor.
    const SPEED_RANGE: f64 = 2.0;
    let stop = Stop::new(options);
    let [nodes, memory] = frontier.size(&|| stop.poll())?;
    let workers = ThreadPool::new(options).size() * options.shard.map_or(1, |shard| shard.count());
    let Prediction { low, estimate, high } =
        nodes.map(|nodes| nodes / frontier.tuning().nodes_per_second as f64 / workers as f64);
    let seconds = Prediction::new(low / SPEED_RANGE, estimate, high * SPEED_RANGE);
    Some(Estimate { nodes, seconds, memory: Some(memory), ..search })
}
