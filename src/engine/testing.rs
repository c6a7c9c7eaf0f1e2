//! Helpers for the solvers' unit tests, which run single subproblems.

use super::api::context::Terms;
use super::run::runner::Runner;
use super::{Context, Count, Options, Problem, Stop, Stopped, Tuning, Workers};

/// Runs `work` with no budget and no limit.
pub(crate) fn with_context<F, S>(work: impl FnOnce(&mut Context<F, S>)) {
    let stop = Stop::new(&Options::default());
    work(&mut Context::new(
        Terms::budget(u64::MAX),
        None,
        &Tuning::default(),
        Workers::alone(&stop),
    ));
}

/// The solutions of one subproblem. A journal may hold any facts, not only those that today's
/// search would branch on.
pub(crate) fn count_under<P: Problem + ?Sized>(problem: &P, facts: &[P::Fact]) -> usize {
    count_stopping(problem, facts, &Stop::new(&Options::default())).0
}

/// Stops the subproblem at its first look at the clock, then at its second, and so on. What it
/// hands back must always hold the solutions that it had not reported.
pub(crate) fn assert_stops_anywhere<P: Problem + ?Sized>(problem: &P, facts: &[P::Fact]) {
    let expected = count_under(problem, facts);
    for polls in 0.. {
        let (count, was_stopped) = count_stopping(problem, facts, &Stop::at_poll(polls));
        assert_eq!(count, expected, "stopped at poll {polls}");
        if !was_stopped {
            return assert!(polls > 3, "there was too little to stop");
        }
    }
}

/// Runs the root until that poll. Returns its count if it finished, its nodes, and why it stopped.
pub(crate) fn run_stopping<P: Problem>(
    problem: &P,
    polls: u64,
) -> (Option<Count>, u64, Option<Stopped>) {
    let stop = Stop::at_poll(polls);
    let results = Runner::new(problem, Workers::alone(&stop)).run(&[], Terms::budget(u64::MAX));
    (results.branches.is_empty().then(|| results.count(1)), results.nodes, stop.reason())
}

fn count_stopping<P: Problem + ?Sized>(
    problem: &P,
    facts: &[P::Fact],
    stop: &Stop,
) -> (usize, bool) {
    let mut runner = Runner::new(problem, Workers::alone(stop));
    runner.tuning.nodes_per_second = 1;
    let results = runner.run(facts, Terms::budget(u64::MAX));
    let rest = results.branches.iter().map(|it| count_under(problem, &[facts, &it.facts].concat()));
    (usize::try_from(results.count(1).0).unwrap() + rest.sum::<usize>(), stop.reason().is_some())
}
