//! `engine::Tree` on deep, uneven trees, whose stacks are handed back in bundles.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use knightsweep::engine::{self, Budget, Options, Shard, Tree};
use proptest::prelude::*;

use crate::support::seeded;

/// Nodes are numbered, and node 0 is the root. Every node but those divisible by 3 is a solution.
struct Listed {
    children: Vec<Vec<u32>>,
    /// How many times a node's children have been asked for.
    expansions: AtomicU64,
    /// The search is interrupted when `expansions` reaches this.
    interrupt_at: AtomicU64,
    interrupt: Arc<AtomicBool>,
}

impl Listed {
    /// Each node is the child of the node that is so many before it.
    fn new(distances: impl IntoIterator<Item = u32>) -> Self {
        let mut children = vec![Vec::new()];
        for (node, distance) in (1u32..).zip(distances) {
            children[node.saturating_sub(distance) as usize].push(node);
            children.push(Vec::new());
        }
        Self { children, expansions: 0.into(), interrupt_at: 0.into(), interrupt: Arc::default() }
    }

    /// A spine with two leaves at each level, all of which wait on the stack until the spine ends.
    fn caterpillar(depth: usize) -> Self {
        Self::new([1, 2, 3].repeat(depth))
    }

    fn solutions(&self) -> Vec<u32> {
        (0..self.children.len() as u32).filter(|node| self.is_solution(node)).collect()
    }

    fn options(&self, threads: usize, budget: u64, expansions: u64) -> Options {
        self.interrupt_at.store(self.expansions.load(Relaxed).saturating_add(expansions), Relaxed);
        self.interrupt.store(false, Relaxed);
        let mut options = Options::default();
        options.threads = NonZeroUsize::new(threads);
        options.node_budget = Budget::Nodes(budget);
        options.interrupt = Some(self.interrupt.clone());
        options
    }
}

impl Tree for Listed {
    type Node = u32;

    fn identity(&self) -> String {
        "listed".to_owned()
    }

    fn root(&self) -> u32 {
        0
    }

    fn children(&self, &node: &u32) -> impl Iterator<Item = u32> {
        if self.expansions.fetch_add(1, Relaxed) == self.interrupt_at.load(Relaxed) {
            self.interrupt.store(true, Relaxed);
        }
        self.children[node as usize].iter().copied()
    }

    fn is_solution(&self, node: &u32) -> bool {
        !node.is_multiple_of(3)
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn stopping_resuming_splitting_and_sharding_lose_nothing(
        distances in prop::collection::vec(1..6u32, 0..400),
        threads in 1..4usize,
        budget in 1..30u64,
        split_depth in 0..5usize,
        stops in prop::collection::vec(0..150u64, 0..4),
        shards in 1..4usize,
    ) {
        let tree = Listed::new(distances);
        let mut options = tree.options(threads, budget, u64::MAX);
        options.split_depth = Some(split_depth);
        let whole = engine::solve(&tree, None, &options).unwrap();
        prop_assert_eq!(&whole.solutions, &tree.solutions());
        prop_assert_eq!(whole.nodes(), tree.children.len() as u64);

        let folder = tempfile::tempdir().unwrap();
        let run = |journal: &std::path::Path, index, expansions| {
            let mut options = tree.options(threads, budget, expansions);
            options.split_depth = Some(split_depth);
            options.journal = Some(journal.to_owned());
            options.shard = Shard::new(index, shards).ok();
            engine::solve(&tree, None, &options).unwrap()
        };
        let mut journals = Vec::new();
        for index in 1..=shards {
            let journal = folder.path().join(index.to_string());
            stops.iter().for_each(|&expansions| drop(run(&journal, index, expansions)));
            let parts = folder.path().join(format!("parts of {index}"));
            let calm = tree.options(threads, budget, u64::MAX);
            // A journal that has no units yet cannot be split.
            let parts = engine::split(&tree, &journal, NonZeroUsize::new(2).unwrap(), &parts, &calm);
            for part in parts.ok().filter(|_| budget % 2 == 0).unwrap_or(vec![journal]) {
                prop_assert_eq!(run(&part, index, u64::MAX).stopped, None);
                journals.push(part);
            }
        }
        let merged = engine::merge(&tree, &journals).unwrap().into_outcome();
        prop_assert!(merged.is_exhaustive());
        prop_assert_eq!((merged.nodes(), merged.solutions), (whole.nodes(), whole.solutions));
    }
}

#[test]
fn handing_back_replays_nothing_and_makes_few_tasks_at_any_depth() {
    let tree = Listed::caterpillar(100_000);
    let outcome = engine::count(&tree, &tree.options(2, 1000, u64::MAX)).unwrap();
    assert_eq!((outcome.nodes(), tree.expansions.load(Relaxed)), (300_001, 300_001));
    assert!(outcome.subproblems() < 2000, "{}", outcome.subproblems());
}

#[test]
fn a_journal_grows_with_the_stack_and_not_with_its_square() {
    const DEPTH: usize = 10_000;
    let folder = tempfile::tempdir().unwrap();
    let journal = folder.path().join("journal");
    let tree = Listed::caterpillar(DEPTH);
    let run = |expansions| {
        let mut options = tree.options(1, 1000, expansions);
        options.split_depth = Some(0);
        options.journal = Some(journal.clone());
        engine::count(&tree, &options).unwrap()
    };
    assert!(!run(DEPTH as u64 - 1500).is_exhaustive());
    let bytes = journal.metadata().unwrap().len() as usize;
    assert!((DEPTH..200 * DEPTH).contains(&bytes), "{bytes}");
    let resumed = run(u64::MAX);
    assert!(resumed.is_exhaustive());
    assert_eq!(resumed.count(), tree.solutions().len() as u128);
}

#[test]
fn shards_divide_a_tree_whose_inner_nodes_are_solutions() {
    // A complete binary tree, in which node n has the parent (n - 1) / 2.
    let tree = Listed::new((1..4095).map(|node| node - (node - 1) / 2));
    let mut found = BTreeSet::new();
    for index in 1..=4 {
        let mut options = tree.options(1, 1000, u64::MAX);
        options.split_depth = Some(0);
        options.shard = Shard::new(index, 4).ok();
        let solutions = engine::solve(&tree, None, &options).unwrap().solutions;
        assert!((500..900).contains(&solutions.len()), "{}", solutions.len());
        found.extend(solutions);
    }
    assert!(found.into_iter().eq(tree.solutions()));
}
