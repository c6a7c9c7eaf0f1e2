//! `--longest`: against a sweep of every length, on known boards, and as scripts see it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use knightsweep::board::{Leap, Square};
use knightsweep::check::verify;
use knightsweep::engine::{Stopped, Verdict};
use knightsweep::puzzle::{Length, Puzzle, Solution, Step, UpTo};
use knightsweep::{Report, Settings, Strategy, count, solve};
use proptest::prelude::{any, proptest};
use serde_json::Value;

use crate::commands::run;
use crate::paths::{any_puzzle, tour};
use crate::support::{board, fast, parse, seeded, settings};

fn longest(mut settings: Settings) -> Settings {
    settings.longest = true;
    settings
}

fn of_length(puzzle: &Puzzle, length: Length) -> Puzzle {
    let mut clues = tour(puzzle).clues().clone();
    clues.length = Some(length);
    Puzzle::new("", tour(puzzle).clone().with_clues(clues).unwrap())
}

fn bounds(report: &Report) -> [usize; 2] {
    [report.longest(), report.longest_at_most()].map(Option::unwrap)
}

fn paths(report: &Report) -> BTreeSet<Vec<Square>> {
    let path = |solution| if let Solution::Numbering(it) = solution { it.path } else { panic!() };
    report.solutions().map(path).collect()
}

proptest! {
    #![proptest_config(seeded(120))]

    /// `paths.rs` tests the reference against brute force on the same puzzles.
    #[test]
    fn it_finds_the_longest_of_all_the_paths(seed in any::<u64>(), threads in 1..4usize, is_any in any::<bool>()) {
        let puzzle = any_puzzle(seed);
        let is_any = is_any || tour(&puzzle).clues().length.is_none();
        let swept = if is_any { of_length(&puzzle, Length::Any) } else { puzzle.clone() };
        let puzzle = if tour(&puzzle).clues().length.is_none() { &puzzle } else { &swept };
        let reference = settings(Strategy::Reference, 1, None);
        let at = |length| of_length(puzzle, Length::Between(length, length));
        let solutions = |length| paths(&solve(&at(length), None, &reference).unwrap());
        let expected = tour(&swept).lengths().rev().map(solutions).find(|it| !it.is_empty());
        let expected = expected.unwrap_or_default();
        let length = expected.first().map_or(0, Vec::len);
        for strategy in [Strategy::Fast, Strategy::Reference] {
            let mut settings = longest(settings(strategy, threads, None));
            let [all, two] = [None, Some(2)].map(|limit| solve(puzzle, limit, &settings).unwrap());
            let counted = count(puzzle, &settings).unwrap();
            assert_eq!([&all, &two, &counted].map(bounds), [[length; 2]; 3], "{puzzle}");
            assert_eq!(paths(&all), expected, "{puzzle}");
            assert_eq!(counted.count(), expected.len() as u128, "{puzzle}");
            assert_eq!(paths(&two).intersection(&expected).count(), expected.len().min(2));
            assert_eq!([two.verdict(), counted.verdict()], [all.verdict(); 2], "{puzzle}");
            if length > 0 {
                settings.up_to = Some(UpTo::Numbering);
                let classes = [count(puzzle, &settings), solve(puzzle, Some(2), &settings)];
                settings.longest = false;
                let expected = count(&at(length), &settings).unwrap().count().to_u128().unwrap();
                assert_eq!(classes.map(|it| it.unwrap().count()), [expected, expected.min(2)]);
            }
        }
    }
}

#[test]
fn known_boards_have_their_lengths_and_reasons() {
    let camel = || Step::Leaper(vec![Leap::new(1, 3)]);
    for (step, size, closed, length, reason) in [
        (Step::Knight, "3x3", true, 8, "at 9, the board is not connected"),
        (Step::Knight, "4x4", false, 15, "at 16, "),
        (Step::Knight, "4x4", true, 14, "at 15, every step changes colour"),
        (Step::Knight, "7x7", true, 48, "at 49, every step changes colour"),
        (Step::Numbrix, "1x5", true, 2, "at 3..5, a closed path cannot pass a bottleneck twice"),
        (camel(), "8x8", false, 32, "at 33..64, the board is not connected"),
    ] {
        let report = solve(&board(step, size, closed), Some(1), &longest(fast())).unwrap();
        assert_eq!(bounds(&report), [length; 2], "{size}");
        assert!(report.reason().unwrap().contains(reason), "{:?}", report.reason());
    }
}

#[test]
fn a_closed_path_is_even_on_a_board_in_pieces_too() {
    let row = ". . . . . . . . # .";
    let puzzle =
        parse(&format!("kind = 'numbrix'\nclosed = true\nlength = [1, 37]\ngrid = {:?}", [row; 8]));
    let report = solve(&puzzle, Some(1), &longest(fast())).unwrap();
    assert_eq!(bounds(&report), [36; 2]);
    assert!(report.reason().unwrap().starts_with("at 37, every step changes colour"));
}

#[test]
fn a_plain_length_is_found_and_refuted_by_edges() {
    let closed = of_length(&board(Step::Knight, "7x7", true), Length::Between(48, 48));
    // Without the corners, one colour has only 21 squares, and a closed path at most 42.
    let row = ". . . . . . .";
    let grid = ["# . . . . . #", row, row, row, row, row, "# . . . . . #"];
    let cornerless =
        parse(&format!("kind = 'knight'\nlength = 44\nclosed = true\ngrid = {grid:?}"));
    for (puzzle, count) in [(closed, 1), (cornerless, 0)] {
        let report = solve(&puzzle, Some(1), &settings(Strategy::Fast, 1, None)).unwrap();
        assert!(report.count() == count && report.nodes() < 20_000, "{}", report.nodes());
    }
}

#[test]
fn its_classes_are_those_of_the_length_that_it_finds() {
    for (size, closed, length) in [("4x4", false, 15), ("4x4", true, 14), ("5x5", true, 24)] {
        let puzzle = board(Step::Knight, size, closed);
        let [mut by_fast, mut by_reference] =
            [longest(fast()), settings(Strategy::Reference, 1, None)];
        by_fast.up_to = Some(UpTo::Symmetry);
        by_reference.up_to = Some(UpTo::Symmetry);
        let found = count(&puzzle, &by_fast).unwrap();
        let expected =
            count(&of_length(&puzzle, Length::Between(length, length)), &by_reference).unwrap();
        assert_eq!(found.count(), expected.count(), "{size}");
        assert_eq!(found.symmetric().unwrap(), expected.symmetric().unwrap(), "{size}");
    }
}

#[test]
fn a_stop_gives_the_best_path_and_no_verdict() {
    // Its bounds stay apart for much longer than it takes to find some path.
    let puzzle = board(Step::Leaper(vec![Leap::new(3, 4)]), "10x10", false);
    let mut settings = longest(fast());
    let interrupt = Arc::new(AtomicBool::new(false));
    settings.engine.interrupt = Some(Arc::clone(&interrupt));
    settings.engine.observer = Some(Arc::new(move |progress| {
        interrupt.fetch_or(*progress.bounds.as_ref().unwrap().start() > 0, Relaxed);
    }));
    let report = solve(&puzzle, Some(2), &settings).unwrap();
    let [found, at_most] = bounds(&report);
    assert!(0 < found && found < at_most, "{found} to {at_most}");
    assert_eq!(
        (report.verdict(), report.stopped()),
        (Verdict::Unknown, Some(Stopped::Interrupted))
    );
    let path = paths(&report).pop_first().unwrap();
    verify(&of_length(&puzzle, Length::Between(found, found)), &path.into()).unwrap();

    let (status, said) =
        run("count --kind knight --board 7x7 --closed --longest --time-limit 0", "");
    assert!(
        status == 3 && said.contains("unknown (no path so far, and none has over 48"),
        "{said}"
    );
}

#[test]
fn its_reports_verify_and_draw_against_the_plain_puzzle() {
    let board = "--kind knight --board 4x4";
    assert!(run(&format!("solve {board}"), "").1.contains("add --longest"));
    for form in ["", "--json", "--stream", "--stream --limit 100"] {
        let (status, report) = run(&format!("solve {board} --longest {form}"), "");
        let (verified, said) = run(&format!("verify {board} -"), &report);
        assert!([status, verified] == [0; 2] && said.contains("length is 15"), "{report}{said}");
        assert_eq!(run(&format!("verify {board} --length 16 -"), &report).0, 1);
        let overstated = report.replace("\"longest\":15", "\"longest\":16");
        let overstated = overstated.replace("Longest: 15", "Longest: 16");
        assert_eq!(run(&format!("verify {board} -"), &overstated).0, 1);
    }
    let (_, streamed) = run(&format!("solve {board} --longest --stream"), "");
    assert_eq!(streamed.lines().count(), 3);
    assert_eq!(run(&format!("render {board} --report - -o a.svg"), &streamed).0, 0);
}

#[test]
fn a_series_has_a_length_for_each_board() {
    let (_, said) = run("count --kind knight --board 3x3..3x6 --longest --json -q", "");
    let length = |line| serde_json::from_str::<Value>(line).unwrap()["longest"].clone();
    assert_eq!(Vec::from_iter(said.lines().map(length)), [8, 12, 14, 17]);
    let (_, table) = run("solve --kind knight --board 4x4 --longest --csv -", "");
    assert!(
        table.contains(",longest,longest_at_most,error\n") && table.ends_with(",15,15,\n"),
        "{table}"
    );
}

#[test]
fn what_needs_a_known_length_is_refused() {
    for (arguments, words) in [
        ("solve --example knight-moves-7", "tower puzzle"),
        ("solve --kind knight --board 40x40", "1,024"),
        ("solve --kind knight --board 4x4 --end a1", "cannot be used with"),
        ("solve --kind knight --board 4x4 --journal j", "a journal needs a known length"),
        ("count --kind knight --board 4x4..4x5 --journal j", "a journal needs a known length"),
        ("count --kind knight --board 4x4..4x5 --b-file", "cannot be used with"),
        ("count --kind knight --board 4x4 --shard 1/2", "a shard needs a known length"),
        ("count --kind knight --board 4x4 --confirm", "a second count needs a known length"),
        ("count --kind knight --board 4x4 --estimate", "an estimate needs a known length"),
    ] {
        let (status, said) = run(&format!("{arguments} --longest"), "");
        assert!(status == 2 && said.contains(words), "{arguments}: {said}");
    }
}
