//! All that the program writes reads back.

use std::process::Command;

use knightsweep::board::{Leap, Square};
use knightsweep::format::{Claims, Hints, read_puzzles, to_json};
use knightsweep::puzzle::{Cell, Clue, Puzzle, Rules, Schedule, Step, Tour, Towers};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{config, fast, parse, seeded, text};

const AWKWARD_NAMES: &[&str] = &[
    "[1]",
    r#"{"a":1}"#,
    "(",
    "# 1",
    "3x3",
    "1 2",
    "a|b",
    "",
    "a\n[[puzzle]]\nb",
    "'''\n\"\"\"\"\"\n[[puzzle]]\n\\",
];

fn names() -> impl Strategy<Value = String> {
    prop_oneof![select(AWKWARD_NAMES).prop_map(String::from), "[a\\\\\"'\n\r\t\u{7f}é #=]{0,8}"]
}

/// Narrow boards, with small givens anywhere, since those look most like sizes and labels.
fn tours() -> impl Strategy<Value = Tour> {
    let leaper = Step::Leaper(vec![Leap::SIDE, Leap::new(2, 2)]);
    let steps = select(vec![Step::Hidato, Step::Numbrix, Step::Knight, leaper]);
    let rows = (1..5usize).prop_flat_map(|columns| vec(vec(0..12u16, columns), 1..5));
    (steps, any::<bool>(), rows).prop_filter_map("no square", |(step, closed, rows)| {
        let squares = rows.iter().flatten().filter(|&&draw| draw > 0).count();
        let mut given = Vec::new();
        let mut cell = |draw: u16| match draw {
            0 => Cell::Hole,
            _ if usize::from(draw) > squares.min(4) || given.contains(&draw) => Cell::Empty,
            _ => {
                given.push(draw);
                Cell::Given(draw)
            }
        };
        let rows: Vec<Vec<_>> =
            rows.into_iter().map(|row| row.into_iter().map(&mut cell).collect()).collect();
        Tour::new(step, closed, &rows).ok()
    })
}

fn towers() -> impl Strategy<Value = Towers> {
    let clues =
        [Clue::Unknown, Clue::Score(0), Clue::Score(u32::MAX)].into_iter().chain([Clue::Blank; 12]);
    let square = (select(&["A", "b", "7", "10", "Ωx"][..]), select(clues.collect::<Vec<_>>()));
    let rows = (1..5usize).prop_flat_map(move |columns| vec(vec(square.clone(), columns), 1..6));
    (rows, 0..2u16, 0..2usize, 0..2usize).prop_filter_map("no fit", |(rows, row, until, erased)| {
        let unzip = |row: Vec<(&str, Clue)>| {
            row.into_iter().map(|(label, clue)| (label.to_owned(), clue)).unzip()
        };
        let (regions, clues): (Vec<Vec<_>>, Vec<Vec<_>>) = rows.into_iter().map(unzip).unzip();
        Towers::new(&regions, &clues, Square::new(row, 0), Schedule::new(1, until), erased).ok()
    })
}

fn puzzles() -> impl Strategy<Value = Puzzle> {
    let rules =
        prop_oneof![3 => tours().prop_map(Rules::from), 1 => towers().prop_map(Rules::from)];
    (names(), rules).prop_map(|(name, rules)| Puzzle::new(name, rules))
}

fn read_all(text: &str) -> Vec<Puzzle> {
    let hints = Hints::default();
    let puzzles = read_puzzles("written", text.as_bytes(), &hints);
    puzzles.map(|puzzle| puzzle.unwrap_or_else(|error| panic!("{text}\n{error}"))).collect()
}

/// Checks that the solutions printed for `puzzle` read back as those that the library finds.
fn report_reads_back(puzzle: &Puzzle, letters: bool) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("puzzle.toml");
    std::fs::write(&file, puzzle.to_string()).unwrap();
    let hints = Hints::default();
    let solutions: Vec<_> =
        knightsweep::solve(puzzle, None, &fast()).unwrap().solutions().collect();
    for form in [None, Some("--json")] {
        let mut solve = Command::new(env!("CARGO_BIN_EXE_knightsweep"));
        solve.args(["solve", "--all"]).arg(&file).args(form).args(letters.then_some("--letters"));
        let report = String::from_utf8(solve.output().unwrap().stdout).unwrap();
        let read = Claims::read("report", report.as_bytes(), puzzle, &hints);
        let read = read.unwrap_or_else(|error| panic!("{report}\n{error}"));
        let verify = |claim| knightsweep::check::verify(puzzle, claim).unwrap();
        assert_eq!(read.claims.iter().map(verify).collect::<Vec<_>>(), solutions, "{report}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]
    #[test]
    fn puzzles_read_back(puzzle in puzzles()) {
        let batch = format!("[[puzzle]]\n{puzzle}\n");
        let line = to_json(&puzzle) + "\n";
        for (written, count) in [(puzzle.to_string(), 1), (batch.repeat(2), 2), (line.repeat(2), 2)] {
            prop_assert_eq!(read_all(&written), vec![puzzle.clone(); count]);
        }
    }
}

proptest! {
    #![proptest_config(seeded(80))]
    #[test]
    fn journals_and_reports_read_back(name in names(), tour in tours(), letters: bool) {
        prop_assume!(tour.squares() <= 10);
        let (puzzle, folder) = (Puzzle::new(name, tour), tempfile::tempdir().unwrap());
        let (journal, mut settings) = (folder.path().join("journal"), fast());
        settings.engine.journal = Some(journal.clone());
        let count = knightsweep::count(&puzzle, &settings).unwrap().count();
        let merged = knightsweep::merge(&[journal], None, &fast().engine).unwrap();
        prop_assert_eq!((merged.puzzle(), merged.count()), (&puzzle, count));
        report_reads_back(&puzzle, letters);
    }
}

#[test]
fn a_report_reads_back_under_any_name() {
    // The first row of some solutions, `3 2`, is also the size of the rest.
    let ladder = parse("kind = 'numbrix'\ngrid = ['. .', '. .', '. .', '. .']");
    for (index, &name) in AWKWARD_NAMES.iter().enumerate() {
        report_reads_back(&Puzzle::new(name, ladder.rules.clone()), index % 2 == 0);
    }
    report_reads_back(&Puzzle::new("[1]", config("towers-6x6").rules), false);
}

#[test]
fn a_journal_knows_its_puzzle_by_the_text_of_format_1() {
    for line in text("tests/fixtures/format-1/identities.jsonl").lines() {
        let (input, identity): (String, String) = serde_json::from_str(line).unwrap();
        let puzzle = parse(&input);
        let written = match &puzzle.rules {
            Rules::Tour(tour) => tour.to_string(),
            Rules::Towers(towers) => towers.to_string(),
            _ => unreachable!(),
        };
        assert_eq!(written, identity);
        assert_eq!(parse(&identity).rules, parse(&to_json(&parse(&identity))).rules);
    }
}
