//! The reference's depth-first walk of one subproblem.

use multiversion::multiversion;

use super::stage::{Stage, StageId, Stages};
use crate::puzzle::{Height, Towers};
use crate::solvers::towers::board::{Board, SquareInfo};
use crate::solvers::towers::facts::{Assumptions, Cx};
use crate::solvers::towers::indices::{Move, SquareId, Squares};

/// What a route has used up.
#[derive(Clone, Copy)]
struct Used<const W: usize> {
    visited: Squares<W>,
    /// The regions that have their tower.
    towered: Squares<W>,
    /// Squares that are the last unvisited one of their region.
    last_chances: Squares<W>,
}

struct Walk<'s, 'a, const W: usize> {
    board: &'s Board<'s, W>,
    assumed: &'s Assumptions<W>,
    stages: Stages<'s, W>,
    /// The square of each move so far.
    route: [u8; Towers::MAX_SQUARES],
    cx: &'s mut Cx<'a>,
}

pub(super) fn search<'s, const W: usize>(
    board: &'s Board<W>,
    assumed: &'s Assumptions<W>,
    stages: Stages<'s, W>,
    cx: &mut Cx,
) {
    // The start, like any landing, must leave its region a square for the tower.
    if assumed.start_height == Height::Ground && board.lone.contains(board.start) {
        return cx.add_nodes(1);
    }
    let mut walk = Walk { board, assumed, stages, route: [0; _], cx };
    let Some((used, stage, square)) = walk.after_opening() else { return };
    if walk.stages.promising(&walk.stages[stage].prefix).contains(square) {
        enter_each(&mut walk, &used, stage, Squares::single(square), 0);
    } else {
        walk.cx.add_nodes(1);
    }
}

/// Enters the position on each of `squares`. `mark` is that of the position that they come from.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn enter_each<const W: usize>(
    walk: &mut Walk<'_, '_, W>,
    used: &Used<W>,
    id: StageId,
    squares: Squares<W>,
    mark: u64,
) {
    let stage = walk.stages[id];
    for square in squares {
        walk.route[stage.prefix.moves % Towers::MAX_SQUARES] = square.raw();
        if walk.cx.must_hand_back(mark) {
            walk.hand_back(stage.prefix.moves);
            continue;
        }
        let mark = walk.cx.enter();
        if stage.prefix.towers_left == 0 {
            walk.finish(stage.prefix.moves);
            continue;
        }
        let info = walk.board.info(square);
        let used = used.with(square, info, stage.prefix.height);
        let targets = used.targets(info, stage.prefix.height, &stage);
        let promising = [targets[0] & stage.promising[0], targets[1] & stage.promising[1]];
        walk.cx.add_nodes(((targets[0] | targets[1]) - promising[0] - promising[1]).len() as u64);
        walk.go_on(&used, id, Height::Ground, promising[0], mark);
        walk.go_on(&used, id, Height::Tower, promising[1], mark);
    }
}

impl<const W: usize> Used<W> {
    #[inline(always)]
    fn with(&self, square: SquareId, info: &SquareInfo<W>, height: Height) -> Self {
        let visited = self.visited | Squares::single(square);
        let unvisited = info.region - visited;
        Self {
            visited,
            towered: self.towered | info.region.when(height == Height::Tower),
            last_chances: self.last_chances | unvisited.when(!unvisited.has_several()),
        }
    }

    /// Where the next move from `info` may land, at each height.
    #[inline(always)]
    fn targets(&self, info: &SquareInfo<W>, height: Height, stage: &Stage<W>) -> [Squares<W>; 2] {
        let is_high = usize::from(height == Height::Tower);
        let ground = (info.moves[is_high] & stage.landings[0]) - self.visited;
        let tower = (info.moves[1 - is_high] & stage.landings[1]) - self.visited;
        // A region has one tower, and must keep a square for it.
        [ground - (self.last_chances - self.towered), tower - self.towered]
    }
}

impl<const W: usize> Walk<'_, '_, W> {
    /// The knight about to land on the last square of the subproblem's opening. The nodes before
    /// that were counted by the split.
    fn after_opening(&mut self) -> Option<(Used<W>, StageId, SquareId)> {
        let board = self.board;
        let none = Squares::EMPTY;
        let mut used = Used { visited: none, towered: none, last_chances: board.lone };
        let mut id = Stages::<W>::START;
        let mut square = board.start;
        for (number, &next) in self.assumed.opening.iter().enumerate() {
            let info = board.info(square);
            let stage = &self.stages[id];
            self.route[number] = square.raw();
            used = used.with(square, info, stage.prefix.height);
            let targets = used.targets(info, stage.prefix.height, stage);
            let height =
                Height::BOTH.into_iter().find(|&height| targets[height as usize].contains(next))?;
            (id, square) = (self.stages.after(id, height, next), next);
        }
        Some((used, id, square))
    }

    #[inline(always)]
    fn go_on(
        &mut self,
        used: &Used<W>,
        from: StageId,
        height: Height,
        mut squares: Squares<W>,
        mark: u64,
    ) {
        while let Some((first, alike)) = self.stages.first_alike(squares) {
            let id = self.stages.after(from, height, first);
            let stage = &self.stages[id];
            if stage.prefix.towers_left > 0 && (stage.promising[0] | stage.promising[1]).is_empty()
            {
                // Nothing is entered below these, so they and their moves need only be counted.
                for square in alike {
                    let info = self.board.info(square);
                    let [ground, tower] =
                        used.with(square, info, height).targets(info, height, stage);
                    self.cx.add_nodes(1 + (ground | tower).len() as u64);
                }
            } else {
                enter_each(self, used, id, alike, mark);
            }
            self.stages.leave(id);
            squares -= alike;
        }
    }

    /// The knight has visited every tower, and stops.
    #[inline(never)]
    fn finish(&mut self, moves: usize) {
        let assumed = self.assumed;
        if moves >= self.board.timetables[assumed.group].last_write.max(assumed.min_moves) {
            self.cx.found(|| assumed.solution(self.route[..=moves].into()));
        }
    }

    #[cold]
    fn hand_back(&mut self, moves: usize) {
        let landing = |at| self.board.landing(Move::new(at), SquareId::from_raw(self.route[at]));
        self.cx.hand_back((self.assumed.opening.len() + 1..=moves).map(landing).collect());
    }
}
