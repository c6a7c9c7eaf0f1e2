//! Explanations against the solutions that the reference lists.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::Duration;

use knightsweep::board::{Shape, Square};
use knightsweep::engine::{Stopped, Verdict};
use knightsweep::explain::{Explanation, Grade, Options, Settled, explain, grade, grade_up_to};
use knightsweep::puzzle::{Cell, Puzzle, Solution, Step, Tour};
use knightsweep::setter::{Board, Request, generate};
use knightsweep::{Strategy, solve};
use proptest::prelude::*;

use crate::agreement::{any_tour, any_towers};
use crate::commands::run;
use crate::paths::{any_puzzle, tour};
use crate::support::{config, fast, parse, seeded, settings, text};

/// Puzzles with more solutions take too long to list.
const MANY: usize = 1000;

const NEEDS_A_SEARCH: &str = "kind = 'knight'
grid = '''
    64  .  .  .  .  .  .  .
     .  .  .  .  . 22  .  .
     .  .  .  7  .  .  .  .
    35  .  .  .  .  .  . 50
     .  .  . 39  .  .  .  .
     .  .  .  .  .  .  .  .
     .  . 30  . 52  .  .  .
     .  .  .  . 59 16  . 54'''";

fn explained(puzzle: &Puzzle, threads: usize) -> Explanation {
    explain(puzzle, &Options::default(), &settings(Strategy::Fast, threads, None)).unwrap()
}

fn solutions(puzzle: &Puzzle, limit: usize) -> Vec<Solution> {
    solve(puzzle, Some(limit), &settings(Strategy::Reference, 1, None))
        .unwrap()
        .solutions()
        .collect()
}

fn squares(solution: Solution) -> Vec<Square> {
    match solution {
        Solution::Numbering(numbering) => numbering.path,
        Solution::Route(route) => route.squares,
        _ => unreachable!(),
    }
}

/// The steps fill in the solution. A debug build also checks the marks after each of them.
fn assert_solved(puzzle: &Puzzle, path: &[Square], explanation: &Explanation) {
    let steps = explanation.steps.as_ref().unwrap();
    let placed: Vec<_> = steps.iter().filter_map(|step| step.number.zip(step.square)).collect();
    let is_given = |&(number, square): &(u16, Square)| match tour(puzzle).step() {
        Step::Zip => [1, path.len()].contains(&number.into()) && !puzzle.clues().is_empty(),
        _ => tour(puzzle).cell(square) != Cell::Empty,
    };
    let missing: BTreeSet<_> = (1..).zip(path.iter().copied()).filter(|it| !is_given(it)).collect();
    assert!(placed.len() == missing.len() && missing == BTreeSet::from_iter(placed), "{puzzle}");
    assert!(steps.iter().all(|step| step.text.ends_with('.')), "{puzzle}");
    let floor = if tour(puzzle).lengths().count() > 1 { Grade::Search } else { Grade::Easy };
    let hardest = steps.iter().map(|step| step.grade).fold(floor, Grade::max);
    assert_eq!((explanation.grade, grade(tour(puzzle))), (Some(hardest), hardest), "{puzzle}");
}

fn assert_suspects(puzzle: &Puzzle, explanation: &Explanation) {
    let frees = |&square: &Square| {
        let variant = puzzle.blurring(square).unwrap_or_else(|| puzzle.erasing(&[square]));
        !solutions(&variant, 1).is_empty()
    };
    let expected = puzzle.clues().into_iter().map(|(square, _)| square).filter(frees);
    let suspects = explanation.suspects.as_ref().unwrap();
    assert!(suspects.iter().map(|suspect| suspect.square).eq(expected), "{puzzle}");
    assert!(suspects.iter().all(|it| !it.fits.contains(&it.value.into())));
}

/// The square of each position, if all the paths agree on it.
fn shared(paths: &[Vec<Square>]) -> Vec<Option<Square>> {
    let agreed =
        |(at, square)| paths.iter().all(|it| it.get(at) == Some(square)).then_some(*square);
    paths[0].iter().enumerate().map(agreed).collect()
}

/// Gives the techniques of its steps.
fn assert_true(puzzle: &Puzzle, threads: usize) -> Vec<&'static str> {
    let paths: Vec<_> = solutions(puzzle, MANY).into_iter().map(squares).collect();
    if paths.len() == MANY {
        return Vec::new();
    }
    let explanation = explained(puzzle, threads);
    match (&paths[..], &explanation.settled) {
        ([], None) => assert_suspects(puzzle, &explanation),
        ([only], None) => assert_solved(puzzle, only, &explanation),
        ([_, _, ..], Some(Settled::Grid(rows))) => {
            let (shape, numbers) = (puzzle.shape(), rows.concat());
            let place = |number| shape.squares().zip(&numbers).find(|it| *it.1 == number);
            let settled = (1..=paths[0].len() as i32).map(|number| Some(place(number)?.0));
            assert_eq!(Vec::from_iter(settled), shared(&paths), "{puzzle}");
            assert_eq!(grade(tour(puzzle)), Grade::Search, "{puzzle}");
        }
        _ => panic!("the wrong kind of explanation of {puzzle}"),
    }
    explanation.steps.iter().flatten().map(|step| step.technique).collect()
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn any_tour_is_explained_truly(puzzle in any_tour(), threads in 1..4usize) {
        assert_true(&puzzle, threads);
    }

    #[test]
    fn a_k_is_given_a_route_exactly_if_it_has_one((puzzle, _) in any_towers(), threads in 1..4usize) {
        let all = solutions(&puzzle, MANY);
        prop_assume!(all.len() < MANY);
        let explanation = explained(&puzzle, threads);
        for interval in explanation.intervals.unwrap() {
            let works = all.iter().any(|it| matches!(it, Solution::Route(it) if it.k == interval.k));
            prop_assert_eq!(interval.why.contains("route works"), works, "{}", puzzle);
        }
        if all.len() > 1 {
            let Some(Settled::Moves(mut moves)) = explanation.settled else { panic!("{puzzle}") };
            let expected = shared(&Vec::from_iter(all.into_iter().map(squares)));
            moves.resize(expected.len(), None);
            prop_assert_eq!(moves, expected);
        }
    }
}

#[test]
fn no_step_of_any_technique_contradicts_the_solution() {
    let mut techniques = BTreeSet::new();
    let mut check = |puzzle: Puzzle| {
        let explanation = explained(&puzzle, 1);
        let solution = solve(&puzzle, Some(1), &fast()).unwrap().solutions().next().unwrap();
        assert_solved(&puzzle, &squares(solution), &explanation);
        for hardest in [Grade::Easy, Grade::Medium] {
            let expected = explanation.grade.filter(|&grade| grade <= hardest);
            assert_eq!(grade_up_to(tour(&puzzle), hardest), expected);
        }
        techniques.extend(explanation.steps.unwrap().iter().map(|step| step.technique));
        ControlFlow::Continue(())
    };
    for (step, closed, side, count) in [
        (Step::Hidato, false, 7, 40),
        (Step::Hidato, true, 6, 10),
        (Step::Numbrix, false, 7, 10),
        (Step::Numbrix, true, 6, 10),
        (Step::Knight, false, 6, 4),
        (Step::Knight, true, 6, 4),
    ] {
        let board = Tour::empty(step, closed, Shape::new(side, side)).unwrap();
        let mut request = Request::new(Board::Tour(board));
        request.count = count;
        generate(&request, &fast(), &mut check).unwrap();
    }
    let _ = check(parse(NEEDS_A_SEARCH));
    techniques.extend((0..1500).flat_map(|seed| assert_true(&any_puzzle(seed), 1)));
    let page = text("docs/explaining.md");
    let documented = page.lines().filter_map(|line| {
        let [_, name, grade, ..] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            return None;
        };
        ["easy", "medium", "hard", "search"].contains(&grade).then(|| name.trim_matches('`'))
    });
    assert_eq!(techniques, documented.collect());
}

#[test]
fn each_k_of_the_flagship_has_a_reason_and_its_typo_is_found() {
    let intervals = explained(&config("knight-moves-7"), 2).intervals.unwrap();
    let by_hand = "From 88 on the ground, moves 19 to 22 can only give 170, or overshoot 1100";
    assert!(intervals[0].why.contains(by_hand), "{}", intervals[0].why);
    assert_eq!(intervals[3].legs[0].arithmetic, "0 + 1 + 2 ÷ 3 = 1");

    let typo = parse(&text("configs/knight-moves-7.toml").replace("449", "448"));
    let suspects = explained(&typo, 2).suspects.unwrap();
    let found: Vec<_> = suspects.iter().map(|it| (it.square, it.value, &it.fits[..])).collect();
    assert_eq!(found, [(Square::new(4, 1), 448, &[449][..])]);
}

#[test]
fn a_hint_gives_the_mistakes_or_one_number() {
    let puzzle = config("hidato-10x10");
    let Some(Solution::Numbering(solution)) =
        solve(&puzzle, Some(1), &fast()).unwrap().solutions().next()
    else {
        panic!("no solution")
    };
    let hint = |cells: &[Cell]| {
        let mut options = Options::default();
        options.filled = Some(cells.to_vec());
        explain(&puzzle, &options, &fast()).unwrap()
    };
    let mut cells = tour(&puzzle).cells().to_vec();
    while cells.contains(&Cell::Empty) {
        let steps = hint(&cells).steps.unwrap();
        let (last, earlier) = steps.split_last().unwrap();
        assert!(earlier.iter().all(|step| step.number.is_none()));
        let cell = &mut cells[puzzle.shape().index(last.square.unwrap()).unwrap()];
        assert_eq!(std::mem::replace(cell, Cell::Given(last.number.unwrap())), Cell::Empty);
    }
    assert_eq!(cells, solution.cells(tour(&puzzle)));
    cells.swap(0, 11);
    let marked = hint(&cells);
    assert_eq!((marked.wrong, marked.steps), (Some(vec![[0, 0].into(), [1, 1].into()]), None));
}

#[test]
fn an_explanation_that_is_cut_short_says_so() {
    let mut hurried = fast();
    hurried.engine.time_limit = Some(Duration::ZERO);
    let explanation = explain(&config("knight-hard-12x12"), &Options::default(), &hurried).unwrap();
    assert_eq!(explanation.stopped, Some(Stopped::TimeLimit));
    assert_eq!((explanation.verdict, explanation.grade), (Verdict::Unknown, None));
}

#[test]
fn the_command_exits_as_solve_does_and_reads_any_half_done_copy() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("puzzle.txt");
    std::fs::write(&file, "1 . .\n. . 4\n. . 9").unwrap();
    let hint = &format!("explain '{}' --kind numbrix --filled -", file.display())[..];
    for (arguments, input, status, words) in [
        ("explain - --kind numbrix", "1 . .\n. . 5\n. . 9", 1, "[1, 2]     5"),
        ("solve - --kind numbrix", "1 . .\n. . 5\n. . 9", 1, "knightsweep explain"),
        ("explain - --kind hidato", "1 .\n. 4", 0, "They part at 2"),
        ("explain - --kind numbrix --letters", "A .\nD .", 0, "B goes on [0, 1]"),
        ("explain - --kind numbrix -q", "1 .\n4 .\n\n1 4\n. 2", 1, "easy"),
        ("explain --example knight-moves-7 --filled -", "", 2, "for tours"),
        (hint, "1 2 3\n. . 4\n. . 9", 0, "so far is right"),
        (hint, "1 2 3\n6 5 4\n7 0 9", 0, "so far is right"),
        (hint, "1,2,2\n,,4\n77,,9", 0, "[0, 2] and [2, 0] are wrong"),
        (hint, r#"{"rows": [[1, 0, 0], [2, 0, 4], [0, 0, 9]]}"#, 0, "[1, 0] is wrong"),
        (hint, "1 2 3\n6 5 4\n7 8 9", 0, "finished"),
        (hint, "1 .\n. 4", 2, "the puzzle is 3x3"),
    ] {
        let (got, said) = run(arguments, input);
        assert!(got == status && said.contains(words), "{arguments} on {input}: {got}: {said}");
    }
}
