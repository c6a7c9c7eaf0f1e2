//! The setter's tools, and pictures.

use std::ops::ControlFlow;

use knightsweep::Strategy;
use knightsweep::board::Shape;
use knightsweep::puzzle::{Puzzle, Step, Tour};
use knightsweep::render::{Options, View, svg};
use knightsweep::setter::{Board, Request, SetterError, clues, generate};

use crate::support::{config, fast, settings};

fn made(board: &Board, threads: usize) -> Result<Vec<Puzzle>, SetterError> {
    let (mut request, mut puzzles) = (Request::new(board.clone()), Vec::new());
    request.count = 4;
    generate(&request, &settings(Strategy::Fast, threads, None), |puzzle| {
        puzzles.push(puzzle);
        ControlFlow::Continue(())
    })?;
    Ok(puzzles)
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
fn pictures_keep_names_as_text_and_blank_ones_give_nothing_away() {
    let puzzle = Puzzle::new("<script>a & b\u{1}", config("knight-moves-7").rules);
    let solution = knightsweep::solve(&puzzle, Some(1), &fast()).unwrap().solutions().next();
    for (solution, view) in [
        (solution.as_ref(), View::Board),
        (solution.as_ref(), View::Isometric),
        (None, View::Board),
    ] {
        let mut options = Options::default();
        options.view = view;
        let picture = svg(&puzzle, solution, &options);
        let document = roxmltree::Document::parse(&picture).unwrap();
        let words: String = document.descendants().filter_map(|node| node.text()).collect();
        assert!(words.contains("<script>a & b"));
        assert_eq!(words.contains("33,609"), solution.is_some());
    }
}
