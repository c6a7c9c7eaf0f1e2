//! A search from start to end: find the starting point, work through it, conclude.

use std::collections::VecDeque;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::backlog::Backlog;
use super::collector::{Collector, Quota};
use super::outcome::Score;
use super::pool::{Check, Pool};
use super::progress::Forecaster;
use super::start::Start;
use super::stop::Stop;
use super::stopwatch::Stopwatch;
use super::task::Task;
use super::watch::Watch;
use super::{Context, Error, Options, Outcome, Problem, Stopped, Tally, ThreadPool};

/// A full sweep stays on the calling thread for about as long as it takes to start the others.
const WARM_UP: Duration = Duration::from_micros(100);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
const JOURNAL_INTERVAL: Duration = Duration::from_millis(500);

/// Which solutions to store.
struct Wanted<'a, S> {
    limit: Option<usize>,
    check: Check<'a, S>,
}

/// Counts every solution, without storing any.
pub fn count<P: Problem + ?Sized>(
    problem: &P,
    options: &Options,
) -> Result<Outcome<P::Solution>, Error> {
    search(problem, None, options, None)
}

/// Finds solutions until it has `limit` of them or has tried everything.
pub fn solve<P>(
    problem: &P,
    limit: Option<usize>,
    options: &Options,
) -> Result<Outcome<P::Solution>, Error>
where
    P: Problem + ?Sized,
{
    solve_checked(problem, limit, options, &|_| true)
}

/// Like [`solve`], but shows each solution to `check`, on the thread that found it. A rejection
/// stops the search, and the subproblem that gave it is not recorded as done.
pub(crate) fn solve_checked<P: Problem + ?Sized>(
    problem: &P,
    limit: Option<usize>,
    options: &Options,
    check: Check<P::Solution>,
) -> Result<Outcome<P::Solution>, Error> {
    // A journal or a shard has to account for its solutions by subproblem, which a scout cannot.
    let may_scout = options.journal.is_none() && options.shard.is_none();
    let started = Instant::now();
    if let Some(outcome) =
        limit.filter(|_| may_scout).and_then(|wanted| scout(problem, wanted, options))
    {
        let is_sound = outcome.solutions.iter().all(check);
        return Ok(if is_sound { outcome } else { outcome.disputed() });
    }
    let scouting = started.elapsed();
    let options = Options {
        time_limit: options.time_limit.map(|limit| limit.saturating_sub(scouting)),
        ..options.clone()
    };
    let outcome = search(problem, Some(Wanted { limit, check }), &options, None)?;
    Ok(Outcome { elapsed: started.elapsed(), ..outcome })
}

/// Like [`count`], with every task timed.
pub(super) fn count_timed<P: Problem + ?Sized>(
    problem: &P,
    options: &Options,
    stopwatch: &Stopwatch,
) -> Result<Outcome<P::Solution>, Error> {
    search(problem, None, options, Some(stopwatch))
}

fn scout<P: Problem + ?Sized>(
    problem: &P,
    wanted: usize,
    options: &Options,
) -> Option<Outcome<P::Solution>> {
    let (started, stop) = (Instant::now(), Stop::new(options));
    let mut cx = Context::new(u64::MAX, &problem.tuning(), &stop);
    let mut solutions = problem.scout(wanted, &mut cx);
    solutions.sort_unstable();
    solutions.dedup();
    let is_final = solutions.len() >= wanted || stop.reason().is_some();
    let (nodes, count) = (if is_final { cx.finish().nodes } else { 0 }, solutions.len() as u128);
    options.trace.iter().for_each(|trace| trace.prelude("scout", started, nodes));
    is_final.then(|| {
        let mut groups = vec![Score::from(Tally { waiting: 1, ..Tally::default() })];
        groups.resize(problem.groups().len().max(1), groups[0].clone());
        groups[0].add(&Tally { nodes, count, ..Tally::default() }.into());
        let collector = Collector::new();
        collector.add(0, solutions);
        let reason = stop.reason().or(Some(Stopped::SolutionLimit));
        let outcome = Outcome::conclude(groups, collector, Some(wanted), reason, &problem.tuning());
        Outcome { elapsed: started.elapsed(), ..outcome }
    })
}

fn search<P: Problem + ?Sized>(
    problem: &P,
    wanted: Option<Wanted<P::Solution>>,
    options: &Options,
    stopwatch: Option<&Stopwatch>,
) -> Result<Outcome<P::Solution>, Error> {
    let (started, stop, tuning) = (Instant::now(), Stop::new(options), problem.tuning());
    let (threads, limit) = (ThreadPool::new(options), wanted.as_ref().and_then(|it| it.limit));
    let quota =
        wanted.is_some().then(|| Quota::new::<P::Solution>(limit, options.memory_cap, &tuning));
    let check = wanted.map_or::<Check<_>, _>(&|_| true, |wanted| wanted.check);

    let Start { tasks, groups, part, depth, mut collector, ledger } =
        Start::new(problem, quota.as_ref(), limit, options, (&threads, &stop))?;
    let backlog = options.observer.is_some().then(|| Backlog::new(&tasks, threads.size()));
    let resumed = Tally::total(&Score::tallies(&groups));
    if let Some(quota) = quota.as_ref().filter(|_| resumed.count > 0) {
        if !collector.all(&threads, check) {
            stop.raise(Stopped::Disputed);
        }
        quota.take(resumed.count as usize).into_iter().for_each(|reason| stop.raise(reason));
    }
    options.trace.iter().for_each(|trace| trace.prelude("start", started, resumed.nodes));
    let budget = options.budget(&tuning);
    let mut pool = Pool {
        problem,
        tuning,
        split_depth: options.depth(&tuning),
        budget,
        ramp_budget: if limit.is_some() { budget } else { options.ramp_budget(&tuning) },
        take_turns: limit.is_some(),
        stop: &stop,
        threads: &threads,
        quota: quota.as_ref(),
        check,
        collector: &collector,
        ledger: ledger.as_ref(),
        watch: Watch::new(problem, options, stopwatch),
        backlog: backlog.as_ref(),
        before: groups,
        scorecards: vec![Default::default()],
    };

    let mut queue = VecDeque::from(tasks);
    if pool.budget <= tuning.node_budget && !tuning.takes_all_threads {
        warm_up(&pool, &mut queue);
    }
    if !queue.is_empty() {
        pool.scorecards.resize_with(threads.size(), Default::default);
        work(&pool, queue, options)?;
    }
    let (groups, split_depth) = (pool.score(), depth.max(pool.depth_reached()));
    drop(pool);
    ledger.map(|ledger| ledger.close(&stop)).transpose()?;
    Ok(Outcome {
        shard: options.shard,
        part,
        resumed: options.journal.is_some().then_some(resumed.subproblems),
        split_depth,
        threads: threads.used(),
        elapsed: started.elapsed(),
        ..Outcome::conclude(groups, collector, limit, stop.reason(), &tuning)
    })
}

/// Lets a tiny search finish before any thread is started. Tasks are pure, so where they run
/// changes no result.
fn warm_up<P: Problem + ?Sized>(pool: &Pool<P>, queue: &mut VecDeque<Task<P::Fact>>) {
    // A hunt for a few solutions may end at any moment, so it is given longer.
    let (started, patience) =
        (Instant::now(), if pool.take_turns { 10 * WARM_UP } else { WARM_UP });
    while let Some(task) = pool.next(queue) {
        let children = pool.execute(&task, 0);
        let outgrew_budget = !children.is_empty() && !task.is_above(pool.split_depth);
        queue.extend(children);
        if outgrew_budget || started.elapsed() >= patience {
            return;
        }
    }
}

/// Empties the queue, while another thread reports progress and writes the journal.
fn work<P: Problem + ?Sized>(
    pool: &Pool<P>,
    queue: VecDeque<Task<P::Fact>>,
    options: &Options,
) -> Result<(), Error> {
    let is_shared = pool.threads.size() > 1 && !pool.tuning.takes_all_threads && !pool.stop.poll();
    let threads = is_shared.then(|| pool.threads.start()).transpose()?;
    pool.watch.iter().for_each(|watch| watch.share(pool.threads.size()));
    let work = || match threads {
        Some(threads) => pool.work_together(queue, threads),
        None => pool.work_alone(queue),
    };
    if pool.ledger.is_none() && options.observer.is_none() {
        work();
        return Ok(());
    }
    std::thread::scope(|scope| {
        let (working, done) = mpsc::channel::<()>();
        let supervisor = scope.spawn(move || supervise(pool, options, &done));
        work();
        drop(working);
        supervisor.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    });
    Ok(())
}

fn supervise<P: Problem + ?Sized>(pool: &Pool<P>, options: &Options, done: &mpsc::Receiver<()>) {
    let mut forecaster = Forecaster::new(pool.problem, options, &pool.before);
    let (mut next_write, mut has_reported) = (Instant::now(), false);
    let mut report = || {
        if let Some((observer, backlog)) = options.observer.as_ref().zip(pool.backlog) {
            observer(&forecaster.progress(|| pool.score(), backlog));
        }
    };
    while done.recv_timeout(PROGRESS_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        if let Some(ledger) = pool.ledger.filter(|_| Instant::now() >= next_write) {
            next_write = Instant::now() + JOURNAL_INTERVAL;
            ledger.write(pool.stop);
        }
        report();
        has_reported = true;
    }
    if has_reported && pool.stop.reason().is_none() {
        report();
    }
}
