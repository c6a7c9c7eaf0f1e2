//! The verifier, on claims that it must reject.

use knightsweep::board::Square;
use knightsweep::check::verify;
use knightsweep::format::Hints;
use knightsweep::puzzle::{Puzzle, Solution};

use crate::readers::claims;
use crate::support::{config, fast, parse, text};

fn verdict(puzzle: &Puzzle, typed: &str) -> String {
    let claims = claims(typed.as_bytes(), puzzle, &Hints::default()).unwrap();
    verify(puzzle, &claims[0])
        .map_or_else(|violation| violation.to_string(), |_| "valid".to_owned())
}

fn flagship_route() -> Vec<Square> {
    let report = knightsweep::solve(&config("knight-moves-7"), Some(1), &fast()).unwrap();
    let Some(Solution::Route(route)) = report.solutions().next() else { panic!("no route") };
    route.squares
}

#[test]
fn a_route_may_be_typed_in_several_ways() {
    let spellings: [fn(&Square) -> String; 3] = [
        |at| format!("{},{} ", at.row, at.column),
        |at| format!("({}, {}) -> ", at.row, at.column),
        |at| format!("{}{}\n", char::from(b'a' + at.column as u8), 8 - at.row),
    ];
    for spell in spellings {
        assert_eq!(
            verdict(
                &config("knight-moves-7"),
                &flagship_route().iter().map(spell).collect::<String>()
            ),
            "valid"
        );
    }
}

#[test]
fn a_wrong_route_gets_the_rule_and_the_move() {
    let (route, flagship) = (flagship_route(), text("configs/knight-moves-7.toml"));
    let fault = |puzzle: &str, squares: &[Square]| {
        verify(&parse(puzzle), &squares.to_vec().into()).unwrap_err().to_string()
    };
    let flipped: Vec<_> = route.iter().map(|at| Square::new(7 - at.row, at.column)).collect();
    let cases = [
        (fault(&flagship, &route[..54]), "move 53, but the tower of region B is still unvisited"),
        (fault(&flagship, &flipped), "with row 0 at the top"),
        (
            fault(&flagship, &[&route[..], &[Square::new(0, 6)]].concat()),
            "move 55: the knight has visited every tower",
        ),
        (fault(&flagship, &[route[0], route[1], route[0]]), "move 2: [7, 0] is visited twice"),
        (fault(&flagship, &[route[0], route[2]]), "neither a knight's move"),
        (fault(&flagship.replace("528", "529"), &route), "move 12: the knight writes 528"),
        (fault(&flagship.replace("A A A A A B", "A A A D A B"), &route), "two towers"),
    ];
    for (message, words) in cases {
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn any_valid_grid_passes_and_no_other() {
    let puzzle =
        |closed| parse(&format!("kind = 'numbrix'\nclosed = {closed}\ngrid = ['1 . .', '. . .']"));
    let cases = [
        (false, "1 2 3\n6 5 4", "valid"),
        (false, "1 4 5\n2 3 6", "valid"),
        (true, "1 4 5\n2 3 6", "not closed"),
        (false, "1 2 3\n4 5 6", "not a step"),
        (false, "6 5 4\n1 2 3", "is given"),
        (false, "1 2 3\n5 5 4", "twice"),
        (false, "1 2 3\n. 5 4", "no number"),
    ];
    for (closed, grid, words) in cases {
        assert!(verdict(&puzzle(closed), grid).contains(words), "{grid}");
    }
}

#[test]
fn a_printed_report_verifies_whatever_its_heading_and_statistics_say() {
    for name in ["numbrix-6x6", "knight-sums", "towers-6x6"] {
        let released = text(&format!("tests/fixtures/printed/{name}.txt"));
        let later = released.lines().skip(1).filter(|line| !line.contains("split at depth"));
        let reworded: Vec<_> = ["Solved"].into_iter().chain(later).collect();
        for report in [&released, &reworded.join("\n")] {
            assert_eq!(verdict(&config(name), report), "valid", "{report}");
        }
    }
}
