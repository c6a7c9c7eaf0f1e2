//! N queens on the engine, checked against its known counts (OEIS A000170) and timed on all cores.
//!
//! Run it with `cargo run --release --example queens`.

use knightsweep::engine::scale::{self, Contender, Experiment};
use knightsweep::engine::{self, Budget, Options, Tree};
use serde::{Deserialize, Serialize};

const LARGEST: usize = 16;

struct Queens(u8);

/// Queens on the first rows, and the columns that they attack in the next along each kind of line.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Placement {
    columns: [u8; LARGEST],
    straight: u32,
    leftward: u32,
    rightward: u32,
}

impl Placement {
    fn rows(&self) -> usize {
        self.straight.count_ones() as usize
    }

    fn with_queen(mut self, column: u8) -> Self {
        self.columns[self.rows()] = column;
        self.straight |= 1 << column;
        self.leftward = (self.leftward | 1 << column) << 1;
        self.rightward = (self.rightward | 1 << column) >> 1;
        self
    }
}

impl Tree for Queens {
    type Node = Placement;

    fn identity(&self) -> String {
        format!("{} queens", self.0)
    }

    fn root(&self) -> Placement {
        Placement::default()
    }

    fn children(&self, placement: &Placement) -> impl Iterator<Item = Placement> {
        let attacked = placement.straight | placement.leftward | placement.rightward;
        let safe = (0..self.0).filter(move |column| attacked >> column & 1 == 0);
        safe.map(|column| placement.with_queen(column))
    }

    fn is_solution(&self, placement: &Placement) -> bool {
        placement.rows() == usize::from(self.0)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    count_boards()?;
    time_board(13)
}

fn count_boards() -> Result<(), Box<dyn std::error::Error>> {
    // `options.journal`, `options.shard`, `options.observer` and `options.trace` work here too.
    let options = Options::default();
    let agreed = engine::self_check(&Queens(8), &options)?;
    println!("8 queens give {agreed} at every split depth and node budget, and in shards");

    for (size, known) in (1..).zip([1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14_200]) {
        let outcome = engine::count(&Queens(size), &options)?;
        println!("{size:2} queens: {:5} solutions, {} nodes", outcome.count(), outcome.nodes());
        assert!(outcome.is_exhaustive() && outcome.count() == known);
    }
    Ok(())
}

/// Sets a plain split at the first row beside one that goes on splitting large subproblems.
fn time_board(size: u8) -> Result<(), Box<dyn std::error::Error>> {
    let mut experiment = Experiment::default();
    experiment.split_depths = vec![1];
    experiment.node_budgets = vec![Budget::Off, Budget::Auto];
    let queens = Contender::new("queens", || Queens(size));
    let scaling = scale::measure(&[queens], &experiment, &Options::default(), |_, _| ())?;

    println!("\n{size} queens on {}", scaling.machine);
    for run in &scaling.runs {
        let (setting, threads, speedup) = (run.setting(), run.threads, run.absolute_speedup);
        println!("{setting}, threads {threads:3}: {:.3} s, speed-up {speedup:.2}", run.seconds);
    }
    for projection in scaling.projected.iter().filter(|projection| projection.threads == 64) {
        let (setting, speedup) = (projection.setting(), projection.absolute_speedup);
        println!("{setting}, threads  64: projected speed-up {speedup:.1}");
    }
    scaling.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    Ok(())
}

#[test]
fn the_counts_are_the_known_ones() -> Result<(), Box<dyn std::error::Error>> {
    count_boards()
}

#[test]
fn every_setting_of_the_experiment_gives_the_same_count() -> Result<(), Box<dyn std::error::Error>>
{
    time_board(8)
}
