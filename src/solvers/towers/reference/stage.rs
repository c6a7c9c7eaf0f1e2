//! Memoises the reference's rules and bounds that do not depend on where the knight stands.
//!
//! Thousands of positions share their heights and the clues that they have written, so these are
//! worked out once for all of them.

use rustc_hash::FxHashMap;

use crate::puzzle::{Height, Timetable};
use crate::solvers::towers::board::Board;
use crate::solvers::towers::facts::Assumptions;
use crate::solvers::towers::indices::{SquareId, Squares};
use crate::solvers::towers::score::score_after;

pub(super) type StageId = usize;

/// The moves so far, without their squares.
#[derive(Clone, Copy)]
pub(super) struct Prefix<const W: usize> {
    pub moves: usize,
    pub height: Height,
    pub towers_left: usize,
    score: u64,
    unwritten: Squares<W>,
}

/// A prefix, and where its next move may land at each height.
#[derive(Clone, Copy)]
pub(super) struct Stage<const W: usize> {
    pub prefix: Prefix<W>,
    pub landings: [Squares<W>; 2],
    /// The landings that are worth entering. The others are only counted.
    pub promising: [Squares<W>; 2],
    /// The stage after landing on a blank square, once it is known.
    on_blank: [Option<u16>; 2],
}

pub(super) struct Stages<'s, const W: usize> {
    board: &'s Board<'s, W>,
    timetable: &'s Timetable,
    assumed: &'s Assumptions<W>,
    stages: Vec<Stage<W>>,
    /// Stages past this many are forgotten as soon as the walk leaves them.
    max_kept: StageId,
    /// The stage after landing on a clue.
    on_clue: FxHashMap<(StageId, Height, SquareId), StageId>,
}

impl<const W: usize> std::ops::Index<StageId> for Stages<'_, W> {
    type Output = Stage<W>;

    #[inline(always)]
    fn index(&self, id: StageId) -> &Stage<W> {
        &self.stages[id]
    }
}

impl<'s, const W: usize> Stages<'s, W> {
    pub const START: StageId = 0;

    pub fn new(board: &'s Board<'s, W>, assumed: &'s Assumptions<W>, max_kept: u16) -> Self {
        let timetable = &board.timetables[assumed.group];
        let height = assumed.start_height;
        let towers_left = board.regions.len() - usize::from(height == Height::Tower);
        let (stages, on_clue) = Default::default();
        let mut this =
            Self { board, timetable, assumed, stages, max_kept: max_kept.into(), on_clue };
        this.push(Prefix { moves: 0, height, towers_left, score: 0, unwritten: board.clues });
        this
    }

    /// The first of `squares`, with all the others that lead to the same stage.
    #[inline(always)]
    pub fn first_alike(&self, squares: Squares<W>) -> Option<(SquareId, Squares<W>)> {
        let first = squares.first()?;
        let blank = self.board.blank;
        Some((first, if blank.contains(first) { squares & blank } else { Squares::single(first) }))
    }

    /// The stage after a move to one of the `landings` of `from`. Call
    /// [`leave`](Self::leave) when done with it.
    #[inline(always)]
    pub fn after(&mut self, from: StageId, height: Height, square: SquareId) -> StageId {
        match self[from].on_blank[height as usize] {
            Some(known) if self.board.blank.contains(square) => known.into(),
            _ => self.find_or_make(from, height, square),
        }
    }

    #[inline(always)]
    pub fn leave(&mut self, id: StageId) {
        if id >= self.max_kept {
            self.stages.truncate(id);
        }
    }

    #[inline(never)]
    fn find_or_make(&mut self, from: StageId, height: Height, square: SquareId) -> StageId {
        let id = self.stages.len();
        if id < self.max_kept && self.board.blank.contains(square) {
            self.stages[from].on_blank[height as usize] = Some(id as u16);
        } else if let Some(&known) = self.on_clue.get(&(from, height, square)) {
            return known;
        } else if id < self.max_kept {
            self.on_clue.insert((from, height, square), id);
        }
        self.push(self[from].prefix.after(height, square));
        id
    }

    fn push(&mut self, prefix: Prefix<W>) {
        let landings = self.landings(&prefix);
        let mut promising = [Squares::EMPTY; 2];
        for height in Height::BOTH {
            let mut squares = landings[height as usize];
            while let Some((first, alike)) = self.first_alike(squares) {
                promising[height as usize] |= alike & self.promising(&prefix.after(height, first));
                squares -= alike;
            }
        }
        self.stages.push(Stage { prefix, landings, promising, on_blank: [None; 2] });
    }

    /// The squares on which a position with this prefix is worth entering.
    pub fn promising(&self, prefix: &Prefix<W>) -> Squares<W> {
        match prefix.towers_left {
            0 => Squares::FULL,
            // A position with no move counts the same whether it is entered or not.
            _ if self.landings(prefix) == [Squares::EMPTY; 2] => Squares::EMPTY,
            _ => self.within_reach(prefix),
        }
    }

    fn landings(&self, from: &Prefix<W>) -> [Squares<W>; 2] {
        let board = self.board;
        let number = from.moves + 1;
        // Bounds 1 and 2: the walk ends on the last tower, and a move visits at most one.
        if from.towers_left == 0 || from.moves + from.towers_left > self.timetable.last_move {
            return [Squares::EMPTY; 2];
        }
        Height::BOTH.map(|height| {
            let fitting = match score_after(from.score, number, from.height, height) {
                None => Squares::EMPTY,
                Some(score) if self.timetable.writes[number] => {
                    (board.showing(score) | board.unknown) & from.unwritten
                        | board.blank.when(self.has_erased_left(from))
                }
                Some(_) => board.blank,
            };
            fitting & self.assumed.allowed[number][height as usize]
        })
    }

    fn writes_after(&self, prefix: &Prefix<W>) -> impl Iterator<Item = usize> {
        (prefix.moves + 1..=self.timetable.last_write).filter(|&at| self.timetable.writes[at])
    }

    fn has_erased_left(&self, prefix: &Prefix<W>) -> bool {
        self.board.puzzle.erased() > 0 && self.writes_after(prefix).count() > prefix.unwritten.len()
    }

    /// Bounds 3 and 4 of `docs/search.md`: the next write must have a clue in reach.
    fn within_reach(&self, prefix: &Prefix<W>) -> Squares<W> {
        let board = self.board;
        let unwritten = prefix.unwritten;
        // An erased write may be anywhere and of any value, and a `?` of any value.
        let Some(due) = self.writes_after(prefix).next().filter(|_| !self.has_erased_left(prefix))
        else {
            return Squares::FULL;
        };
        let largest = board.scores.iter().rev().find(|(_, squares)| squares.meets(unwritten));
        let mut highest = match largest {
            Some(&(score, _)) if !unwritten.meets(board.unknown) => score,
            _ => u64::MAX,
        };
        let mut near = unwritten;
        for number in prefix.moves + 1..=due {
            if near != board.all {
                near |= (board.spread(near, false) | board.spread(near, true)) & board.all;
            }
            // Only a division lowers the score, and by the move's number at most.
            highest = highest.saturating_mul(number as u64);
        }
        near.when(prefix.score <= highest)
    }
}

impl<const W: usize> Prefix<W> {
    /// The move must be legal.
    fn after(&self, height: Height, square: SquareId) -> Self {
        let moves = self.moves + 1;
        Self {
            moves,
            height,
            towers_left: self.towers_left - usize::from(height == Height::Tower),
            score: score_after(self.score, moves, self.height, height).expect("a landing is exact"),
            unwritten: self.unwritten - Squares::single(square),
        }
    }
}
