//! A subproblem as the pool schedules it.

use std::sync::Arc;

use crate::engine::Subproblem;
use crate::engine::api::context::{Branch, Inheritance};
use crate::engine::api::problem::group_sizes;

/// A part this small of its group is not split further, whatever depth was asked for.
const MIN_SPLIT_SHARE: f64 = 1e-6;

pub(super) struct Task<F> {
    /// The root, or the unit of the journal, that it descends from.
    pub unit: usize,
    pub group: usize,
    pub weight: u64,
    pub facts: Arc<[F]>,
    pub inheritance: Option<Inheritance>,
    /// Its depth, as long as it belongs to the fixed-depth split.
    pub depth: Option<usize>,
    /// Its part of the group, if all siblings were of one size.
    pub share: f64,
}

impl<F: Clone> Task<F> {
    pub fn new(unit: usize, subproblem: Subproblem<F>, share: f64) -> Self {
        let Subproblem { group, weight, facts } = subproblem;
        Self { unit, group, weight, facts: facts.into(), inheritance: None, depth: None, share }
    }

    /// The tasks for some roots, at depth 0.
    pub fn roots(roots: Vec<Subproblem<F>>) -> Vec<Self> {
        let sizes = group_sizes(&roots, 0);
        let task = |(unit, root): (usize, Subproblem<F>)| {
            let share = 1.0 / sizes[root.group] as f64;
            Self { depth: Some(0), ..Self::new(unit, root, share) }
        };
        roots.into_iter().enumerate().map(task).collect()
    }

    /// A copy that names the task, and does not keep its inheritance alive.
    pub fn listing(&self) -> Self {
        Self { facts: self.facts.clone(), inheritance: None, ..*self }
    }

    pub fn subproblem(&self) -> Subproblem<F> {
        Subproblem { group: self.group, weight: self.weight, facts: self.facts.to_vec() }
    }

    /// Whether the fixed-depth split goes on below this task.
    pub fn is_above(&self, split_depth: usize) -> bool {
        self.depth.is_some_and(|depth| depth < split_depth) && self.share >= MIN_SPLIT_SHARE
    }

    /// The tasks for the branches that this one handed back, shallow ones first: thieves take
    /// from that end, and the owner goes on with the deepest.
    pub fn children(&self, mut branches: Vec<Branch<F>>, from_split: bool) -> Vec<Self> {
        branches.reverse();
        branches.sort_by_key(|branch| branch.facts.len());
        // Each further fact is taken to halve a branch.
        let shallowest = branches.first().map_or(0, |branch| branch.facts.len());
        let size =
            |branch: &Branch<F>| 1.0 / (1u64 << (branch.facts.len() - shallowest).min(60)) as f64;
        let scale = self.share / branches.iter().map(size).sum::<f64>();
        let child = |branch: Branch<F>| Self {
            share: size(&branch) * scale,
            depth: self.depth.filter(|_| from_split).map(|depth| depth + 1),
            facts: self.facts.iter().cloned().chain(branch.facts).collect(),
            inheritance: branch.inheritance,
            ..*self
        };
        branches.into_iter().map(child).collect()
    }
}
