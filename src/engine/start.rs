//! Where a run begins: at the roots, at its shard's units, or where its journal left off.

use super::collector::{Collector, Quota, footprint};
use super::journal::{Contents, Goal, Journal, Subject};
use super::ledger::Ledger;
use super::outcome::Score;
use super::split::{Aim, Split};
use super::task::{Task, group_sizes};
use super::{Error, Options, Problem, Shard, Subproblem, Tally, Workers, shard};

/// Enough units to balance shards.
const UNITS_PER_SHARD: usize = 64;

pub(super) struct Start<P: Problem + ?Sized> {
    pub tasks: Vec<Task<P::Fact>>,
    /// What each group has come to so far.
    pub groups: Vec<Score>,
    /// The subproblems that this run answers for, finished or not.
    pub units: Vec<Subproblem<P::Fact>>,
    pub depth: usize,
    /// Holds any solutions that were read back from the journal.
    pub collector: Collector<P::Solution>,
    pub ledger: Option<Ledger<P::Fact, P::Solution>>,
}

impl<P: Problem + ?Sized> Start<P> {
    /// There is a `quota` unless solutions are only counted. `is_hunt` says that it is a limit.
    pub fn new(
        problem: &P,
        quota: Option<&Quota>,
        is_hunt: bool,
        options: &Options,
        workers: Workers,
    ) -> Result<Self, Error> {
        if options.journal.is_none() && options.shard.is_none() {
            return Ok(Self::at_roots(problem));
        }
        let lock = |path| Journal::lock(path, options);
        let mut journal = options.journal.as_deref().map(lock).transpose()?;
        let subject = Subject {
            problem: problem.identity(),
            method: problem.method().map(str::to_owned),
            goal: if quota.is_some() { Goal::Solutions } else { Goal::Count },
            shard: options.shard,
        };
        let room = quota.map_or(0, |quota| quota.size);
        let resumed = journal.as_mut().map(|journal| journal.resume(&subject, room));
        if let Some(contents) = resumed.transpose()?.flatten() {
            warn_of_lost_symmetry(problem, &contents, options);
            return Ok(Self::from_contents(problem, contents, options.shard, journal));
        }
        let Some(split) = first_split(problem, is_hunt, options, workers) else {
            if journal.is_some() {
                options.warn(
                    "the search was stopped before the split that all shards share was made, \
                     so nothing was saved: give this shard more time",
                );
            }
            return Ok(Self::at_roots(problem));
        };
        if let Some(journal) = &mut journal {
            journal.begin(&options.label, subject, &split)?;
        }
        Ok(Self::from_contents(problem, Contents::untouched(split), options.shard, journal))
    }

    fn at_roots(problem: &P) -> Self {
        let units = problem.roots();
        let waiting = |roots| Score::from(Tally { waiting: roots as u64, ..Tally::default() });
        let groups = group_sizes(&units, problem.groups().len()).into_iter().map(waiting).collect();
        let (tasks, collector) = (Task::roots(&units), Collector::new());
        Self { tasks, groups, units, depth: 0, collector, ledger: None }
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

        // The nodes above the units go to shard 1, so that the shards add up.
        let above =
            |&nodes| Tally { nodes: if shard == 1 { nodes } else { 0 }, ..Tally::default() };
        let mut groups: Vec<Score> = split.nodes.iter().map(above).map(Score::from).collect();
        let (mut tasks, collector) = (Vec::new(), Collector::new());
        for ((index, _), unit) in mine().zip(&units) {
            let (record, group) = (&mut records[index], unit.group);
            let share = 1.0 / sizes[group] as f64;
            groups[group].add(&record.score());
            groups[group].finished += if record.left.is_empty() { share } else { 0.0 };
            collector.add(group, std::mem::take(&mut record.solutions));
            let task = || Task::new(index, unit, share / record.left.len() as f64);
            tasks.extend(record.left.iter().map(|facts| Task { facts: facts.clone(), ..task() }));
        }
        groups.iter_mut().zip(unlisted).for_each(|(group, unlisted)| group.give_back(unlisted));
        let solution_bytes = footprint::<P::Solution>(&problem.tuning());
        let ledger = journal.map(|journal| Ledger::new(journal, records, solution_bytes));
        Self { tasks, groups, units, depth: split.depth, collector, ledger }
    }
}

/// A journal keeps its split, and one made by a plainer search may be much more work.
fn warn_of_lost_symmetry<P: Problem + ?Sized>(
    problem: &P,
    Contents { split, records, .. }: &Contents<P::Fact, P::Solution>,
    options: &Options,
) {
    if split.units.iter().all(|unit| unit.weight == 1)
        && records.iter().any(|record| !record.left.is_empty())
        && problem.roots().iter().any(|root| root.weight > 1)
    {
        options.warn(
            "this journal was begun by another strategy, and its split uses no symmetry: \
             unless it is nearly done, a new journal will finish much sooner",
        );
    }
}

/// The units and their shards. `None` if there are several shards and the search was stopped.
fn first_split<P: Problem + ?Sized>(
    problem: &P,
    is_hunt: bool,
    options: &Options,
    workers: Workers,
) -> Option<Split<P::Fact>> {
    let (shards, tuning) = (Shard::or_whole(options.shard).count(), problem.tuning());
    let units = match options.shard {
        _ if options.split_depth.is_some() || tuning.takes_all_threads => 0,
        Some(_) => tuning.units.max(UNITS_PER_SHARD * shards).max(1024),
        // A hunt for a few solutions does best when the solver chooses its own splits as it learns.
        None if is_hunt => 0,
        None => tuning.units,
    };
    let mut split = Split::new(problem, Aim { depth: options.depth(&tuning), units }, workers);
    if shards > 1 {
        shard::deal(problem, &mut split, shards, workers);
    }
    // Any split will do for a journal alone, but shards must all make the same one.
    (shards == 1 || !workers.is_stopping()).then_some(split)
}
