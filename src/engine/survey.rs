//! Many random walks down a search tree at once, which guess its size and its solutions: stochastic
//! enumeration (Rubinstein 2013), with the depths as strata (Chen 1992).
//!
//! A lone walk mostly ends in a dead branch before it reaches the bulk of the tree. Here a walk that
//! dies is replaced by a sibling of one that lives.

use std::collections::BTreeMap;
use std::rc::Rc;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::context::Branch;
use super::integer::saturated;
use super::probe::{MOST_ODDS, Sample, branch_size, effort};
use super::stop::Stop;
use super::{Context, Problem, Subproblem};

/// A node that stands for `odds` of its depth.
struct Walker<F> {
    odds: f64,
    /// How much it draws the survey, if its parent gave a hint.
    pull: Option<f64>,
    weight: u64,
    above: Rc<[F]>,
    branch: Branch<F>,
}

/// An unbiased guess at the sum of `roots`, from about `width` nodes of each depth. Past
/// `most_effort` it goes no deeper. `None` if told to stop.
pub(super) fn survey<P: Problem + ?Sized>(
    problem: &P,
    roots: &[Subproblem<P::Fact>],
    width: usize,
    seed: u64,
    most_effort: f64,
    stop: &Stop,
) -> Option<Sample> {
    let (tuning, mut random) = (problem.tuning(), ChaCha8Rng::seed_from_u64(seed));
    let (mut depths, mut sample) = (BTreeMap::<_, Vec<_>>::new(), Sample::default());
    for Subproblem { weight, facts, .. } in roots {
        let branch = Branch { facts: Vec::new(), inheritance: None };
        let root =
            Walker { odds: 1.0, pull: None, weight: *weight, above: facts[..].into(), branch };
        depths.entry((facts.len(), false)).or_default().push(root);
    }
    while let Some((_, walkers)) = depths.pop_first().filter(|_| sample.effort < most_effort) {
        for Walker { odds, weight, above, branch, .. } in thin(walkers, width, random.random()) {
            let facts: Rc<[_]> = above.iter().cloned().chain(branch.facts).collect();
            let mut cx = Context::new(1, &tuning, stop).with_hints();
            cx.inheritance = branch.inheritance.as_ref();
            problem.run(&facts, &mut cx);
            let results = cx.finish();
            if stop.poll() {
                return None;
            }
            sample.nodes += odds * results.nodes as f64;
            sample.count += odds * weight as f64 * saturated(&results.count()) as f64;
            sample.effort += effort(results.nodes, facts.len(), &tuning);
            // Hints are rough, so they are not followed all the way.
            let pull = results.hint.map(|hint| branch_size(0.75 * hint, results.branches.len()));
            for branch in results.branches {
                let depth =
                    depths.entry((facts.len() + branch.facts.len(), pull.is_some())).or_default();
                depth.push(Walker { odds, pull, weight, above: facts.clone(), branch });
            }
        }
    }
    Some(sample)
}

/// Keeps up to about `width` walkers, each with its odds unchanged on average. They are drawn at even
/// steps from `offset`, which spreads them over the tree.
fn thin<F>(mut walkers: Vec<Walker<F>>, width: usize, offset: f64) -> Vec<Walker<F>> {
    if walkers.len() > width {
        let pull = |walker: &Walker<F>| walker.pull.unwrap_or(1.0);
        let step = walkers.iter().map(|it| it.odds * pull(it)).sum::<f64>() / width as f64;
        let mut passed = offset;
        walkers.retain_mut(|walker| {
            let chance = walker.odds * pull(walker) / step;
            if chance >= 1.0 {
                return true;
            }
            passed += chance;
            let is_drawn = passed >= 1.0;
            passed -= f64::from(u8::from(is_drawn));
            walker.odds = (walker.odds / chance).min(MOST_ODDS);
            is_drawn
        });
    }
    walkers
}
