//! The moves whose heights are settled, each with the squares it may land on, and the rules that
//! narrow those squares.

use super::facts::Assumptions;
use super::map::Map;
use super::plan::{NodeId, Plan, PlanNode};
use super::score::score_after;
use crate::board::Bits;
use crate::puzzle::{Height, Timetable};

/// All that is fixed within one subproblem.
pub(super) struct Model<'a, const W: usize> {
    pub map: &'a Map<'a, W>,
    pub plan: &'a Plan<W>,
    pub timetable: &'a Timetable,
    pub assumed: &'a Assumptions<W>,
    /// The moves on which a score is written.
    pub writes: Bits<W>,
}

/// The rules have no solution left.
pub(super) struct Conflict;

/// The squares of each move are kept apart from this, in a slice, to keep stack frames small.
///
/// ```text
/// move    0 1 2 3 4 5 6 | 7 ...   last = 6; later heights are not settled
/// high    1 1 0 0 1 1 0 |
/// open    0 1 1 0 1 0 1 |         0, 3 and 5 have one square each
/// loose   0 0 0 0 1 0 0 |         the squares of 1 all lie in one region
/// ```
#[derive(Clone, Copy)]
pub(super) struct Chain<const W: usize> {
    /// The last settled move, and the plan's node after it.
    pub last: usize,
    pub node: NodeId,
    score: u64,
    /// Moves that land on a tower.
    pub high: Bits<W>,
    /// Moves whose square is not fixed.
    pub open: Bits<W>,
    /// Moves onto a tower whose region is not fixed.
    pub loose: Bits<W>,
    /// Moves whose squares changed since their neighbours were last looked at.
    changed: Bits<W>,
    /// The squares of the fixed moves.
    pub taken: Bits<W>,
    /// The regions of the tower moves that are not loose.
    pub claimed: Bits<W>,
}

impl<const W: usize> Chain<W> {
    pub fn at_start(model: &Model<W>, node: NodeId, squares: &mut [Bits<W>]) -> Self {
        let (start, none) = (Bits::single(0), Bits::EMPTY);
        let high = start.when(model.assumed.start_height == Height::Tower);
        squares[0] = Bits::single(model.map.puzzle.start_index());
        Self {
            last: 0,
            node,
            score: 0,
            high,
            open: start,
            loose: high,
            changed: start,
            taken: none,
            claimed: none,
        }
    }

    #[inline(always)]
    pub fn height(&self, at: usize) -> Height {
        if self.high.contains(at) { Height::Tower } else { Height::Ground }
    }

    #[inline(always)]
    pub fn node<'a>(&self, model: &Model<'a, W>) -> &'a PlanNode<W> {
        &model.plan.nodes[self.node as usize]
    }

    /// Where the move after the last may land, at `height`. The chain must not be at its end.
    #[inline(always)]
    pub fn next_squares(&self, model: &Model<W>, squares: &[Bits<W>], height: Height) -> Bits<W> {
        let Model { map, plan, assumed, .. } = model;
        let (number, from) = (self.last + 1, self.height(self.last));
        let mut next = self.node(model).edges[height as usize].squares
            & assumed.allowed[number][height as usize];
        if !plan.knows_scores {
            next &= match score_after(self.score, number, from, height) {
                Some(score) if model.writes.contains(number) => map.showing(score) | map.wild(),
                score => Bits::FULL.when(score.is_some()),
            };
        }
        (next & map.spread(squares[self.last], height != from))
            - self.taken
            - self.claimed.when(height == Height::Tower)
    }

    /// Settles one more move, on some of its [`next_squares`](Self::next_squares).
    #[inline(always)]
    pub fn extend(
        &mut self,
        model: &Model<W>,
        squares: &mut [Bits<W>],
        height: Height,
        next: Bits<W>,
    ) {
        let (number, from) = (self.last + 1, self.height(self.last));
        let this = Bits::single(number);
        debug_assert!((next - self.next_squares(model, squares, height)).is_empty());
        self.score = score_after(self.score, number, from, height).expect("a landing is exact");
        self.node = self.node(model).edges[height as usize].to;
        self.last = number;
        self.high |= this.when(height == Height::Tower);
        self.loose |= this.when(height == Height::Tower);
        self.open |= this;
        self.changed |= this;
        squares[number] = next;
    }

    /// Puts an open move on one of its squares.
    #[inline(always)]
    pub fn fix(&mut self, squares: &mut [Bits<W>], at: usize, square: usize) {
        debug_assert!(self.open.contains(at) && squares[at].contains(square));
        squares[at] = Bits::single(square);
        self.changed |= Bits::single(at);
    }

    #[inline(always)]
    fn narrow(&mut self, squares: &mut [Bits<W>], at: usize, to: Bits<W>) -> Result<(), Conflict> {
        let narrowed = squares[at] & to;
        self.changed |= Bits::single(at).when(narrowed != squares[at]);
        squares[at] = narrowed;
        if narrowed.is_empty() { Err(Conflict) } else { Ok(()) }
    }

    /// Applies every rule until none changes anything.
    #[inline(always)]
    pub fn propagate(&mut self, model: &Model<W>, squares: &mut [Bits<W>]) -> Result<(), Conflict> {
        loop {
            self.follow_plan(model, squares)?;
            if self.changed.is_empty() {
                self.cover_regions(model, squares)?;
                self.cover_clues(model, squares)?;
                if self.changed.is_empty() {
                    debug_assert!(self.is_consistent(model, squares));
                    return Ok(());
                }
            }
            let touched = self.link_moves(model.map, squares)?;
            self.take_squares(squares, touched)?;
            self.claim_regions(model.map, squares, touched)?;
        }
    }

    /// What holds of a propagated chain.
    fn is_consistent(&self, model: &Model<W>, squares: &[Bits<W>]) -> bool {
        let fixed = Bits::below(self.last + 1) - self.open;
        let regions = model.map.regions.iter().filter(|region| region.meets(self.claimed));
        fixed.into_iter().fold(Bits::EMPTY, |all, at| all | squares[at]) == self.taken
            && fixed.len() == self.taken.len()
            && regions.count() == (self.high - self.loose).len()
            && (self.loose - (self.high & self.open)).is_empty()
            && self.open.into_iter().all(|at| !squares[at].meets(self.taken))
    }

    /// Where the plan leaves one height for the next move, every solution has that height.
    #[inline(always)]
    fn follow_plan(&mut self, model: &Model<W>, squares: &mut [Bits<W>]) -> Result<(), Conflict> {
        while self.node(model).most_moves_left > 0 {
            let ground = self.next_squares(model, squares, Height::Ground);
            let tower = self.next_squares(model, squares, Height::Tower);
            match (ground.is_empty(), tower.is_empty()) {
                (true, true) => return Err(Conflict),
                (false, true) => self.extend(model, squares, Height::Ground, ground),
                (true, false) => self.extend(model, squares, Height::Tower, tower),
                (false, false) => return Ok(()),
            }
        }
        if self.last < model.assumed.fewest_moves { Err(Conflict) } else { Ok(()) }
    }

    /// A move lands one move from the one before it, and one from the one after.
    /// Returns the moves that it found changed.
    #[inline(always)]
    fn link_moves(&mut self, map: &Map<W>, squares: &mut [Bits<W>]) -> Result<Bits<W>, Conflict> {
        let climbs = self.high ^ self.high.raised(1);
        let mut touched = Bits::EMPTY;
        while let Some(at) = self.changed.pop_first() {
            touched.insert(at);
            if at < self.last {
                self.narrow(squares, at + 1, map.spread(squares[at], climbs.contains(at + 1)))?;
            }
            if at > 0 {
                self.narrow(squares, at - 1, map.spread(squares[at], climbs.contains(at)))?;
            }
        }
        Ok(touched)
    }

    /// No square is visited twice.
    #[inline(always)]
    fn take_squares(&mut self, squares: &mut [Bits<W>], touched: Bits<W>) -> Result<(), Conflict> {
        let before = self.taken;
        for at in self.open & touched {
            if !squares[at].has_several() {
                if squares[at].meets(self.taken) {
                    return Err(Conflict);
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
        map: &Map<W>,
        squares: &mut [Bits<W>],
        touched: Bits<W>,
    ) -> Result<(), Conflict> {
        let before = self.claimed;
        for at in self.loose & touched {
            let region = map.vertex(squares[at].first().ok_or(Conflict)?).region;
            if (squares[at] - region).is_empty() {
                if region.meets(self.claimed) {
                    return Err(Conflict);
                }
                self.claimed |= region;
                self.loose.remove(at);
            }
        }
        self.bar(squares, self.loose, self.claimed - before)
    }

    #[inline(always)]
    fn bar(
        &mut self,
        squares: &mut [Bits<W>],
        moves: Bits<W>,
        barred: Bits<W>,
    ) -> Result<(), Conflict> {
        for at in moves.when(!barred.is_empty()) {
            self.narrow(squares, at, Bits::FULL - barred)?;
        }
        Ok(())
    }

    /// Every region has a tower. Those that no settled move can reach are left to the moves after
    /// the chain; if that uses them all up, a region that one move alone can reach gets that move.
    #[inline(always)]
    fn cover_regions(&mut self, model: &Model<W>, squares: &mut [Bits<W>]) -> Result<(), Conflict> {
        let regions = &model.map.regions;
        let reachable = self.loose.into_iter().fold(self.claimed, |all, at| all | squares[at]);
        let unreached = regions.iter().filter(|region| !region.meets(reachable)).count();
        let later_towers = regions.len() - self.high.len();
        if unreached > later_towers {
            return Err(Conflict);
        }
        if unreached == later_towers && !self.loose.is_empty() {
            let claimed = self.claimed;
            for &region in regions.iter().filter(|region| !region.meets(claimed)) {
                let mut moves = self.loose.into_iter().filter(|&at| squares[at].meets(region));
                if let (Some(at), None) = (moves.next(), moves.next()) {
                    self.narrow(squares, at, region)?;
                }
            }
        }
        Ok(())
    }

    /// Every clue is written. So only `erased` writes miss the clues, and once all writes are
    /// settled, a clue that one write alone can reach gets that write.
    #[inline(always)]
    fn cover_clues(&mut self, model: &Model<W>, squares: &mut [Bits<W>]) -> Result<(), Conflict> {
        let (map, writes) = (model.map, model.writes & Bits::below(self.last + 1));
        let unvisited = map.clues - self.taken;
        if unvisited.is_empty() {
            return Ok(());
        }
        let (mut once, mut twice, mut misses) = (Bits::EMPTY, Bits::EMPTY, 0);
        for at in writes {
            twice |= once & squares[at];
            once |= squares[at];
            misses += usize::from(!squares[at].meets(map.clues));
        }
        let all_settled = self.last >= model.timetable.last_write;
        if misses > map.puzzle.erased() || (all_settled && !(unvisited - once).is_empty()) {
            return Err(Conflict);
        }
        for at in writes & self.open {
            let only_here = squares[at] & (unvisited - twice);
            if all_settled && !only_here.is_empty() {
                self.narrow(squares, at, only_here.when(!only_here.has_several()))?;
            } else if misses == map.puzzle.erased() && squares[at].meets(map.clues) {
                self.narrow(squares, at, map.clues)?;
            }
        }
        Ok(())
    }
}
