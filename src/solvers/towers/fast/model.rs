//! What stays fixed within a subproblem of the fast search: the board, the plan and the
//! assumptions.

use super::plan::{NodeId, Plan, PlanNode};
use crate::puzzle::{Height, Timetable};
use crate::solvers::towers::board::Board;
use crate::solvers::towers::facts::Assumptions;
use crate::solvers::towers::indices::{Move, Moves, Squares};
use crate::solvers::towers::score::score_after;

pub(super) struct Model<'a, const W: usize> {
    pub board: &'a Board<'a, W>,
    pub plan: &'a Plan<W>,
    pub timetable: &'a Timetable,
    pub assumed: &'a Assumptions<W>,
    /// The moves on which a score is written.
    pub writes: Moves<W>,
}

/// Where a sequence of heights has led.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    /// Its last move.
    pub at: Move,
    pub height: Height,
    pub node: NodeId,
    pub score: u64,
}

impl<'a, const W: usize> Model<'a, W> {
    #[inline(always)]
    pub fn node(&self, cursor: Cursor) -> &'a PlanNode<W> {
        &self.plan.nodes[cursor.node as usize]
    }

    /// Where the next move may land at `height`, wherever the knight stands. There must be a move
    /// left.
    #[inline(always)]
    pub fn landings(&self, from: Cursor, height: Height) -> Squares<W> {
        let board = self.board;
        let at = from.at + 1;
        let planned = self.node(from).edges[height as usize].squares
            & self.assumed.allowed[at][height as usize];
        if at <= self.plan.scored_until {
            return planned;
        }
        planned
            & match score_after(from.score, at.index(), from.height, height) {
                Some(score) if self.writes.contains(at) => board.showing(score) | board.wild(),
                score => Squares::FULL.when(score.is_some()),
            }
    }

    /// One move on, at a height that has [`landings`](Self::landings).
    #[inline(always)]
    pub fn after(&self, from: Cursor, height: Height) -> Cursor {
        let at = from.at + 1;
        let node = self.node(from).edges[height as usize].to;
        let score =
            score_after(from.score, at.index(), from.height, height).expect("a landing is exact");
        Cursor { at, height, node, score }
    }
}
