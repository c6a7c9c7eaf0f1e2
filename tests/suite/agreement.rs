//! The fast search against the reference, on random puzzles. Reports verify their own solutions,
//! so what is left to show is that none is lost or listed twice.

use std::ops::ControlFlow;

use knightsweep::board::{Leap, Shape};
use knightsweep::engine::Budget;
use knightsweep::puzzle::{Cell, Clue, Puzzle, Rules, Solution, Step, Tour, Towers};
use knightsweep::setter::{Board, Request, generate};
use knightsweep::{Settings, Strategy as Search, count, solve};
use proptest::prelude::*;

use crate::support::{fast, seeded, settings};

fn any_settings() -> impl Strategy<Value = (usize, Option<usize>, Budget)> {
    let budget =
        prop_oneof![Just(Budget::Auto), Just(Budget::Off), (1..50u64).prop_map(Budget::Nodes)];
    (1..5usize, proptest::option::of(0..9usize), budget)
}

fn assert_agreement(puzzle: &Puzzle, (threads, depth, budget): (usize, Option<usize>, Budget)) {
    let with = |strategy, threads| {
        let mut settings = settings(strategy, threads, depth);
        settings.engine.node_budget = budget;
        settings
    };
    let all = |settings: &Settings| solve(puzzle, None, settings).unwrap();
    let plain = all(&settings(Search::Reference, 1, Some(0)));
    let (split, fast) = (all(&with(Search::Reference, threads)), all(&with(Search::Fast, threads)));
    assert!(plain.is_exhaustive() && fast.is_exhaustive());
    assert!(
        fast.solutions().eq(plain.solutions()) && split.solutions().eq(plain.solutions()),
        "{puzzle}"
    );
    assert_eq!(split.nodes(), plain.nodes(), "{puzzle}");
    assert_eq!(fast.nodes(), all(&with(Search::Fast, 1)).nodes(), "{puzzle}");
    assert_eq!(
        count(puzzle, &with(Search::Fast, threads)).unwrap().count(),
        plain.count(),
        "{puzzle}"
    );
    assert_eq!(
        solve(puzzle, Some(2), &with(Search::Fast, threads)).unwrap().verdict(),
        plain.verdict(),
        "{puzzle}"
    );
}

/// A board with holes, and givens that are mostly from one of its tours. Rows of holes can be
/// added, which makes the grid too large for the sprint and so brings in the learner.
fn any_tour() -> impl Strategy<Value = Puzzle> {
    let leaper = Step::Leaper(vec![Leap::KNIGHT, Leap::new(0, 2)]);
    let kind = proptest::sample::select(vec![
        (Step::Knight, 5, 6),
        (Step::Hidato, 3, 4),
        (Step::Numbrix, 5, 5),
        (leaper, 4, 4),
    ]);
    let dice = proptest::collection::vec(0..100u16, 30);
    (kind, 0..2usize, 0..2usize, any::<bool>(), dice, 0..12u16, 0..30u16, any::<bool>()).prop_map(
        |((step, rows, columns), shorter, narrower, closed, dice, holes, givens, is_padded)| {
            let (rows, columns) = (rows - shorter, columns - narrower);
            let mut cells: Vec<_> = (0..rows * columns)
                .map(|at| if at > 0 && dice[at] < holes { Cell::Hole } else { Cell::Empty })
                .collect();
            cells.extend(std::iter::repeat_n(Cell::Hole, if is_padded { 50 * columns } else { 0 }));
            let puzzle = |cells: &[Cell]| {
                let grid: Vec<_> = cells.chunks(columns).map(<[_]>::to_vec).collect();
                Puzzle::new("random", Tour::new(step.clone(), closed, &grid).unwrap())
            };
            let found =
                solve(&puzzle(&cells), Some(1), &settings(Search::Reference, 1, None)).unwrap();
            if let Some(Solution::Numbering(numbering)) = found.solutions().next() {
                let mut numbers = numbering.numbers(found.puzzle().shape());
                if dice[0] < 20 && numbers[1].is_some() {
                    numbers.swap(0, 1);
                }
                for at in (0..rows * columns).filter(|&at| dice[at] >= 100 - givens) {
                    cells[at] = numbers[at].map_or(Cell::Hole, Cell::Given);
                }
            }
            puzzle(&cells)
        },
    )
}

/// A generated puzzle with some clues smudged, erased or made wrong.
fn any_towers() -> impl Strategy<Value = Puzzle> {
    (
        any::<u64>(),
        proptest::sample::select(vec![(4, 5), (5, 5), (4, 6)]),
        proptest::collection::vec(0..12u8, 25),
    )
        .prop_map(|(seed, (rows, columns), dice)| {
            let (mut request, mut made) =
                (Request::new(Board::Towers(Shape::new(rows, columns))), None);
            (request.seed, request.clues) = (seed, 3);
            let keep = |puzzle: Puzzle| {
                made = Some(puzzle.rules);
                ControlFlow::Break(())
            };
            generate(&request, &fast(), keep).unwrap();
            let Some(Rules::Towers(towers)) = made else { panic!("no tower puzzle was made") };
            let (mut clues, mut erased) = (towers.clues().to_vec(), towers.erased());
            for (clue, die) in clues.iter_mut().zip(dice) {
                match (*clue, die) {
                    (Clue::Score(_), 0..=2) => *clue = Clue::Unknown,
                    (Clue::Score(_), 3..=4) => (*clue, erased) = (Clue::Blank, erased + 1),
                    (Clue::Score(score), 5) => *clue = Clue::Score(score / 2),
                    _ => {}
                }
            }
            let labels: Vec<_> = towers.regions().iter().map(ToString::to_string).collect();
            let labels: Vec<_> = labels.chunks(columns.into()).map(<[_]>::to_vec).collect();
            let clues: Vec<_> = clues.chunks(columns.into()).map(<[_]>::to_vec).collect();
            Puzzle::new(
                "random",
                Towers::new(&labels, &clues, towers.start(), towers.schedule(), erased).unwrap(),
            )
        })
}

proptest! {
    #![proptest_config(seeded(250))]
    #[test]
    fn tours_agree(puzzle in any_tour(), how in any_settings()) {
        assert_agreement(&puzzle, how);
    }
}

proptest! {
    #![proptest_config(seeded(60))]
    #[test]
    fn towers_agree(puzzle in any_towers(), how in any_settings()) {
        assert_agreement(&puzzle, how);
    }
}
