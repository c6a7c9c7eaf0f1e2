//! [`count`], [`solve`] and [`stream`]: set up the pool, run it under a supervisor, and build the outcome.

use std::collections::VecDeque;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::collector::{Collector, Quota, Sink};
use super::pending::Pending;
use super::pool::{Check, Pool};
use super::runner::Runner;
use super::start::Start;
use super::task::Task;
use crate::engine::api::context::Terms;
use crate::engine::estimate::forecaster::Forecaster;
use crate::engine::profile::span::Profiler;
use crate::engine::{Error, Options, Outcome, Problem, Stop, Stopped, Tally, ThreadPool, Workers};

/// A full sweep stays on the calling thread for about as long as it takes to start the others.
const WARM_UP: Duration = Duration::from_micros(100);
/// A search for a few solutions may end at any moment, so it stays there longer.
const LIMITED_WARM_UP: Duration = Duration::from_millis(1);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
const JOURNAL_INTERVAL: Duration = Duration::from_millis(500);

/// Which solutions to find, and where they go.
pub(crate) struct Wanted<'a, S> {
    limit: Option<usize>,
    check: Check<'a, S>,
    /// `None` stores them.
    sink: Option<Sink<'a, S>>,
}

/// Counts every solution, without storing any.
pub fn count<P: Problem + ?Sized>(
    problem: &P,
    options: &Options,
) -> Result<Outcome<P::Solution>, Error> {
    search(problem, None, options, None)
}

/// Finds solutions until it has `limit` of them or has tried everything.
pub fn solve<P: Problem + ?Sized>(
    problem: &P,
    limit: Option<usize>,
    options: &Options,
) -> Result<Outcome<P::Solution>, Error> {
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
    find(problem, Wanted { limit, check, sink: None }, options)
}

/// Like [`solve`], but gives each solution to `sink` as it is found, and stores none.
pub(crate) fn stream<P: Problem + ?Sized>(
    problem: &P,
    limit: Option<usize>,
    options: &Options,
    sink: Sink<P::Solution>,
) -> Result<Outcome<P::Solution>, Error> {
    if let Some(journal) = &options.journal {
        let cause = "a stream cannot keep a journal, which stores every solution";
        return Err(Error::refusal(journal, cause));
    }
    let mut outcome = find(problem, Wanted { limit, check: &|_| true, sink: Some(sink) }, options)?;
    // A heuristic's solutions come all together.
    match std::mem::take(&mut outcome.solutions).iter().try_for_each(sink) {
        Err(Stopped::Disputed) => Ok(outcome.disputed()),
        _ => Ok(outcome),
    }
}

/// Tries the problem's heuristic, and then the complete search.
fn find<P: Problem + ?Sized>(
    problem: &P,
    wanted: Wanted<P::Solution>,
    options: &Options,
) -> Result<Outcome<P::Solution>, Error> {
    let started = Instant::now();
    // A journal or a shard has to account for its solutions by subproblem, which a heuristic cannot.
    let limit = wanted.limit.filter(|_| options.journal.is_none() && options.shard.is_none());
    let outcome = match limit.and_then(|limit| try_heuristic(problem, limit, options)) {
        Some(outcome) if outcome.solutions.iter().all(wanted.check) => outcome,
        Some(outcome) => outcome.disputed(),
        None => search(problem, Some(wanted), &options.after(started.elapsed()), None)?,
    };
    Ok(Outcome { elapsed: started.elapsed(), ..outcome })
}

/// Runs [`Problem::scout`]. `None` if the complete search must follow.
fn try_heuristic<P: Problem + ?Sized>(
    problem: &P,
    wanted: usize,
    options: &Options,
) -> Option<Outcome<P::Solution>> {
    let started = Instant::now();
    let stop = Stop::new(options);
    let mut solutions = Vec::new();
    let results = Runner::new(problem, Workers::alone(&stop))
        .call(Terms::budget(u64::MAX), |cx| solutions = problem.scout(wanted, cx));
    solutions.sort_unstable();
    solutions.dedup();
    let is_final = solutions.len() >= wanted || stop.reason().is_some();
    let nodes = if is_final { results.nodes } else { 0 };
    options.trace.iter().for_each(|trace| trace.prelude("scout", started, nodes));
    is_final.then(|| {
        let mut groups = vec![Tally::of_waiting(1); problem.groups().len().max(1)];
        groups[0].nodes = nodes;
        groups[0].count = (solutions.len() as u128).into();
        let collector = Collector::new();
        collector.add(0, solutions);
        let reason = stop.reason().or(Some(Stopped::SolutionLimit));
        Outcome::conclude(groups, collector, Some(wanted), reason)
    })
}

/// Counts, unless solutions are `wanted`. A `profiler` takes the place of the options' trace.
pub(crate) fn search<P: Problem + ?Sized>(
    problem: &P,
    wanted: Option<Wanted<P::Solution>>,
    options: &Options,
    profiler: Option<&dyn Profiler>,
) -> Result<Outcome<P::Solution>, Error> {
    let started = Instant::now();
    let stop = Stop::new(options);
    let threads = ThreadPool::new(options);
    let runner = Runner::new(problem, Workers::new(&threads, &stop));
    let tuning = runner.tuning;
    let limit = wanted.as_ref().and_then(|wanted| wanted.limit);
    let sink = wanted.as_ref().and_then(|wanted| wanted.sink);
    let memory_cap = if sink.is_some() { usize::MAX } else { options.memory_cap };
    let quota = wanted.is_some().then(|| Quota::new::<P::Solution>(limit, memory_cap, &tuning));
    let check = wanted.map_or::<Check<_>, _>(&|_| true, |wanted| wanted.check);

    let Start { tasks, groups, part, depth, mut collector, recorder } =
        Start::new(&runner, quota.as_ref(), limit, options)?;
    let resumed = Tally::total(&groups);
    if let Some(quota) = quota.as_ref().filter(|_| resumed.count > 0) {
        if !collector.all(&threads, check) {
            stop.raise(Stopped::Disputed);
        }
        if let Some(reason) = quota.reason_to_stop(quota.take(resumed.count.to_f64() as usize)) {
            stop.raise(reason);
        }
    }
    options.trace.iter().for_each(|trace| trace.prelude("start", started, resumed.nodes));
    let budget = options.budget(&tuning);
    let is_supervised = recorder.is_some() || options.observer.is_some();
    let profiler = profiler.or(options.trace.as_deref().map(|trace| trace as &dyn Profiler));
    let mut pool = Pool {
        runner,
        split_depth: options.depth(&tuning),
        budget,
        ramp_budget: if limit.is_some() { budget } else { options.ramp_budget(&tuning) },
        is_fifo: limit.is_some(),
        quota: quota.as_ref(),
        check,
        sink,
        collector: &collector,
        pending: is_supervised.then(|| Pending::new(&tasks, threads.size())),
        recorder: recorder.as_ref(),
        profiler,
        group_names: profiler.map(|_| problem.groups()).unwrap_or_default(),
        before: groups,
        workers: vec![Default::default()],
    };

    let mut queue = VecDeque::from(tasks);
    if budget <= tuning.node_budget && !tuning.is_data_parallel() {
        warm_up(&pool, &mut queue);
    }
    if !queue.is_empty() {
        pool.workers.resize_with(threads.size(), Default::default);
        work(&pool, queue, &threads, options)?;
    }
    pool.record();
    let (groups, _) = pool.tallies();
    let split_depth = depth.max(pool.depth_reached());
    let statistics = pool.statistics();
    drop(pool);
    recorder.map(|recorder| recorder.close()).transpose()?;
    // A stream stores only the solutions that came after its limit, and those are dropped.
    let max_stored = if sink.is_some() { Some(0) } else { limit };
    Ok(Outcome {
        shard: options.shard,
        part,
        resumed: options.journal.is_some().then_some(resumed.subproblems),
        split_depth,
        threads: threads.used(),
        statistics,
        elapsed: started.elapsed(),
        ..Outcome::conclude(groups, collector, max_stored, stop.reason())
    })
}

/// Lets a tiny search finish before any thread is started. Tasks are pure, so where they run
/// changes no result.
fn warm_up<P: Problem + ?Sized>(pool: &Pool<P>, queue: &mut VecDeque<Task<P::Fact>>) {
    let deadline = Instant::now() + if pool.is_fifo { LIMITED_WARM_UP } else { WARM_UP };
    while let Some(task) = pool.next(queue) {
        let children = pool.execute(&task, 0);
        let outgrew_budget = !children.is_empty() && !task.is_above(pool.split_depth);
        queue.extend(children);
        if outgrew_budget || Instant::now() >= deadline {
            return;
        }
    }
}

/// Empties the queue, while another thread reports progress and writes the journal.
fn work<P: Problem + ?Sized>(
    pool: &Pool<P>,
    queue: VecDeque<Task<P::Fact>>,
    threads: &ThreadPool,
    options: &Options,
) -> Result<(), Error> {
    let is_shared =
        threads.size() > 1 && !pool.runner.tuning.is_data_parallel() && !pool.stop().poll();
    let started = is_shared.then(|| threads.start()).transpose()?;
    pool.profiler.inspect(|profiler| profiler.go_parallel(threads.size()));
    let work = || match started {
        Some(threads) => pool.work_together(queue, threads),
        None => pool.work_alone(queue),
    };
    if pool.pending.is_none() {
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

/// Writes the journal and reports progress at intervals, until `done` is closed.
fn supervise<P: Problem + ?Sized>(pool: &Pool<P>, options: &Options, done: &mpsc::Receiver<()>) {
    let mut forecaster = Forecaster::new(pool.runner.problem, options, &pool.before);
    let mut report = || {
        if let Some((observer, pending)) = options.observer.as_ref().zip(pool.pending.as_ref()) {
            observer(&forecaster.progress(|| pool.tallies(), pending));
        }
    };
    let mut next_write = Instant::now();
    let mut has_reported = false;
    while done.recv_timeout(PROGRESS_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        if Instant::now() >= next_write {
            next_write = Instant::now() + JOURNAL_INTERVAL;
            pool.record();
        }
        report();
        has_reported = true;
    }
    if has_reported && pool.stop().reason().is_none() {
        report();
    }
}
