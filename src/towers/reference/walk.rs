//! The reference's depth-first walk of one subproblem.

use multiversion::multiversion;

use super::stage::{Stage, StageId, Stages};
use crate::board::Bits;
use crate::engine::Context;
use crate::puzzle::{Height, Towers};
use crate::towers::facts::Demands;
use crate::towers::map::{Map, Site};
use crate::towers::{Fact, Trail};

/// What a route has used up.
#[derive(Clone, Copy)]
struct Tracks<const W: usize> {
    visited: Bits<W>,
    /// The regions that have their tower.
    towered: Bits<W>,
    /// Squares that are the last unvisited one of their region.
    last_chances: Bits<W>,
}

struct Walk<'s, 'a, const W: usize> {
    map: &'s Map<'s, W>,
    demands: &'s Demands<W>,
    stages: Stages<'s, W>,
    /// The square of each move so far.
    route: [u8; Towers::MAX_SQUARES],
    cx: &'s mut Context<'a, Fact, Trail>,
}

pub(super) fn search<'s, const W: usize>(
    map: &'s Map<W>,
    demands: &'s Demands<W>,
    stages: Stages<'s, W>,
    cx: &mut Context<Fact, Trail>,
) {
    let mut walk = Walk { map, demands, stages, route: [0; _], cx };
    let Some((tracks, stage, square)) = walk.after_opening() else { return };
    if walk.stages.hopeful(&walk.stages[stage].state).contains(square) {
        enter_each(&mut walk, &tracks, stage, Bits::single(square), 0);
    } else {
        walk.cx.add_nodes(1);
    }
}

/// Enters the position on each of `squares`. `mark` is that of the position that they come from.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn enter_each<const W: usize>(
    walk: &mut Walk<'_, '_, W>,
    tracks: &Tracks<W>,
    id: StageId,
    squares: Bits<W>,
    mark: u64,
) {
    let stage = walk.stages[id];
    for square in squares {
        walk.route[stage.state.moves % Towers::MAX_SQUARES] = square as u8;
        if walk.cx.must_hand_back(mark) {
            walk.hand_back(stage.state.moves);
            continue;
        }
        let mark = walk.cx.enter();
        if stage.state.towers_left == 0 {
            walk.finish(stage.state.moves);
            continue;
        }
        let site = walk.map.site(square);
        let tracks = tracks.with(square, site, stage.state.height);
        let targets = tracks.targets(site, stage.state.height, &stage);
        let hopeful = [targets[0] & stage.hopeful[0], targets[1] & stage.hopeful[1]];
        walk.cx.add_nodes(((targets[0] | targets[1]) - hopeful[0] - hopeful[1]).len() as u64);
        walk.go_on(&tracks, id, Height::Ground, hopeful[0], mark);
        walk.go_on(&tracks, id, Height::Tower, hopeful[1], mark);
    }
}

impl<const W: usize> Tracks<W> {
    #[inline(always)]
    fn with(&self, square: usize, site: &Site<W>, height: Height) -> Self {
        let visited = self.visited | Bits::single(square);
        let unvisited = site.region - visited;
        Self {
            visited,
            towered: self.towered | site.region.when(height == Height::Tower),
            last_chances: self.last_chances | unvisited.when(!unvisited.has_several()),
        }
    }

    /// Where the next move from `site` may land, at each height.
    #[inline(always)]
    fn targets(&self, site: &Site<W>, height: Height, stage: &Stage<W>) -> [Bits<W>; 2] {
        let is_high = usize::from(height == Height::Tower);
        let ground = (site.moves[is_high] & stage.landings[0]) - self.visited;
        let tower = (site.moves[1 - is_high] & stage.landings[1]) - self.visited;
        // A region has one tower, and must keep a square for it.
        [ground - (self.last_chances - self.towered), tower - self.towered]
    }
}

impl<const W: usize> Walk<'_, '_, W> {
    /// The knight about to land on the last square of the subproblem's opening. The nodes before
    /// that were counted by the split.
    fn after_opening(&mut self) -> Option<(Tracks<W>, StageId, usize)> {
        let (map, none) = (self.map, Bits::EMPTY);
        let lone_squares = map.regions.iter().filter(|region| !region.has_several());
        let last_chances = lone_squares.fold(none, |all, &region| all | region);
        let mut tracks = Tracks { visited: none, towered: none, last_chances };
        let (mut id, mut square) = (Stages::<W>::START, map.puzzle.start_index());
        for (number, &next) in self.demands.opening.iter().enumerate() {
            let (site, stage) = (map.site(square), &self.stages[id]);
            self.route[number] = square as u8;
            tracks = tracks.with(square, site, stage.state.height);
            let targets = tracks.targets(site, stage.state.height, stage);
            let height =
                Height::BOTH.into_iter().find(|&height| targets[height as usize].contains(next))?;
            (id, square) = (self.stages.after(id, height, next), next);
        }
        Some((tracks, id, square))
    }

    #[inline(always)]
    fn go_on(
        &mut self,
        tracks: &Tracks<W>,
        from: StageId,
        height: Height,
        mut squares: Bits<W>,
        mark: u64,
    ) {
        while let Some((first, alike)) = self.stages.first_alike(squares) {
            let id = self.stages.after(from, height, first);
            let stage = &self.stages[id];
            if stage.state.towers_left > 0 && (stage.hopeful[0] | stage.hopeful[1]).is_empty() {
                // Nothing is entered below these, so they and their moves need only be counted.
                for square in alike {
                    let site = self.map.site(square);
                    let [ground, tower] =
                        tracks.with(square, site, height).targets(site, height, stage);
                    self.cx.add_nodes(1 + (ground | tower).len() as u64);
                }
            } else {
                enter_each(self, tracks, id, alike, mark);
            }
            self.stages.leave(id);
            squares -= alike;
        }
    }

    /// The knight has visited every tower, and stops.
    #[inline(never)]
    fn finish(&mut self, moves: usize) {
        let demands = self.demands;
        if moves >= self.map.timetables[demands.group].last_write.max(demands.fewest_moves) {
            self.cx.found(|| demands.trail(self.route[..=moves].into()));
        }
    }

    #[cold]
    fn hand_back(&mut self, moves: usize) {
        let landing = |at: usize| self.map.landing(at, self.route[at].into());
        self.cx.hand_back((self.demands.opening.len() + 1..=moves).map(landing).collect());
    }
}
