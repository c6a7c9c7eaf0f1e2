//! The setter's tools.

use std::ops::ControlFlow;

use knightsweep::board::{Shape, Square};
use knightsweep::explain::{Grade, grade};
use knightsweep::puzzle::{Cell, Puzzle, Rules, Schedule, Solution, Step, Tour, Towers};
use knightsweep::setter::{Board, Layout, Request, SetterError, clues, generate};
use knightsweep::{Strategy, solve};

use crate::paths;
use crate::support::{config, fast, settings};

fn made(board: &Board, threads: usize) -> Result<Vec<Puzzle>, SetterError> {
    made_with(board.clone(), threads, |request| request.count = 4)
}

fn made_with(
    board: Board,
    threads: usize,
    wish: impl Fn(&mut Request),
) -> Result<Vec<Puzzle>, SetterError> {
    let (mut request, mut puzzles) = (Request::new(board), Vec::new());
    wish(&mut request);
    generate(&request, &settings(Strategy::Fast, threads, None), |puzzle| {
        puzzles.push(puzzle);
        ControlFlow::Continue(())
    })?;
    Ok(puzzles)
}

/// A puzzle that is the same on any threads, and the squares of the one solution that the
/// reference finds.
fn one(board: Board, wish: impl Fn(&mut Request)) -> (Puzzle, Vec<Square>) {
    let puzzle = made_with(board.clone(), 1, &wish).unwrap().remove(0);
    assert_eq!(made_with(board, 3, wish).unwrap()[0], puzzle);
    let report = solve(&puzzle, Some(2), &settings(Strategy::Reference, 1, None)).unwrap();
    match &Vec::from_iter(report.solutions())[..] {
        [Solution::Numbering(it)] => (puzzle, it.path.clone()),
        [Solution::Route(it)] => (puzzle, it.squares.clone()),
        _ => panic!("not unique: {puzzle}"),
    }
}

fn towers(puzzle: &Puzzle) -> &Towers {
    let Rules::Towers(towers) = &puzzle.rules else { panic!("not a tower puzzle") };
    towers
}

fn tour(step: Step, closed: bool, side: u16) -> Board {
    Board::Tour(Tour::empty(step, closed, Shape::new(side, side)).unwrap())
}

#[test]
fn only_528_is_spare_on_the_flagship() {
    let spare =
        clues(&config("knight-moves-7"), &fast()).unwrap().into_iter().filter(|clue| !clue.needed);
    assert_eq!(spare.map(|clue| clue.value).collect::<Vec<_>>(), [Some(528)]);
}

#[test]
fn generated_puzzles_are_unique_minimal_and_the_same_on_any_threads() {
    for board in [
        tour(Step::Numbrix, false, 5),
        tour(Step::Hidato, true, 4),
        tour(Step::Knight, false, 5),
        Board::Towers(Shape::new(5, 5)),
    ] {
        let puzzles = made(&board, 1).unwrap();
        assert_eq!((puzzles.len(), &puzzles), (4, &made(&board, 3).unwrap()));
        for puzzle in puzzles {
            assert!(
                clues(&puzzle, &settings(Strategy::Reference, 1, None))
                    .unwrap()
                    .iter()
                    .all(|clue| clue.needed),
                "{puzzle}"
            );
        }
    }
}

#[test]
fn an_impossible_request_is_refused() {
    assert!(made(&tour(Step::Knight, true, 5), 1).unwrap_err().to_string().contains("colour"));
}

#[test]
fn a_tour_has_the_grade_the_ends_and_the_symmetry_asked_for() {
    for (wanted, layout) in [
        (Grade::Easy, Layout::Mirror),
        (Grade::Medium, Layout::HalfTurn),
        (Grade::Hard, Layout::HalfTurn),
    ] {
        let (puzzle, path) = one(tour(Step::Hidato, false, 6), |request| {
            (request.grade, request.ends, request.layout) = (Some(wanted), true, layout.clone());
        });
        let is_given = |square| paths::tour(&puzzle).cell(square) != Cell::Empty;
        assert_eq!(grade(paths::tour(&puzzle)), wanted);
        assert!(is_given(path[0]) && is_given(path[35]));
        for Square { row, column } in path {
            let image =
                Square::new(if layout == Layout::Mirror { row } else { 5 - row }, 5 - column);
            assert_eq!(is_given(Square::new(row, column)), is_given(image), "{puzzle}");
        }
    }
}

#[test]
fn givens_stand_on_a_pattern() {
    let is_marked =
        |at: &Square| (at.row | at.column).is_multiple_of(2) && *at != Square::new(2, 2);
    let pattern: Vec<_> = Shape::new(5, 5).squares().filter(is_marked).collect();
    let (puzzle, _) =
        one(tour(Step::Numbrix, false, 5), |it| it.layout = Layout::Pattern(pattern.clone()));
    assert_eq!(Vec::from_iter(puzzle.clues().into_iter().map(|(at, _)| at)), pattern);
}

#[test]
fn a_tower_puzzle_may_be_in_the_flagships_style() {
    let flagship = config("knight-moves-7");
    let (puzzle, route) =
        one(Board::TowersLike(towers(&flagship).clone()), |it| it.erased = Some(0));
    let layout = |it: &Towers| (it.regions().to_vec(), it.start(), it.schedule(), it.erased());
    assert_eq!(layout(towers(&puzzle)), layout(towers(&flagship)));
    assert!(route.len() > 40 && puzzle.clues() != flagship.clues());

    let (large, route) = one(Board::Towers(Shape::new(10, 10)), |request| {
        (request.erased, request.schedule) = (Some(1), Some(Schedule::new(2, 30)));
    });
    assert_eq!((towers(&large).erased(), towers(&large).schedule()), (1, Schedule::new(2, 30)));
    assert!(route.len() > 60);
}

#[test]
fn the_setters_own_solution_is_the_one_that_is_hidden() {
    for (board, erased) in
        [(tour(Step::Knight, false, 5), None), (Board::Towers(Shape::new(6, 6)), Some(0))]
    {
        let (_, own) = one(board.clone(), |request| request.erased = erased);
        let (_, hidden) = one(board, |request| {
            (request.erased, request.seed, request.solution) = (erased, 9, Some(own.clone()));
        });
        assert_eq!(hidden, own);
    }
}

#[test]
fn a_request_that_cannot_be_met_ends_with_the_reason() {
    let reason = |board, wish: fn(&mut Request)| made_with(board, 2, wish).unwrap_err().to_string();
    assert!(
        reason(tour(Step::Numbrix, false, 2), |it| it.grade = Some(Grade::Hard)).contains("easier")
    );
    assert!(
        reason(Board::Towers(Shape::new(4, 4)), |it| it.erased = Some(20)).contains("20 times")
    );
    let stray = |it: &mut Request| it.solution = Some(Shape::new(3, 3).squares().collect());
    assert!(reason(tour(Step::Numbrix, false, 3), stray).contains("no solution"));
}
