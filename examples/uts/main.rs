//! Times the engine on Unbalanced Tree Search, the usual benchmark of work-stealing schedulers, and
//! checks the published size of the tree.
//!
//! Run it with `cargo run --release --example uts`, or add `-- T3L` for the larger tree.

mod tree;

use knightsweep::engine::Options;
use knightsweep::engine::scale::{self, Contender, Experiment};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let name = std::env::args().nth(1).unwrap_or_else(|| "T3".to_owned());
    let tree = [tree::T3, tree::T3L].into_iter().find(|tree| tree.name.eq_ignore_ascii_case(&name));
    let tree = tree.ok_or("the trees are T3 and T3L")?;

    let contender = Contender::new(tree.name, || tree);
    let scaling =
        scale::measure(&[contender], &Experiment::default(), &Options::default(), |_, _| ())?;
    println!("UTS {}: {} nodes, on {}", tree.name, tree.nodes, scaling.machine);
    for run in &scaling.runs {
        assert_eq!(run.nodes, tree.nodes);
        println!(
            "threads {:3}: {:.3} s, {:.1} million nodes a second, speed-up {:.2}",
            run.threads,
            run.seconds,
            run.nodes_per_second / 1e6,
            run.speedup
        );
    }
    for projection in &scaling.projected {
        let percent = 100.0 * projection.efficiency;
        println!("threads {:3}: projected efficiency {percent:.0}%", projection.threads);
    }
    scaling.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    Ok(())
}

#[test]
fn t3_has_its_published_size() {
    let outcome = knightsweep::engine::count(&tree::T3, &Options::default()).unwrap();
    assert!(outcome.is_exhaustive());
    assert_eq!(outcome.count(), u128::from(tree::T3.nodes));
}
