//! Readers give the clean file's puzzle, or an error with its line; never a panic.

use knightsweep::format::{Claims, Hints, InputError, read_puzzles};
use knightsweep::puzzle::{Claim, Puzzle, Rules};
use proptest::prelude::*;

use crate::support::{config, parse, seeded, text};

const SPELLINGS: &[&str] = &[
    "1 . #\n. . 5\n",
    "Monday, no. 3\r\n\r\n2x3\r\n1 __ XX\r\n__ __ 5",
    "\u{feff}1;;x\r;;5\r",
    "\"1.0\",\"0\",\"-1\",\n\"0\",\"0\",\"5.0\",\n,,,\n",
    "1\t\t#\n\t\t5\n",
    "grid = [[1, 0, -1], [0, 0, 5]]",
    "array([[ 1.,  0., -1.],\n       [ 0.,  0.,  5.]])",
    "[01][  ][XX]\n[  ][  ][05]",
    "┌──┬──┬──┐\n│ 1│  │##│\n│  │  │##│\n├──┼──┼──┤\n│  │  │  │\n│  │  │ 5│\n└──┴──┴──┘",
    "+---+---+---+\n| 1       # |\n+   +   +   +\n|         5 |\n+---+---+---+",
    "1 . #\n\n. . 5\n",
    "vec![\n    vec![1, 0, -1], // row 0\n    vec![0, 0, 5],\n]",
    "(1) . #\n# Exported today\n. . 5*",
    "{\"id\": 1, \"kind\": \"hidoku\", \"rows\": [[1, 0, -1], [0, 0, 5]], \"_extra\": true}",
    "kind = \"hidato\"\ngrid = \"\"\"\n1 . #\n. . 5\n\"\"\"",
];

fn read(bytes: &[u8]) -> Vec<Result<Rules, InputError>> {
    let mut hints = Hints::default();
    let is_towers = bytes.windows(6).any(|word| word == b"towers");
    hints.kind = (!is_towers).then(|| "hidato".to_owned());
    read_puzzles("input", bytes, &hints).map(|puzzle| Ok(puzzle?.rules)).collect()
}

pub fn claims(text: &[u8], puzzle: &Puzzle, hints: &Hints) -> Result<Vec<Claim>, InputError> {
    Claims::read("claim", text, puzzle, hints).map(|read| read.claims)
}

#[test]
fn every_spelling_is_the_same_puzzle() {
    let clean = read(SPELLINGS[0].as_bytes());
    assert!(clean[0].is_ok());
    for spelling in SPELLINGS {
        assert_eq!(read(spelling.as_bytes()), clean, "{spelling}");
        let marked = format!("\u{feff}{spelling}");
        let utf16: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(read(&utf16), clean, "{spelling}");
    }
    let windows: [&[u8]; 3] = [
        b"R\xe4tsel\r\n1 . #\r\n. . 5",
        b"1 \x96 #\n\x96 \x96 5",
        b"1\xa0\xb7\xa0#\n\xb7\xa0\xb7\xa05",
    ];
    for bytes in windows {
        assert_eq!(read(bytes), clean, "{bytes:?}");
    }
}

#[test]
fn bad_input_names_the_line_and_the_cause() {
    let flagship = text("configs/knight-moves-7.toml");
    let line_of = |words: &str| flagship.lines().position(|line| line.contains(words)).unwrap() + 1;
    let cases = [
        ("1 . .\n. .\n. . 9".to_owned(), 2, "2 cells"),
        ("1O . .\n. . .".to_owned(), 1, "`1O`"),
        ("1 . .\n. two .\n. . .".to_owned(), 2, "`two`"),
        ("l o o\n. . 4\n. 6 .".to_owned(), 1, "`l`"),
        ("1,,\nabout 2,,\n,,9".to_owned(), 3, "carry on"),
        ("1 . .\n. . .\n\n. . .\n. . 12".to_owned(), 4, "carry on"),
        ("1 . .\n. . 1".to_owned(), 2, "twice"),
        ("1 . .\n. . 7".to_owned(), 2, "out of range"),
        ("1 . _\n. . .".to_owned(), 1, "--hole"),
        ("3x3\n1 . .\n. . .".to_owned(), 1, "size line"),
        (". ".repeat(2049), 1, "2,048"),
        (flagship.replace("start", "closed"), line_of("start"), "not a key of a tower"),
        ("kind = 'hidato'\ngrid = [\n'1 .',\n\n'1 .']".to_owned(), 5, "twice"),
        ("1..\n...".to_owned(), 1, "part the cells"),
        (flagship.replace("until", "untill"), line_of("until"), "untill"),
        (flagship.replace("until = 18", "until = 17"), line_of("until"), "multiple"),
        (flagship.replace("until = 18", "until = 0\nk_min = 9"), line_of("until") + 1, "no K"),
        (flagship.replace("[7, 0]", "[8, 0]"), line_of("start"), "off the"),
        (flagship.replace("528", "4294967296"), line_of("528"), "4294967296"),
        (flagship.replace("G K F L I I M J", "G K F"), line_of("G K F L"), "regions"),
    ];
    for (input, line, words) in cases {
        let error = read(input.as_bytes()).remove(0).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_bad_grid_does_not_hide_the_next() {
    assert_eq!(
        read(b"1 .\n. .\n\n1 1\n. .\n\n. .\n. 4").iter().map(Result::is_ok).collect::<Vec<_>>(),
        [true, false, true]
    );
}

#[test]
fn a_json_object_may_break_between_any_two_tokens() {
    let tokens = r#"{ "kind" : "hidato" , "notes" : [ { "a" : "}" } , { } ] , "rows" : [ [ 1 , 0 , -1 ] , [ 0 , 0 , 5 ] ] }"#;
    let clean = read(SPELLINGS[0].as_bytes()).remove(0);
    let breaks =
        tokens.match_indices(' ').map(|(at, _)| [&tokens[..at], &tokens[at + 1..]].join("\n"));
    for object in breaks.chain([tokens.replace(' ', "\n")]) {
        for two in [format!("{object}\n{object}"), format!("[{object}, {object}]")] {
            assert_eq!(read(two.as_bytes()), [clean.clone(), clean.clone()], "{two}");
        }
    }
}

#[test]
fn a_cut_json_line_does_not_hide_the_next() {
    let line = r#"{"kind": "hidato", "notes": {"a": [1]}, "rows": [[1, 0, -1], [0, 0, 5]]}"#;
    for cut in 2..line.len() {
        let file = format!("{line}\n{}\n{line}\n{line}", &line[..cut]);
        let faults: Vec<_> =
            read(file.as_bytes()).iter().map(|read| Some(read.as_ref().err()?.line())).collect();
        assert_eq!(faults, [None, Some(Some(2)), None, None], "{file}");
    }
}

#[test]
fn a_header_within_a_name_is_text() {
    let name = "a\n[[puzzle]]\n[puzzle.schedule]\nb";
    assert_eq!(parse(&format!("kind='hidato'\nname=\"\"\"\n{name}\"\"\"\ngrid='1 .'")).name, name);
}

#[test]
fn endless_input_is_refused() {
    struct Endless(std::iter::Cycle<std::vec::IntoIter<u8>>);
    impl std::io::Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            Ok(buffer.iter_mut().zip(&mut self.0).map(|(slot, byte)| *slot = byte).count())
        }
    }
    for line in ["some words\n", ". . .\n", ",,\n", "{\"rows\":\n", "kind = 1\n", "x"] {
        let (input, hints) = (Endless(Vec::from(line).into_iter().cycle()), Hints::default());
        assert!(read_puzzles("input", input, &hints).next().unwrap().is_err(), "{line}");
    }
}

#[test]
fn starred_letters_are_numbers() {
    let (puzzle, mut hints) = (parse("kind = 'numbrix'\ngrid = '. . .'"), Hints::default());
    hints.letters = true;
    let filled = |text: &str| claims(text.as_bytes(), &puzzle, &hints).unwrap();
    assert_eq!(filled("A* B (C)"), filled("1 2 3"));
}

#[test]
fn a_route_may_be_joined_by_any_dash() {
    let puzzle = parse("kind = 'numbrix'\ngrid = '. . .'");
    let route = |text: &str| claims(text.as_bytes(), &puzzle, &Hints::default());
    let clean = route("0,0 0,1 0,2").unwrap();
    for dash in ["-", "--", "‐", "–", "—", "−", "－", "->", "—>", "→", "=>"] {
        for squares in [["a1", "b1", "c1"], ["0,0", "0,1", "0,2"], ["(0, 0)", "(0, 1)", "(0, 2)"]] {
            for joint in [dash.to_owned(), format!(" {dash} "), format!("{dash}\n")] {
                assert_eq!(route(&squares.join(&joint)).as_ref(), Ok(&clean), "{joint}");
            }
        }
    }
    let (negative, towers) = ("(0, 0) -> (0, −1)".as_bytes(), config("towers-6x6"));
    let error = claims(negative, &towers, &Hints::default()).unwrap_err();
    assert!(error.to_string().contains("`-1`"), "{error}");
}

proptest! {
    #![proptest_config(seeded(6000))]
    #[test]
    fn no_damage_makes_a_reader_panic(
        which in 0..=SPELLINGS.len(),
        edits in proptest::collection::vec((any::<usize>(), 0..4usize, "[-0-9 ,;\t\n|+.#x\"{}()\\[\\]=aé]{0,4}"), 1..6),
    ) {
        let mut bytes = SPELLINGS.get(which).map_or_else(|| text("configs/knight-moves-7.toml"), |&text| text.to_owned()).into_bytes();
        for (at, cut, insert) in edits {
            let at = at % (bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + cut), insert.bytes());
        }
        prop_assert!(!read(&bytes).is_empty());
        for kind in ["zip", "graph"] {
            let mut hints = Hints::default();
            hints.kind = Some(kind.to_owned());
            prop_assert!(read_puzzles("input", &bytes[..], &hints).count() > 0);
        }
        let puzzle = parse(SPELLINGS[SPELLINGS.len() - 1]);
        if let Err(error) = claims(&bytes[..], &puzzle, &Hints::default()) {
            prop_assert!(error.to_string().starts_with("claim:"));
        }
    }
}
