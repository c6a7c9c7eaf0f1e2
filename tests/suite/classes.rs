//! Solutions up to numbering and symmetry.

use std::collections::BTreeSet;

use knightsweep::board::Square;
use knightsweep::engine::{Shard, Verdict};
use knightsweep::format::{Hints, parse_puzzle};
use knightsweep::puzzle::{Puzzle, Solution, UpTo};
use knightsweep::{Report, Settings, Strategy, count, merge, solve};

use crate::support::{fast, parse};

type Steps = BTreeSet<[(u16, u16); 2]>;

fn puzzle(kind: &str, closed: bool, rows: &[&str]) -> Puzzle {
    let text = format!("kind = '{kind}'\nclosed = {closed}\ngrid = {rows:?}");
    parse_puzzle(&text, &Hints::default()).unwrap()
}

fn up_to(up_to: UpTo) -> Settings {
    let mut settings = Settings::default();
    settings.up_to = Some(up_to);
    settings
}

/// Each solution's least set of steps, over the `maps` of a 3x3 board.
fn classes(report: &Report, closed: bool, maps: &[u8]) -> Vec<Steps> {
    let class = |solution| {
        let Solution::Numbering(numbering) = solution else { unreachable!() };
        let path = numbering.path;
        let image = |&how: &u8| {
            let map = |at: &Square| {
                let row = if how & 1 == 0 { at.row } else { 2 - at.row };
                let column = if how & 2 == 0 { at.column } else { 2 - at.column };
                if how & 4 == 0 { (row, column) } else { (column, row) }
            };
            let steps = path.iter().zip(path[1..].iter().chain(path.first().filter(|_| closed)));
            steps.map(|(a, b)| [map(a).min(map(b)), map(a).max(map(b))]).collect::<Steps>()
        };
        maps.iter().map(image).min().unwrap()
    };
    let mut classes: Vec<_> = report.solutions().map(class).collect();
    classes.sort();
    classes
}

#[test]
fn each_class_is_listed_and_counted_once() {
    let all = &[0, 1, 2, 3, 4, 5, 6, 7][..];
    for (rows, symmetries) in [
        ([". . .", ". . .", ". . ."], all),
        ([". . .", ". 5 .", ". . ."], all),
        (["3 . .", ". . .", ". . ."], &[0, 4]),
        ([". 2 .", ". # .", ". 6 ."], &[0, 2]),
        ([". . #", ". . .", ". . ."], &[0, 7]),
    ] {
        for (closed, strategy) in [false, true]
            .into_iter()
            .flat_map(|it| [(it, Strategy::Fast), (it, Strategy::Reference)])
        {
            let puzzle = puzzle("hidato", closed, &rows);
            let plain = solve(&puzzle, None, &Settings::default()).unwrap();
            for (kind, maps) in [(UpTo::Numbering, &[0][..]), (UpTo::Symmetry, symmetries)] {
                let (mut expected, mut settings) = (classes(&plain, closed, maps), up_to(kind));
                expected.dedup();
                settings.strategy = strategy;
                for limit in [None, Some(expected.len() + 1)] {
                    let report = solve(&puzzle, limit, &settings).unwrap();
                    assert_eq!(classes(&report, closed, maps), expected, "{rows:?} {kind}");
                }
                assert_eq!(count(&puzzle, &settings).unwrap().count(), expected.len() as u128);
            }
        }
    }
}

#[test]
fn a_loop_with_no_givens_can_be_unique() {
    let ring = puzzle("numbrix", true, &[". . .", ". # .", ". . ."]);
    assert_eq!(solve(&ring, Some(2), &up_to(UpTo::Numbering)).unwrap().verdict(), Verdict::Unique);
}

#[test]
fn journals_keep_their_classes() {
    let (board, folder) = (puzzle("hidato", true, &[". . . ."; 3]), tempfile::tempdir().unwrap());
    let journals = ["1", "2"].map(|name| folder.path().join(name));
    let mut settings = up_to(UpTo::Symmetry);
    for (index, journal) in (1..).zip(&journals) {
        settings.engine.shard = Some(Shard::new(index, 2).unwrap());
        settings.engine.journal = Some(journal.clone());
        count(&board, &settings).unwrap();
    }
    let sample = Some(knightsweep::Sample::new(100.0, 0));
    let merged = merge(&journals, sample, &Default::default()).unwrap();
    assert_eq!((merged.count(), merged.up_to()), (37.into(), Some(UpTo::Symmetry)));
    assert!(merged.is_exhaustive());
    for other in [None, Some(UpTo::Numbering)] {
        settings.up_to = other;
        assert!(count(&board, &settings).unwrap_err().to_string().contains("up to symmetry"));
    }
}

/// Schwenk (1989): a generalised Petersen graph GP(n, 2) has 3 Hamiltonian cycles if n ≡ 3 (mod 6),
/// and none if n ≡ 5.
#[test]
fn long_cubic_graphs_are_decided() {
    for (n, cycles) in [(303, 3), (305, 0)] {
        let edges = |at| [[at, (at + 1) % n], [at, n + at], [n + at, n + (at + 2) % n]];
        let edges: Vec<_> = (0..n).flat_map(edges).collect();
        let graph = parse(&format!(
            "kind = 'graph'\nclosed = true\nvertices = {}\nedges = {edges:?}",
            2 * n
        ));
        let mut settings = fast();
        settings.up_to = Some(UpTo::Numbering);
        let report = solve(&graph, Some(4), &settings).unwrap();
        assert_eq!((report.count(), report.is_exhaustive()), (cycles.into(), true));
    }
}
