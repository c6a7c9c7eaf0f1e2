//! The kernels, and one workload for each regime, all on one thread.

#![allow(missing_docs, reason = "criterion generates undocumented functions")]

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use criterion::{Criterion, criterion_group, criterion_main};
use knightsweep::board::Shape;
use knightsweep::format::{Hints, parse_puzzle};
use knightsweep::puzzle::{Puzzle, Step, Tour};
use knightsweep::setter::{self, Board, Request};
use knightsweep::{Settings, Strategy};

fn config(name: &str) -> Puzzle {
    let text =
        std::fs::read_to_string(format!("{}/configs/{name}.toml", env!("CARGO_MANIFEST_DIR")))
            .unwrap();
    parse_puzzle(&text, &Hints::default()).unwrap()
}

fn empty(step: Step, side: u16) -> Tour {
    Tour::empty(step, false, Shape::new(side, side)).unwrap()
}

fn one_thread(strategy: Strategy) -> Settings {
    let mut settings = Settings::default();
    settings.strategy = strategy;
    settings.engine.threads = Some(NonZeroUsize::MIN);
    settings
}

fn solve(criterion: &mut Criterion) {
    let cases = [
        ("towers/plan", config("knight-moves-7"), Strategy::Fast),
        ("towers/reference", config("knight-moves-7"), Strategy::Reference),
        ("tours/sprint", config("numbrix-9x9"), Strategy::Fast),
        ("tours/learn", config("knight-hard-12x12"), Strategy::Fast),
        ("tours/rotation", Puzzle::new("32x32", empty(Step::Knight, 32)), Strategy::Fast),
    ];
    for (name, puzzle, strategy) in cases {
        let settings = one_thread(strategy);
        criterion.bench_function(name, |bench| {
            bench.iter(|| knightsweep::solve(&puzzle, Some(2), &settings).unwrap())
        });
    }
}

fn count(criterion: &mut Criterion) {
    let settings = one_thread(Strategy::Fast);
    for (name, puzzle) in [
        ("towers/sweep", config("towers-1s")),
        ("tours/counter", Puzzle::new("6x6", empty(Step::Knight, 6))),
    ] {
        criterion.bench_function(name, |bench| {
            bench.iter(|| knightsweep::count(&puzzle, &settings).unwrap())
        });
    }
}

fn generate(criterion: &mut Criterion) {
    let settings = one_thread(Strategy::Fast);
    let cases = [
        ("setter/100 numbrix", Board::Tour(empty(Step::Numbrix, 9)), 100),
        ("setter/towers", Board::Towers(Shape::new(8, 8)), 1),
    ];
    for (name, board, count) in cases {
        let mut request = Request::new(board);
        request.count = count;
        criterion.bench_function(name, |bench| {
            bench.iter(|| {
                setter::generate(&request, &settings, |_| ControlFlow::Continue(())).unwrap()
            })
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = solve, count, generate
}
criterion_main!(benches);
