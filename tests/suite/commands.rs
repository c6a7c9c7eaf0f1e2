//! The program as scripts see it.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::{path, text};

/// The exit status, and standard output followed by standard error.
pub fn run(arguments: &str, input: &str) -> (i32, String) {
    run_in(tempfile::tempdir().unwrap().path(), arguments, input)
}

pub fn run_in(folder: &Path, arguments: &str, input: &str) -> (i32, String) {
    let words = shlex::split(arguments)
        .unwrap()
        .into_iter()
        .map(|word| if word.starts_with("configs/") { path(&word) } else { word });
    let mut command = Command::new(env!("CARGO_BIN_EXE_knightsweep"));
    command
        .args(words)
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
fn exit_statuses_are_as_documented() {
    let cases = [
        ("solve - --kind hidato", "1 .\n. 4", 0, "3*"),
        ("solve - --kind hidato --require-unique --limit 1", "1 .\n. 4", 1, "multiple"),
        ("solve --kind knight --board 3x3", "", 1, "not connected"),
        ("count --kind knight --board 3x3", "", 0, "none"),
        ("solve --example knight-moves-7 --k 8..9", "", 1, "K = 8..9 only"),
        ("solve -", "1 .", 2, "--kind"),
        ("solve --kind knight --board 256x256", "", 2, "65,535"),
        ("render --example knight-moves-7 -o missing/picture.svg", "", 2, "cannot write"),
        ("cnf --kind knight --board 32x32", "", 2, "too large"),
        ("count --kind knight --board 8x8 --time-limit 0.01", "", 3, "time limit"),
        ("verify --example knight-moves-7 -", "a1 c2", 1, "unvisited"),
        ("count --kind knight --board 5x6 --method search -j 4096", "", 0, "37,568"),
        (
            "count --kind knight --closed --board 3x10..3x12 --b-file",
            "",
            0,
            "10 16\n11 0\n12 176\n",
        ),
        ("count --kind numbrix --closed --board 4x4..6x6 -q", "", 0, "1,072 undirected"),
        (
            "count --kind numbrix --board 3x3..5x5 --b-file --up-to symmetry",
            "",
            0,
            "3 3\n4 38\n5 549\n",
        ),
        // A 2x2 board has 4 paths of 2 squares and 4 of 3, and a 2x3 board has 7 and 10.
        ("count --kind numbrix --board 2x2..2x3 --b-file --length 2..3", "", 0, "2 8\n3 17\n"),
        ("count --kind knight --board 5x5 --method frontier --strategy reference", "", 2, "shape"),
        (
            "count --kind knight --board 5x5 --estimate --up-to numbering",
            "",
            0,
            ", up to numbering",
        ),
        ("generate --kind numbrix --board 3x3 --letters --json", "", 2, "only numbers"),
        ("count --kind knight --board 5x5 --split-depth 2", "", 0, "subproblems, split at depth 2"),
        // From a corner, and the closed tours, which are the same from every square.
        ("count --kind numbrix --board 3x3..4x4 --b-file --start a1", "", 0, "3 8\n4 52\n"),
        ("count --kind numbrix --board 4x4 --closed --b-file --start a1", "", 0, "4 6\n"),
        ("generate --kind numbrix --board 4x4 --start a1", "", 2, "chooses the clues"),
        ("generate --example numbrix-6x6 --erase 1", "", 2, "chooses the clues"),
        ("generate --kind towers --board 5x5 --hole x", "", 2, "marks"),
        ("generate --kind numbrix --board 2x2x2 --letters", "", 2, "--letters"),
        ("count --kind knight --board 4x4..6x7", "", 2, "by as much"),
        ("count --example numbrix-6x6 --method frontier", "", 2, "only the ends"),
        ("completions bash", "", 0, "--split-depth"),
    ];
    for (arguments, input, status, words) in cases {
        let (got, said) = run(arguments, input);
        assert!(got == status && said.contains(words), "{arguments}: exit {got}: {said}");
    }
}

#[test]
fn a_batch_keeps_its_order_and_survives_a_bad_puzzle() {
    let line = |id: usize| {
        format!(
            "{{\"id\": {id}, \"kind\": \"numbrix\", \"rows\": [[{}, 0]]}}\n",
            if id == 150 { 3 } else { 1 }
        )
    };
    let (status, said) = run("solve - --json -j 2", &(0..300).map(line).collect::<String>());
    assert!(status == 2 && said.contains("stdin:151"));
    for (line, id) in said.lines().zip(0..300).filter(|&(_, id)| id != 150) {
        assert_eq!(serde_json::from_str::<Value>(line).unwrap()["puzzle"], id.to_string());
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for arguments in ["solve --kind knight --board 5x5 --all", "cnf --example knight-moves-7"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_knightsweep"));
        let output = command.args(arguments.split(' ')).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{arguments}");
    }
}

#[test]
fn scale_adds_a_baseline_and_projects() {
    let (status, said) = run(
        "scale --kind knight --board 5x5 --threads 2 --split-depth 1,2 --runs 1 --json --csv a.csv --plot a.svg",
        "",
    );
    let report: Value = serde_json::from_str(said.lines().next().unwrap()).unwrap();
    let (runs, projected) =
        (report["runs"].as_array().unwrap(), report["projected"].as_array().unwrap());
    assert_eq!((status, runs.len(), projected.len()), (0, 4, 8));
    assert!(runs.iter().all(|run| run["count"] == 1728) && runs[0]["threads"] == 1);
}

#[test]
fn every_config_is_built_in_and_every_help_has_an_example() {
    for entry in std::fs::read_dir(path("configs")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert_eq!(run(&format!("examples {name}"), ""), (0, text(&format!("configs/{name}"))));
    }
    for command in
        "solve count explain verify merge resume split cnf scale render clues generate examples completions"
            .split(' ')
    {
        assert!(run(&format!("{command} --help"), "").1.contains("Example"), "{command}");
    }
}

#[test]
fn a_first_solution_is_called_solved_and_its_report_can_be_verified() {
    let (_, report) = run("solve --kind knight --board 5x5 --limit 1", "");
    let heading = report.lines().next().unwrap();
    assert!(heading.contains(": solved") && heading.contains("uniqueness was not tested"));
    assert!(report.contains("nodes, with no need to split the work; "), "{report}");
    assert_eq!(run("verify --kind knight --board 5x5 -", &report).0, 0);
    let (_, json) = run("solve --kind knight --board 5x5 --limit 1 --json", "");
    assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["verdict"], "unknown");
    let (_, batch) = run("solve --kind knight --board 5x4..5x6 --limit 1 -q", "");
    assert!(batch.ends_with(": 3 solved (uniqueness not tested)\n"), "{batch}");
}

#[test]
fn only_a_puzzle_with_clues_is_suspected_of_a_wrong_one() {
    for command in ["solve", "explain"] {
        assert!(!run(&format!("{command} --kind knight --board 4x4"), "").1.contains("wrong"));
    }
    assert!(run("solve - --kind numbrix", "1 .\n. 4").1.contains("a clue that is wrong"));
}

#[test]
fn generated_letters_are_the_same_puzzle_as_the_numbers() {
    let arguments = "generate --kind numbrix --board 5x5 --seed 2 --ends -n 2";
    let numbers = run(arguments, "").1;
    let letters = run(&format!("{arguments} --letters"), "").1;
    assert_eq!(letters.split_whitespace().filter(|&mark| mark == "Y").count(), 2, "{letters}");
    let solutions =
        |flags: &str, puzzles: &str| run(&format!("solve - --all --csv - {flags}"), puzzles);
    assert_eq!(solutions("--letters", &letters), solutions("", &numbers));
}

#[test]
fn a_booklet_says_which_puzzle_has_several_solutions() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "render --kind knight --board 5x5 --letters -o b.html", "");
    let html = std::fs::read_to_string(folder.path().join("b.html")).unwrap();
    assert!(html.contains("<i>several solutions</i>") && html.contains("A to Y"));
}
