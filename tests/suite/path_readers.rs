//! Hexagons as people type them, graph files, and bad boards and clues.

use knightsweep::board::Indented;
use knightsweep::check::verify;
use knightsweep::format::{Hints, read_claims, read_puzzles};
use knightsweep::puzzle::{Puzzle, Step};

use crate::paths::tour;
use crate::support::parse;

/// The puzzle and its warnings, or the refusal.
fn read(kind: &str, text: &str) -> Result<(Puzzle, String), String> {
    let mut hints = Hints::default();
    (hints.kind, hints.closed) = (Some(kind.to_owned()), kind == "graph");
    let mut puzzles = read_puzzles("f", text.as_bytes(), &hints);
    let puzzle = puzzles.next().unwrap().map_err(|error| error.to_string())?;
    Ok((puzzle, puzzles.warnings().iter().map(ToString::to_string).collect()))
}

#[test]
fn indentation_says_which_rows_of_hexagons_are_shifted() {
    for (text, indented) in [
        ("1 . . .\n. . 12 .\n. . . .", Indented::Odd),
        (" 1  .  .  .\n12  .  .  .\n .  .  .  .", Indented::Odd),
        ("1 . . .\n . . 12 .\n. . . .", Indented::Odd),
        ("  1 . . .\n. . 12 .\n  . . . .", Indented::Even),
        ("     1   .   .   .\n  12   .   .   .\n     .   .   .   .", Indented::Even),
        ("\t1 . . .\n. . 12 .\n\t. . . .", Indented::Even),
        (" 1,,,\n,,12,\n ,,,3", Indented::Even),
    ] {
        let (puzzle, _) = read("hex", text).unwrap();
        assert_eq!(
            (tour(&puzzle).step(), puzzle.shape().area()),
            (&Step::Hex(indented), 12),
            "{text}"
        );
    }
    let (outline, warnings) =
        read("hex", "  . . 1\n . . . .\n. . . . .\n . . . .\n  . . 9").unwrap();
    let marked = read("hex", "# . . 1 #\n. . . . #\n. . . . .\n. . . . #\n# . . 9 #").unwrap().0;
    assert_eq!((outline, warnings), (marked, String::new()));
    assert!(
        read("hex", ". . .\n . . .\n . . 1").unwrap_err().starts_with("f:3: this row of hexagons")
    );
}

#[test]
fn a_graph_reads_alike_in_every_format() {
    let clean = read("graph", "1 2\n2 3\n3 4\n4 1\n1 3").unwrap();
    assert_eq!((tour(&clean.0).edges().len(), &clean.1[..]), (5, ""));
    for text in [
        "# a square\r\n3,4\r\n\"1\", 2,\r\n2,3\r\n\r\n4,1\r\n1,3\r\n3,1\r\n",
        "Source\tTarget\n1\t2\n2\t3\n3\t4\n4\t1\n1\t3",
        "1 2 {}\n2 3 {'weight': 2}\n3 4 {}\n4 1 {}\n1 3 {}",
        "c a square\np edge 4 5\ne 1 2\ne 2 3\nc half\ne 3 4\ne 4 1\ne 1 3",
        "NAME : f\nTYPE : HCP\nDIMENSION : 4\nEDGE_DATA_FORMAT : EDGE_LIST\nEDGE_DATA_SECTION\n 1 2 2\n3\n3 4\n4 1\n1 3\n-1\nEOF",
        "NAME: f\nDIMENSION: 4\nEDGE_DATA_FORMAT: ADJ_LIST\nEDGE_DATA_SECTION\n1 2 3 4 -1\n3 2\n4 -1\n-1",
    ] {
        assert_eq!(read("graph", text), Ok(clean.clone()), "{text}");
    }
    for (text, doubt) in
        [("4 5\n1 2\n2 3\n3 4\n4 1\n1 3", "counting"), ("1 2 7\n2 3\n3 4\n4 1\n1 3", "weight")]
    {
        let (puzzle, warnings) = read("graph", text).unwrap();
        assert!(puzzle == clean.0 && warnings.contains(doubt), "{warnings}");
    }
    let fixed = "DIMENSION : 3\nEDGE_DATA_SECTION\n1 2\n2 3\n-1\nFIXED_EDGES :\n1 2\n-1\nEOF";
    assert_eq!(tour(&read("graph", fixed).unwrap().0).clues().links.len(), 1);
}

#[test]
fn a_path_on_a_graph_is_typed_by_its_names() {
    let (puzzle, _) = read("graph", "New York,Lima\nLima,Oslo\nOslo,New York").unwrap();
    let check = |text: &str| {
        let claims = read_claims("f", text.as_bytes(), &puzzle, &Hints::default());
        claims.map(|claims| verify(&puzzle, &claims[0]).is_ok()).ok()
    };
    assert_eq!(
        ["Lima → New York → Oslo", "Lima, Oslo", "Lima Bonn Oslo"].map(check),
        [Some(true), Some(false), None]
    );
}

#[test]
fn bad_graphs_are_refused_with_their_line() {
    for (text, start) in [
        ("p edge 3 2\ne 1 2\ne 2 4", "f:3: `4` is not a vertex"),
        ("p edge 3 2\ne 1 2\ne 0 1", "f:3: `0` is not a vertex"),
        ("p edge 3 3\ne 1 2\ne 2 3", "f:1: this line says 3 edges"),
        ("p sp 2 1\na 1 2 5", "f:1: only undirected"),
        ("p edge 1025 0", "f:1: `1025` is not a number of vertices"),
        ("DIMENSION : 3\nEDGE_DATA_SECTION\n1 2\n2 3", "f:4: the file is cut short"),
        ("DIMENSION : 3\nEDGE_DATA_SECTION\n1 2\n2\n-1", "f:5: `-1` is not a vertex"),
        ("NAME : x\nTYPE : TSP", "f:2: only the TYPE HCP"),
        ("a b\na b c d", "f:2: expected the two vertices"),
        ("kind = 'graph'\nvertices = 3\nedges = [\n[0, 1],\n[1, 3],\n]", "f:5: the edge [1, 3]"),
        ("kind = 'graph'\nvertices = 2\nedges = []\ngivens = [1]", "f:4: 2 vertices need"),
    ] {
        let refusal = read("graph", text).unwrap_err();
        assert!(refusal.starts_with(start), "{refusal}");
    }
}

#[test]
fn bad_clues_are_refused_with_their_line() {
    let board = "kind = 'numbrix'\ngrid = ['1 . .', '. . #']\n";
    parse(board);
    for (keys, start) in [
        (
            "walls = [\n[[0, 0], [0, 1]],\n[[0, 0], [1, 1]]]",
            "f:5: the wall between [0, 0] and [1, 1]: these",
        ),
        ("links = [[[0, 2], [0, 3]]]", "f:3: the link between [0, 2] and [0, 3]: [0, 3] is off"),
        ("links = [[[0, 2], [1, 2]]]", "f:3: a link leads to [1, 2]"),
        ("walls = [[0, 1]]", "f:3: [0,1] in `walls`"),
        ("length = 6", "f:3: the length 6 is beyond"),
        ("length = [4, 2]", "f:3: a length is"),
        ("row_sums = [3]", "f:3: the list `row_sums` has length 1"),
        ("row_counts = [3, -1]", "f:3: `row_counts` holds -1"),
        ("[first_seen]\ntop = [1, 2]", "f:4: the list `top`"),
        ("region_sums = 'equal'", "f:3: `region_sums` needs `regions`"),
        (
            "regions = ['AAB', 'ABB']\nregion_sums = { C = 3 }",
            "f:4: `region_sums` names the unknown region `C`",
        ),
        ("regions = ['AAB']", "f:3: `regions` is 1x3"),
        ("spells = 'A'", "f:3: `spells` needs `labels`"),
        ("wrap = 'sideways'", "f:3: unknown variant"),
    ] {
        let refusal = read("numbrix", &format!("{board}{keys}")).unwrap_err();
        assert!(refusal.starts_with(start), "{refusal}");
    }
    assert!(
        read("hex", "kind = 'hex'\ngrid = '1 .'\nwrap = 'both'")
            .unwrap_err()
            .starts_with("f:3: only a board")
    );
}
