//! Finds what all of a puzzle's solutions share (its backbone), and where they first differ.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::board::Square;
use crate::engine::{self, Context, Problem, Subproblem, Tuning};
use crate::puzzle::{Cell, Numbering, Puzzle, Rules, Solution, Step, Tour};
use crate::solve::TimeLimit;
use crate::solvers::tours::instance::{Fact, Path};
use crate::solvers::tours::{self, Goal, Search};
use crate::{Error, Report, check};

/// A tower puzzle's solutions are compared only if there are fewer than this.
const MAX_ROUTES: usize = 100_000;
/// A sample of a tour's solutions shows most squares to vary. Each other gets a search of its own.
const SAMPLED_TOURS: usize = 16;

/// What every solution has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Settled {
    /// A tour's rows, with 0 where the solutions differ and -1 for a hole.
    Grid(Vec<Vec<i32>>),
    /// The square of each move of a tower puzzle, from the start to the last that is settled.
    Moves(Vec<Option<Square>>),
}

/// The first number of a tour, or move of a tower puzzle, that is not settled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fork {
    /// The number or the move.
    pub at: usize,
    /// Some squares that solutions have for it.
    pub squares: Vec<Square>,
}

/// The solutions seen so far, as the squares that each position on the path has had.
#[derive(Default)]
struct Seen {
    squares: Vec<BTreeSet<Square>>,
    shortest: Option<usize>,
}

impl Seen {
    fn add(&mut self, path: &[Square]) {
        self.squares.resize(self.squares.len().max(path.len()), BTreeSet::new());
        self.squares.iter_mut().zip(path).for_each(|(seen, &square)| seen.extend([square]));
        self.shortest = Some(self.shortest.map_or(path.len(), |it| it.min(path.len())));
    }

    fn shared(&self, position: usize) -> Option<Square> {
        let squares = &self.squares[position];
        squares.first().copied().filter(|_| squares.len() == 1 && Some(position) < self.shortest)
    }

    /// `first` is what position 0 is called.
    fn fork(&self, first: usize) -> Option<Fork> {
        let (squares, at) = self.squares.iter().zip(first..).find(|(it, _)| it.len() > 1)?;
        Some(Fork { at, squares: squares.iter().copied().collect() })
    }
}

/// `report` has two solutions.
pub(super) fn compare(
    report: &Report,
    time_limit: &TimeLimit,
) -> Result<(Option<Settled>, Option<Fork>), Error> {
    let puzzle = report.puzzle();
    let mut seen = Seen::default();
    let is_tour = matches!(puzzle.rules, Rules::Tour(_));
    let more = time_limit.solve(puzzle, if is_tour { SAMPLED_TOURS } else { MAX_ROUTES })?;
    for solution in report.solutions().chain(more.solutions()) {
        match solution {
            Solution::Route(route) => seen.add(&route.squares),
            Solution::Numbering(numbering) => seen.add(&numbering.path),
        }
    }
    let Rules::Tour(tour) = &puzzle.rules else {
        let mut moves: Vec<_> = (0..seen.squares.len()).map(|at| seen.shared(at)).collect();
        moves.truncate(moves.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
        return Ok((more.is_exhaustive().then_some(Settled::Moves(moves)), seen.fork(0)));
    };
    let grid = grid(puzzle, tour, &mut seen, more.is_exhaustive(), time_limit)?;
    Ok((Some(Settled::Grid(grid)), seen.fork(1)))
}

/// A number is settled once a complete search finds no solution that has it elsewhere.
fn grid(
    puzzle: &Puzzle,
    tour: &Tour,
    seen: &mut Seen,
    has_seen_all: bool,
    time_limit: &TimeLimit,
) -> Result<Vec<Vec<i32>>, Error> {
    let shape = tour.shape();
    let search = tours::fast(tour, Goal::FirstFew, None);
    let mut grid: Vec<_> = tour.cells().iter().map(|&it| -i32::from(it == Cell::Hole)).collect();
    let mut facts = Vec::new();
    for (position, number) in (0..seen.squares.len()).zip(1..) {
        let Some(square) = seen.shared(position) else { continue };
        let index = shape.index(square).expect("a solution lies on the board");
        let is_given = tour.cell(square) == Cell::Given(number) && *tour.step() != Step::Zip;
        if !has_seen_all && !is_given {
            if time_limit.is_spent() {
                continue;
            }
            let facts_of_rival = [&facts[..], &[Fact::NotAt(number, square)]].concat();
            let other: Search = Box::new(Restricted { search: &search, facts: facts_of_rival });
            let outcome = engine::solve(&*other, Some(1), &time_limit.settings().engine)?;
            time_limit.note(outcome.stopped);
            for path in &outcome.solutions {
                check::verify(puzzle, &Solution::Numbering(Numbering::new(path.to_vec())).into())?;
                seen.add(path);
            }
            if !outcome.is_exhaustive() || !outcome.solutions.is_empty() {
                continue;
            }
            facts.push(Fact::At(number, square));
        }
        grid[index] = number.into();
    }
    Ok(grid.chunks(shape.columns.into()).map(<[_]>::to_vec).collect())
}

/// The solutions of a search that agree with some facts.
struct Restricted<'a> {
    search: &'a Search<'a>,
    facts: Vec<Fact>,
}

impl Problem for Restricted<'_> {
    type Fact = Fact;
    type Solution = Path;

    fn identity(&self) -> String {
        format!("{}{:?}", self.search.identity(), self.facts)
    }

    fn roots(&self) -> Vec<Subproblem<Fact>> {
        let mut roots = self.search.roots();
        roots.iter_mut().for_each(|root| root.facts.extend(&self.facts));
        roots
    }

    fn groups(&self) -> Vec<String> {
        self.search.groups()
    }

    fn run(&self, facts: &[Fact], cx: &mut Context<Fact, Path>) {
        self.search.run(facts, cx);
    }

    fn tuning(&self) -> Tuning {
        self.search.tuning()
    }
}
