//! Stochastic enumeration (Rubinstein 2013), with the depths as strata (Chen 1992): many random
//! walks go down the tree together, and estimate its nodes and solutions.
//!
//! A lone walk mostly ends in a dead branch before it reaches the bulk of the tree. Here a walk that
//! ends is replaced by a sibling of one that goes on.

use std::collections::BTreeMap;
use std::rc::Rc;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::sample::{MAX_IMPORTANCE, Sample, branch_size};
use crate::engine::api::context::{Branch, Terms};
use crate::engine::run::runner::Runner;
use crate::engine::{Problem, Subproblem};

/// A node that stands for `importance` nodes of its depth.
struct Walker<F> {
    importance: f64,
    /// Its size by its parent's hint, if there was one. Larger nodes are sampled more often.
    size: Option<f64>,
    weight: u64,
    above: Rc<[F]>,
    branch: Branch<F>,
}

/// An unbiased estimate of the sum of `roots`, from about `width` nodes of each depth. Past
/// `max_effort` it goes no deeper. `None` if told to stop.
pub(super) fn estimate<P: Problem + ?Sized>(
    runner: &Runner<P>,
    roots: &[Subproblem<P::Fact>],
    width: usize,
    seed: u64,
    max_effort: f64,
) -> Option<Sample> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut depths = BTreeMap::<_, Vec<_>>::new();
    let mut sample = Sample::default();
    for Subproblem { weight, facts, .. } in roots {
        let branch = Branch { facts: Vec::new(), inheritance: None };
        let root = Walker {
            importance: 1.0,
            size: None,
            weight: *weight,
            above: facts[..].into(),
            branch,
        };
        depths.entry((facts.len(), false)).or_default().push(root);
    }
    while let Some((_, walkers)) = depths.pop_first().filter(|_| sample.effort < max_effort) {
        for Walker { importance, weight, above, branch, .. } in
            resample(walkers, width, random.random())
        {
            let facts: Rc<[_]> = above.iter().cloned().chain(branch.facts).collect();
            let terms = Terms { inheritance: branch.inheritance.as_ref(), ..Terms::one_node() };
            let results = runner.run(&facts, terms);
            if runner.is_stopping() {
                return None;
            }
            sample.nodes += importance * results.nodes as f64;
            sample.count += importance * weight as f64 * results.count(1).to_f64();
            sample.effort += runner.effort(results.nodes, facts.len());
            // Hints are rough, so they are not followed all the way.
            let size = results.hint.map(|hint| branch_size(0.75 * hint, results.branches.len()));
            for branch in results.branches {
                let depth =
                    depths.entry((facts.len() + branch.facts.len(), size.is_some())).or_default();
                depth.push(Walker { importance, size, weight, above: facts.clone(), branch });
            }
        }
    }
    Some(sample)
}

/// Systematic resampling: keeps about `width` walkers, drawn at even steps from `offset`, which
/// spreads them over the tree. The expected importance of each is unchanged.
fn resample<F>(mut walkers: Vec<Walker<F>>, width: usize, offset: f64) -> Vec<Walker<F>> {
    if walkers.len() > width {
        let size = |walker: &Walker<F>| walker.size.unwrap_or(1.0);
        let step = walkers.iter().map(|it| it.importance * size(it)).sum::<f64>() / width as f64;
        let mut passed = offset;
        walkers.retain_mut(|walker| {
            let chance = walker.importance * size(walker) / step;
            if chance >= 1.0 {
                return true;
            }
            passed += chance;
            let is_drawn = passed >= 1.0;
            passed -= f64::from(u8::from(is_drawn));
            walker.importance = (walker.importance / chance).min(MAX_IMPORTANCE);
            is_drawn
        });
    }
    walkers
}
