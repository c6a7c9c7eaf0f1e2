//! A first look at a search, in milliseconds and the same on every machine.

use super::collector::Quota;
use super::probe::Prober;
use super::stop::Stop;
use super::{Context, Options, Problem};

/// Whether the whole search takes no more than `seconds` at its nominal speed.
pub(crate) fn ends_within<P: Problem + ?Sized>(problem: &P, seconds: f64) -> bool {
    let (tuning, stop) = (problem.tuning(), Stop::new(&Options::default()));
    let mut nodes_left = (seconds * tuning.nodes_per_second as f64) as u64;
    problem.roots().iter().all(|root| {
        let mut cx = Context::new(nodes_left, &tuning, &stop);
        problem.run(&root.facts, &mut cx);
        let results = cx.finish();
        nodes_left = nodes_left.saturating_sub(results.nodes);
        results.branches.is_empty() && nodes_left > 0
    })
}

/// Whether a complete search of no more than `nodes` finds exactly one solution.
pub(crate) fn is_unique_within<P: Problem + ?Sized>(problem: &P, mut nodes: u64) -> bool {
    let (tuning, stop) = (problem.tuning(), Stop::new(&Options::default()));
    let (quota, mut found) = (Quota::new::<P::Solution>(Some(2), usize::MAX, &tuning), 0);
    let is_complete = problem.roots().iter().all(|root| {
        let mut cx = Context::new(nodes, &tuning, &stop);
        cx.quota = Some(&quota);
        problem.run(&root.facts, &mut cx);
        let results = cx.finish();
        nodes = nodes.saturating_sub(results.nodes);
        found += results.solutions.len();
        results.branches.is_empty()
    });
    is_complete && found == 1
}

/// Whether a few probes put the whole search above `seconds` at its nominal speed. They are more
/// often low than high.
pub(crate) fn outlasts<P: Problem + ?Sized>(problem: &P, seconds: f64, options: &Options) -> bool {
    const PROBES: usize = 48;
    let (roots, stop) = (problem.roots(), Stop::new(options));
    let prober = Prober::new(problem, &stop).with_leaf_seconds(20e-6).without_lookahead();
    let mut nodes_left = seconds * problem.tuning().nodes_per_second as f64;
    let probe =
        |turn: usize| prober.probe(&roots.get(turn * roots.len() / PROBES)?.facts, turn as u64);
    (0..PROBES).filter_map(probe).any(|sample| {
        nodes_left -= sample.nodes * roots.len() as f64 / PROBES as f64;
        nodes_left < 0.0
    })
}

/// A test of whether a search under `options`, begun now, would have to stop.
pub(crate) fn stop_signal(options: &Options) -> impl Fn() -> bool + use<> {
    let stop = Stop::new(options);
    move || stop.poll()
}
