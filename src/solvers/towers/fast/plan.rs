//! The plan: a decision diagram of the sequences of heights whose scores can match the clues.
//!
//! Scores depend on heights alone, so they are worked out before any route, as a graph in which
//! sequences with the same future share their nodes. Each edge of the graph also holds the squares
//! from which that future could be walked if squares and regions could be used twice.

use rustc_hash::FxHashMap;

use super::options::{Limits, MAX_SCORED_TAIL};
use crate::puzzle::{Height, Timetable};
use crate::solvers::towers::board::Board;
use crate::solvers::towers::indices::Squares;
use crate::solvers::towers::score::score_after;

pub(super) type NodeId = u32;

/// The next move, at one height.
#[derive(Clone, Copy)]
pub(super) struct Edge<const W: usize> {
    /// Where it may land. Empty if the move is impossible.
    pub squares: Squares<W>,
    pub to: NodeId,
}

#[derive(Clone, Copy)]
pub(super) struct PlanNode<const W: usize> {
    /// By the height that they land at.
    pub edges: [Edge<W>; 2],
    /// The longest way to an end. At 0, every tower is visited.
    pub max_moves_left: u16,
    /// Whether a readable clue is still to be written.
    pub has_clue_ahead: bool,
}

pub(super) struct Plan<const W: usize> {
    pub nodes: Vec<PlanNode<W>>,
    pub start: Feasible<W>,
    /// Scores were tracked up to this move. The search has to check later ones itself.
    pub scored_until: usize,
}

/// `None` if no sequence of heights gives the clues. Otherwise some may, and they can be walked from
/// the edge's squares, if it has any.
pub(super) type Feasible<const W: usize> = Option<Edge<W>>;

/// The state after some moves. Sequences with equal keys have the same completions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key<const W: usize> {
    /// One square for each readable clue that is accounted for.
    matched: Squares<W>,
    /// Where the knight may stand; everywhere, in a pass that does not follow it.
    reach: Squares<W>,
    score: u32,
    moves: u8,
    height: Height,
    towers_left: u8,
    /// The writes still to come that need no readable clue: `?` and erased ones.
    wild_left: u8,
    /// Whether it only serves to see if a clue that was passed over could be matched later.
    is_probe: bool,
}

/// One try at a plan.
#[derive(Clone, Copy)]
struct Pass {
    scored_until: usize,
    /// The knight is followed from the start for this many moves.
    followed_until: usize,
    max_keys: usize,
}

enum Abandoned {
    TooLarge,
    Stopped,
}

struct Planner<'a, const W: usize> {
    board: &'a Board<'a, W>,
    timetable: &'a Timetable,
    pass: Pass,
    keys: usize,
    should_stop: &'a mut dyn FnMut(usize) -> bool,
    memo: FxHashMap<Key<W>, Feasible<W>>,
    nodes: Vec<PlanNode<W>>,
}

impl<const W: usize> Plan<W> {
    /// Tries arithmetic alone, which can rule a K out; then only the sequences that the knight
    /// could walk; and then a plan without scores, which is always small.
    ///
    /// Now and then it calls `should_stop`, with the keys spent so far, and on `true` returns
    /// `None`.
    pub fn new(
        board: &Board<W>,
        timetable: &Timetable,
        height: Height,
        limits: Limits,
        should_stop: &mut dyn FnMut(usize) -> bool,
    ) -> Option<Self> {
        let start = Key {
            matched: Squares::EMPTY,
            reach: Squares::single(board.start),
            score: 0,
            moves: 0,
            is_probe: false,
            height,
            towers_left: board.regions.len() as u8 - u8::from(height == Height::Tower),
            wild_left: (board.unknown.len() + board.puzzle.erased()) as u8,
        };
        let Timetable { last_write, last_move, .. } = *timetable;
        let scored_until =
            if last_move - last_write <= MAX_SCORED_TAIL { last_move } else { last_write };
        let passes = [
            Pass { scored_until, followed_until: 0, max_keys: limits.arithmetic },
            Pass { scored_until, followed_until: scored_until, max_keys: limits.geometry },
            Pass { scored_until: 0, followed_until: 0, max_keys: usize::MAX },
        ];
        let mut keys = 0;
        for mut pass in passes {
            pass.max_keys = pass.max_keys.saturating_add(keys);
            let memo = FxHashMap::with_capacity_and_hasher(200, Default::default());
            let nodes = Vec::new();
            let mut planner = Planner { board, timetable, pass, keys, should_stop, memo, nodes };
            match planner.visit(start) {
                Ok(start) => {
                    let scored_until = pass.scored_until;
                    return Some(Self { nodes: planner.nodes, start, scored_until });
                }
                Err(Abandoned::TooLarge) => keys = planner.keys,
                Err(Abandoned::Stopped) => break,
            }
        }
        None
    }
}

impl<const W: usize> Planner<'_, W> {
    fn visit(&mut self, key: Key<W>) -> Result<Feasible<W>, Abandoned> {
        let moves = usize::from(key.moves);
        // The knight stops at the last tower, and a move visits at most one.
        let ends_early = key.towers_left == 0 && moves < self.timetable.last_write;
        let ends_late = usize::from(key.towers_left) > self.timetable.last_move - moves;
        if ends_early || ends_late || self.overshoots(&key) {
            return Ok(None);
        }
        // Sequences with scores seldom meet, so looking for that every few moves is enough.
        let is_remembered = moves.is_multiple_of(4) || moves > self.pass.scored_until;
        if is_remembered && let Some(&found) = self.memo.get(&key) {
            return Ok(found);
        }
        self.keys += 1;
        if self.keys > self.pass.max_keys {
            return Err(Abandoned::TooLarge);
        }
        if self.keys.is_multiple_of(1024) && (self.should_stop)(self.keys) {
            return Err(Abandoned::Stopped);
        }
        let found = self.explore(key)?;
        if is_remembered {
            self.memo.insert(key, found);
        }
        Ok(found)
    }

    /// Whether the score can never come down to the smallest clue that is still to be written.
    /// Moves down and up take turns, and each up multiplies by more than the down before it
    /// divided. So the last down is all that is lost, and from the ground an up comes first.
    fn overshoots(&self, key: &Key<W>) -> bool {
        let first_up = if key.height == Height::Ground { u64::from(key.moves) + 1 } else { 1 };
        let mut unmatched =
            self.board.scores.iter().filter(|(_, squares)| !(*squares - key.matched).is_empty());
        unmatched.next().is_some_and(|(smallest, _)| {
            u64::from(key.score) * first_up > smallest * self.timetable.last_write as u64
        })
    }

    fn explore(&mut self, key: Key<W>) -> Result<Feasible<W>, Abandoned> {
        let nowhere = Edge { squares: Squares::EMPTY, to: 0 };
        let has_clue_ahead = key.matched.len() < (self.board.clues - self.board.unknown).len();
        let mut node = PlanNode { edges: [nowhere; 2], max_moves_left: 0, has_clue_ahead };
        let mut squares = Squares::FULL;
        if key.towers_left > 0 {
            let mut is_feasible = false;
            squares = Squares::EMPTY;
            for height in Height::BOTH {
                let Some(edge) = self.edge(key, height)? else { continue };
                is_feasible = true;
                if !edge.squares.is_empty() {
                    node.edges[height as usize] = edge;
                    node.max_moves_left =
                        node.max_moves_left.max(self.nodes[edge.to as usize].max_moves_left + 1);
                    squares |= self.board.spread(edge.squares, height != key.height);
                }
            }
            if squares.is_empty() {
                return Ok(is_feasible.then_some(nowhere));
            }
        }
        self.nodes.push(node);
        Ok(Some(Edge { squares, to: self.nodes.len() as NodeId - 1 }))
    }

    /// The next move, if it lands at `height`.
    fn edge(&mut self, key: Key<W>, height: Height) -> Result<Feasible<W>, Abandoned> {
        let board = self.board;
        let number = usize::from(key.moves) + 1;
        let knows_score = number <= self.pass.scored_until;
        let score = match knows_score {
            true => score_after(key.score.into(), number, key.height, height),
            false => Some(0),
        };
        let Some(score) = score else { return Ok(None) };
        let towers_left = key.towers_left - u8::from(height == Height::Tower);
        let reach = match number <= self.pass.followed_until {
            true => board.spread(key.reach, height != key.height),
            false => Squares::FULL,
        };
        // Scores stay below the cube of the number of squares.
        let next =
            Key { reach, score: score as u32, moves: number as u8, height, towers_left, ..key };
        if !self.timetable.writes[number] {
            return self.land(next, board.blank);
        }
        if !knows_score {
            return self.land(next, board.clues | board.wild());
        }

        let showing = board.showing(score);
        let as_wild = key.wild_left.checked_sub(1).map(|wild_left| Key { wild_left, ..next });
        let Some(clue) = (showing - key.matched).first() else {
            return as_wild.map_or(Ok(None), |next| self.land(next, showing | board.wild()));
        };
        // Matching a clue at the first chance loses nothing: it saves a wild write, which can
        // stand in if the same score comes again. The square may still be a wild one, but only if
        // there is a future in which the clue is matched later.
        let elsewhere = match as_wild {
            None => Squares::EMPTY,
            // Probes within probes would go through every subset of the clues.
            Some(_) if key.is_probe => board.wild(),
            Some(next) => match self.land(Key { is_probe: true, ..next }, board.wild())? {
                Some(edge) => edge.squares,
                None => Squares::EMPTY,
            },
        };
        self.land(Key { matched: key.matched | Squares::single(clue), ..next }, showing | elsewhere)
    }

    fn land(&mut self, mut key: Key<W>, squares: Squares<W>) -> Result<Feasible<W>, Abandoned> {
        let squares = (squares & key.reach) - self.board.lone.when(key.height == Height::Ground);
        if usize::from(key.moves) <= self.pass.followed_until {
            if squares.is_empty() {
                return Ok(Some(Edge { squares, to: 0 }));
            }
            key.reach = squares;
        }
        Ok(self.visit(key)?.map(|edge| Edge { squares: edge.squares & squares, ..edge }))
    }
}
