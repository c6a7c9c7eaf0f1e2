//! Runs one subproblem under a node budget. The pool, the splitter and the estimators all use it.

use super::collector::Sink;
use crate::engine::api::context::{Results, Terms};
use crate::engine::{Context, Problem, Tuning, Workers};

pub(crate) struct Runner<'a, P: ?Sized> {
    pub problem: &'a P,
    pub tuning: Tuning,
    pub workers: Workers<'a>,
}

impl<'a, P: Problem + ?Sized> Runner<'a, P> {
    pub fn new(problem: &'a P, workers: Workers<'a>) -> Self {
        Self { problem, tuning: problem.tuning(), workers }
    }

    pub fn run(&self, facts: &[P::Fact], terms: Terms) -> Results<P::Fact, P::Solution> {
        self.call(terms, |cx| self.problem.run(facts, cx))
    }

    /// One level of the fixed-depth split.
    pub fn split(&self, facts: &[P::Fact], terms: Terms) -> Results<P::Fact, P::Solution> {
        self.call(Terms { budget: 1, ..terms }, |cx| self.problem.split(facts, cx))
    }

    pub fn call(
        &self,
        terms: Terms,
        work: impl FnOnce(&mut Context<P::Fact, P::Solution>),
    ) -> Results<P::Fact, P::Solution> {
        self.call_into(None, terms, work)
    }

    /// Like [`call`](Self::call), with the solutions going to `sink` if there is one.
    pub fn call_into(
        &self,
        sink: Option<Sink<P::Solution>>,
        terms: Terms,
        work: impl FnOnce(&mut Context<P::Fact, P::Solution>),
    ) -> Results<P::Fact, P::Solution> {
        let mut cx = Context::new(terms, sink, &self.tuning, self.workers);
        work(&mut cx);
        cx.finish()
    }

    pub fn is_stopping(&self) -> bool {
        self.workers.is_stopping()
    }

    /// The *effort* of a run: its seconds at the problem's nominal speed. Unlike the clock, it is
    /// the same on every machine, so shards can base their partition on it.
    pub fn effort(&self, nodes: u64, facts: usize) -> f64 {
        const SETUP_SECONDS: f64 = 2e-6;
        const FACT_SECONDS: f64 = 0.1e-6;
        SETUP_SECONDS
            + facts as f64 * FACT_SECONDS
            + nodes as f64 / self.tuning.nodes_per_second as f64
    }
}
