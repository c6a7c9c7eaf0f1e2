//! Made-up searches. They share one type, since the engine is compiled anew for each.

use knightsweep::engine::{Context, Problem, SearchKind, Tuning};

type Run<'a> = dyn Fn(&[u32], &mut Context<u32, u32>) + Sync + 'a;

pub struct Toy<'a> {
    run: Box<Run<'a>>,
    pub tuning: Tuning,
    pub groups: Vec<String>,
}

impl<'a> Toy<'a> {
    pub fn new(run: impl Fn(&[u32], &mut Context<u32, u32>) + Sync + 'a) -> Self {
        Self { run: Box::new(run), tuning: Tuning::default(), groups: Vec::new() }
    }

    /// Its subproblems run one at a time on all the threads.
    pub fn data_parallel(mut self, split_depth: usize) -> Self {
        self.tuning.kind = SearchKind::DataParallel;
        self.tuning.split_depth = split_depth;
        self
    }
}

impl Problem for Toy<'_> {
    type Fact = u32;
    type Solution = u32;

    fn identity(&self) -> String {
        "toy".to_owned()
    }

    fn run(&self, facts: &[u32], cx: &mut Context<u32, u32>) {
        (self.run)(facts, cx);
    }

    fn groups(&self) -> Vec<String> {
        self.groups.clone()
    }

    fn tuning(&self) -> Tuning {
        self.tuning
    }
}
