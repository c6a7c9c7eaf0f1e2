//! Hexagons as people type them, graph files, and bad boards and clues.

use knightsweep::board::Indented;
use knightsweep::check::verify;
use knightsweep::format::{Hints, read_puzzles};
use knightsweep::puzzle::{Puzzle, Step};

use crate::paths::tour;
use crate::readers::claims;
use crate::support::parse;

fn hints(kind: &str) -> Hints {
    let mut hints = Hints::default();
    hints.kind = Some(kind.to_owned());
    hints.closed = kind == "graph";
    hints
}

/// The first puzzle, or its refusal.
fn read(kind: &str, text: &str) -> Result<Puzzle, String> {
    read_puzzles("f", text.as_bytes(), &hints(kind)).next().unwrap().map_err(|it| it.to_string())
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
        let puzzle = read("hex", text).unwrap();
        assert_eq!(
            (tour(&puzzle).step(), puzzle.shape().area()),
            (&Step::Hex(indented), 12),
            "{text}"
        );
    }
    let outline = read("hex", "  . . 1\n . . . .\n. . . . .\n . . . .\n  . . 9").unwrap();
    let marked = read("hex", "# . . 1 #\n. . . . #\n. . . . .\n. . . . #\n# . . 9 #").unwrap();
    assert_eq!(outline, marked);
    assert!(
        read("hex", ". . .\n . . .\n . . 1").unwrap_err().starts_with("f:3: this row of hexagons")
    );
}

#[test]
fn a_graph_reads_alike_in_every_format() {
    let clean = read("graph", "1 2\n2 3\n3 4\n4 1\n1 3").unwrap();
    assert_eq!(tour(&clean).edges().len(), 5);
    for text in [
        "# a square\r\n3,4\r\n\"1\", 2,\r\n2,3\r\n\r\n4,1\r\n1,3\r\n1,3\r\n",
        "u,v\n1,2\n2,3\n3,4\n4,1\n1,3",
        "Ferry links,,\n,,\n,From,To\n,1,2\n,2,3\n,3,4\n,4,1\n,1,3",
        "Ferry links\n1 - 2\n2 - 3\n3 - 4 # slow\n4 - 1\n1 - 3.0",
        ",0,1\n0,1,2\n1,2,3\n2,3,4\n3,4,1\n4,1,3",
        "Id,Source,Target,Type\n7,1,2,Undirected\n8,2,3,Undirected\n9,3,4,\n10,4,1,\n11,1,3,",
        "\t1 2 0,5\n\t2 3 1,5\n\t3 4 2,5\n\t4 1 3,5\n\t1 3 1",
        "1 2;\n2 3;\n3 4;\n4 1;\n1 3;",
        "1;2;0,5\n2;3;1\n3;4;2,5\n4;1;3\n1;3;4",
        "1 2 4\n2 3 1\n3 4 2\n4 1 3\n1 3 4",
        "1,2,{}\n2,3,{'weight': 2, 'k': 1}\n3,4,{}\n4,1,{}\n1,3,{}",
        "(1, 2),\n(2, 3),\n[3, 4]\nedge(4, 1).\n(1, 3)",
        "4\n1 2\n2 1\n2 3\n3 2\n3 4\n4 3\n4 1\n1 4\n1 3\n3 1",
        "Source\tTarget\n1\t2\n2\t3\n3\t4\n4\t1\n1\t3",
        "1 2 {}\n2 3 {'weight': 2}\n3 4 {}\n4 1 {}\n1 3 {}",
        "c name=\"square\"\np edge 4 5\ne 1 2\ne 2 3\nc half\ne 3 4\ne 4 1\ne 1 3",
        "NAME : f\nTYPE : HCP\nDIMENSION : 4\nEDGE_DATA_FORMAT : EDGE_LIST\nEDGE_DATA_SECTION\n 1 2 2\n3\n3 4\n4 1\n1 3\n-1\nEOF",
        "NAME: f\nDIMENSION: 4\nEDGE_DATA_FORMAT: ADJ_LIST\nEDGE_DATA_SECTION\n1 2 3 4 -1\n3 2\n4 -1\n-1",
    ] {
        assert_eq!(read("graph", text), Ok(clean.clone()), "{text}");
    }
    let fixed = "DIMENSION : 3\nEDGE_DATA_SECTION\n1 2\n2 3\n-1\nFIXED_EDGES :\n1 2\n-1\nEOF";
    assert_eq!(tour(&read("graph", fixed).unwrap()).clues().links.len(), 1);
}

#[test]
fn an_edge_list_keeps_its_names() {
    let cases: [(&[u8], _); 7] = [
        ("Bonn Köln\nKo\u{308}ln Ulm".as_bytes(), ["Bonn", "Köln", "Ulm"]),
        (b"u v\nv w\nw u", ["u", "v", "w"]),
        (b"node1 node2\nnode2 node3", ["node1", "node2", "node3"]),
        (b"(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}", ["(0, 0)", "(0, 1)", "(1, 1)"]),
        (b"0,1\nGate #1,\"Lima, Peru\"\nGate #1,Oslo", ["Gate #1", "Lima, Peru", "Oslo"]),
        (b"Ort;Ziel;km\nK\xf6ln;Z\xfcrich;5\nZ\xfcrich;Bern;1", ["Köln", "Zürich", "Bern"]),
        (b"1 3\n2", ["1", "2", "3"]),
    ];
    for (bytes, names) in cases {
        let puzzle = read_puzzles("f", bytes, &hints("graph")).only().unwrap();
        let Step::Graph(network) = tour(&puzzle).step() else { panic!("no graph") };
        assert_eq!(network.names().unwrap(), names);
    }
}

#[test]
fn what_may_be_no_edge_list_is_refused_until_it_is_accepted_as_shown() {
    let mut as_shown = hints("graph");
    as_shown.as_shown = true;
    for (text, words, edges) in [
        ("4 5\n1 2\n2 3\n3 4\n4 1\n1 3", "counting", 5),
        ("5 3\n1 2\n2 3\n3 1", "counts the vertices", 4),
        ("1 2 3\n2 3\n3 4", "adjacency list", 3),
        ("1: 2\n2: 3", "adjacency list", 2),
        ("0 1 1\n1 0 1\n1 1 0", "adjacency matrix", 1),
        ("source target\n0 1 2\n1 2 0\n2 0 1", "index source target", 3),
        ("1 2 1\n1 3 0\n2 3 1", "no edge", 3),
        ("e 1 2\ne 2 3", "DIMACS", 2),
        ("1 -> 2\n2 -> 3", "directed", 2),
        ("# Directed graph\n1 2\n2 3", "directed", 2),
        ("Source,Target,Type\n1,2,Directed", "directed", 1),
        ("1 2\n2 3\n2 1", "directed", 2),
        ("Graph 1\n1 2\n2 3", "`Graph`", 3),
        ("room,next\nhall,loft\nloft,porch", "names the columns", 3),
        ("0,1\n1,2\n2,3\n3,1", "names the columns", 4),
        ("0,1\n1,2\n2,3\n3,1\n3,4", "names the columns", 5),
        ("Oslo Lima\nLima Bonn\nBonn oslo", "case", 3),
        ("Oslo,Lima\nLima,Bonn\nBonn,Oslo.", "`Oslo.`", 3),
        ("1,2\n#REF!,3\n3,1", "`#REF!`", 3),
        ("id,one,other\n0,1,2\n1,2,0\n2,0,1", "index source target", 3),
        ("a,b\nb,c\nc a", "one vertex", 2),
        ("1 2\n2 4", "no line names 3", 2),
        ("p edge 3 4\ne 1 2\ne 2 3", "both ways", 2),
    ] {
        let said = read("graph", text).expect_err(text);
        assert!(said.contains(words) && said.contains("edges ("), "{said}");
        let puzzle = read_puzzles("f", text.as_bytes(), &as_shown).only().unwrap();
        assert_eq!(tour(&puzzle).edges().len(), edges, "{text}");
    }
}

#[test]
fn graph6_holds_a_graph_on_each_line() {
    let hints = hints("graph");
    let long = format!("~??~{}", "~".repeat(326));
    let file = format!(">>graph6<<DQc\nDQ\n\n{long}\n");
    let graphs: Vec<_> = read_puzzles("f", file.as_bytes(), &hints).collect();
    assert_eq!(
        graphs[0].as_ref().unwrap().rules,
        read("graph", "0 2\n0 4\n1 3\n3 4").unwrap().rules
    );
    assert_eq!(graphs[1].as_ref().unwrap_err().line(), Some(2));
    let complete = graphs[2].as_ref().unwrap();
    assert_eq!((&complete.name[..], tour(complete).edges().len()), ("f:4", 63 * 62 / 2));
}

#[test]
fn an_hcp_file_asks_for_a_cycle_and_every_tour_of_a_tour_file_is_checked() {
    let mut hints = hints("graph");
    hints.closed = false;
    let hcp = "TYPE : HCP\nDIMENSION : 4\nEDGE_DATA_SECTION\n1 2\n2 3\n3 4\n4 1\n2 4\n-1";
    let from_zero = "kind = 'graph'\nclosed = true\nvertices = 4\nedges = [[0, 1], [1, 2], [2, 3], [3, 0], [1, 3]]";
    let tours = b"TYPE : TOUR\nTOUR_SECTION\n1 2 3 4 -1\n1 2 4 3\n-1\n-1\nEOF";
    for (text, ends) in [
        (hcp, "vertex 3 is not a step from 1 at vertex 1"),
        (from_zero, "vertex 2 is not a step from 1 at vertex 0"),
    ] {
        let puzzle = read_puzzles("f", text.as_bytes(), &hints).only().unwrap();
        let [good, bad] = &claims(tours, &puzzle, &hints).unwrap()[..] else { panic!("not two") };
        assert!(verify(&puzzle, good).is_ok());
        assert!(verify(&puzzle, bad).unwrap_err().to_string().ends_with(ends));
    }
}

#[test]
fn a_path_on_a_graph_is_typed_by_its_names() {
    let puzzle = read("graph", "New York,Lima\nLima,Oslo\nOslo,New York").unwrap();
    let check = |text: &str| {
        let claims = claims(text.as_bytes(), &puzzle, &Hints::default());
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
        ("p edge 65536 0", "f:1: `65536` is not a number of vertices"),
        ("DIMENSION : 3\nEDGE_DATA_SECTION\n1 2\n2 3", "f:4: the file is cut short"),
        ("DIMENSION : 3\nEDGE_DATA_SECTION\n1 2\n2\n-1", "f:5: `-1` is not a vertex"),
        ("NAME : x\nTYPE : TSP", "f:2: only the TYPE HCP"),
        ("graph G {\n1 -- 2 -- 3;\n}", "f:1: this looks like DOT"),
        ("graph [\nnode [\nid 0", "f:1: this looks like GML"),
        (",a,b,c\na,0,1,1\nb,1,0,1\nc,1,1,0", "f:1: this looks like an adjacency matrix"),
        (":Fa@x^", "f:1: this looks like sparse6"),
        ("a,b\n\"b,c\nc,a", "f:2: a quote here"),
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
