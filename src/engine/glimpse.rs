//! A first look at a search, in milliseconds and the same on every machine, to choose a method by.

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

/// A rough guess at the seconds of the whole search at its nominal speed, more often low than high.
pub(crate) fn rough_seconds<P: Problem + ?Sized>(problem: &P, options: &Options) -> f64 {
    const PROBES: usize = 48;
    let (roots, stop) = (problem.roots(), Stop::new(options));
    let prober = Prober::new(problem, &stop).with_leaf_seconds(20e-6);
    let probe =
        |turn: usize| prober.probe(&roots.get(turn * roots.len() / PROBES)?.facts, turn as u64);
    let nodes: f64 = (0..PROBES).filter_map(probe).map(|sample| sample.nodes).sum();
    nodes / PROBES as f64 * roots.len() as f64 / problem.tuning().nodes_per_second as f64
}

/// A test of whether a search under `options`, begun now, would have to stop.
pub(crate) fn stop_signal(options: &Options) -> impl Fn() -> bool + use<> {
    let stop = Stop::new(options);
    move || stop.poll()
}
