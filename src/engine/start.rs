//! Where a run begins: at the roots, at its shard's units, or where its journal left off.

use std::time::{Duration, Instant};

use super::collector::{Collector, Quota, footprint};
use super::deal::Dealing;
use super::journal::{Contents, Goal, Header, Journal, Resumed, Subject};
use super::ledger::Ledger;
use super::outcome::Score;
use super::split::{Aim, Split};
use super::stop::Stop;
use super::task::{Task, group_sizes};
use super::{Error, Options, Problem, Shard, Stopped, Tally, ThreadPool, Workers};

pub(super) struct Start<P: Problem + ?Sized> {
    pub tasks: Vec<Task<P::Fact>>,
    /// What each group has come to so far.
    pub groups: Vec<Score>,
    /// Which part the journal is, if it came from another's split.
    pub part: Option<Shard>,
    pub depth: usize,
    /// Holds any solutions that were read back from the journal.
    pub collector: Collector<P::Solution>,
    pub ledger: Option<Ledger<P::Fact, P::Solution>>,
}

impl<P: Problem + ?Sized> Start<P> {
    /// There is a `quota` unless solutions are only counted.
    pub fn new(
        problem: &P,
        quota: Option<&Quota>,
        limit: Option<usize>,
        options: &Options,
        (threads, stop): (&ThreadPool, &Stop),
    ) -> Result<Self, Error> {
        if options.journal.is_none() && options.shard.is_none() {
            return Ok(Self::at_roots(problem));
        }
        let lock = |path| Journal::lock(path, options);
        let mut journal = options.journal.as_deref().map(lock).transpose()?;
        let subject = Subject {
            problem: problem.identity(),
            least_version: problem.journal_version(),
            method: problem.method().map(str::to_owned),
            goal: if quota.is_some() { Goal::Solutions } else { Goal::Count },
            shard: options.shard,
            limit,
        };
        let room = quota.map_or(0, |quota| quota.size);
        let resumed = journal.as_mut().map(|journal| journal.resume(&subject, room));
        let shard = options.shard.filter(|shard| shard.count() > 1);
        let (split, deals) = match (resumed.transpose()?.unwrap_or(Resumed::Unstarted), shard) {
            (Resumed::Running(contents, part), _) => {
                warn_of_lost_symmetry(problem, &contents, options);
                let start = Self::from_contents(problem, contents, options.shard, journal);
                return Ok(Self { part, ..start });
            }
            (resumed, Some(shard)) => {
                let mut dealing = match resumed {
                    Resumed::Dealing(dealing) => dealing,
                    _ => Dealing::new(problem, shard, options),
                };
                let save = |dealing: &Dealing<_>| {
                    let header = || Header::new(&options.label, &subject, dealing, Vec::new());
                    journal
                        .iter_mut()
                        .try_for_each(|it| it.begin(header().map(Header::still_dealing)))
                };
                if !deal(problem, &mut dealing, options, (threads, stop), save)? {
                    return Ok(Self::at_roots(problem));
                }
                dealing.finish()
            }
            (_, None) => {
                let workers = Workers { threads: Some(threads), stop };
                (first_split(problem, limit.is_some(), options, workers), Vec::new())
            }
        };
        if let Some(journal) = &mut journal {
            journal.begin(Header::new(&options.label, &subject, &split, deals))?;
        }
        Ok(Self::from_contents(problem, Contents::untouched(split), options.shard, journal))
    }

    fn at_roots(problem: &P) -> Self {
        let units = problem.roots();
        let waiting = |roots| Score::from(Tally { waiting: roots as u64, ..Tally::default() });
        let groups = group_sizes(&units, problem.groups().len()).into_iter().map(waiting).collect();
        let (tasks, collector) = (Task::roots(&units), Collector::new());
        Self { tasks, groups, part: None, depth: 0, collector, ledger: None }
    }

    fn from_contents(
        problem: &P,
        contents: Contents<P::Fact, P::Solution>,
        shard: Option<Shard>,
        journal: Option<Journal>,
    ) -> Self {
        let Contents { split, mut records, unlisted } = contents;
        let shard = Shard::or_whole(shard).index();
        let mine = || split.units.iter().enumerate().filter(|(_, unit)| unit.shard == shard);
        let units: Vec<_> = mine().map(|(_, unit)| unit.subproblem()).collect();
        let sizes = group_sizes(&units, split.nodes.len());

        let above = |&nodes| Tally { nodes, ..Tally::default() };
        let mut groups: Vec<Score> = split.nodes.iter().map(above).map(Score::from).collect();
        let (mut tasks, collector) = (Vec::new(), Collector::new());
        for ((index, _), unit) in mine().zip(&units) {
            let (record, group) = (&mut records[index], unit.group);
            let share = 1.0 / sizes[group] as f64;
            groups[group].add(&record.score());
            collector.add(group, std::mem::take(&mut record.solutions));
            let task = || Task::new(index, unit, share / record.left.len() as f64);
            tasks.extend(record.left.iter().map(|facts| Task { facts: facts.clone(), ..task() }));
        }
        groups.iter_mut().zip(unlisted).for_each(|(group, unlisted)| group.give_back(unlisted));
        let solution_bytes = footprint::<P::Solution>(&problem.tuning());
        let ledger = journal.map(|journal| Ledger::new(journal, records, solution_bytes));
        Self { tasks, groups, part: None, depth: split.depth, collector, ledger }
    }
}

/// A journal keeps its split, and one made by a plainer search may be much more work.
fn warn_of_lost_symmetry<P: Problem + ?Sized>(
    problem: &P,
    Contents { split, records, .. }: &Contents<P::Fact, P::Solution>,
    options: &Options,
) {
    let roots = problem.roots();
    let symmetric_roots = roots.iter().filter(|root| root.weight > 1).count();
    if split.units.iter().all(|unit| unit.weight == 1)
        && records.iter().any(|record| !record.left.is_empty())
        && symmetric_roots > 0
        // A shard may just have been dealt none of those.
        && (options.shard.is_none() || symmetric_roots == roots.len())
    {
        options.warn(
            "this journal was begun by another strategy, and its split uses no symmetry: \
             unless it is nearly done, a new journal will finish much sooner",
        );
    }
}

/// Deals until the shard has its units, and says whether it came that far. If not, `stop` has been
/// raised, and the deal has been saved.
fn deal<P: Problem + ?Sized>(
    problem: &P,
    dealing: &mut Dealing<P::Fact>,
    options: &Options,
    (threads, stop): (&ThreadPool, &Stop),
    mut save: impl FnMut(&Dealing<P::Fact>) -> Result<(), Error>,
) -> Result<bool, Error> {
    /// However short the time limit, a run deals this long and ends its step, so that slices add up.
    const LEAST_TIME: Duration = Duration::from_millis(20);
    /// A step may outlast a time limit that is shorter than this.
    const LONGEST_STEP: Duration = Duration::from_secs(3);
    const SAVE_INTERVAL: Duration = Duration::from_secs(2);

    let journal = options.journal.as_deref().unwrap_or("the journal".as_ref());
    if !dealing.suits(problem) {
        let cause = "this shard was begun by another strategy or release, which deals differently: \
                     go on with that one, or begin every shard again";
        return Err(Error::refusal(journal, cause));
    }
    let work_for = |time: Duration, stop: &Stop, dealing: &mut Dealing<_>| {
        let began = Instant::now();
        let advanced = dealing.advance(problem, (threads, stop), || began.elapsed() >= time);
        advanced.map_err(Error::unstorable(journal))
    };
    if options.journal.is_some() {
        let patient = Stop::after(
            Some(LONGEST_STEP.max(options.time_limit.unwrap_or(Duration::MAX))),
            options,
        );
        work_for(LEAST_TIME, &patient, dealing)?;
        if patient.reason() == Some(Stopped::TimeLimit) {
            options.warn("one step of the deal outlasts the time limit: give this shard more time");
        }
    }
    loop {
        work_for(SAVE_INTERVAL, stop, dealing)?;
        if dealing.is_over() {
            return Ok(true);
        }
        save(dealing)?;
        if stop.poll() {
            return Ok(false);
        }
    }
}

/// The units of a search that is not shared. Any split will do, so it may be stopped short.
fn first_split<P: Problem + ?Sized>(
    problem: &P,
    is_hunt: bool,
    options: &Options,
    workers: Workers,
) -> Split<P::Fact> {
    let tuning = problem.tuning();
    // A hunt for a few solutions does best when the solver chooses its own splits as it learns.
    let is_left_alone = is_hunt || options.split_depth.is_some() || tuning.takes_all_threads;
    let units = if is_left_alone { 0 } else { tuning.units };
    Split::new(problem, Aim { depth: options.depth(&tuning), units }, workers)
}
