//! Every command on every board and clue: it works, or is refused with the reason.

use std::path::Path;

use serde_json::Value;

use crate::commands::run_in;

/// Each has one solution.
const PUZZLES: [&str; 11] = [
    "towers-6x6",
    "numbrix-6x6",
    "leaper-closed-5x6",
    "hex-flower",
    "numbrix-torus",
    "numbrix-walls",
    "box-3x3x3",
    "dodecahedron",
    "zip-6x6",
    "knight-sums",
    "knight-message",
];

/// Commands in order, with `P` for the puzzle, and some words of their output. `> NAME` saves it.
const COMMANDS: [(&str, &str); 24] = [
    ("solve P > report.txt", "unique"),
    ("solve P --all --csv rows.csv --json > report.json", "\"count\":1,"),
    ("verify P report.txt", "valid"),
    ("verify P report.json", "valid"),
    ("count P --split-depth 2 --node-budget 3 --trace trace.json", "unique"),
    ("count P --method frontier", "unique"),
    ("count P --up-to symmetry", "unique"),
    ("count P --k 4..9", "unique"),
    ("count P --estimate --time-limit 0.05", ""),
    ("solve P --shard 1/2 --journal 1.journal", "shard 1/2"),
    ("solve P --shard 2/2 --journal 2.journal", "shard 2/2"),
    ("merge 1.journal 2.journal --recheck 100", "unique"),
    ("count P --journal whole.journal --time-limit 0", ""),
    ("split whole.journal --into 1 -o parts", "parts"),
    ("resume parts/1.journal", "1 solution"),
    ("merge parts/1.journal", "unique"),
    ("scale P --threads 1 --runs 1", "1 thread"),
    ("cnf P --exclude report.json", "p cnf"),
    ("explain P", "unique"),
    ("clues P", "spare"),
    ("render P --report report.txt --view 3d --steps 1..5 -o -", "<svg"),
    ("render P --style print -o booklet.html", ""),
    ("generate P --solution report.json --clues 4 --seed 1 > made.toml", "seed 1"),
    ("solve made.toml --require-unique", "unique"),
];

fn refusal(command: &str, puzzle: &str) -> Option<&'static str> {
    let has = |flag| command.contains(flag);
    match puzzle {
        "towers-6x6" if has("frontier") => Some("only for tours"),
        "towers-6x6" if has("--up-to") => Some("tour"),
        "dodecahedron" if has("--up-to") => Some("no turns or reflections"),
        "knight-sums" if has("frontier") => Some("skip squares"),
        "zip-6x6" | "knight-message" if has("frontier") => Some("only links"),
        _ if has("frontier") => Some("only the ends may be given"),
        "towers-6x6" => None,
        _ => has("--k").then_some("only a tower puzzle has a K"),
    }
}

fn try_all(puzzle: &str, folder: &Path) {
    for (command, words) in COMMANDS {
        let command = command.replace('P', &format!("--example {puzzle}"));
        let (arguments, file) = command.split_once(" > ").unwrap_or((&command, "output"));
        let (status, said) = run_in(folder, arguments, "");
        let holds = match refusal(arguments, puzzle) {
            Some(reason) => status == 2 && said.contains(reason),
            None if arguments.contains("--time-limit") => status == 0 || status == 3,
            None => status == 0 && said.contains(words),
        };
        assert!(holds, "{arguments}: exit {status}: {said}");
        std::fs::write(folder.join(file), said).unwrap();
    }
}

#[test]
fn every_command_takes_every_board_and_clue() {
    for puzzle in PUZZLES {
        try_all(puzzle, tempfile::tempdir().unwrap().path());
    }
}

#[test]
fn both_methods_count_every_empty_board_alike() {
    let boards = ["hex --board 3x4", "knight --board 3x4 --wrap both", "numbrix --board 2x2x3"];
    let loops = ["hidato --board 2x5 --wrap columns --closed", "zip --board 3x4"];
    for board in boards.iter().chain(&loops) {
        let count = |method| {
            let arguments = format!("count --kind {board} --method {method} --json");
            let (_, said) = run_in(Path::new("."), &arguments, "");
            let report: Value = serde_json::from_str(&said).expect(&said);
            assert_eq!(report["method"], method);
            report["count"].as_u64().filter(|&count| count > 0).unwrap()
        };
        assert_eq!(count("search"), count("frontier"), "{board}");
    }
}

#[test]
fn flags_that_cannot_go_together_are_refused_with_the_reason() {
    for (arguments, reason) in [
        ("solve --kind hex --board 4x4 --wrap both", "hex"),
        ("solve --kind knight --board 3x3x4 --wrap rows", "wrap"),
        ("solve --example towers-6x6 --length 9", "are for tours"),
        ("solve --example hex-flower --blur 1", "use --erase"),
        ("solve --example towers-6x6 --require-unique --shard 1/2", "cannot be used with"),
        ("count --kind knight --board 3x4..3x5 --journal j --shard 1/2", "one puzzle"),
        ("count --kind knight --board 3x4..3x5 --trace t", "one puzzle"),
        ("count --kind knight --board 3x3x3 --b-file", "cannot grow"),
        ("explain --example towers-6x6 --filled -", "for tours"),
        ("render --example towers-6x6 -o picture.png", "convert"),
        ("render --example towers-6x6 --per-page 2 -o picture.svg", "booklet"),
        ("generate --kind towers --board 6x6 --difficulty easy", "only a tour has a grade"),
        ("generate --kind towers --board 6x6 --ends", "no ends"),
        ("generate --kind knight --board 6x6 --erased 0", "only a tower puzzle"),
        ("generate --kind knight --board 6x6 --length any --difficulty easy", "one length"),
        ("generate --kind numbrix --board 2x2x2 --symmetry mirror", "flat board"),
    ] {
        let (status, said) = crate::commands::run(arguments, "");
        assert!(status == 2 && said.contains(reason), "{arguments}: exit {status}: {said}");
    }
}
