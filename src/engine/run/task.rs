//! The pool's unit of scheduling: a subproblem, or a bundle of them.

use std::sync::Arc;

use crate::engine::Subproblem;
use crate::engine::api::bundle::Bundle;
use crate::engine::api::context::{Branch, Inheritance};
use crate::engine::api::problem::group_sizes;

/// A part this small of its group is not split further, whatever depth was asked for.
const MIN_SPLIT_SHARE: f64 = 1e-6;

pub(super) struct Task<F> {
    /// The root, or the unit of the journal, that it descends from.
    pub unit: usize,
    pub group: usize,
    pub weight: u64,
    pub bundle: Arc<Bundle<F>>,
    pub inheritance: Option<Inheritance>,
    /// Its depth, as long as it belongs to the fixed-depth split.
    pub depth: Option<usize>,
    /// Its part of the group, if all siblings were of one size.
    pub share: f64,
}

impl<F: Clone> Task<F> {
    pub fn new(unit: usize, (group, weight): (usize, u64), bundle: Bundle<F>, share: f64) -> Self {
        Self { unit, group, weight, bundle: bundle.into(), inheritance: None, depth: None, share }
    }

    /// The tasks for some roots, at depth 0.
    pub fn roots(roots: Vec<Subproblem<F>>) -> Vec<Self> {
        let sizes = group_sizes(&roots, 0);
        let task = |(unit, root): (usize, Subproblem<F>)| {
            let share = 1.0 / sizes[root.group] as f64;
            let bundle = Bundle::single(root.facts.into());
            Self { depth: Some(0), ..Self::new(unit, (root.group, root.weight), bundle, share) }
        };
        roots.into_iter().enumerate().map(task).collect()
    }

    /// A copy that names the task, and does not keep its inheritance alive.
    pub fn listing(&self) -> Self {
        Self { bundle: self.bundle.clone(), inheritance: None, ..*self }
    }

    pub fn subproblems(&self) -> impl Iterator<Item = Subproblem<F>> {
        let Self { group, weight, .. } = *self;
        let each = self.bundle.subproblems().into_iter();
        each.map(move |facts| Subproblem { group, weight, facts: facts.suffix(0) })
    }

    /// Whether the fixed-depth split goes on below this task.
    pub fn is_above(&self, split_depth: usize) -> bool {
        self.depth.is_some_and(|depth| depth < split_depth) && self.share >= MIN_SPLIT_SHARE
    }

    /// The tasks for the branches that this one handed back, shallow ones first: thieves take
    /// from that end, and the owner goes on with the deepest.
    pub fn children(
        &self,
        branches: Vec<Branch<F>>,
        mut bundles: Vec<(Bundle<F>, Option<Inheritance>)>,
        from_split: bool,
    ) -> Vec<Self> {
        let single = |facts| Bundle::single(self.bundle.path.extended(facts));
        bundles
            .extend(branches.into_iter().map(|branch| (single(branch.facts), branch.inheritance)));
        bundles.reverse();
        bundles.sort_by_key(|(bundle, _)| bundle.depth());
        // Each further fact is taken to halve a branch.
        let shallowest = bundles.first().map_or(0, |(bundle, _)| bundle.depth());
        let size =
            |bundle: &Bundle<F>| 1.0 / (1u64 << (bundle.depth() - shallowest).min(60)) as f64;
        let scale = self.share / bundles.iter().map(|(bundle, _)| size(bundle)).sum::<f64>();
        let child = |(bundle, inheritance): (Bundle<F>, _)| Self {
            share: size(&bundle) * scale,
            depth: self.depth.filter(|_| from_split).map(|depth| depth + 1),
            bundle: bundle.into(),
            inheritance,
            ..*self
        };
        bundles.into_iter().map(child).collect()
    }
}
