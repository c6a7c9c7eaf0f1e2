//! Flags that make a variant or cannot apply, and the tables of `clues` and `--csv`.

use serde_json::{Value, json};

use crate::commands::run;

const FLAGSHIP: &str = "--example knight-moves-7";

fn sheet(arguments: &str, input: &str) -> Vec<csv::StringRecord> {
    let (_, said) = run(&format!("{arguments} --csv -"), input);
    let table = said.split("error: stdin").next().unwrap();
    csv::Reader::from_reader(table.as_bytes()).records().map(Result::unwrap).collect()
}

#[test]
fn erasing_and_blurring_differ_and_mistakes_are_named() {
    for (flags, status, words) in [
        ("--erase 449", 0, "with 449 erased: multiple (exactly 12 solutions)"),
        ("--erase b4", 0, "exactly 12 solutions"),
        ("--blur 449", 0, "with 449 blurred: unique"),
        ("--erase 448", 2, "no clue `448`"),
        ("--erase a1", 2, "[7, 0], which has no clue"),
        ("--erase 449 --blur b4", 2, "also erased"),
    ] {
        let (got, said) = run(&format!("count {FLAGSHIP} {flags}"), "");
        assert!(got == status && said.contains(words), "{flags}: {got}: {said}");
    }
    let square = "1 .\n4 .";
    assert!(run("count - --kind numbrix --erase 4", square).1.contains("exactly 2"));
    assert!(run("count - --kind numbrix --blur 4", square).1.contains("use --erase"));
}

#[test]
fn the_ends_are_placed_by_name_and_a_variant_says_how_it_differs() {
    let rooms = "hall study\nstudy porch\nporch hall\nporch loft";
    for (flags, input, words) in [
        ("--kind knight --board 5x5 --start a1", "", "5x5 from a1: multiple (exactly 304 "),
        ("--kind numbrix --board 3x3 --start 0,0 --end c1", "", "to c1: multiple (exactly 2 "),
        ("- --kind graph --start loft --end hall", rooms, "from loft to hall: unique"),
        (
            "- --kind numbrix --length 3 --end b1",
            "1 .\n. .",
            "of length 3 to b1: multiple (exactly 2 ",
        ),
        ("- --kind numbrix --wrap both", "1 .\n. .", "stdin torus:"),
    ] {
        let (status, said) = run(&format!("count {flags}"), input);
        assert!(status == 0 && said.contains(words), "{flags}: {said}");
    }
}

#[test]
fn a_flag_that_contradicts_the_input_or_cannot_apply_is_refused() {
    let grid = "1 . #\n. . 4";
    let open = r#"{"kind": "leaper", "moves": [[0, 1]], "closed": false, "rows": [[1, 0]]}"#;
    for (flags, input, words) in [
        ("--example towers-6x6 --closed", "", "--closed"),
        ("--example towers-6x6 --kind knight", "", "contradicts"),
        ("--example towers-6x6 --start a1", "", "tower puzzle"),
        ("--example numbrix-6x6 --kind hidato", "", "contradicts"),
        ("--example numbrix-6x6 --moves 1,2", "", "--moves"),
        ("--example numbrix-6x6 --ignore-keys a", "", "for JSON"),
        ("--example zip-6x6 --start a1", "", "a Zip"),
        ("--kind knight --board 5x5 --first a1", "", "use --start"),
        ("--kind knight --board 5x5 --start f1", "", "not a square"),
        ("--kind knight --board 5x5 --length any --end a1", "", "one length"),
        ("- --closed", open, "contradicts"),
        ("- --moves 1,2", open, "contradicts"),
        ("- --hole x", open, "typed grid"),
        ("- --kind graph --last b", "a b", "--end"),
        ("- --kind graph --end c", "a b", "no vertex `c`"),
        ("- --kind hidato --first a1", grid, "use --start"),
        ("- --kind hidato --start a1", grid, "1 is given on [0, 0]"),
        ("- --kind hidato --end c1", grid, "4 is given on c1"),
        ("- --kind hidato --end c2", grid, "a hole"),
    ] {
        let (status, said) = run(&format!("count {flags}"), input);
        assert!(status == 2 && said.contains(words), "{flags}: {said}");
    }
    // Here the mark is in the solution.
    for command in ["verify -", "cnf --exclude -", "render -o - --report -"] {
        let (status, said) =
            run(&format!("{command} --kind numbrix --board 2x2 --first 0"), "0 1\n3 2");
        assert_eq!(status, 0, "{said}");
    }
}

#[test]
fn clues_counts_what_each_clue_and_pair_leaves_in_a_batch() {
    let (status, said) =
        run("clues - --kind numbrix --count --pairs --json", "1 .\n. .\n\n1 .\n4 .");
    let lines: Vec<Value> = said.lines().take(2).map(|it| it.parse().unwrap()).collect();
    assert_eq!(status, 1);
    assert!(lines[0]["error"].as_str().unwrap().contains("several solutions"));
    assert_eq!(
        lines[1]["clues"][1],
        json!({"square": [1, 0], "value": 4, "needed": true, "count": 2})
    );
    let pair = json!({"squares": [[0, 0], [1, 0]], "values": [1, 4], "count": 8});
    assert_eq!(lines[1]["pairs"], json!([pair]));
}

#[test]
fn every_solution_has_a_row_that_verifies_and_its_answer_in_the_table() {
    let variant = format!("{FLAGSHIP} --erase 449");
    let (rows, (_, report)) =
        (sheet(&format!("solve {variant} --all"), ""), run(&format!("solve {variant} --all"), ""));
    let (_, table) = report.split_once("The answers of the 12 solutions").unwrap();
    assert_eq!(rows.len(), 12);
    for row in rows {
        let (status, said) = run(&format!("verify {variant} -"), &row[5]);
        assert!(status == 0 && said.replace(',', "").contains(&row[4]), "{said}");
        assert!(table.replace(',', "").contains(&row[4]), "{table}");
    }
}

#[test]
fn every_puzzle_has_a_row_and_names_stay_text() {
    let batch = r#"{"id": "=1+1, \"x\"", "kind": "numbrix", "rows": [[1, 0], [0, 0]]}
                   {"kind": "numbrix", "rows": [[1, 1]]}"#;
    let rows = sheet("count -", batch);
    assert_eq!((&rows[0][0], &rows[0][2], &rows[0][4]), ("'=1+1, \"x\"", "multiple", "2"));
    assert!(rows[1].iter().next_back().unwrap().contains("given twice"));
}
