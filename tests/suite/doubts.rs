//! A file that may mean something else gets a warning, and a clean one gets none.

use knightsweep::format::{Claims, Hints, read_puzzles};
use knightsweep::puzzle::{Rules, Step};

use crate::support::{board, parse};

/// Hints for a Hidato, from flags as the program takes them.
fn hints(flags: &str) -> Hints {
    let mut hints = Hints::default();
    hints.kind = Some("hidato".to_owned());
    for (flag, mark) in flags.split(' ').filter_map(|flag| flag.split_once('=')) {
        match flag {
            "--first" => hints.first = Some(mark.to_owned()),
            "--last" => hints.last = Some(mark.to_owned()),
            "--empty" => hints.empties.push(mark.to_owned()),
            "--hole" => hints.holes.push(mark.to_owned()),
            _ => panic!("unknown flag {flag}"),
        }
    }
    hints
}

/// The first puzzle, and its warnings.
fn read(text: &str, flags: &str) -> Result<(Rules, Vec<String>), String> {
    let hints = hints(flags);
    let mut puzzles = read_puzzles("input", text.as_bytes(), &hints);
    let puzzle = puzzles.next().unwrap().map_err(|error| error.to_string())?;
    Ok((puzzle.rules, puzzles.warnings().iter().map(ToString::to_string).collect()))
}

#[test]
fn a_doubt_names_its_line_and_the_other_reading() {
    let cases = [
        ("1,,,\n,,6,", 1, "the last column"),
        (";1;\n;;4", 1, "the first column"),
        ("1,,3\n,5,\n,,\n,,", 4, "4x3"),
        ("1,,3\n,,\n,5,\n,,\n9,,", 1, "every second row"),
        ("HEX,2,2\n1,?\n?,?", 1, "`hex`"),
        ("1 .\n. .\n\n# on a torus", 4, "`torus`"),
        ("Q,CA,2,2\n1,?\n?,?", 1, "like data"),
        ("start: (0, 1)\n\n. .\n. .", 1, "like data"),
        ("oo oo oo\n1 . .\n. . .", 1, "like data"),
        ("Numbrix of the day\n1 .\n. .", 1, "--kind numbrix"),
        ("A closed tour\n1 .\n. .", 1, "--closed"),
        ("Puzzle 3x3\n1 .\n. .", 1, "read as 2x2"),
        ("1 . .\n . . .\n. . 9", 2, "out of line"),
        ("|1|.|\n |.|.|", 2, "out of line"),
        ("1  .     .\n.     .  .", 2, "out of line"),
        ("1 . .\n. .|.\n. . 9", 2, "wall"),
        ("│1│.│\n│.┃.│", 2, "wall"),
        ("| 1 | . |\n+   +---+\n| . | . |", 2, "wall"),
        ("1 . . .\n---\n. . . .", 2, "wall"),
        ("1 -1 -1\n-1 -1 2", 1, "--empty -1"),
        ("1 -1 -1\n-1 0 -1\n0 -1 2", 1, "--empty -1"),
        ("2 3 5\n1 0 0\n0 0 0", 1, "header"),
        ("1 *\n* *", 1, "--empty '*'"),
        ("3 1\n0 2", 2, "--first 0"),
        ("0,1,2\n0,0,0\n0,0,9", 1, "first row"),
        ("3 . .\n2 . .\n1 . 9", 1, "first column"),
        ("001\n000\n000", 1, "several cells"),
        ("1\n0\n0\n0", 1, "one column"),
        ("1 0 0 0 0 0 0 0 9", 1, "one row"),
        ("[[0, 0]] * 5", 1, "no innermost list"),
        (r#"{"rows": [[1, 0]], "clsoed": true}"#, 1, "`closed`"),
        (r#"{"rows": [[1, 0]], "isClosed": true}"#, 1, "`closed`"),
        ("kind = 'hidato'\ngrid = '''\n1 . .\n . . .'''", 4, "out of line"),
    ];
    for (text, line, words) in cases {
        let (_, warnings) = read(text, "").unwrap();
        let is_it =
            |said: &String| said.starts_with(&format!("input:{line}: ")) && said.contains(words);
        assert!(warnings.iter().any(is_it), "{text}\n{warnings:?}");
    }
}

#[test]
fn a_clean_or_confirmed_file_is_silent() {
    let cases = [
        ("Sunday Hidato, no. 12\n3 March 2024\n\n2x3\n1 . #\n. . 5", ""),
        (" 1  .  .  .\n .  .  .  .\n12  .  .  .", ""),
        ("1 . . 10\n12 . . .\n. . . .", ""),
        ("1,,\n,,\n,,9", ""),
        ("1,0,0,\n0,0,6,\n,,,", ""),
        ("1 . | . .\n----+----\n. . | . 8", ""),
        ("| A | B |\n|:-|:-|\n| 1 |  |\n|  |  |", ""),
        ("[1][ ]\n[ ][ ]", ""),
        ("1 2 3\n# 5 4", ""),
        ("2x3\n1,,\n,4,", ""),
        ("4x1\n1\n0\n0\n0", ""),
        ("1 -1\n2 3", "--hole=-1"),
        ("3 1\n0 2", "--empty=0"),
        (r#"{"rows": [[1, 0]], "count": 1, "source": "", "cols": 2, "clues": 1, "guid": 0}"#, ""),
    ];
    for (text, flags) in cases {
        assert_eq!(read(text, flags).unwrap().1, [""; 0], "{text}");
    }
}

#[test]
fn flags_give_the_other_reading() {
    let clean = parse("kind = 'hidato'\ngrid = ['1 . #', '3 . 5']").rules;
    let cases = [
        ("S . #\n3 . E", "--first=S --last=E"),
        ("2 3\n1 0 -1\n3 0 2", "--first=1 --last=2"),
        ("2 3\n0 -1 x\n2 -1 4", "--first=0 --empty=-1"),
    ];
    for (text, flags) in cases {
        assert_eq!(read(text, flags), Ok((clean.clone(), Vec::new())), "{text}");
    }
}

#[test]
fn a_refusal_shows_the_reading_and_its_doubts() {
    let cases = [
        ("1,-1,-1\n-1,0,6", ["2 | # . 6", "--empty -1"]),
        (",0,1,2\n0,1,,\n1,,,\n2,,,", ["1 | . . 1 2", "labels"]),
        ("4\n3\n1 1 1\n2 3 6", ["4 | 2 3 6", "a row, a column and a given"]),
        ("listOf(1, 0, 0),\nlistOf(0, 0, 0),", ["no grid", "line 1: this line is skipped"]),
        (r#"{"rwos": [[1, 0]]}"#, ["`rows` is missing", "`rwos`"]),
    ];
    for (text, phrases) in cases {
        let said = read(text, "").unwrap_err();
        assert!(phrases.iter().all(|words| said.contains(words)), "{said}");
    }
}

#[test]
fn a_filled_grid_may_count_from_zero() {
    let puzzle = board(Step::Numbrix, "2x2", false);
    let read = |text: &str, flags| {
        Claims::read("filled", text.as_bytes(), &puzzle, &hints(flags)).unwrap()
    };
    let (clean, shifted) = (read("1 2\n4 3", ""), read("0 1\n3 2", ""));
    assert_eq!(shifted.claims, clean.claims);
    assert!(shifted.warnings[0].to_string().contains("numbered from 0"));
    for silent in
        [read("0 1\n3 2", "--first=0"), read("1 2\n4 3", "--last=2"), read("1,2,\n4,3,", "")]
    {
        assert_eq!((&silent.claims, silent.warnings.len()), (&clean.claims, 0));
    }
    for unfinished in [". 1\n3 2", "0 2\n4 3"] {
        assert!(knightsweep::check::verify(&puzzle, &read(unfinished, "").claims[0]).is_err());
    }
}
