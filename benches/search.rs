//! The kernels, and one workload for each regime, all on one thread.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use divan::Bencher;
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

fn solve(bencher: Bencher, puzzle: &Puzzle, strategy: Strategy) {
    let settings = one_thread(strategy);
    bencher.bench(|| knightsweep::solve(puzzle, Some(2), &settings).unwrap().nodes());
}

fn count(bencher: Bencher, puzzle: &Puzzle) {
    let settings = one_thread(Strategy::Fast);
    bencher.bench(|| knightsweep::count(puzzle, &settings).unwrap().nodes());
}

#[divan::bench(args = [Strategy::Fast, Strategy::Reference])]
fn flagship(bencher: Bencher, strategy: Strategy) {
    solve(bencher, &config("knight-moves-7"), strategy);
}

#[divan::bench]
fn tower_sweep(bencher: Bencher) {
    count(bencher, &config("towers-1s"));
}

#[divan::bench(args = ["numbrix-9x9", "knight-hard-12x12"])]
fn unique_tour(bencher: Bencher, name: &str) {
    solve(bencher, &config(name), Strategy::Fast);
}

#[divan::bench]
fn rotation(bencher: Bencher) {
    solve(bencher, &Puzzle::new("", empty(Step::Knight, 32)), Strategy::Fast);
}

#[divan::bench]
fn edge_kernel(bencher: Bencher) {
    count(bencher, &Puzzle::new("", empty(Step::Knight, 6)));
}

fn generate(bencher: Bencher, board: Board, count: usize) {
    let (settings, mut request) = (one_thread(Strategy::Fast), Request::new(board));
    request.count = count;
    bencher.bench(|| setter::generate(&request, &settings, |_| ControlFlow::Continue(())).unwrap());
}

#[divan::bench]
fn generate_100_numbrix(bencher: Bencher) {
    generate(bencher, Board::Tour(empty(Step::Numbrix, 9)), 100);
}

#[divan::bench]
fn generate_towers(bencher: Bencher) {
    generate(bencher, Board::Towers(Shape::new(8, 8)), 1);
}

fn main() {
    divan::Divan::default().sample_count(10).config_with_args().main();
}
