//! Tower puzzles of the kinds on which a search can stall. Effort is judged by nodes.

use knightsweep::engine::Verdict;
use knightsweep::puzzle::Puzzle;
use knightsweep::{Report, Status, Strategy, count, solve};

use crate::support::{fast, parse, settings, text};

fn fixture(name: &str) -> Puzzle {
    parse(&text(&format!("tests/fixtures/towers/{name}.toml")))
}

fn hunt(puzzle: &Puzzle, threads: usize) -> Report {
    solve(puzzle, Some(2), &settings(Strategy::Fast, threads, None)).unwrap()
}

#[test]
fn a_start_region_of_one_square_is_a_tower() {
    let puzzle = fixture("one-square-region");
    for strategy in [Strategy::Fast, Strategy::Reference] {
        let report = count(&puzzle, &settings(strategy, 1, None)).unwrap();
        assert_eq!(report.verdict(), Verdict::None);
        assert!(report.nodes() < 10);
        assert_ne!(report.groups()[0].status, Status::RuledOut, "the reason is not arithmetic");
    }
}

#[test]
fn a_region_with_no_square_left_ends_the_search() {
    let report = count(&fixture("dead-region"), &fast()).unwrap();
    assert_eq!(report.verdict(), Verdict::None);
    assert!(report.nodes() < 100);
}

#[test]
fn a_narrow_board_costs_less_than_the_reference() {
    let puzzle = fixture("2x60");
    let [fast, plain] = [Strategy::Fast, Strategy::Reference]
        .map(|strategy| count(&puzzle, &settings(strategy, 1, None)).unwrap());
    assert_eq!((fast.count(), plain.count()), (46.into(), 46.into()));
    assert!(32 * fast.nodes() < plain.nodes());
}

#[test]
fn a_hunt_is_not_lost_below_a_wrong_choice() {
    for name in ["planted-10x10", "planted-12x12"] {
        let report = hunt(&fixture(name), 1);
        assert_eq!(report.verdict(), Verdict::Multiple, "{name}");
        assert!(report.nodes() < 100_000, "{name}");
    }
}

#[test]
fn a_hunt_that_runs_to_the_end_finds_what_a_sweep_does() {
    let puzzle = parse(&text("tests/fixtures/format-1/puzzle.toml"));
    let all = solve(&puzzle, None, &fast()).unwrap();
    let [alone, together] = [1, 3].map(|threads| {
        solve(&puzzle, Some(1 << 20), &settings(Strategy::Fast, threads, None)).unwrap()
    });
    assert!(alone.is_exhaustive() && all.count() == 177);
    assert!(alone.solutions().eq(all.solutions()) && together.solutions().eq(all.solutions()));
    assert_eq!(alone.nodes(), together.nodes());
}
