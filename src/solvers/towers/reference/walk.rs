//! The reference's depth-first walk of one subproblem.

use multiversion::multiversion;

use super::stage::{Stage, StageId, Stages};
use crate::engine::Context;
use crate::puzzle::{Height, Towers};
use crate::solvers::towers::facts::{Assumptions, Fact};
use crate::solvers::towers::indices::{Move, SquareId, Squares};
use crate::solvers::towers::map::{Map, Vertex};
use crate::solvers::towers::packed::PackedRoute;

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
    map: &'s Map<'s, W>,
    assumed: &'s Assumptions<W>,
    stages: Stages<'s, W>,
    /// The square of each move so far.
    route: [u8; Towers::MAX_SQUARES],
    cx: &'s mut Context<'a, Fact, PackedRoute>,
}

pub(super) fn search<'s, const W: usize>(
    map: &'s Map<W>,
    assumed: &'s Assumptions<W>,
    stages: Stages<'s, W>,
    cx: &mut Context<Fact, PackedRoute>,
) {
    // The start, like any landing, must leave its region a square for the tower.
    if assumed.start_height == Height::Ground && map.lone.contains(map.start) {
        return cx.add_nodes(1);
    }
    let mut walk = Walk { map, assumed, stages, route: [0; _], cx };
    let Some((used, stage, square)) = walk.after_opening() else { return };
    if walk.stages.hopeful(&walk.stages[stage].prefix).contains(square) {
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
        let vertex = walk.map.vertex(square);
        let used = used.with(square, vertex, stage.prefix.height);
        let targets = used.targets(vertex, stage.prefix.height, &stage);
        let hopeful = [targets[0] & stage.hopeful[0], targets[1] & stage.hopeful[1]];
        walk.cx.add_nodes(((targets[0] | targets[1]) - hopeful[0] - hopeful[1]).len() as u64);
        walk.go_on(&used, id, Height::Ground, hopeful[0], mark);
        walk.go_on(&used, id, Height::Tower, hopeful[1], mark);
    }
}

impl<const W: usize> Used<W> {
    #[inline(always)]
    fn with(&self, square: SquareId, vertex: &Vertex<W>, height: Height) -> Self {
        let visited = self.visited | Squares::single(square);
        let unvisited = vertex.region - visited;
        Self {
            visited,
            towered: self.towered | vertex.region.when(height == Height::Tower),
            last_chances: self.last_chances | unvisited.when(!unvisited.has_several()),
        }
    }

    /// Where the next move from `vertex` may land, at each height.
    #[inline(always)]
    fn targets(&self, vertex: &Vertex<W>, height: Height, stage: &Stage<W>) -> [Squares<W>; 2] {
        let is_high = usize::from(height == Height::Tower);
        let ground = (vertex.moves[is_high] & stage.landings[0]) - self.visited;
        let tower = (vertex.moves[1 - is_high] & stage.landings[1]) - self.visited;
        // A region has one tower, and must keep a square for it.
        [ground - (self.last_chances - self.towered), tower - self.towered]
    }
}

impl<const W: usize> Walk<'_, '_, W> {
    /// The knight about to land on the last square of the subproblem's opening. The nodes before
    /// that were counted by the split.
    fn after_opening(&mut self) -> Option<(Used<W>, StageId, SquareId)> {
        let (map, none) = (self.map, Squares::EMPTY);
        let mut used = Used { visited: none, towered: none, last_chances: map.lone };
        let (mut id, mut square) = (Stages::<W>::START, map.start);
        for (number, &next) in self.assumed.opening.iter().enumerate() {
            let (vertex, stage) = (map.vertex(square), &self.stages[id]);
            self.route[number] = square.raw();
            used = used.with(square, vertex, stage.prefix.height);
            let targets = used.targets(vertex, stage.prefix.height, stage);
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
            if stage.prefix.towers_left > 0 && (stage.hopeful[0] | stage.hopeful[1]).is_empty() {
                // Nothing is entered below these, so they and their moves need only be counted.
                for square in alike {
                    let vertex = self.map.vertex(square);
                    let [ground, tower] =
                        used.with(square, vertex, height).targets(vertex, height, stage);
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
        if moves >= self.map.timetables[assumed.group].last_write.max(assumed.fewest_moves) {
            self.cx.found(|| assumed.solution(self.route[..=moves].into()));
        }
    }

    #[cold]
    fn hand_back(&mut self, moves: usize) {
        let landing = |at| self.map.landing(Move::new(at), SquareId::from_raw(self.route[at]));
        self.cx.hand_back((self.assumed.opening.len() + 1..=moves).map(landing).collect());
    }
}
