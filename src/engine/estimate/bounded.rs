//! Quick questions about a search, each answered in milliseconds and alike on every machine.

use super::estimator::Estimator;
use crate::engine::api::context::Terms;
use crate::engine::run::collector::Quota;
use crate::engine::run::runner::Runner;
use crate::engine::{Count, Options, Problem, Stop, Workers};

/// The count, if the search ends within `budget` nodes. With a `limit`, it is run as a search for
/// that many solutions.
pub(crate) fn count_within<P: Problem + ?Sized>(
    problem: &P,
    mut budget: u64,
    limit: Option<usize>,
) -> Option<Count> {
    let stop = Stop::new(&Options::default());
    let runner = Runner::new(problem, Workers::alone(&stop));
    let quota = limit.map(|_| Quota::new::<P::Solution>(limit, usize::MAX, &runner.tuning));
    let roots = problem.roots().into_iter().map(|root| {
        let terms = Terms { quota: quota.as_ref(), ..Terms::budget(budget) };
        let results = runner.run(&root.facts, terms);
        budget = budget.saturating_sub(results.nodes);
        // A first-k search may finish its last node past the budget.
        let is_within = budget > 0 || limit.is_some();
        (results.branches.is_empty() && is_within).then(|| results.count(root.weight))
    });
    roots.sum()
}

/// Whether a few probes put the whole search above `seconds` at its nominal speed. They are more
/// often low than high. The answer means nothing if `stop` is raised meanwhile.
pub(crate) fn outlasts<P: Problem + ?Sized>(problem: &P, seconds: f64, stop: &Stop) -> bool {
    const PROBES: usize = 48;
    let roots = problem.roots();
    let estimator = Estimator::hasty(problem, stop);
    let probe =
        |turn: usize| estimator.probe(&roots.get(turn * roots.len() / PROBES)?.facts, turn as u64);
    let mut nodes_left = seconds * problem.tuning().nodes_per_second as f64;
    (0..PROBES).take_while(|_| !stop.poll()).filter_map(probe).any(|sample| {
        nodes_left -= sample.nodes * roots.len() as f64 / PROBES as f64;
        nodes_left < 0.0
    })
}
