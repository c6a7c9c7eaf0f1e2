//! An input that may mean another puzzle is refused, until a flag or an edit settles it.

use knightsweep::board::Square;
use knightsweep::format::{Hints, read_puzzles};
use knightsweep::puzzle::{Rules, Step};

use crate::readers::claims;
use crate::support::{board, parse};

/// Hints for a Hidato, from flags as the program takes them.
fn hints(flags: &str) -> Hints {
    let mut hints = Hints::default();
    hints.kind = Some("hidato".to_owned());
    for (flag, mark) in flags.split_whitespace().map(|it| it.split_once('=').unwrap_or((it, ""))) {
        match flag {
            "--first" => hints.first = Some(mark.to_owned()),
            "--last" => hints.last = Some(mark.to_owned()),
            "--empty" => hints.empties.push(mark.to_owned()),
            "--kind" => hints.kind = Some(mark.to_owned()),
            "--as-shown" => hints.as_shown = true,
            "--ignore-keys" => hints.ignore_keys = mark.split(',').map(String::from).collect(),
            "--hole" => hints.holes.push(mark.to_owned()),
            _ => panic!("unknown flag {flag}"),
        }
    }
    hints
}

/// The first puzzle, or its refusal.
fn read(text: &str, flags: &str) -> Result<Rules, String> {
    let first = read_puzzles("input", text.as_bytes(), &hints(flags)).next().unwrap();
    first.map(|puzzle| puzzle.rules).map_err(|error| error.to_string())
}

#[test]
fn an_ambiguous_grid_is_refused_until_it_is_accepted_as_shown() {
    let cases = [
        ("1,,,\n,,6,", 1, "the last column"),
        (";1;\n;;4", 1, "the first column"),
        ("1,,3\n,5,\n,,\n,,", 4, "4x3"),
        ("1,,3\n,,\n,5,\n,,\n9,,8", 1, "every second row"),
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
        ("0,1,2\n0,0,0\n0,0,6", 1, "first row"),
        ("3 . .\n2 . .\n1 . 6", 1, "first column"),
        ("001\n000\n000", 1, "several cells"),
        ("1\n0\n0\n0", 1, "one column"),
        ("1 0 0 0 0 0 0 0 9", 1, "one row"),
        ("[[0, 0]] * 5", 1, "no innermost list"),
        ("| 1 | . |\n+===+---+\n| . | . |", 2, "wall"),
        ("+---------+\n| 1       |\n|       2 |\n+---------+", 2, "one column"),
        ("+---+---+\n| 1     |\n+---+   +\n|       |\n+---+---+", 2, "only for zip and numbrix"),
        ("board = [[1, 0], [0, 0]]\n\nwalls = [((0, 0), (0, 1))]", 3, "`walls`"),
        ("a = [[1, 0, 0], [0, 0, 0]]\nb = [(0, 1), (1, 1)]", 2, "other clues"),
        ("1 .\n. .\n\nWalls:\n0 0 0 1", 4, "`walls`"),
        ("kind = 'hidato'\ngrid = '1 . #'\nwalls = [[[0, 1], [0, 2]]]", 3, "touches a hole"),
        ("kind = 'hidato'\ngrid = '''\n1 . .\n . . .'''", 4, "out of line"),
    ];
    for (text, line, words) in cases {
        let said = read(text, "").expect_err(text);
        assert!(said.contains(&format!("line {line}")) && said.contains(words), "{said}");
        assert!(said.ends_with("add --as-shown"), "{said}");
        assert!(read(text, "--as-shown").is_ok(), "{text}");
    }
}

#[test]
fn a_clean_or_confirmed_file_is_read() {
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
        (r#"{"rows": [[1, 0]], "count": 1, "source": "", "_page": 2}"#, ""),
        ("The Hexham Courant, March 3, 2026\nLevel 3 (1 of 5)\n1 .\n. .", ""),
        ("1 2 3\n. . .\n. . 9", ""),
        ("1,,\n,9,\n,,", ""),
        ("4 1\n0 2", ""),
        ("1  .  .  .\n .  .  .  .\n .  . 12  .", ""),
        ("narrow = [[1, 0], [0, 0], [0, 0]]", ""),
    ];
    for (text, flags) in cases {
        assert_eq!(read(text, flags).err(), None);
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
        assert_eq!(read(text, flags), Ok(clean.clone()), "{text}");
    }
}

#[test]
fn a_refusal_shows_the_reading_and_what_else_it_may_mean() {
    let cases = [
        ("1,-1,-1\n-1,0,6", ["2 | # . 6", "--empty -1"]),
        (",0,1,2\n0,1,,\n1,,,\n2,,,", ["1 | . . 1 2", "labels"]),
        ("4\n3\n1 1 1\n2 3 6", ["4 | 2 3 6", "a row, a column and a given"]),
        ("listOf(1, 0, 0),\nlistOf(0, 0, 0),", ["no grid", "line 1: this line is skipped"]),
        (r#"{"rwos": [[1, 0]]}"#, ["`rwos` is not a key", "mean `rows`"]),
    ];
    for (text, phrases) in cases {
        let said = read(text, "").unwrap_err();
        assert!(phrases.iter().all(|words| said.contains(words)), "{said}");
    }
}

#[test]
fn a_json_key_is_read_or_ignored_on_request() {
    let line = |key: &str| format!(r#"{{"rows": [[1, 0], [0, 0]], "{key}": [3, 7]}}"#);
    let clean = read("1 .\n. .", "");
    for (key, words) in [
        ("col_sums", "mean `column_sums`"),
        ("clsoed", "mean `closed`"),
        ("isClosed", "mean `closed`"),
        ("start", "--ignore-keys start"),
        ("givens", "not a key of a tour"),
        ("grid", "not a key"),
        ("regions", "`regions`"),
        ("closed", "bad JSON"),
        ("kind", "unknown kind"),
    ] {
        let said = read(&line(key), "").unwrap_err();
        assert!(said.contains(words), "{said}");
        assert_eq!(read(&line(key), &format!("--ignore-keys=page,{key}")), clean);
    }
}

#[test]
fn the_walls_of_a_box_drawing_are_read() {
    let toml = "kind = 'zip'\ngrid = ['1 . .', '. . .', '. . 2']\nwalls = ";
    let across = parse(&format!(
        "{toml}[[[0, 0], [1, 0]], [[0, 1], [1, 1]], [[1, 1], [2, 1]], [[1, 2], [2, 2]]]"
    ));
    let upright = parse(&format!("{toml}[[[0, 0], [0, 1]]]"));
    let cases = [
        (
            &across,
            "Zip with walls\n3 3\n+---+---+---+\n| 1         |\n+---+---+   +\n|           |\n+   +---+---+\n|         2 |\n+---+---+---+",
        ),
        (
            &across,
            "┌───────────┐\n│ 1   .   . │\n├───┬───╴   │\n│ .   .   . │\n│   ╶───────┤\n│ .   .   2 │\n└───────────┘",
        ),
        (&upright, "+-+-+-+\n|1|   |\n|     |\n|    2|\n+-+-+-+"),
        (
            &upright,
            "┌───┬───┬───┐\n│ 1 │       │\n│   ╵       │\n│           │\n│           │\n│         2 │\n└───┴───┴───┘",
        ),
    ];
    for (puzzle, drawing) in cases {
        assert_eq!(read(drawing, "--kind=zip").as_ref(), Ok(&puzzle.rules), "{drawing}");
    }
    let with_key = "grid = '''\n+-+-+-+\n|1|   |\n|     |\n+-+-+-+'''\nwalls = [[[1, 1], [1, 2]]]";
    let Ok(Rules::Tour(tour)) = read(with_key, "--kind=numbrix") else { panic!("refused") };
    assert_eq!(
        tour.walls().iter().map(|wall| wall[0]).collect::<Vec<_>>(),
        [Square::new(0, 0), Square::new(1, 1)]
    );
    let cut = "+-+-+-+\n|1|   |\n| |  2|\n+-+-+-+";
    assert!(read(cut, "--kind=zip").unwrap_err().contains("walls: [0, 0]|[0, 1] [1, 0]|[1, 1]"));
}

#[test]
fn a_filled_grid_may_count_from_zero() {
    let puzzle = board(Step::Numbrix, "2x2", false);
    let read = |text: &str, flags| claims(text.as_bytes(), &puzzle, &hints(flags));
    assert!(read("0 1\n3 2", "").unwrap_err().to_string().contains("numbered from 0"));
    let clean = read("1 2\n4 3", "").unwrap();
    for (text, flags) in [
        ("0 1\n3 2", "--first=0"),
        ("0 1\n3 2", "--as-shown"),
        ("1 2\n4 3", "--last=2"),
        ("1,2,\n4,3,", ""),
    ] {
        assert_eq!(read(text, flags).unwrap(), clean);
    }
    for unfinished in [". 1\n3 2", "0 2\n4 3"] {
        assert!(knightsweep::check::verify(&puzzle, &read(unfinished, "").unwrap()[0]).is_err());
    }
}
