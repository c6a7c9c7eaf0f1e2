//! A search from start to end: find the starting point, work through it, conclude.

use std::collections::VecDeque;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::collector::{Collector, Quota};
use super::journal::{Goal, Journal};
use super::pool::Pool;
use super::progress::Forecaster;
use super::projection::WARM_UP;
use super::start::Start;
use super::stop::Stop;
use super::task::Task;
use super::{Context, Error, Options, Outcome, Problem, Stopped, Subproblem, Tally, Trace};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
const JOURNAL_INTERVAL: Duration = Duration::from_millis(500);

/// Counts every solution, in constant memory.
pub fn count<P: Problem + ?Sized>(
    problem: &P,
    options: &Options,
) -> Result<Outcome<P::Solution>, Error> {
    search(problem, Goal::Count, None, options, None)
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
    // A journal or a shard has to account for its solutions by subproblem, which a scout cannot.
    let may_scout = options.journal.is_none() && options.shard.is_none();
    let started = Instant::now();
    if let Some(outcome) =
        limit.filter(|_| may_scout).and_then(|wanted| scout(problem, wanted, options))
    {
        return Ok(outcome);
    }
    let scouting = started.elapsed();
    let options = Options {
        time_limit: options.time_limit.map(|limit| limit.saturating_sub(scouting)),
        ..options.clone()
    };
    let outcome = search(problem, Goal::Solutions, limit, &options, None)?;
    Ok(Outcome { elapsed: started.elapsed(), ..outcome })
}

/// Like [`count`] on one thread, also recording what each task cost.
pub(crate) fn trace<P: Problem + ?Sized>(
    problem: &P,
    options: &Options,
) -> Result<(Outcome<P::Solution>, Trace), Error> {
    let mut trace = Trace::default();
    let options =
        Options { threads: Some(std::num::NonZeroUsize::MIN), journal: None, ..options.clone() };
    let outcome = search(problem, Goal::Count, None, &options, Some(&mut trace))?;
    Ok((outcome, trace))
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
    (solutions.len() >= wanted || stop.reason().is_some()).then(|| {
        let tally = Tally {
            nodes: cx.finish().nodes,
            count: solutions.len() as u128,
            subproblems: 0,
            waiting: 1,
        };
        let solutions = solutions.into_iter().map(|solution| (0, solution)).collect();
        let reason = stop.reason().or(Some(Stopped::SolutionLimit));
        let outcome = Outcome::conclude(vec![tally], solutions, Some(wanted), reason);
        Outcome { elapsed: started.elapsed(), ..outcome }
    })
}

fn search<P: Problem + ?Sized>(
    problem: &P,
    goal: Goal,
    limit: Option<usize>,
    options: &Options,
    trace: Option<&mut Trace>,
) -> Result<Outcome<P::Solution>, Error> {
    let (started, stop, tuning) = (Instant::now(), Stop::new(options), problem.tuning());
    let collector = Collector::new();
    let mut start = Start::new(problem, goal, limit, options, &stop, &collector)?;

    // A solution is held in the collector and then in the outcome; a journal rewrite holds it again.
    let bytes = (tuning.solution_bytes + 3 * size_of::<P::Solution>())
        * (1 + usize::from(start.journal.is_some()));
    let quota =
        (goal == Goal::Solutions).then(|| Quota::new(limit, options.memory_cap / bytes.max(1)));
    let before = start.tallies();
    let resumed = Tally::total(&before);
    if let Some(reason) = quota
        .as_ref()
        .filter(|_| resumed.count > 0)
        .and_then(|quota| quota.take(resumed.count as usize))
    {
        stop.raise(reason);
    }
    let budget = options.budget(&tuning);
    let mut pool = Pool {
        problem,
        tuning,
        split_depth: options.depth(&tuning),
        budget,
        ramp_budget: if limit.is_some() { budget } else { options.ramp_budget(&tuning) },
        take_turns: limit.is_some(),
        stop: &stop,
        quota: quota.as_ref(),
        collector: &collector,
        ledger: start.ledger.as_ref(),
        before: start.groups,
        scorecards: vec![Default::default()],
    };

    let mut queue = VecDeque::from(start.tasks);
    let warms_up = pool.budget <= tuning.node_budget;
    match trace {
        Some(trace) => trace.record(&pool, std::mem::take(&mut queue), started, warms_up),
        None if warms_up => warm_up(&pool, &mut queue),
        None => {}
    }
    if !queue.is_empty() {
        pool.scorecards.resize_with(options.thread_count(), Default::default);
        work(&pool, queue, options, &start.units, start.journal.as_mut())?;
    }
    if let Some((journal, ledger)) = start.journal.as_mut().zip(pool.ledger) {
        journal.append(&ledger.take_changes())?;
    }

    let (groups, split_depth) = (pool.score().0, start.depth.max(pool.depth_reached()));
    let threads = pool.scorecards.len();
    drop(pool);
    Ok(Outcome {
        shard: options.shard,
        resumed: options.journal.is_some().then_some(resumed.subproblems),
        split_depth,
        threads,
        elapsed: started.elapsed(),
        ..Outcome::conclude(groups, collector.into_sorted(), limit, stop.reason())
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
    units: &[Subproblem<P::Fact>],
    journal: Option<&mut Journal>,
) -> Result<(), Error> {
    let threads = (pool.scorecards.len() > 1 && !pool.stop.poll())
        .then(|| options.thread_pool())
        .transpose()?;
    let work = || match &threads {
        Some(threads) => pool.work_together(queue, threads),
        None => pool.work_alone(queue),
    };
    if journal.is_none() && options.observer.is_none() {
        work();
        return Ok(());
    }
    std::thread::scope(|scope| {
        let (working, done) = mpsc::channel::<()>();
        let supervisor = scope.spawn(move || {
            // With the journal failing, further work would be lost.
            supervise(pool, options, units, journal, &done)
                .inspect_err(|_| pool.stop.raise(Stopped::Unfinished))
        });
        work();
        drop(working);
        supervisor.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn supervise<P: Problem + ?Sized>(
    pool: &Pool<P>,
    options: &Options,
    units: &[Subproblem<P::Fact>],
    mut journal: Option<&mut Journal>,
    done: &mpsc::Receiver<()>,
) -> Result<(), Error> {
    let mut forecaster = Forecaster::new(pool.problem, options, units, &pool.score().0);
    let mut next_write = Instant::now();
    while done.recv_timeout(PROGRESS_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        if let Some((journal, ledger)) =
            journal.as_mut().zip(pool.ledger).filter(|_| Instant::now() >= next_write)
        {
            next_write = Instant::now() + JOURNAL_INTERVAL;
            journal.append(&ledger.take_changes())?;
        }
        if let Some(observer) = &options.observer {
            let (groups, finished) = pool.score();
            observer(&forecaster.progress(groups, &finished));
        }
    }
    Ok(())
}
