//! Results that others have published, or that brute force gave.

use knightsweep::engine::Verdict;
use knightsweep::format::Hints;
use knightsweep::puzzle::{Puzzle, Solution, Step};
use knightsweep::{Status, Strategy, count, estimate, solve};
use serde_json::Value;

use crate::support::{board, config, fast, parse, settings, text};

#[test]
fn the_flagship_is_unique_and_arithmetic_leaves_one_k() {
    let puzzle = config("knight-moves-7");
    let report = solve(&puzzle, Some(2), &fast()).unwrap();
    let Some(Solution::Route(route)) = report.solutions().next() else { panic!("no route") };
    assert_eq!(
        (report.verdict(), route.k, route.scores[54], route.answer(puzzle.shape())),
        (Verdict::Unique, Some(7), 59_400, 33_609)
    );
    let open: Vec<_> = report
        .groups()
        .into_iter()
        .filter(|interval| interval.status != Status::RuledOut)
        .map(|interval| interval.key.value())
        .collect();
    assert_eq!(open, [Some(7)]);
}

#[test]
fn the_reference_has_the_published_node_table() {
    for (threads, depth) in [(1, 0), (2, 5), (256, 12), (3, 1000)] {
        let report =
            count(&config("knight-moves-7"), &settings(Strategy::Reference, threads, Some(depth)))
                .unwrap();
        let nodes: Vec<_> = report.groups().iter().map(|interval| interval.nodes).collect();
        assert_eq!(nodes, [10_104, 25_268, 59_050, 678_062, 306_510, 675_592]);
    }
}

#[test]
fn the_flagship_with_clues_erased_has_the_known_count() {
    let erased = text("configs/knight-moves-7.toml").replace("start =", "erased = 3\nstart =");
    let puzzle =
        parse(&erased.replace(" 16 ", " . ").replace(" 88 ", " . ").replace(" 449 ", " . "));
    assert_eq!(count(&puzzle, &fast()).unwrap().count(), 25_748);
}

#[test]
fn pitfalls_of_other_solvers_are_avoided() {
    for line in text("tests/fixtures/pitfalls.jsonl").lines() {
        let expected: Value = serde_json::from_str(line).unwrap();
        for strategy in [Strategy::Fast, Strategy::Reference] {
            let how = settings(strategy, 2, None);
            assert_eq!(
                count(&parse(line), &how).unwrap().count().to_u128().unwrap() as u64,
                expected["count"],
                "{line}"
            );
            assert_eq!(
                solve(&parse(line), Some(2), &how).unwrap().verdict().to_string(),
                expected["verdict"],
                "{line}"
            );
        }
    }
}

/// Each line of the fixture names its OEIS sequence.
#[test]
fn empty_boards_have_the_published_counts_either_way_round() {
    for line in text("tests/fixtures/counts.jsonl").lines() {
        let (case, mut hints): (Value, _) = (serde_json::from_str(line).unwrap(), Hints::default());
        (hints.kind, hints.closed) =
            (case["kind"].as_str().map(str::to_owned), case["closed"] == true);
        let (rows, columns) = case["board"].as_str().unwrap().split_once('x').unwrap();
        for size in [format!("{rows}x{columns}"), format!("{columns}x{rows}")] {
            let puzzle = Puzzle::new("", hints.empty_board(size.parse().unwrap()).unwrap());
            assert_eq!(
                count(&puzzle, &fast()).unwrap().count().to_u128().unwrap() as u64,
                case["count"],
                "{line}"
            );
        }
    }
}

#[test]
fn impossible_boards_are_refused_with_a_reason() {
    let numbrix = |rows: &str| parse(&format!("kind = 'numbrix'\ngrid = {rows}"));
    let cases = [
        (board(Step::Knight, "31x31", true), "colour"),
        (board(Step::Knight, "4x100", true), "do not connect"),
        (board(Step::Knight, "2x500", false), "not connected"),
        (numbrix("['. 1 .', '. . .', '. . .']"), "wrong colour"),
        (numbrix("['1 . . 2']"), "cannot reach"),
        (parse("kind = 'hidato'\ngrid = ['. # .', '# . #', '. . .']"), "dead ends"),
    ];
    for (puzzle, words) in cases {
        let report = solve(&puzzle, Some(2), &fast()).unwrap();
        assert!(
            report.verdict() == Verdict::None && report.reason().unwrap().contains(words),
            "{:?}",
            report.reason()
        );
    }
}

#[test]
fn a_reason_calls_vertices_by_their_names() {
    for (edges, words) in [
        ("[0, 1], [1, 2], [2, 0], [2, 3], [3, 4], [4, 2]", "to [hall] is through [porch]"),
        ("[0, 1], [1, 2], [2, 0], [3, 4]", "from [hall] to [loft]"),
        ("[0, 1], [1, 2], [2, 3], [3, 0], [0, 4], [2, 4]", "3 vertices of one colour"),
    ] {
        let names = "['hall', 'study', 'porch', 'loft', 'shed']";
        let graph = format!(
            "kind = 'graph'\nclosed = true\nvertices = 5\nnames = {names}\nedges = [{edges}]"
        );
        let report = solve(&parse(&graph), None, &fast()).unwrap();
        assert!(report.reason().unwrap().contains(words), "{:?}", report.reason());
    }
}

#[test]
fn a_tour_may_start_in_either_of_two_dead_ends() {
    for row in ["1 . .", ". . 1"] {
        let puzzle = parse(&format!("kind = 'numbrix'\ngrid = '{row}'"));
        assert_eq!(solve(&puzzle, Some(2), &fast()).unwrap().verdict(), Verdict::Unique);
    }
}

#[test]
fn the_largest_boards_have_two_tours() {
    for (step, size, closed) in [
        (Step::Knight, "32x32", true),
        (Step::Numbrix, "1x1024", false),
        (Step::Hidato, "8x128", false),
    ] {
        assert_eq!(
            solve(&board(step, size, closed), Some(2), &fast()).unwrap().verdict(),
            Verdict::Multiple
        );
    }
}

#[test]
fn an_estimate_holds_the_truth() {
    let (puzzle, mut patient) = (board(Step::Knight, "5x7", false), fast());
    patient.engine.time_limit = Some(std::time::Duration::from_secs(600));
    let range = estimate(&puzzle, 1, &patient).unwrap().unwrap().nodes;
    let nodes = count(&puzzle, &fast()).unwrap().nodes() as f64;
    assert!(
        range.low < nodes && nodes < range.high && range.high < 3.0 * range.low,
        "{range:?} for {nodes}"
    );
}
