//! What the tests share.

use std::num::NonZeroUsize;

use knightsweep::format::{Hints, parse_puzzle};
use knightsweep::puzzle::{Puzzle, Step, Tour};
use knightsweep::{Method, Settings, Strategy};
use proptest::test_runner::{Config, RngSeed};

pub fn path(relative: &str) -> String {
    format!("{}/{relative}", env!("CARGO_MANIFEST_DIR"))
}

pub fn text(relative: &str) -> String {
    std::fs::read_to_string(path(relative)).unwrap()
}

pub fn parse(text: &str) -> Puzzle {
    parse_puzzle(text, &Hints::default()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn config(name: &str) -> Puzzle {
    parse(&text(&format!("configs/{name}.toml")))
}

pub fn board(step: Step, size: &str, closed: bool) -> Puzzle {
    Puzzle::new(size, Tour::empty(step, closed, size.parse().unwrap()).unwrap())
}

pub fn settings(strategy: Strategy, threads: usize, split_depth: Option<usize>) -> Settings {
    let mut settings = Settings::default();
    (settings.strategy, settings.method) = (strategy, Method::Search);
    settings.engine.threads = NonZeroUsize::new(threads);
    settings.engine.split_depth = split_depth;
    settings
}

pub fn fast() -> Settings {
    settings(Strategy::Fast, 2, None)
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    }
}
