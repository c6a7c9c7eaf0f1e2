//! The direct solving techniques, one to a file. Each examines one number, square or clue, updates
//! the candidates if it can deduce something, and words its argument.

mod bottleneck;
mod dead_end;
mod detour;
mod early_loop;
mod first_seen;
mod letter;
mod link;
mod neighbour;
mod one_number;
mod one_place;
mod pair;
mod pocket;
mod routes;
mod search;
mod total;
mod way_out;
mod waypoint;

use itertools::chain;

use super::candidate_grid::{CandidateGrid, Numbers, Squares};
use super::grade::Grade;
use super::stretch::Stretch;
use super::wording::{Names, Wording};
use crate::solvers::tours::instance::{Clue, Constraint, Number, Total, Vertex};

/// A technique, and where to apply it.
#[derive(Clone, Copy)]
pub(super) enum Deduction<'a> {
    Neighbour(Number),
    OnePlace(Number),
    OneNumber(Vertex),
    Letter(Number, &'a [Vertex]),
    Link([Vertex; 2]),
    Waypoint([Vertex; 2]),
    FirstSeen(&'a [Vertex], Number),
    Total(&'a Total),
    DeadEnd(Vertex),
    WayOut(Vertex),
    EarlyLoop(Vertex),
    PairOfSquares(Vertex),
    PairOfNumbers(Number),
    Bottleneck(Number),
    Detour(Vertex),
    Pocket(Vertex),
    Routes(Number),
    Search(Number, Vertex),
}

impl<'a> Deduction<'a> {
    /// The naked and hidden singles: every deduction that places a number now.
    pub fn singles<const W: usize>(grid: &CandidateGrid<'a, W>) -> Vec<Self> {
        let [once, twice, _] = grid.place_counts();
        let numbers =
            (once - twice).into_iter().map(|number| match neighbour::find(grid, number) {
                Some(_) => Self::Neighbour(number),
                None => Self::OnePlace(number),
            });
        let squares = grid.empty.into_iter().filter(|&at| one_number::find(grid, at).is_some());
        numbers.chain(squares.map(Self::OneNumber)).collect()
    }

    /// A deduction for each of the puzzle's links and clues.
    pub fn at_clues<const W: usize>(grid: &CandidateGrid<'a, W>) -> Vec<Self> {
        let instance = grid.instance;
        let mut deductions = Vec::new();
        // A first-seen clue also compiles to an `Among`, which must not be worded as a letter.
        let is_sight = |number, squares: &[Vertex]| {
            instance.clues().any(|clue| matches!(clue, Clue::FirstSeen(line, seen)
                if *seen == number && line.len() == squares.len() && line.iter().all(|it| squares.contains(it))))
        };
        for constraint in &instance.constraints {
            match constraint {
                Constraint::Given(..) | Constraint::Closed | Constraint::Clue(Clue::Unmet(_)) => {}
                &Constraint::Link(a, b) => deductions.push(Self::Link([a, b])),
                Constraint::Clue(Clue::Among(number, squares)) if is_sight(*number, squares) => {}
                Constraint::Clue(Clue::Among(number, squares)) => {
                    deductions.push(Self::Letter(*number, squares))
                }
                Constraint::Clue(Clue::Waypoints(stops)) => {
                    deductions
                        .extend(stops.windows(2).map(|pair| Self::Waypoint([pair[0], pair[1]])));
                }
                Constraint::Clue(Clue::FirstSeen(line, seen)) => {
                    deductions.push(Self::FirstSeen(line, *seen))
                }
                Constraint::Clue(Clue::Total(total)) => deductions.push(Self::Total(total)),
            }
        }
        deductions
    }

    /// Those of the clues that the easy grade allows.
    pub fn at_easy_clues<const W: usize>(grid: &CandidateGrid<'a, W>) -> Vec<Self> {
        Self::at_clues(grid).into_iter().filter(|it| it.name_and_grade().1 == Grade::Easy).collect()
    }

    /// The patterns to try that concern a square or two.
    pub fn at_squares<const W: usize>(grid: &CandidateGrid<'a, W>) -> Vec<Self> {
        let [_, twice, thrice] = grid.place_counts();
        let mut deductions = Vec::with_capacity(5 * grid.empty.len());
        for deduction in [Self::DeadEnd, Self::WayOut, Self::EarlyLoop, Self::PairOfSquares] {
            deductions.extend(grid.empty.into_iter().map(deduction));
        }
        deductions.extend((twice - thrice).into_iter().map(Self::PairOfNumbers));
        deductions
    }

    /// The patterns to try that concern whole stretches.
    pub fn at_stretches<const W: usize>(grid: &CandidateGrid<'a, W>) -> Vec<Self> {
        let first_numbers = || Stretch::first_numbers(grid).into_iter();
        let detours = Stretch::forced_squares(grid).into_iter().map(Self::Detour);
        let pockets = pocket::seeds(grid).into_iter().map(Self::Pocket);
        let bottlenecks = first_numbers().map(Self::Bottleneck);
        chain!(bottlenecks, detours, pockets, first_numbers().map(Self::Routes)).collect()
    }

    /// True if the candidates have changed. The caller must then propagate.
    pub fn apply<const W: usize>(self, grid: &mut CandidateGrid<W>, wording: &mut Wording) -> bool {
        match self {
            Self::Neighbour(number) => neighbour::apply(grid, number, wording),
            Self::OnePlace(number) => one_place::apply(grid, number, wording),
            Self::OneNumber(square) => one_number::apply(grid, square, wording),
            Self::Letter(number, squares) => letter::apply(grid, number, squares, wording),
            Self::Link(squares) => link::apply(grid, squares, wording),
            Self::Waypoint(squares) => waypoint::apply(grid, squares, wording),
            Self::FirstSeen(line, number) => first_seen::apply(grid, line, number, wording),
            Self::Total(total) => total::apply(grid, total, wording),
            Self::DeadEnd(square) => dead_end::apply(grid, square, wording),
            Self::WayOut(square) => way_out::apply(grid, square, wording),
            Self::EarlyLoop(square) => early_loop::apply(grid, square, wording),
            Self::PairOfSquares(square) => pair::of_squares(grid, square, wording),
            Self::PairOfNumbers(number) => pair::of_numbers(grid, number, wording),
            Self::Bottleneck(number) => bottleneck::apply(grid, number, wording),
            Self::Detour(square) => detour::apply(grid, square, wording),
            Self::Pocket(square) => pocket::apply(grid, square, wording),
            Self::Routes(number) => routes::apply(grid, number, wording),
            Self::Search(number, square) => search::apply(grid, number, square, wording),
        }
        .is_some()
    }

    pub fn is_single(self) -> bool {
        matches!(self, Self::Neighbour(_) | Self::OnePlace(_) | Self::OneNumber(_))
    }

    /// As `docs/explaining.md` lists them.
    pub fn name_and_grade(self) -> (&'static str, Grade) {
        match self {
            Self::Neighbour(_) => ("neighbour", Grade::Easy),
            Self::OnePlace(_) => ("one_place", Grade::Easy),
            Self::OneNumber(_) => ("one_number", Grade::Easy),
            Self::Letter(..) => ("letter", Grade::Easy),
            Self::Link(_) => ("link", Grade::Medium),
            Self::Waypoint(_) => ("waypoint", Grade::Easy),
            Self::FirstSeen(..) => ("first_seen", Grade::Medium),
            Self::Total(_) => ("total", Grade::Medium),
            Self::DeadEnd(_) => ("dead_end", Grade::Medium),
            Self::WayOut(_) => ("way_out", Grade::Medium),
            Self::EarlyLoop(_) => ("early_loop", Grade::Medium),
            Self::PairOfSquares(_) | Self::PairOfNumbers(_) => ("pair", Grade::Medium),
            Self::Bottleneck(_) => ("bottleneck", Grade::Medium),
            Self::Detour(_) => ("detour", Grade::Medium),
            Self::Pocket(_) => ("pocket", Grade::Medium),
            Self::Routes(_) => ("routes", Grade::Medium),
            Self::Search(..) => ("search", Grade::Search),
        }
    }
}

/// What a technique returns: `None` if it finds nothing new.
type Progress = Option<()>;

/// Lets a technique give up with `?`.
fn require(condition: bool) -> Progress {
    condition.then_some(())
}
