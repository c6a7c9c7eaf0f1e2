//! The engine's own cost: Unbalanced Tree Search on the engine, beside a loop with no scheduler.

#[path = "../examples/uts/tree.rs"]
mod tree;

use std::num::NonZeroUsize;

use divan::Bencher;
use divan::counter::ItemsCount;
use knightsweep::engine::{self, Options, Tree};
use tree::{Binomial, T3, T3L};

const NAMES: [&str; 2] = [T3.name, T3L.name];

fn main() {
    divan::main();
}

fn measure(bencher: Bencher, name: &str, nodes: impl Fn(&Binomial) -> u64) {
    let tree = if name == T3.name { T3 } else { T3L };
    let counter = ItemsCount::new(tree.nodes);
    bencher.counter(counter).bench_local(|| assert_eq!(nodes(&tree), tree.nodes));
}

#[divan::bench(args = NAMES, sample_count = 3)]
fn plain_loop(bencher: Bencher, name: &str) {
    measure(bencher, name, |tree| {
        let mut stack = vec![tree.root()];
        let mut nodes = 0;
        while let Some(node) = stack.pop() {
            nodes += 1;
            stack.extend(tree.children(&node));
        }
        nodes
    });
}

/// On so many threads, where 0 is all cores.
#[divan::bench(args = NAMES, consts = [1, 0], sample_count = 3)]
fn engine<const THREADS: usize>(bencher: Bencher, name: &str) {
    let mut options = Options::default();
    options.threads = NonZeroUsize::new(THREADS);
    measure(bencher, name, |tree| engine::count(tree, &options).unwrap().nodes());
}
