//! The fast search against the reference, on random puzzles. Reports verify their own solutions,
//! so what is left to show is that none is lost or listed twice.

use knightsweep::board::{Leap, Shape, Square};
use knightsweep::engine::Budget;
use knightsweep::puzzle::{Cell, Clue, Puzzle, Schedule, Solution, Step, Tour, Towers};
use knightsweep::{Settings, Strategy as Search, count, solve};
use proptest::prelude::*;

use crate::support::{board, config, fast, parse, seeded, settings};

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
/// added, which makes the grid too large for the bitboard kernel and so brings in the learner.
pub fn any_tour() -> impl Strategy<Value = Puzzle> {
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

/// A puzzle made from a random route, which climbs often so that scores repeat and fall. Some of
/// its clues are smudged or erased. Also returns the route.
pub fn any_towers() -> impl Strategy<Value = (Puzzle, Vec<Square>)> {
    let dice = proptest::collection::vec(0..840usize, 64);
    (4..6u16, 1..3usize, 0..4usize, 1..4usize, 4..15usize, dice).prop_filter_map(
        "stuck",
        |(columns, every, early, gap, moves, dice)| {
            let (shape, mut dice) = (Shape::new(4, columns), dice.into_iter().cycle());
            let mut roll = |sides: usize| dice.next().unwrap() % sides;
            let mut walk = vec![(shape.squares().nth(roll(shape.area()))?, roll(2) == 0, 0u32)];
            for number in 1..=moves as u32 {
                let &(from, high, score) = walk.last()?;
                let land =
                    |to: Square| match (from.row.abs_diff(to.row), from.column.abs_diff(to.column))
                    {
                        (1, 2) | (2, 1) => Some((to, high, score + number)),
                        (0, 2) | (2, 0) if high => {
                            score.is_multiple_of(number).then_some((to, false, score / number))
                        }
                        (0, 2) | (2, 0) => Some((to, true, score * number)),
                        _ => None,
                    };
                let options: Vec<_> = shape
                    .squares()
                    .filter(|to| walk.iter().all(|step| step.0 != *to))
                    .filter_map(land)
                    .collect();
                walk.push(*options.get(roll(options.len().max(1)))?);
            }
            walk.truncate(walk.iter().rposition(|step| step.1)? + 1);
            let towers: Vec<_> = walk.iter().filter(|step| step.1).map(|step| step.0).collect();
            let region = |square| {
                towers
                    .iter()
                    .position(|&tower| tower == square)
                    .unwrap_or_else(|| roll(towers.len()))
                    .to_string()
            };
            let labels: Vec<_> = shape.squares().map(region).collect();

            let (until, mut clues, mut erased) =
                (every * early, vec![Clue::Blank; shape.area()], 0);
            for at in (every..=until)
                .step_by(every)
                .chain((until..walk.len()).step_by(every + gap).skip(1))
            {
                let &(square, _, score) = walk.get(at)?;
                match roll(5) {
                    0 => erased += 1,
                    1 => clues[shape.index(square)?] = Clue::Unknown,
                    _ => clues[shape.index(square)?] = Clue::Score(score),
                }
            }
            let labels: Vec<_> = labels.chunks(columns.into()).map(<[_]>::to_vec).collect();
            let clues: Vec<_> = clues.chunks(columns.into()).map(<[_]>::to_vec).collect();
            let rules =
                Towers::new(&labels, &clues, walk[0].0, Schedule::new(every, until), erased)
                    .ok()?;
            Some((Puzzle::new("random", rules), walk.into_iter().map(|step| step.0).collect()))
        },
    )
}

proptest! {
    #![proptest_config(seeded(160))]
    #[test]
    fn tours_agree(puzzle in any_tour(), how in any_settings()) {
        assert_agreement(&puzzle, how);
    }
}

proptest! {
    #![proptest_config(seeded(100))]
    #[test]
    fn towers_agree((puzzle, planted) in any_towers(), how in any_settings()) {
        let report = solve(&puzzle, None, &fast()).unwrap();
        assert!(report.solutions().any(|found| matches!(found, Solution::Route(route) if route.squares == planted)), "{puzzle}");
        assert_agreement(&puzzle, how);
    }
}

#[test]
fn the_most_threads_and_the_deepest_split_agree() {
    for puzzle in [config("knight-moves-7"), board(Step::Knight, "4x5", false)] {
        assert_agreement(&puzzle, (256, Some(1000), Budget::Auto));
    }
}

/// The last write is a move down straight after one up, which lowers a score as far as it can go.
#[test]
fn a_score_that_only_just_comes_down_is_kept() {
    let puzzle = parse(
        "regions = ['AAAAA', 'BBBBB', 'BBBBB', 'CCCCC']
         clues = ['0 . . . .', '. 4 . . .', '. . . . .', '. . . . .']
         start = [0, 0]
         schedule = { every = 5, until = 5 }",
    );
    assert!(count(&puzzle, &fast()).unwrap().count() > 0);
    assert_agreement(&puzzle, (1, None, Budget::Auto));
}

#[test]
fn given_ends_that_do_not_meet_close_no_tour() {
    let puzzle = parse("kind = 'numbrix'\nclosed = true\ngrid = ['1 . .', '. . 6']");
    assert_agreement(&puzzle, (1, None, Budget::Auto));
}
