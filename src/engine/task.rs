//! A subproblem on its way through the pool.

use std::sync::Arc;

use super::Subproblem;
use super::context::{Branch, Inheritance};

/// A part this small of its group is not split further, whatever depth was asked for.
const SMALLEST_SPLIT_SHARE: f64 = 1e-6;

pub(super) struct Task<F> {
    /// Which subproblem of the first split it descends from.
    pub unit: usize,
    pub group: usize,
    pub weight: u64,
    pub facts: Arc<[F]>,
    pub inheritance: Option<Inheritance>,
    /// Its depth, while the fixed-depth split has not yet reached it.
    pub depth: Option<usize>,
    /// Its part of the group, if all siblings were alike.
    pub share: f64,
}

impl<F: Clone> Task<F> {
    pub fn new(unit: usize, subproblem: &Subproblem<F>, share: f64) -> Self {
        let Subproblem { group, weight, ref facts } = *subproblem;
        Self { unit, group, weight, facts: facts[..].into(), inheritance: None, depth: None, share }
    }

    /// The tasks for some roots, at depth 0.
    pub fn roots(roots: &[Subproblem<F>]) -> Vec<Self> {
        let sizes = group_sizes(roots, 0);
        let task = |(unit, root)| Self {
            depth: Some(0),
            ..Self::new(unit, root, 1.0 / sizes[root.group] as f64)
        };
        roots.iter().enumerate().map(task).collect()
    }

    pub fn is_above(&self, split_depth: usize) -> bool {
        self.depth.is_some_and(|depth| depth < split_depth) && self.share >= SMALLEST_SPLIT_SHARE
    }

    /// The tasks for the branches that this one handed back, shallow ones first: thieves take
    /// from that end, and the owner goes on with the deepest.
    pub fn children(&self, mut branches: Vec<Branch<F>>, from_split: bool) -> Vec<Self> {
        branches.reverse();
        branches.sort_by_key(|branch| branch.facts.len());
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

/// How many of the subproblems are in each group, for at least `named` groups and never none.
pub(super) fn group_sizes<F>(subproblems: &[Subproblem<F>], named: usize) -> Vec<usize> {
    let mut sizes = vec![0; named.max(1)];
    for subproblem in subproblems {
        sizes.resize(sizes.len().max(subproblem.group + 1), 0);
        sizes[subproblem.group] += 1;
    }
    sizes
}
