//! The assumptions that define a tower puzzle's subproblem: as a journal stores them ([`Fact`]),
//! and arranged by move for a search ([`Assumptions`]).

use index_vec::{IndexVec, index_vec};
use serde::{Deserialize, Serialize};

use super::indices::{Move, SquareId, Squares};
use super::packed::PackedRoute;
use crate::board::{Shape, Square};
use crate::engine::{Context, Problem, Subproblem};
use crate::puzzle::{Height, Towers};

/// Something true of a route. The start is move 0, and a fact about a move implies that the route
/// gets that far. Journals store this form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fact {
    /// The interval of the late writes.
    K(u16),
    /// This move lands at this height.
    Height(u16, Height),
    /// This move lands on this square.
    At(u16, Square),
}

impl Fact {
    /// The same fact about the [half-turned](Towers::half_turned) puzzle.
    pub fn half_turned(self, shape: Shape) -> Self {
        match self {
            Self::At(at, square) => Self::At(at, shape.opposite(square)),
            Self::K(_) | Self::Height(..) => self,
        }
    }
}

/// A search whose group `i` is the `i`th of the puzzle's intervals.
pub(crate) type Search<'a> = Box<dyn Problem<Fact = Fact, Solution = PackedRoute> + Send + 'a>;
pub(super) type Cx<'a> = Context<'a, Fact, PackedRoute>;

/// One subproblem for each K and start height.
pub(super) fn roots(puzzle: &Towers) -> Vec<Subproblem<Fact>> {
    let root = |group, k: Option<usize>, height| {
        let facts =
            k.map(|k| Fact::K(k as u16)).into_iter().chain([Fact::Height(0, height)]).collect();
        Subproblem { group, weight: 1, facts }
    };
    let intervals = puzzle.intervals().into_iter().enumerate();
    intervals.flat_map(|(group, k)| Height::BOTH.map(|height| root(group, k, height))).collect()
}

/// The name of each K's group.
pub(super) fn groups(puzzle: &Towers) -> Vec<String> {
    puzzle.intervals().into_iter().flatten().map(|k| format!("K={k}")).collect()
}

/// A subproblem's facts, arranged by move.
pub(super) struct Assumptions<const W: usize> {
    /// The position of its K among the puzzle's intervals.
    pub group: usize,
    k: Option<usize>,
    pub start_height: Height,
    /// The squares that each move may land on, at each height.
    pub allowed: IndexVec<Move, [Squares<W>; 2]>,
    /// The last move that a fact speaks of.
    pub min_moves: usize,
    /// The squares of moves 1, 2, 3 and so on, for as long as facts name them.
    pub opening: Vec<SquareId>,
}

impl<const W: usize> Assumptions<W> {
    /// `None` if the facts leave the board. They always begin with those of a [root](roots).
    pub fn new(puzzle: &Towers, facts: &[Fact]) -> Option<Self> {
        let shape = puzzle.shape();
        let mut allowed = index_vec![[Squares::FULL; 2]; shape.area()];
        let mut named = [None; Towers::MAX_SQUARES];
        let mut group = 0;
        let mut min_moves = 0;
        for &fact in facts {
            match fact {
                Fact::K(k) => {
                    group =
                        puzzle.searched_intervals()?.position(|known| known == usize::from(k))?
                }
                Fact::Height(at, height) => {
                    allowed.get_mut(usize::from(at))?[height.other() as usize] = Squares::EMPTY;
                    min_moves = min_moves.max(at.into());
                }
                Fact::At(at, square) => {
                    let index = SquareId::new(shape.index(square)?);
                    let squares = allowed.get_mut(usize::from(at))?;
                    *squares = squares.map(|squares| squares & Squares::single(index));
                    named[usize::from(at)] = Some(index);
                    min_moves = min_moves.max(at.into());
                }
            }
        }
        let start = SquareId::new(puzzle.start_index());
        let start_height =
            Height::BOTH.into_iter().find(|&height| allowed[0][height as usize].contains(start))?;
        let opening = named[1..].iter().map_while(|&index| index).collect();
        let k = puzzle.searched_intervals().map(|intervals| intervals.start() + group);
        Some(Self { group, k, start_height, allowed, min_moves, opening })
    }

    /// Whether nothing is assumed beyond K and the start height.
    pub fn is_root(&self) -> bool {
        self.min_moves == 0
    }

    /// The solution with this subproblem's K and start height.
    pub fn solution(&self, squares: Box<[u8]>) -> PackedRoute {
        PackedRoute { k: self.k, height: self.start_height, squares }
    }
}
