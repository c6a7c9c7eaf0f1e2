//! Every stated limit: at it, the puzzle is searched, and one past it, refused with the limit named.

use knightsweep::engine::{BigUint, Shard, Verdict};
use knightsweep::format::{Hints, parse_puzzle};
use knightsweep::puzzle::{Cell, Puzzle, Step, Tour};
use knightsweep::{Settings, Strategy};

use crate::commands::run;
use crate::support::settings;

fn assert_limit(most: usize, words: &str, verdict: Verdict, text: impl Fn(usize) -> String) {
    let puzzle = parse_puzzle(&text(most), &Hints::default()).unwrap();
    for strategy in [Strategy::Fast, Strategy::Reference] {
        let report = knightsweep::solve(&puzzle, Some(2), &settings(strategy, 2, None)).unwrap();
        assert_eq!(report.verdict(), verdict, "{words}, {strategy:?}");
    }
    let error = parse_puzzle(&text(most + 1), &Hints::default()).unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}

/// A tower puzzle on one row, where only moves up and down are possible.
fn towers(regions: impl Iterator<Item = usize>, third_square: &str, until: usize) -> String {
    let regions: Vec<_> = regions.map(|region| format!("r{region}")).collect();
    let clues = format!(". . {third_square}{}", " .".repeat(regions.len() - 3));
    let schedule = format!("{{ every = 1, until = {until} }}");
    format!("regions = '{}'\nclues = '{clues}'\nschedule = {schedule}", regions.join(" "))
}

fn numbrix(rows: impl Iterator<Item = String>) -> String {
    format!("kind = 'numbrix'\ngrid = {:?}", rows.collect::<Vec<_>>())
}

#[test]
fn tower_puzzles() {
    let one_region = |squares| std::iter::repeat_n(0, squares);
    assert_limit(256, "256", Verdict::Unique, |squares| towers(one_region(squares), "0", 1));
    assert_limit(64, "64", Verdict::None, |regions| towers(0..regions, ".", 0));
    assert_limit(u32::MAX as usize, "4294967295", Verdict::None, |clue| {
        towers(one_region(5), &clue.to_string(), 1)
    });
}

#[test]
fn tours() {
    let line = |length, rest: &'static str| {
        ["1", "."].into_iter().chain(std::iter::repeat(rest)).take(length).map(String::from)
    };
    let row = |length, rest| std::iter::once(line(length, rest).collect::<Vec<_>>().join(" "));
    let with_inner_given = |text: String| text.replacen('.', "2", 1);
    assert_limit(1024, "1,024", Verdict::Unique, |it| with_inner_given(numbrix(row(it, "."))));
    assert_limit(1024, "1,024", Verdict::Unique, |it| with_inner_given(numbrix(line(it, "."))));
    assert_limit(2048, "2,048", Verdict::Unique, |columns| numbrix(row(columns, "#")));
    assert_limit(2048, "2,048", Verdict::Unique, |rows| numbrix(line(rows, "#")));
    assert_limit(1024, "1,024", Verdict::Multiple, |leaps| {
        let moves: Vec<_> = (1..=leaps).map(|length| [0, length]).collect();
        format!("kind = 'leaper'\nmoves = {moves:?}\ngrid = '1 . .'")
    });
}

fn path_graph(vertices: usize) -> String {
    let edges = Vec::from_iter((1..vertices).map(|vertex| [vertex - 1, vertex]));
    format!(r#"{{"kind": "graph", "vertices": {vertices}, "edges": {edges:?}}}"#)
}

#[test]
fn tours_with_only_their_ends_given() {
    let longest = parse_puzzle(&path_graph(65_535), &Hints::default()).unwrap();
    let report = knightsweep::solve(&longest, Some(3), &Settings::default()).unwrap();
    assert_eq!((report.count(), report.is_exhaustive()), (2.into(), true));
    let error = parse_puzzle(&path_graph(65_536), &Hints::default()).unwrap_err().to_string();
    assert!(error.contains("65,535"), "{error}");
}

#[test]
fn every_command_takes_a_large_board_or_names_the_limit() {
    let board = "--kind knight --board 34x32 --closed";
    let (status, report) = run(&format!("solve {board} --json"), "");
    assert!(status == 0 && report.contains("multiple"), "{report}");
    assert_eq!(run(&format!("render {board} -o -"), "").0, 0);
    // A closed tour of 3 by 2k squares is a comb, with a choice of side for all but one tooth.
    let (_, count) =
        run("count --kind numbrix --board 3x400 --closed --up-to numbering --json", "");
    assert!(count.contains(&(BigUint::from(1u8) << 199usize).to_string()), "{count}");

    let folder = tempfile::tempdir().unwrap();
    let journal = format!("count --journal '{}'", folder.path().join("journal").display());
    for command in [
        "solve --strategy reference",
        "solve --up-to symmetry",
        "count --shard 1/2",
        "count --estimate",
        &journal,
        "cnf",
        "explain",
        "generate",
        "scale",
    ] {
        let (status, said) = run(&format!("{command} {board}"), "");
        assert!(status == 2 && said.contains("1,024"), "{command}: {said}");
    }
}

#[test]
fn lines() {
    assert_limit(16 << 20, "16 MiB", Verdict::Unique, |bytes| {
        let puzzle = r#"{"kind": "hidato", "rows": [[1, 0]]}"#;
        puzzle.to_owned() + &" ".repeat(bytes - puzzle.len())
    });
}

#[test]
fn letters_and_shards() {
    let mut hints = Hints::default();
    (hints.kind, hints.letters) = (Some("numbrix".to_owned()), true);
    let read = |squares: usize| {
        parse_puzzle(&format!("1x{squares}\nA{}", " .".repeat(squares - 1)), &hints)
    };
    assert!(read(26).is_ok() && read(27).unwrap_err().to_string().contains("26"));
    assert!(Shard::new(10_000, 10_000).is_ok() && Shard::new(1, 10_001).is_err());
}

#[test]
fn a_picture_grows_with_the_squares_and_not_with_the_holes() {
    let mut rows = vec![vec![Cell::Hole; Tour::MAX_SIDE]; Tour::MAX_SIDE];
    rows[0][..2].fill(Cell::Empty);
    let puzzle = Puzzle::new("", Tour::new(Step::Numbrix, false, &rows).unwrap());
    assert!(knightsweep::render::svg(&puzzle, None, &Default::default()).len() < 5000);
}
