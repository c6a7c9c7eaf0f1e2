//! For the solvers' own tests.

use super::stop::Stop;
use super::{Context, Options, Problem, Tuning};

/// Runs `work` with no budget and no limit.
pub(crate) fn with_context<F, S>(work: impl FnOnce(&mut Context<F, S>)) {
    work(&mut Context::new(u64::MAX, &Tuning::default(), &Stop::new(&Options::default())));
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

fn count_stopping<P: Problem + ?Sized>(
    problem: &P,
    facts: &[P::Fact],
    stop: &Stop,
) -> (usize, bool) {
    let mut cx = Context::new(u64::MAX, &Tuning { nodes_per_second: 1, ..problem.tuning() }, stop);
    problem.run(facts, &mut cx);
    let results = cx.finish();
    let rest = results.branches.iter().map(|it| count_under(problem, &[facts, &it.facts].concat()));
    (usize::try_from(results.count()).unwrap() + rest.sum::<usize>(), stop.reason().is_some())
}
