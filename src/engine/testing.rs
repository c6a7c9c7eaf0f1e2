//! For the solvers' own tests.

use super::stop::Stop;
use super::{Context, Options, Problem};

/// The solutions of one subproblem. A journal may hold any facts, not only those that today's
/// search would branch on.
pub(crate) fn count_under<P: Problem + ?Sized>(problem: &P, facts: &[P::Fact]) -> usize {
    let stop = Stop::new(&Options::default());
    let mut cx = Context::new(u64::MAX, &problem.tuning(), &stop);
    problem.run(facts, &mut cx);
    cx.finish().count().try_into().unwrap()
}
