//! The first split, written out in full. Journals and shards need that; other runs split lazily.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::journal::Record;
use super::task::{Task, group_sizes};
use super::{Context, Problem, Subproblem, Workers};

/// Splitting ends at this many facts in all, which keeps a journal's header to a few megabytes.
const MOST_FACTS: usize = 1 << 18;

/// A subproblem of the first split. Its fields are spelt out, since serde cannot flatten facts
/// that hold 128-bit numbers.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Unit<F> {
    /// The shard that runs it, from 1.
    pub shard: usize,
    pub group: usize,
    pub weight: u64,
    pub facts: Vec<F>,
    /// It stands only for the work done on these facts before a journal was split. Other units
    /// hold the rest, so it can be neither run nor rechecked.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_remnant: bool,
}

impl<F: Clone> Unit<F> {
    pub fn new(shard: usize, group: usize, weight: u64, facts: Vec<F>) -> Self {
        Self { shard, group, weight, facts, is_remnant: false }
    }

    /// What its record has still to run.
    pub fn left<S>(&self, record: &Record<F, S>) -> impl Iterator<Item = Subproblem<F>> {
        let Self { group, weight, .. } = *self;
        record.left.iter().map(move |facts| Subproblem { group, weight, facts: facts.to_vec() })
    }

    pub fn subproblem(&self) -> Subproblem<F> {
        Subproblem { group: self.group, weight: self.weight, facts: self.facts.clone() }
    }
}

/// Disjoint subproblems that hold every solution.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Split<F> {
    pub depth: usize,
    /// The nodes above the units, for each group.
    pub nodes: Vec<u64>,
    pub units: Vec<Unit<F>>,
}

/// How far to split: to `depth`, then by the problem's own branching until there are `units`.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub depth: usize,
    pub units: usize,
}

impl<F: Clone> Split<F> {
    /// If the search is stopped, the split falls short of its aim, but still holds every solution.
    pub fn new<P>(problem: &P, aim: Aim, workers: Workers) -> Self
    where
        P: Problem<Fact = F> + ?Sized,
    {
        let (roots, tuning) = (problem.roots(), problem.tuning());
        let groups = group_sizes(&roots, problem.groups().len()).len();
        let mut split = Self { depth: 0, nodes: vec![0; groups], units: Vec::new() };
        let mut facts: usize = roots.iter().map(|root| root.facts.len()).sum();
        let mut queue = VecDeque::from(Task::roots(&roots));
        while let Some(task) = queue.pop_front() {
            let fixed = task.is_above(aim.depth);
            let is_wanted = fixed || split.units.len() + queue.len() + 1 < aim.units;
            if facts < MOST_FACTS && is_wanted && !workers.is_stopping() {
                let mut cx = Context::new(1, &tuning, workers.stop);
                cx.threads = workers.threads;
                if fixed {
                    problem.split(&task.facts, &mut cx)
                } else {
                    problem.run(&task.facts, &mut cx)
                }
                let results = cx.finish();
                // One that yields a solution stays whole, so that every solution lies in a unit.
                if results.count().bits() == 0 {
                    split.nodes[task.group] += results.nodes;
                    let children = task.children(results.branches, true);
                    facts += children.iter().map(|child| child.facts.len()).sum::<usize>();
                    facts -= task.facts.len();
                    queue.extend(children);
                    continue;
                }
            }
            split.depth = split.depth.max(task.depth.unwrap_or(0));
            let Task { group, weight, ref facts, .. } = task;
            split.units.push(Unit::new(1, group, weight, facts.to_vec()));
        }
        split
    }
}
