//! Puzzles on an open pipe, and `solve --stream`. A fault here shows as a test that never ends.

use std::io::{BufRead, BufReader, Write};
use std::ops::ControlFlow;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use knightsweep::engine::{Shard, Stopped, Verdict};
use knightsweep::puzzle::{Puzzle, Solution, Step, UpTo};
use knightsweep::{Report, Settings, Strategy};
use serde_json::{Value, json};

use crate::commands::run;
use crate::support::{board, config, fast, settings};

const ENDLESS: &str = "solve --kind knight --board 8x8 --all --stream -j 2";

fn spawn(arguments: &str) -> (Child, impl Iterator<Item = Value> + use<>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_knightsweep"));
    command.args(arguments.split(' ')).stdin(Stdio::piped());
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    (child, lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap()))
}

fn sorted(solutions: impl IntoIterator<Item = Solution>) -> Vec<String> {
    let mut texts: Vec<_> = solutions.into_iter().map(|it| format!("{it:?}")).collect();
    texts.sort();
    texts
}

fn streamed(puzzle: &Puzzle, limit: Option<usize>, settings: &Settings) -> (Vec<String>, Report) {
    let found = Mutex::new(Vec::new());
    let report = knightsweep::stream(puzzle, limit, settings, &|solution| {
        found.lock().unwrap().push(solution.clone());
        ControlFlow::Continue(())
    });
    (sorted(found.into_inner().unwrap()), report.unwrap())
}

#[test]
fn each_puzzle_is_answered_while_the_pipe_stays_open() {
    for command in ["solve - --json -j 1", "solve - --json -j 2", "count - --json -j 2"] {
        let (mut child, mut answers) = spawn(command);
        let mut ask = |rows: Value| {
            let puzzle = json!({"kind": "numbrix", "rows": rows});
            writeln!(child.stdin.as_ref().unwrap(), "{puzzle}").unwrap();
            answers.next().unwrap()
        };
        assert!(ask(json!([[1, 1]]))["error"].is_string());
        assert_eq!(ask(json!([[1, 2], [0, 0]]))["verdict"], "unique");
        assert_eq!(ask(json!([[1, 0], [0, 0]]))["verdict"], "multiple");
        assert_eq!(child.wait().unwrap().code(), Some(2));
        assert_eq!(answers.next(), None);
    }
}

#[test]
fn a_stream_has_the_solutions_of_a_list_and_needs_no_room_for_them() {
    let grid = board(Step::Numbrix, "4x4", false);
    let towers = config("knight-moves-7");
    for (puzzle, up_to) in [(&grid, None), (&grid, Some(UpTo::Symmetry)), (&towers, None)] {
        for strategy in [Strategy::Fast, Strategy::Reference] {
            let mut settings = settings(strategy, 2, Some(3));
            settings.up_to = up_to;
            let listed = knightsweep::solve(puzzle, None, &settings).unwrap();
            settings.engine.memory_cap = 1;
            let (solutions, report) = streamed(puzzle, None, &settings);
            assert_eq!(solutions, sorted(listed.solutions()));
            assert_eq!((report.count(), report.verdict()), (listed.count(), listed.verdict()));
            assert!(report.is_exhaustive() && !report.has_solutions());
        }
    }
}

#[test]
fn a_stream_gives_exactly_its_limit() {
    for (size, limit) in [("4x4", 1), ("4x4", 551), ("6x6", 2), ("6x6", 300)] {
        let (mut solutions, report) =
            streamed(&board(Step::Numbrix, size, false), Some(limit), &fast());
        assert_eq!((solutions.len(), report.count()), (limit, (limit as u128).into()));
        solutions.dedup();
        assert_eq!((solutions.len(), report.stopped()), (limit, Some(Stopped::SolutionLimit)));
        assert_eq!(report.verdict(), if limit == 1 { Verdict::Unknown } else { Verdict::Multiple });
    }
}

#[test]
fn shards_stream_each_solution_once_between_them() {
    let puzzle = board(Step::Numbrix, "4x4", false);
    let mut settings = fast();
    let mut together = Vec::new();
    for index in 1..=3 {
        settings.engine.shard = Shard::new(index, 3).ok();
        let (solutions, report) = streamed(&puzzle, None, &settings);
        assert!(!report.is_exhaustive());
        together.extend(solutions);
    }
    together.sort();
    assert_eq!(together, streamed(&puzzle, None, &fast()).0);
}

#[test]
fn in_a_batch_each_report_follows_its_solutions() {
    let (mut child, lines) = spawn("solve --kind knight --board 3x3..3x5 --all --stream -j 2");
    let reports = lines.enumerate().filter(|(_, line)| line.get("path").is_none());
    let reports = reports.inspect(|(_, report)| assert!(report.get("solutions").is_none()));
    let counts: Vec<_> = reports.map(|(line, report)| json!([line, report["count"]])).collect();
    assert_eq!(json!(counts), json!([[0, 0], [17, 16], [18, 0]]));
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!(run(&format!("{ENDLESS} --journal j"), "").0, 2);
}

#[test]
fn a_stream_ends_quietly_when_its_reader_goes() {
    for command in [ENDLESS, &ENDLESS.replace("8x8", "6x6..6x9")] {
        let (child, mut lines) = spawn(command);
        assert!(lines.next().unwrap()["path"].is_array());
        drop(lines);
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[cfg(unix)]
#[test]
fn a_signal_ends_a_stream_even_if_nobody_reads() {
    for is_read in [true, false] {
        let (mut child, mut lines) = spawn(ENDLESS);
        // Enough for the search to be ahead of its reader.
        assert_eq!(lines.by_ref().take(500).count(), 500);
        Command::new("sh").args(["-c", &format!("kill {}", child.id())]).status().unwrap();
        if is_read {
            let (index, report) = lines.by_ref().enumerate().last().unwrap();
            assert_eq!(report["stopped"], "interrupted");
            assert_eq!(report["count"], 500 + index);
        }
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }
}

#[test]
fn a_stream_can_be_verified_and_excluded() {
    for puzzle in
        ["--kind numbrix --board 2x3", "--example towers-6x6", "--kind knight --board 3x3"]
    {
        let output = |flag| run(&format!("solve {puzzle} --all {flag}"), "").1;
        for command in [format!("verify {puzzle} -"), format!("cnf {puzzle} --exclude -")] {
            let [streamed, listed] = ["--stream", "--json"].map(|flag| {
                let (status, said) = run(&command, &output(flag));
                let mut lines: Vec<_> = said.lines().map(str::to_owned).collect();
                lines.sort();
                (status, lines)
            });
            assert!(streamed == listed && streamed.0 < 2, "{command}");
        }
    }
    let verify = |input| run("verify --kind numbrix --board 1x3 -", input).0;
    assert_eq!(verify(r#"{"path": [[0, 2], [0, 1], [0, 0]]}"#), 0);
    assert_eq!(verify(r#"{"path": [[0, 2], [0, 0], [0, 1]]}"#), 1);
    assert_eq!(verify(r#"{"verdict": "multiple", "count": 2}"#), 2);
}
