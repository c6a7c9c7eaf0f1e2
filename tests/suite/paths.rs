//! Every board and every clue, at random: the searches against brute force and the verifier.

use std::collections::BTreeSet;

use knightsweep::board::Square;
use knightsweep::check::verify;
use knightsweep::engine::Budget;
use knightsweep::format::to_json;
use knightsweep::puzzle::{Cell, Length, PathClues, Puzzle, Rules, Solution, Tour, UpTo};
use knightsweep::{Method, Status, Strategy, count, solve};
use proptest::prelude::{any, proptest};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::support::{config, fast, parse, seeded, settings};

pub fn tour(puzzle: &Puzzle) -> &Tour {
    let Rules::Tour(tour) = &puzzle.rules else { panic!("not a tour") };
    tour
}

fn squares(tour: &Tour) -> Vec<Square> {
    tour.shape().squares().filter(|&square| tour.cell(square) != Cell::Hole).collect()
}

/// A small empty board of any kind, perhaps with holes and walls.
fn any_board(random: &mut ChaCha8Rng) -> Value {
    let kinds = [
        ("knight", 4, 4),
        ("hidato", 2, 4),
        ("numbrix", 3, 4),
        ("hex", 3, 3),
        ("zip", 3, 4),
        ("leaper", 2, 4),
        ("graph", 1, 7),
    ];
    let &(kind, rows, columns) = kinds.choose(random).unwrap();
    let columns = columns - random.random_range(0..2usize);
    let mut board = json!({"id": "any", "kind": kind, "closed": random.random_ratio(1, 4)});
    match kind {
        "graph" => {
            let ends = |_| [0, 1].map(|_| random.random_range(0..columns));
            (board["vertices"], board["edges"]) =
                (json!(columns), (0..15).map(ends).map(|it| json!(it)).collect());
        }
        _ => {
            let cells =
                (0..rows * columns).map(|at| -i32::from(at > 1 && random.random_ratio(1, 12)));
            board["rows"] = json!(Vec::from_iter(cells.collect::<Vec<_>>().chunks(columns)));
        }
    }
    match kind {
        "hex" => board["indented"] = json!(["odd", "even"].choose(random)),
        "leaper" => board["moves"] = json!([[0, random.random_range(1..6)], [1, 1]]),
        _ => {}
    }
    if !matches!(kind, "hex" | "graph")
        && random.random_ratio(1, 3)
        && (kind, columns) != ("knight", 4)
    {
        board["wrap"] = json!(
            ["rows", "columns", "both"][..if kind == "knight" { 1 } else { 3 }].choose(random)
        );
    }
    let (edges, walls) = (tour(&parse(&board.to_string())).edges(), random.random_range(0..3));
    board["walls"] = json!(Vec::from_iter(edges.choose_multiple(random, walls)));
    board
}

/// Visits every path of the board with at most so many squares.
fn each_path(tour: &Tour, most: usize, visit: &mut dyn FnMut(&[Square])) {
    fn extend(
        path: &mut Vec<Square>,
        arcs: &[[Square; 2]],
        most: usize,
        visit: &mut dyn FnMut(&[Square]),
    ) {
        visit(path);
        let here = path[path.len() - 1];
        for &[_, next] in arcs[arcs.partition_point(|arc| arc[0] < here)..]
            .iter()
            .take_while(|arc| arc[0] == here)
        {
            if path.len() < most && !path.contains(&next) {
                path.push(next);
                extend(path, arcs, most, visit);
                path.pop();
            }
        }
    }
    let mut arcs: Vec<_> = tour.edges().into_iter().flat_map(|[a, b]| [[a, b], [b, a]]).collect();
    arcs.sort_unstable();
    squares(tour).into_iter().for_each(|start| extend(&mut vec![start], &arcs, most, visit));
}

/// Any board, with a few clues of any kinds. They are true of some path, but for a rare slip.
pub fn any_puzzle(seed: u64) -> Puzzle {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut keys = any_board(random);
    let bare = parse(&keys.to_string());
    let (bare, skips) = (tour(&bare), random.random_ratio(1, 2));
    let (most, mut path, mut seen) =
        (if skips { random.random_range(3..8) } else { usize::MAX }, Vec::new(), 0);
    each_path(bare, most, &mut |other| {
        let closes =
            !bare.is_closed() || bare.edges().contains(&[other[0], other[other.len() - 1]]);
        if other.len() >= path.len() && closes {
            seen = if other.len() > path.len() { 1 } else { seen + 1 };
            if random.random_ratio(1, seen) {
                path = other.to_vec();
            }
        }
    });
    let (shape, length) = (bare.shape(), path.len().max(1));
    if skips || length < bare.squares() {
        keys["length"] = if random.random() {
            json!(length)
        } else {
            json!([1, bare.squares().min(length + 1)])
        };
    }
    let number = |square| path.iter().position(|&at| at == square).map_or(0, |at| at + 1);
    let region =
        |square: Square| ["A", "B", "c d"][usize::from(square.row + square.column / 2) % 3];
    let letter = |square: Square| ['E', ',', '"'][usize::from(square.row * square.column) % 3];
    let table = |of: &dyn Fn(Square) -> Value| {
        json!(Vec::from_iter(Vec::from_iter(shape.squares().map(of)).chunks(shape.columns.into())))
    };
    let given: Vec<_> = path.iter().filter(|_| random.random_ratio(1, 6)).collect();
    let is_end = |square| bare.step().kind() == "zip" && [1, length].contains(&number(square));
    let cells = table(&|square| match bare.cell(square) {
        Cell::Hole => json!(-1),
        _ => json!(if given.contains(&&square) || is_end(square) { number(square) } else { 0 }),
    });
    match keys.get("rows") {
        Some(_) => keys["rows"] = cells,
        None => keys["givens"] = cells[0].clone(),
    }
    for _ in 0..random.random_range(0..3) {
        let (slip, is_sum) = (usize::from(random.random_ratio(1, 10)), random.random());
        let total = |is_in: &dyn Fn(Square) -> bool| -> usize {
            path.iter()
                .filter(|&&it| is_in(it))
                .map(|&it| if is_sum { number(it) } else { 1 })
                .sum::<usize>()
                + slip
        };
        let key = |groups| format!("{groups}_{}", if is_sum { "sums" } else { "counts" });
        let mut some = |value: Option<usize>| value.filter(|_| random.random_ratio(2, 3));
        let rows = json!(Vec::from_iter(
            (0..shape.rows).map(|row| some(Some(total(&|it| it.row == row))))
        ));
        let lowest = |column| {
            path.iter().filter(|it| it.column == column).max().map(|&it| number(it) + slip)
        };
        let seen = json!({"bottom": Vec::from_iter((0..shape.columns).map(|column| some(lowest(column))))});
        match random.random_range(0..6) {
            0 => keys[key("row")] = rows,
            1 => keys[key("column")] = json!("equal"),
            2 => {
                (keys["regions"], keys[key("region")]) =
                    (table(&|it| json!(region(it))), json!({"A": total(&|it| region(it) == "A")}))
            }
            3 => keys["first_seen"] = seen,
            4 => {
                keys["links"] =
                    json!(Vec::from_iter(path.windows(2).filter(|_| random.random_ratio(1, 4))))
            }
            _ => {
                keys["labels"] = table(&|it| json!(letter(it)));
                keys["spells"] = json!(
                    String::from_iter(path.iter().take(3).map(|&it| letter(it))) + &"?"[..slip]
                );
            }
        }
    }
    parse(&keys.to_string())
}

fn brute_force(puzzle: &Puzzle) -> BTreeSet<Vec<Square>> {
    let (mut paths, lengths) = (BTreeSet::new(), tour(puzzle).lengths());
    each_path(tour(puzzle), *lengths.end(), &mut |path| {
        if lengths.contains(&path.len()) && verify(puzzle, &path.to_vec().into()).is_ok() {
            paths.insert(path.to_vec());
        }
    });
    paths
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_verifier_knows_the_same_steps_as_the_search(seed in any::<u64>()) {
        let board = parse(&any_board(&mut ChaCha8Rng::seed_from_u64(seed)).to_string());
        let mut clues = PathClues::default();
        clues.length = Some(Length::Between(2, 2));
        let pair = Puzzle::new("", tour(&board).clone().with_clues(clues).unwrap());
        let (all, edges) = (squares(tour(&board)), tour(&board).edges());
        for (&a, &b) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
            assert_eq!(verify(&pair, &vec![a, b].into()).is_ok(), edges.contains(&[a.min(b), a.max(b)]), "{pair}");
        }
    }

    #[test]
    fn every_search_finds_what_brute_force_finds(seed in any::<u64>(), threads in 1..4usize, depth in 0..4usize, budget in 1..40u64) {
        let puzzle = any_puzzle(seed);
        let (paths, mut cut_up) = (brute_force(&puzzle), settings(Strategy::Fast, threads, Some(depth)));
        cut_up.engine.node_budget = Budget::Nodes(budget);
        let path = |solution| if let Solution::Numbering(it) = solution { it.path } else { panic!() };
        for settings in [cut_up, settings(Strategy::Reference, threads, Some(depth))] {
            let report = solve(&puzzle, Some(usize::MAX), &settings).unwrap();
            assert_eq!(report.solutions().map(path).collect::<BTreeSet<_>>(), paths, "{puzzle}");
            assert_eq!([report.count(), count(&puzzle, &settings).unwrap().count()], [paths.len() as u128; 2], "{puzzle}");
            for search in report.groups() {
                assert_eq!(search.count, paths.iter().filter(|it| Some(it.len()) == search.key.value()).count() as u128);
            }
        }
        let mut by_frontier = fast();
        by_frontier.method = Method::Frontier;
        if let Ok(report) = count(&puzzle, &by_frontier) {
            assert_eq!(report.count(), paths.len() as u128, "{puzzle}");
        }

        let steps = |path: &Vec<Square>| -> BTreeSet<_> {
            let closing = path.first().filter(|_| tour(&puzzle).is_closed() || path.len() == 1);
            path.iter().zip(path[1..].iter().chain(closing)).map(|(&a, &b)| [a.min(b), a.max(b)]).collect()
        };
        let mut by_steps = fast();
        by_steps.up_to = Some(UpTo::Numbering);
        assert_eq!(count(&puzzle, &by_steps).unwrap().count(), paths.iter().map(steps).collect::<BTreeSet<_>>().len() as u128, "{puzzle}");
    }

    #[test]
    fn every_key_reads_back_as_it_was_written(seed in any::<u64>()) {
        let puzzle = any_puzzle(seed);
        assert_eq!([parse(&puzzle.to_string()), parse(&to_json(&puzzle))], [puzzle.clone(), puzzle]);
    }
}

fn counted(text: &str, up_to: Option<UpTo>) -> u128 {
    let mut settings = fast();
    settings.up_to = up_to;
    count(&parse(text), &settings).unwrap().count().to_u128().unwrap()
}

#[test]
fn each_board_has_its_own_turns_and_reflections() {
    // A loop of the flower takes in its middle between two of the six petals.
    let flower = "kind = 'hex'\nclosed = true\ngrid = [' . .', '. . .', ' . .']";
    assert_eq!([UpTo::Numbering, UpTo::Symmetry].map(|it| counted(flower, Some(it))), [6, 1]);
    // A ring looks the same from each of its squares, until a wall cuts it.
    let ring = "kind = 'numbrix'\nwrap = 'columns'\ngrid = '. . . . .'";
    assert_eq!([None, Some(UpTo::Symmetry)].map(|it| counted(ring, it)), [10, 1]);
    assert_eq!(counted(&format!("{ring}\nwalls = [[[0, 0], [0, 1]]]"), None), 2);
    // OEIS A066037 and A159344: the cube has 6 Hamiltonian cycles, all alike.
    let mut hints = knightsweep::format::Hints::default();
    (hints.kind, hints.closed) = (Some("numbrix".into()), true);
    let cube = hints.empty_box([2; 3].into()).unwrap().to_string();
    assert_eq!([UpTo::Numbering, UpTo::Symmetry].map(|it| counted(&cube, Some(it))), [6, 1]);
}

#[test]
fn an_odd_torus_has_no_two_colours() {
    let board = "kind = 'numbrix'\nclosed = true\ngrid = ['. . .', '. . .', '. . .']";
    // OEIS A222199: 48 cycles, each with 18 numberings.
    assert_eq!(
        [board, &format!("{board}\nwrap = 'both'")].map(|it| counted(it, None)),
        [0, 48 * 18]
    );
}

#[test]
fn arithmetic_rules_out_lengths_and_says_why() {
    let board = "kind = 'hidato'\nlength = 'any'\ngrid = ['. . .', '. . .', '. . .']";
    let report = count(&parse(&format!("{board}\nrow_sums = 'equal'")), &fast()).unwrap();
    let lengths = report.groups();
    let ruled_out = lengths.iter().filter(|it| it.status == Status::RuledOut && it.nodes == 0);
    assert_eq!(Vec::from_iter(ruled_out.filter_map(|it| it.key.value())), [1, 4, 7]);
    assert!(lengths[3].reason.as_ref().unwrap().contains("3 to divide"));

    let report =
        solve(&parse(&format!("{board}\nrow_sums = [1, 2, 4]")), Some(2), &fast()).unwrap();
    assert_eq!(report.reason(), Some("the row sums add up to 7, which is not 1 + … + N"));
}

#[test]
fn the_report_has_the_statistics_of_a_search_that_learns() {
    let report = |strategy| {
        let report = solve(&config("zip-6x6"), Some(2), &settings(strategy, 1, None)).unwrap();
        serde_json::to_value(report).unwrap()
    };
    let learning = report(Strategy::Fast);
    let figure = |key: &str| learning["statistics"][key].as_u64().unwrap();
    assert!(figure("conflicts") <= figure("learnt_literals"));
    assert!(figure("conflicts") < learning["nodes"].as_u64().unwrap());
    assert!(figure("decisions") < figure("propagations"));
    assert_eq!(report(Strategy::Reference).get("statistics"), None);
}
