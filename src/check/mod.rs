//! Checks that are independent of the solvers: a verifier, and a CNF encoding for SAT solvers.
//!
//! Both work from coordinate differences and the puzzle's raw data. They share no move table,
//! timetable or search code with anything else, so that one mistake cannot fool both sides.

mod board;
mod clues;
mod cnf;
mod interval;
mod route;
mod tour;

pub use cnf::Formula;

use crate::board::Square;
use crate::puzzle::{Claim, Puzzle, Rules, Solution};

/// The first rule that a claimed solution breaks. Its text names the rule and the move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text}")]
pub struct Violation {
    at: Option<usize>,
    text: String,
}

impl Violation {
    /// The move, or for a tour the number, at which the rule is broken.
    pub fn at(&self) -> Option<usize> {
        self.at
    }

    fn general(text: impl Into<String>) -> Self {
        Self { at: None, text: text.into() }
    }
}

/// Checks a claim against the rules, and returns it with all that follows from it filled in.
///
/// ```
/// use knightsweep::board::{Shape, Square};
/// use knightsweep::puzzle::{Puzzle, Step, Tour};
///
/// let puzzle = Puzzle::new("row", Tour::empty(Step::Numbrix, false, Shape::new(1, 3))?);
/// let claim = |columns: [u16; 3]| columns.map(|column| Square::new(0, column)).to_vec().into();
/// assert!(knightsweep::check::verify(&puzzle, &claim([2, 1, 0])).is_ok());
/// assert!(knightsweep::check::verify(&puzzle, &claim([1, 0, 2])).is_err());
/// # Ok::<(), knightsweep::puzzle::Invalid>(())
/// ```
pub fn verify(puzzle: &Puzzle, claim: &Claim) -> Result<Solution, Violation> {
    Ok(match (&puzzle.rules, claim) {
        (Rules::Towers(towers), Claim::Route(it)) => Solution::Route(route::verify(towers, it)?),
        (Rules::Towers(_), Claim::Grid(_)) => {
            return Err(Violation::general("a tower puzzle is solved by a route, not a grid"));
        }
        (Rules::Tour(tour), Claim::Route(it)) => {
            Solution::Numbering(tour::verify_path(tour, &it.squares)?)
        }
        (Rules::Tour(tour), Claim::Grid(it)) => Solution::Numbering(tour::verify_grid(tour, it)?),
    })
}

/// How far apart two squares are along each axis, the shorter first.
fn distances(a: Square, b: Square) -> [u16; 2] {
    let (rows, columns) = (a.row.abs_diff(b.row), a.column.abs_diff(b.column));
    [rows.min(columns), rows.max(columns)]
}

/// The tower puzzle's one move: 0, 1 and 2 along the three axes, in any order.
fn is_knight_move_in_space(a: Square, b: Square, rise: u16) -> bool {
    let [short, long] = distances(a, b);
    let mut axes = [short, long, rise];
    axes.sort_unstable();
    axes == [0, 1, 2]
}
