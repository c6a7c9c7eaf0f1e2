//! Where a run begins: at the roots, at its shard's units, or where its journal left off.

use super::collector::Collector;
use super::journal::{Contents, Goal, Journal, Record};
use super::ledger::Ledger;
use super::split::Split;
use super::stop::Stop;
use super::task::{Task, group_sizes};
use super::{Error, Options, Problem, Shard, Subproblem, Tally, shard};

/// Enough units to balance shards and to give a recheck something to sample.
const UNITS: usize = 1024;
const UNITS_PER_SHARD: usize = 64;

pub(super) struct Start<F, S> {
    pub tasks: Vec<Task<F>>,
    /// Each group's tally so far, and the share of its units that are finished.
    pub groups: Vec<(Tally, f64)>,
    /// The subproblems that this run answers for, finished or not.
    pub units: Vec<Subproblem<F>>,
    pub depth: usize,
    pub journal: Option<Journal>,
    pub ledger: Option<Ledger<F, S>>,
}

impl<F: Clone, S: Clone + Ord> Start<F, S> {
    /// Solutions read back from a journal go to `collector`.
    pub fn new<P: Problem<Fact = F, Solution = S> + ?Sized>(
        problem: &P,
        goal: Goal,
        limit: Option<usize>,
        options: &Options,
        stop: &Stop,
        collector: &Collector<S>,
    ) -> Result<Self, Error>
    where
        F: serde::Serialize + serde::de::DeserializeOwned,
        S: serde::de::DeserializeOwned,
    {
        if options.journal.is_none() && options.shard.is_none() {
            return Ok(Self::at_roots(problem.roots()));
        }
        let mut journal = options.journal.as_deref().map(Journal::lock).transpose()?;
        let identity = problem.identity();
        let resumed =
            journal.as_mut().map(|journal| journal.resume(&identity, goal, options.shard));
        if let Some(contents) = resumed.transpose()?.flatten() {
            return Ok(Self::from_contents(contents, options.shard, collector).recorded_in(journal));
        }
        let Some(split) = first_split(problem, limit, options, stop)? else {
            return Ok(Self::at_roots(problem.roots()));
        };
        if let Some(journal) = &mut journal {
            journal.begin(&options.label, identity, goal, options.shard, &split)?;
        }
        Ok(Self::from_contents(Contents::untouched(split), options.shard, collector)
            .recorded_in(journal))
    }

    fn at_roots(units: Vec<Subproblem<F>>) -> Self {
        let waiting = |roots| (Tally { waiting: roots as u64, ..Tally::default() }, 0.0);
        let groups = group_sizes(&units).into_iter().map(waiting).collect();
        Self { tasks: Task::roots(&units), groups, units, depth: 0, journal: None, ledger: None }
    }

    fn from_contents(
        contents: Contents<F, S>,
        shard: Option<Shard>,
        collector: &Collector<S>,
    ) -> Self {
        let Contents { split, mut records } = contents;
        let shard = Shard::or_whole(shard).index();
        let mine = || split.units.iter().enumerate().filter(|(_, unit)| unit.shard == shard);
        let units: Vec<_> = mine().map(|(_, unit)| unit.subproblem()).collect();
        let sizes = group_sizes(&units);

        // The nodes above the units go to shard 1, so that the shards add up.
        let above =
            |&nodes| (Tally { nodes: if shard == 1 { nodes } else { 0 }, ..Tally::default() }, 0.0);
        let mut groups: Vec<_> = split.nodes.iter().map(above).collect();
        let mut tasks = Vec::new();
        for ((index, _), unit) in mine().zip(&units) {
            let (record, group): (&mut Record<F, S>, _) = (&mut records[index], unit.group);
            let share = 1.0 / sizes[group] as f64;
            groups[group].0.add(record.tally());
            groups[group].1 += if record.left.is_empty() { share } else { 0.0 };
            collector.add(group, std::mem::take(&mut record.solutions));
            let task = || Task::new(index, unit, share / record.left.len() as f64);
            tasks.extend(record.left.iter().map(|facts| Task { facts: facts.clone(), ..task() }));
        }
        Self {
            tasks,
            groups,
            units,
            depth: split.depth,
            journal: None,
            ledger: Some(Ledger::new(records)),
        }
    }

    fn recorded_in(self, journal: Option<Journal>) -> Self {
        Self { ledger: self.ledger.filter(|_| journal.is_some()), journal, ..self }
    }

    pub fn tallies(&self) -> Vec<Tally> {
        self.groups.iter().map(|&(tally, _)| tally).collect()
    }
}

/// The units and their shards, or `None` if the search was stopped first.
fn first_split<P: Problem + ?Sized>(
    problem: &P,
    limit: Option<usize>,
    options: &Options,
    stop: &Stop,
) -> Result<Option<Split<P::Fact>>, Error> {
    let shards = Shard::or_whole(options.shard).count();
    // A hunt for a few solutions does best when the solver chooses its own splits as it learns.
    let deepen = options.split_depth.is_none() && (limit.is_none() || options.shard.is_some());
    let wanted = if deepen { UNITS.max(UNITS_PER_SHARD * shards) } else { 0 };
    let depth = options.depth(&problem.tuning());
    let Some(mut split) = Split::new(problem, depth, wanted, stop) else { return Ok(None) };
    if shards > 1 {
        options.thread_pool()?.install(|| shard::deal(problem, &mut split, shards, stop));
    }
    Ok((!stop.poll()).then_some(split))
}
