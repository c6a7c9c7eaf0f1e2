//! Arithmetic first: the sequences of heights whose scores can match the clues.
//!
//! Scores depend on heights alone, so they are worked out before any route, as a graph in which
//! sequences with the same future share their nodes. Each edge of the graph also holds the squares
//! from which that future could be walked if squares and regions could be used twice.

use rustc_hash::FxHashMap;

use super::map::Map;
use super::score::score_after;
use crate::board::Bits;
use crate::puzzle::{Height, Timetable};

pub(super) type NodeId = u32;

/// The next move, at one height.
#[derive(Clone, Copy)]
pub(super) struct Edge<const W: usize> {
    /// Where it may land. Empty if the move is impossible.
    pub squares: Bits<W>,
    pub to: NodeId,
}

#[derive(Clone, Copy)]
pub(super) struct PlanNode<const W: usize> {
    /// By the height that they land at.
    pub edges: [Edge<W>; 2],
    /// The longest way to an end. At 0, every tower is visited.
    pub most_moves_left: u16,
    /// Whether a readable clue is still to be written.
    pub has_clue_ahead: bool,
}

pub(super) struct Plan<const W: usize> {
    pub nodes: Vec<PlanNode<W>>,
    pub start: Arithmetic<W>,
    /// Whether scores were tracked. If not, the search has to check them itself.
    pub knows_scores: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Arithmetic<const W: usize> {
    /// No sequence of heights gives the clues.
    RuledOut,
    /// Some do, and they can be walked from these squares, if there are any.
    Feasible(Edge<W>),
}

/// All that the future depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key<const W: usize> {
    /// One square for each readable clue that is accounted for.
    matched: Bits<W>,
    score: u32,
    moves: u8,
    height: Height,
    towers_left: u8,
    /// The writes still to come that need no readable clue: `?` and erased ones.
    wild_left: u8,
}

enum Abandoned {
    TooLarge,
    Stopped,
}

struct Planner<'a, const W: usize> {
    map: &'a Map<'a, W>,
    timetable: &'a Timetable,
    knows_scores: bool,
    keys_left: usize,
    is_stopping: &'a mut dyn FnMut() -> bool,
    memo: FxHashMap<Key<W>, Arithmetic<W>>,
    nodes: Vec<PlanNode<W>>,
}

impl<const W: usize> Plan<W> {
    /// If the arithmetic has more than `most_keys` keys, plans without scores, which is always
    /// small. Returns `None` if told to stop.
    pub fn new(
        map: &Map<W>,
        timetable: &Timetable,
        height: Height,
        most_keys: usize,
        is_stopping: &mut dyn FnMut() -> bool,
    ) -> Option<Self> {
        let start = Key {
            matched: Bits::EMPTY,
            score: 0,
            moves: 0,
            height,
            towers_left: map.regions.len() as u8 - u8::from(height == Height::Tower),
            wild_left: (map.unknown.len() + map.puzzle.erased()) as u8,
        };
        for (knows_scores, keys_left) in [(true, most_keys), (false, usize::MAX)] {
            let (memo, nodes) =
                (FxHashMap::with_capacity_and_hasher(200, Default::default()), Vec::new());
            let mut planner =
                Planner { map, timetable, knows_scores, keys_left, is_stopping, memo, nodes };
            match planner.visit(start) {
                Ok(start) => return Some(Self { nodes: planner.nodes, start, knows_scores }),
                Err(Abandoned::TooLarge) => {}
                Err(Abandoned::Stopped) => break,
            }
        }
        None
    }
}

impl<const W: usize> Planner<'_, W> {
    fn visit(&mut self, key: Key<W>) -> Result<Arithmetic<W>, Abandoned> {
        let moves = usize::from(key.moves);
        // The knight stops at the last tower, and a move visits at most one.
        let ends_early = key.towers_left == 0 && moves < self.timetable.last_write;
        let ends_late = usize::from(key.towers_left) > self.timetable.last_move - moves;
        if ends_early || ends_late || self.overshoots(&key) {
            return Ok(Arithmetic::RuledOut);
        }
        // Sequences seldom meet, so looking for that every few moves is enough.
        let is_remembered = moves.is_multiple_of(4);
        if is_remembered && let Some(&found) = self.memo.get(&key) {
            return Ok(found);
        }
        self.keys_left = self.keys_left.checked_sub(1).ok_or(Abandoned::TooLarge)?;
        if self.keys_left.is_multiple_of(4096) && (self.is_stopping)() {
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
            self.map.scores.iter().filter(|(_, squares)| !(*squares - key.matched).is_empty());
        unmatched.next().is_some_and(|(smallest, _)| {
            u64::from(key.score) * first_up > smallest * self.timetable.last_write as u64
        })
    }

    fn explore(&mut self, key: Key<W>) -> Result<Arithmetic<W>, Abandoned> {
        let nowhere = Edge { squares: Bits::EMPTY, to: 0 };
        let has_clue_ahead = key.matched.len() < (self.map.clues - self.map.unknown).len();
        let mut node = PlanNode { edges: [nowhere; 2], most_moves_left: 0, has_clue_ahead };
        let mut squares = Bits::FULL;
        if key.towers_left > 0 {
            let mut is_feasible = false;
            squares = Bits::EMPTY;
            for height in Height::BOTH {
                let Arithmetic::Feasible(edge) = self.edge(key, height)? else { continue };
                is_feasible = true;
                if !edge.squares.is_empty() {
                    node.edges[height as usize] = edge;
                    node.most_moves_left =
                        node.most_moves_left.max(self.nodes[edge.to as usize].most_moves_left + 1);
                    squares |= self.map.spread(edge.squares, height != key.height);
                }
            }
            if squares.is_empty() {
                return Ok(if is_feasible {
                    Arithmetic::Feasible(nowhere)
                } else {
                    Arithmetic::RuledOut
                });
            }
        }
        self.nodes.push(node);
        Ok(Arithmetic::Feasible(Edge { squares, to: self.nodes.len() as NodeId - 1 }))
    }

    /// The next move, if it lands at `height`.
    fn edge(&mut self, key: Key<W>, height: Height) -> Result<Arithmetic<W>, Abandoned> {
        let (map, number) = (self.map, usize::from(key.moves) + 1);
        let score = if self.knows_scores {
            score_after(key.score.into(), number, key.height, height)
        } else {
            Some(0)
        };
        let Some(score) = score else { return Ok(Arithmetic::RuledOut) };
        let towers_left = key.towers_left - u8::from(height == Height::Tower);
        // Scores stay below the cube of the number of squares.
        let next = Key { score: score as u32, moves: number as u8, height, towers_left, ..key };
        if !self.timetable.writes[number] {
            return self.land(next, map.blank);
        }
        if !self.knows_scores {
            return self.land(next, map.clues | map.wild());
        }

        let showing = map.showing(score);
        let as_wild = key.wild_left.checked_sub(1).map(|wild_left| Key { wild_left, ..next });
        let Some(clue) = (showing - key.matched).first() else {
            return as_wild
                .map_or(Ok(Arithmetic::RuledOut), |next| self.land(next, showing | map.wild()));
        };
        // Matching a clue at the first chance loses nothing: it saves a wild write, which can
        // stand in if the same score comes again. The square may still be a wild one, but only if
        // there is a future in which the clue is matched later.
        let mut squares = showing;
        if let Some(next) = as_wild
            && let Arithmetic::Feasible(edge) = self.land(next, map.wild())?
        {
            squares |= edge.squares;
        }
        self.land(Key { matched: key.matched | Bits::single(clue), ..next }, squares)
    }

    fn land(&mut self, key: Key<W>, squares: Bits<W>) -> Result<Arithmetic<W>, Abandoned> {
        Ok(match self.visit(key)? {
            Arithmetic::Feasible(edge) => {
                Arithmetic::Feasible(Edge { squares: edge.squares & squares, ..edge })
            }
            Arithmetic::RuledOut => Arithmetic::RuledOut,
        })
    }
}
