//! The *chain*: the route's first moves, whose heights are decided, each with a domain of squares.
//! The propagators here are those between moves: adjacency, distinct squares and distinct regions.

use crate::puzzle::Height;
use crate::solvers::towers::board::Board;
use crate::solvers::towers::fast::model::{Cursor, Model};
use crate::solvers::towers::fast::plan::NodeId;
use crate::solvers::towers::indices::{Domains, Move, Moves, SquareId, Squares};

/// The rules have no solution left.
pub struct Conflict {
    /// The move that ran out of squares, or one that took part.
    pub at: Move,
}

/// The squares of each move are kept apart from this, in a slice, to keep stack frames small.
///
/// ```text
/// move        0 1 2 3 4 5 6 | 7 ...   end.at = 6; later heights are not settled
/// high        1 1 0 0 1 1 0 |
/// open        0 1 1 0 1 0 1 |         0, 3 and 5 have one square each
/// unassigned  0 0 0 0 1 0 0 |         the squares of 1 all lie in one region
/// ```
#[derive(Clone, Copy)]
pub struct Chain<const W: usize> {
    /// The last settled move.
    pub end: Cursor,
    /// Moves that land on a tower.
    pub high: Moves<W>,
    /// Moves whose square is not fixed.
    pub open: Moves<W>,
    /// Moves onto a tower whose region is not fixed.
    pub unassigned: Moves<W>,
    /// Moves whose squares changed since their neighbours were last looked at.
    changed: Moves<W>,
    /// The squares of the fixed moves.
    pub taken: Squares<W>,
    /// The regions of the tower moves that are not unassigned.
    pub claimed: Squares<W>,
}

impl<const W: usize> Chain<W> {
    pub fn at_start(model: &Model<W>, node: NodeId, squares: &mut Domains<W>) -> Self {
        let start = Moves::single(Move::START);
        let none = Squares::EMPTY;
        let high = start.when(model.assumed.start_height == Height::Tower);
        squares[Move::START] = Squares::single(model.board.start);
        Self {
            end: Cursor { at: Move::START, height: model.assumed.start_height, node, score: 0 },
            high,
            open: start,
            unassigned: high,
            changed: start,
            taken: none,
            claimed: none,
        }
    }

    #[inline(always)]
    pub fn height(&self, at: Move) -> Height {
        if self.high.contains(at) { Height::Tower } else { Height::Ground }
    }

    /// The moves up to the end.
    #[inline(always)]
    pub fn settled(&self) -> Moves<W> {
        Moves::below(self.end.at.index() + 1)
    }

    /// Whether some change has yet to be [propagated](Self::propagate).
    #[inline(always)]
    pub fn has_changed(&self) -> bool {
        !self.changed.is_empty()
    }

    /// Where the move after the last may land, at `height`. The chain must not be at its end.
    #[inline(always)]
    pub fn next_squares(
        &self,
        model: &Model<W>,
        squares: &Domains<W>,
        height: Height,
    ) -> Squares<W> {
        let near = model.board.spread(squares[self.end.at], height != self.end.height);
        (model.landings(self.end, height) & near)
            - self.taken
            - self.claimed.when(height == Height::Tower)
    }

    /// Settles one more move, on some of its [`next_squares`](Self::next_squares).
    #[inline(always)]
    pub fn extend(
        &mut self,
        model: &Model<W>,
        squares: &mut Domains<W>,
        height: Height,
        next: Squares<W>,
    ) {
        debug_assert!((next - self.next_squares(model, squares, height)).is_empty());
        self.end = model.after(self.end, height);
        let this = Moves::single(self.end.at);
        self.high |= this.when(height == Height::Tower);
        self.unassigned |= this.when(height == Height::Tower);
        self.open |= this;
        self.changed |= this;
        squares[self.end.at] = next;
    }

    /// Puts an open move on one of its squares.
    #[inline(always)]
    pub fn fix(&mut self, squares: &mut Domains<W>, at: Move, square: SquareId) {
        debug_assert!(self.open.contains(at) && squares[at].contains(square));
        squares[at] = Squares::single(square);
        self.changed |= Moves::single(at);
    }

    #[inline(always)]
    pub fn narrow(
        &mut self,
        squares: &mut Domains<W>,
        at: Move,
        to: Squares<W>,
    ) -> Result<(), Conflict> {
        let narrowed = squares[at] & to;
        self.changed |= Moves::single(at).when(narrowed != squares[at]);
        squares[at] = narrowed;
        if narrowed.is_empty() { Err(Conflict { at }) } else { Ok(()) }
    }

    /// Applies the rules between moves until none changes anything.
    #[inline(always)]
    pub fn propagate(
        &mut self,
        model: &Model<W>,
        squares: &mut Domains<W>,
    ) -> Result<(), Conflict> {
        loop {
            self.follow_plan(model, squares)?;
            if self.changed.is_empty() {
                debug_assert!(self.is_consistent(model, squares));
                return Ok(());
            }
            let touched = self.link_moves(model.board, squares)?;
            self.take_squares(squares, touched)?;
            self.claim_regions(model.board, squares, touched)?;
        }
    }

    /// What holds of a propagated chain.
    fn is_consistent(&self, model: &Model<W>, squares: &Domains<W>) -> bool {
        let fixed = self.settled() - self.open;
        let regions = model.board.regions.iter().filter(|region| region.meets(self.claimed));
        fixed.into_iter().fold(Squares::EMPTY, |all, at| all | squares[at]) == self.taken
            && fixed.len() == self.taken.len()
            && regions.count() == (self.high - self.unassigned).len()
            && (self.unassigned - (self.high & self.open)).is_empty()
            && self.open.into_iter().all(|at| !squares[at].meets(self.taken))
    }

    /// Where the plan leaves one height for the next move, every solution has that height.
    #[inline(always)]
    fn follow_plan(&mut self, model: &Model<W>, squares: &mut Domains<W>) -> Result<(), Conflict> {
        while model.node(self.end).max_moves_left > 0 {
            let ground = self.next_squares(model, squares, Height::Ground);
            let tower = self.next_squares(model, squares, Height::Tower);
            match (ground.is_empty(), tower.is_empty()) {
                (true, true) => return Err(Conflict { at: self.end.at }),
                (false, true) => self.extend(model, squares, Height::Ground, ground),
                (true, false) => self.extend(model, squares, Height::Tower, tower),
                (false, false) => return Ok(()),
            }
        }
        let at = self.end.at;
        if at < model.assumed.min_moves { Err(Conflict { at }) } else { Ok(()) }
    }

    /// A move lands one move from the one before it, and one from the one after.
    /// Returns the moves that it found changed.
    #[inline(always)]
    fn link_moves(
        &mut self,
        board: &Board<W>,
        squares: &mut Domains<W>,
    ) -> Result<Moves<W>, Conflict> {
        let climbs = self.high ^ self.high.raised(1);
        let mut touched = Moves::EMPTY;
        while let Some(at) = self.changed.pop_first() {
            touched.insert(at);
            if at < self.end.at {
                self.narrow(squares, at + 1, board.spread(squares[at], climbs.contains(at + 1)))?;
            }
            if at > 0 {
                self.narrow(squares, at - 1, board.spread(squares[at], climbs.contains(at)))?;
            }
        }
        Ok(touched)
    }

    /// No square is visited twice.
    #[inline(always)]
    fn take_squares(
        &mut self,
        squares: &mut Domains<W>,
        touched: Moves<W>,
    ) -> Result<(), Conflict> {
        let before = self.taken;
        for at in self.open & touched {
            if !squares[at].has_several() {
                if squares[at].meets(self.taken) {
                    return Err(Conflict { at });
                }
                self.taken |= squares[at];
                self.open.remove(at);
            }
        }
        self.bar(squares, self.open, self.taken - before)
    }

    /// No region has two towers.
    #[inline(always)]
    fn claim_regions(
        &mut self,
        board: &Board<W>,
        squares: &mut Domains<W>,
        touched: Moves<W>,
    ) -> Result<(), Conflict> {
        let before = self.claimed;
        for at in self.unassigned & touched {
            let region = board.info(squares[at].first().ok_or(Conflict { at })?).region;
            if (squares[at] - region).is_empty() {
                if region.meets(self.claimed) {
                    return Err(Conflict { at });
                }
                self.claimed |= region;
                self.unassigned.remove(at);
            }
        }
        self.bar(squares, self.unassigned, self.claimed - before)
    }

    #[inline(always)]
    pub fn bar(
        &mut self,
        squares: &mut Domains<W>,
        moves: Moves<W>,
        barred: Squares<W>,
    ) -> Result<(), Conflict> {
        for at in moves.when(!barred.is_empty()) {
            self.narrow(squares, at, Squares::FULL - barred)?;
        }
        Ok(())
    }
}
