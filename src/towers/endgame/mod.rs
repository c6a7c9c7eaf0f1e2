//! The bare walk that finishes a nearly settled route.
//!
//! It prunes less than propagation, but each move is made for all partial routes at once, in loops
//! with no branch to mispredict. A walk that grows too large is given up with nothing reported, so
//! it never has to be handed back in parts.

mod routes;

use std::ops::Range;

use self::routes::{Front, Leg, Routes, TooLarge};
use super::chain::{Chain, Setting};
use super::plan::StateId;
use super::{Fact, Trail};
use crate::board::Bits;
use crate::engine::Context;
use crate::puzzle::Height;

/// This many partial routes cost as much as one propagation, and count as one node. Budgets and
/// estimates rely on nodes being alike.
const ROUTES_PER_NODE: usize = 32;
/// A gap of up to this many moves is filled last.
const SHORT_GAP: usize = 2;

/// A front, and how far along the plan it is.
struct Party {
    front: Front,
    last: usize,
    height: Height,
    state: StateId,
}

/// Buffers that one endgame leaves for the next.
#[derive(Default)]
pub(super) struct Endgame<const W: usize> {
    routes: Routes<W>,
    /// The runs of open moves.
    gaps: Vec<Range<usize>>,
    waiting: Vec<Party>,
    finished: Vec<Party>,
}

impl<const W: usize> Endgame<W> {
    /// Finds every solution of a propagated chain. Any moves after the chain follow the plan
    /// unchecked, so it must know its scores.
    #[inline(always)]
    pub fn play(
        &mut self,
        setting: &Setting<W>,
        chain: &Chain<W>,
        squares: &[Bits<W>],
        cx: &mut Context<Fact, Trail>,
    ) -> Result<(), TooLarge> {
        let Some(root) = self.routes.begin(setting, chain, squares) else { return Ok(()) };
        let walked = self.walk(setting, chain, squares, root);
        cx.add_nodes((self.routes.made / ROUTES_PER_NODE) as u64);
        walked.map(|()| self.report(setting, &squares[..=chain.last], cx))
    }

    #[inline(always)]
    fn walk(
        &mut self,
        setting: &Setting<W>,
        chain: &Chain<W>,
        squares: &[Bits<W>],
        root: Front,
    ) -> Result<(), TooLarge> {
        self.gaps.clear();
        for first in chain.open - chain.open.raised(1) {
            let length = (Bits::FULL - chain.open.lowered(first)).first().unwrap_or(0);
            self.gaps.push(first..first + length);
        }
        // Gaps with few ways through go first, but the very shortest seldom fail and would only
        // multiply the work. The plan's moves must come right after the gap with the free end.
        let has_free_end = |gap: &Range<usize>| gap.end > chain.last;
        let waits = |gap: &Range<usize>| gap.len() <= SHORT_GAP && !has_free_end(gap);
        self.gaps.sort_unstable_by_key(|gap| (waits(gap), has_free_end(gap), gap.len(), gap.start));
        let early = self.gaps.partition_point(|gap| !waits(gap));

        let front = fill(&self.gaps[..early], &mut self.routes, setting, chain, squares, root)?;
        self.follow_plan(setting, chain, squares, front)?;
        for Party { front, .. } in &mut self.finished {
            *front = fill(
                &self.gaps[early..],
                &mut self.routes,
                setting,
                chain,
                squares,
                front.clone(),
            )?;
        }
        Ok(())
    }

    /// Makes the moves after the chain, in every way that the plan allows.
    #[inline(always)]
    fn follow_plan(
        &mut self,
        setting: &Setting<W>,
        chain: &Chain<W>,
        squares: &[Bits<W>],
        front: Front,
    ) -> Result<(), TooLarge> {
        let (last, height, state) = (chain.last, chain.height(chain.last), chain.state);
        self.finished.clear();
        self.waiting.clear();
        self.waiting.extend((!front.is_empty()).then_some(Party { front, last, height, state }));
        while let Some(party) = self.waiting.pop() {
            let (state, at) = (&setting.plan.states[party.state as usize], party.last + 1);
            if state.most_moves_left == 0 {
                self.finished.extend((party.last >= setting.demands.fewest_moves).then_some(party));
                continue;
            }
            let starts_gap = party.last == chain.last && !chain.open.contains(chain.last);
            for height in Height::BOTH {
                let (step, climbs) = (state.steps[height as usize], height != party.height);
                let squares = match starts_gap {
                    true => chain.next_squares(setting, squares, height),
                    false => step.squares & setting.demands.allowed[at][height as usize],
                };
                if !squares.is_empty() {
                    let leg = Leg { at, squares, height, climbs, starts_gap };
                    let front = self.routes.advance(setting, party.front.clone(), leg)?;
                    if !front.is_empty() {
                        self.waiting.push(Party { front, last: at, height, state: step.to });
                    }
                }
            }
        }
        Ok(())
    }

    fn report(&self, setting: &Setting<W>, fixed: &[Bits<W>], cx: &mut Context<Fact, Trail>) {
        for party in &self.finished {
            for index in party.front.clone() {
                cx.found(|| {
                    let mut squares = vec![0; party.last + 1];
                    for (square, fixed) in squares.iter_mut().zip(fixed) {
                        *square = fixed.first().unwrap_or(0) as u8;
                    }
                    self.routes.trace(index, &mut squares);
                    setting.demands.trail(squares.into())
                });
            }
        }
    }
}

/// A gap's moves need no check against the fixed moves round it: propagation did that.
#[inline(always)]
fn fill<const W: usize>(
    gaps: &[Range<usize>],
    routes: &mut Routes<W>,
    setting: &Setting<W>,
    chain: &Chain<W>,
    squares: &[Bits<W>],
    mut front: Front,
) -> Result<Front, TooLarge> {
    for gap in gaps {
        for at in gap.clone() {
            let (height, starts_gap) = (chain.height(at), at == gap.start);
            let climbs = height != chain.height(at - 1);
            front = routes.advance(
                setting,
                front,
                Leg { at, squares: squares[at], height, climbs, starts_gap },
            )?;
            if front.is_empty() {
                return Ok(front);
            }
        }
    }
    Ok(front)
}
