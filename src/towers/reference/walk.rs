//! The reference's depth-first walk of one subproblem.

use multiversion::multiversion;

use crate::board::Bits;
use crate::engine::Context;
use crate::puzzle::{Height, Timetable, Towers};
use crate::towers::facts::Demands;
use crate::towers::map::Map;
use crate::towers::{Fact, Trail, score_after};

#[derive(Clone, Copy)]
struct Position<const W: usize> {
    visited: Bits<W>,
    /// The regions that have their tower.
    towered: Bits<W>,
    /// Squares that are the last unvisited one of their region.
    last_chances: Bits<W>,
    score: u64,
    moves: usize,
    towers_left: usize,
    height: Height,
}

/// What a position must satisfy to be expanded, by bounds 3 and 4 of `docs/search.md`.
#[derive(Clone, Copy)]
struct Bounds<const W: usize> {
    squares: Bits<W>,
    highest_score: u64,
}

/// What holds for one move, whichever route makes it.
#[derive(Clone, Copy)]
struct Turn<const W: usize> {
    writes: bool,
    /// How many writes follow.
    writes_after: u8,
    /// The squares that the subproblem's facts allow, at each height.
    allowed: [Bits<W>; 2],
    /// Known up to the next write. They change only when a score is written.
    bounds: Bounds<W>,
}

struct Search<'s, 'a, const W: usize> {
    map: &'s Map<'s, W>,
    timetable: &'s Timetable,
    demands: &'s Demands<W>,
    turns: [Turn<W>; Towers::MAX_SQUARES],
    /// The square of each move so far.
    route: [u8; Towers::MAX_SQUARES],
    cx: &'s mut Context<'a, Fact, Trail>,
}

pub(super) fn search<const W: usize>(
    map: &Map<W>,
    demands: &Demands<W>,
    cx: &mut Context<Fact, Trail>,
) {
    let timetable = &map.timetables[demands.group];
    let idle =
        Turn { writes: false, writes_after: 0, allowed: [Bits::EMPTY; 2], bounds: Bounds::NONE };
    let (mut turns, mut writes_after) = ([idle; _], 0);
    for (moves, &writes) in timetable.writes.iter().enumerate().rev() {
        turns[moves] = Turn { writes, writes_after, allowed: demands.allowed[moves], ..idle };
        writes_after += u8::from(writes);
    }
    let mut search = Search { map, timetable, demands, turns, route: [0; _], cx };
    if let Some(root) = search.after_opening() {
        search.enter_afresh(&root);
    }
}

impl<const W: usize> Bounds<W> {
    const NONE: Self = Self { squares: Bits::FULL, highest_score: u64::MAX };
}

impl<const W: usize> Search<'_, '_, W> {
    /// Past the largest board this wraps round to move 0, which is as good: it has no write.
    #[inline(always)]
    fn turn(&self, moves: usize) -> &Turn<W> {
        &self.turns[moves % Towers::MAX_SQUARES]
    }

    /// The position at the end of the subproblem's opening, whose nodes were counted by the split.
    fn after_opening(&mut self) -> Option<Position<W>> {
        let (map, height) = (self.map, self.demands.start_height);
        let last_chances = map
            .regions
            .iter()
            .fold(Bits::EMPTY, |all, &region| all | region.when(!region.has_several()));
        let towers_left = map.regions.len() - usize::from(height == Height::Tower);
        let aloft = Position {
            visited: Bits::EMPTY,
            towered: Bits::EMPTY,
            last_chances,
            score: 0,
            moves: 0,
            towers_left,
            height,
        };
        let mut at = self.land(aloft, map.puzzle.start_index());
        for &square in &self.demands.opening {
            let can_move = at.towers_left > 0 && at.moves < self.timetable.last_move;
            let mut leaps = Height::BOTH
                .into_iter()
                .filter(|_| can_move)
                .filter_map(|height| self.leap(&at, height));
            let (aloft, _) = leaps.find(|(_, targets)| targets.contains(square))?;
            at = self.land(aloft, square);
        }
        Some(at)
    }

    /// The knight in the air on its next move to `height`, and the squares where it may land.
    #[inline(always)]
    fn leap(&self, at: &Position<W>, height: Height) -> Option<(Position<W>, Bits<W>)> {
        let (map, moves, on_tower) = (self.map, at.moves + 1, height == Height::Tower);
        let score = score_after(at.score, moves, at.height, height)?;
        let reachable = map.site(self.route[at.moves % Towers::MAX_SQUARES]).moves
            [usize::from(height != at.height)];
        // A region has one tower, and must keep a square for it.
        let barred = if on_tower { at.towered } else { at.last_chances - at.towered };
        let targets = (reachable
            & self.fitting(at, moves, score)
            & self.turn(moves).allowed[height as usize])
            - at.visited
            - barred;
        Some((
            Position {
                score,
                moves,
                height,
                towers_left: at.towers_left - usize::from(on_tower),
                ..*at
            },
            targets,
        ))
    }

    /// The squares whose clue, or lack of one, suits arriving from `at` on this move.
    #[inline(always)]
    fn fitting(&self, at: &Position<W>, moves: usize, score: u64) -> Bits<W> {
        match self.turn(moves).writes {
            true => {
                self.map.showing(score)
                    | self.map.unknown
                    | self.map.blank.when(self.has_erased_left(at))
            }
            false => self.map.blank,
        }
    }

    /// Whether the next move is a write that no score fits. That is the same on every square, so
    /// all such positions can be counted without trying their moves.
    #[inline(always)]
    fn is_stuck(&self, at: &Position<W>) -> bool {
        let next = at.moves + 1;
        if !self.turn(next).writes || at.towers_left == 0 {
            return false;
        }
        let mut fitting = Bits::EMPTY;
        for height in Height::BOTH {
            if let Some(score) = score_after(at.score, next, at.height, height) {
                fitting |= self.fitting(at, next, score);
            }
        }
        (fitting - at.visited).is_empty()
    }

    /// Whether every position one move on is stuck, so that two layers can be counted at once.
    #[inline(always)]
    fn is_nearly_stuck(&self, at: &Position<W>) -> bool {
        let moves = at.moves + 1;
        let mut is_so =
            at.towers_left > 1 && !self.turn(moves).writes && self.turn(moves + 1).writes;
        for height in Height::BOTH {
            if is_so && let Some(score) = score_after(at.score, moves, at.height, height) {
                is_so = self.is_stuck(&Position { score, moves, height, ..*at });
            }
        }
        is_so
    }

    #[inline(always)]
    fn land(&mut self, aloft: Position<W>, square: usize) -> Position<W> {
        self.route[aloft.moves % Towers::MAX_SQUARES] = square as u8;
        let (region, visited) =
            (self.map.site(square).region, aloft.visited | Bits::single(square));
        let last_chances =
            aloft.last_chances | (region - visited).when(!(region - visited).has_several());
        Position {
            visited,
            towered: aloft.towered | region.when(aloft.height == Height::Tower),
            last_chances,
            ..aloft
        }
    }

    #[inline(always)]
    fn has_erased_left(&self, at: &Position<W>) -> bool {
        let writes_left = self.turn(at.moves).writes_after;
        self.map.puzzle.erased() > 0
            && usize::from(writes_left) > (self.map.clues - at.visited).len()
    }

    /// Works back from the next write to the present move.
    fn set_bounds(&mut self, at: &Position<W>) {
        let (map, unused) = (self.map, self.map.clues - at.visited);
        let due =
            (at.moves + 1..=self.timetable.last_write).find(|&later| self.timetable.writes[later]);
        // An erased write may be anywhere and of any value, and a `?` of any value.
        let Some(due) = due.filter(|_| !self.has_erased_left(at)) else {
            let turns = &mut self.turns[at.moves..due.unwrap_or(self.timetable.last_move + 1)];
            return turns.iter_mut().for_each(|turn| turn.bounds = Bounds::NONE);
        };
        let largest = map
            .scores
            .iter()
            .rev()
            .find(|(_, squares)| squares.meets(unused))
            .map_or(0, |&(score, _)| score);
        let mut bounds = Bounds {
            squares: unused,
            highest_score: if unused.meets(map.unknown) { u64::MAX } else { largest },
        };
        for moves in (at.moves..due).rev() {
            let further = map.spread(bounds.squares, false) | map.spread(bounds.squares, true);
            bounds.squares |= further & Bits::below(map.puzzle.shape().area());
            // Only a division lowers the score, and by the move's number at most.
            bounds.highest_score = bounds.highest_score.saturating_mul(moves as u64 + 1);
            self.turns[moves].bounds = bounds;
        }
    }

    /// The squares on which a position like `at` is expanded, or is the end of the route.
    #[inline(always)]
    fn hopeful_squares(&self, at: &Position<W>) -> Bits<W> {
        let Bounds { squares, highest_score } =
            if at.towers_left == 0 { Bounds::NONE } else { self.turn(at.moves).bounds };
        // A move visits at most one tower.
        squares.when(
            (at.score <= highest_score) & (at.moves + at.towers_left <= self.timetable.last_move),
        )
    }

    /// Enters a position whose bounds are not known yet.
    #[inline(never)]
    fn enter_afresh(&mut self, at: &Position<W>) {
        self.set_bounds(at);
        if self.hopeful_squares(at).contains(self.route[at.moves].into()) {
            enter(self, at);
        } else {
            self.cx.enter();
        }
    }

    #[inline(never)]
    fn finish(&mut self, at: &Position<W>) {
        if at.moves >= self.timetable.last_write.max(self.demands.fewest_moves) {
            self.cx.found(|| self.demands.trail(self.route[..=at.moves].into()));
        }
    }

    #[inline(always)]
    fn expand(&mut self, at: &Position<W>, mark: u64) {
        self.try_moves(at, Height::Ground, mark);
        self.try_moves(at, Height::Tower, mark);
    }

    #[inline(always)]
    fn try_moves(&mut self, at: &Position<W>, height: Height, mark: u64) {
        let Some((aloft, targets)) = self.leap(at, height) else { return };
        let writes = self.turn(aloft.moves).writes;
        // Positions that would not be expanded are counted all the same.
        let mut hopeful = if writes { targets } else { targets & self.hopeful_squares(&aloft) };
        let mut dead_ends = 0;
        if !hopeful.is_empty() && !writes {
            if self.is_stuck(&aloft) {
                hopeful = Bits::EMPTY;
            } else if self.is_nearly_stuck(&aloft) {
                for square in std::mem::replace(&mut hopeful, Bits::EMPTY) {
                    let next = self.land(aloft, square);
                    for height in Height::BOTH {
                        dead_ends +=
                            self.leap(&next, height).map_or(0, |(_, targets)| targets.len());
                    }
                }
            }
        }
        self.cx.add_nodes((dead_ends + (targets - hopeful).len()) as u64);
        for square in hopeful {
            let next = self.land(aloft, square);
            if self.cx.must_hand_back(mark) {
                self.hand_back(next.moves);
            } else if writes {
                self.enter_afresh(&next);
            } else {
                enter(self, &next);
            }
        }
    }

    #[cold]
    fn hand_back(&mut self, moves: usize) {
        let landing = |at: usize| self.map.landing(at, self.route[at].into());
        self.cx.hand_back((self.demands.opening.len() + 1..=moves).map(landing).collect());
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn enter<const W: usize>(search: &mut Search<'_, '_, W>, at: &Position<W>) {
    let mark = search.cx.enter();
    if at.towers_left == 0 {
        return search.finish(at);
    }
    // With the height known, each case compiles to its own arithmetic.
    match at.height {
        Height::Ground => search.expand(&Position { height: Height::Ground, ..*at }, mark),
        Height::Tower => search.expand(&Position { height: Height::Tower, ..*at }, mark),
    }
}
