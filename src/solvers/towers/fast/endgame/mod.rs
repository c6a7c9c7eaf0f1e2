//! The endgame: enumerates the last open moves of a route breadth first, without propagation.
//!
//! It prunes less than propagation, but each move is made for all partial routes at once, in loops
//! with no branch to mispredict. A walk that grows too large is given up with nothing reported, so
//! it never has to be handed back in parts.

mod routes;

use std::ops::Range;

use self::routes::{Extension, Layer, Routes, TooLarge};
use super::model::{Cursor, Model};
use super::options::{ROUTES_PER_NODE, SHORT_GAP, SHORT_TAIL};
use super::propagate::chain::Chain;
use crate::puzzle::Height;
use crate::solvers::towers::facts::Cx;
use crate::solvers::towers::indices::{Domains, Move};

/// A layer, and how far along the plan it is.
struct Batch {
    layer: Layer,
    end: Cursor,
}

/// Buffers that one endgame leaves for the next.
#[derive(Default)]
pub(super) struct Endgame<const W: usize> {
    routes: Routes<W>,
    /// The runs of open moves.
    gaps: Vec<Range<usize>>,
    waiting: Vec<Batch>,
    finished: Vec<Batch>,
}

impl<const W: usize> Endgame<W> {
    /// Finds every solution of a propagated chain.
    #[inline(always)]
    pub fn play(
        &mut self,
        model: &Model<W>,
        chain: &Chain<W>,
        squares: &Domains<W>,
        cx: &mut Cx,
    ) -> Result<(), TooLarge> {
        let Some(root) = self.routes.begin(model, chain, squares) else { return Ok(()) };
        let walked = self.walk(model, chain, squares, root);
        cx.add_nodes((self.routes.made / ROUTES_PER_NODE) as u64);
        walked.map(|()| self.report(model, &squares[..=chain.end.at], cx))
    }

    #[inline(always)]
    fn walk(
        &mut self,
        model: &Model<W>,
        chain: &Chain<W>,
        squares: &Domains<W>,
        root: Layer,
    ) -> Result<(), TooLarge> {
        self.gaps.clear();
        let firsts = chain.open - chain.open.raised(1);
        let lasts = chain.open - chain.open.lowered(1);
        for (first, last) in firsts.into_iter().zip(lasts) {
            self.gaps.push(first.index()..last.index() + 1);
        }
        // Gaps with few ways through go first, but the very shortest seldom fail and would only
        // multiply the work. The plan's moves must come right after the gap with the free end.
        let has_free_end = |gap: &Range<usize>| gap.end > chain.end.at.index();
        let ends_soon = model.node(chain.end).max_moves_left <= SHORT_TAIL;
        let waits = |gap: &Range<usize>| ends_soon && gap.len() <= SHORT_GAP && !has_free_end(gap);
        self.gaps.sort_unstable_by_key(|gap| (waits(gap), has_free_end(gap), gap.len(), gap.start));
        let early = self.gaps.partition_point(|gap| !waits(gap));

        let layer = fill(&self.gaps[..early], &mut self.routes, model, chain, squares, root)?;
        self.follow_plan(model, chain, squares, layer)?;
        for Batch { layer, .. } in &mut self.finished {
            *layer =
                fill(&self.gaps[early..], &mut self.routes, model, chain, squares, layer.clone())?;
        }
        Ok(())
    }

    /// Makes the moves after the chain, in every way that the plan allows.
    #[inline(always)]
    fn follow_plan(
        &mut self,
        model: &Model<W>,
        chain: &Chain<W>,
        squares: &Domains<W>,
        layer: Layer,
    ) -> Result<(), TooLarge> {
        self.finished.clear();
        self.waiting.clear();
        self.waiting.extend((!layer.is_empty()).then_some(Batch { layer, end: chain.end }));
        while let Some(batch) = self.waiting.pop() {
            let from = batch.end;
            if model.node(from).max_moves_left == 0 {
                self.finished.extend((from.at >= model.assumed.min_moves).then_some(batch));
                continue;
            }
            let starts_gap = from.at == chain.end.at && !chain.open.contains(from.at);
            for height in Height::BOTH {
                let squares = match starts_gap {
                    true => chain.next_squares(model, squares, height),
                    false => model.landings(from, height),
                };
                if !squares.is_empty() {
                    let at = from.at + 1;
                    let climbs = height != from.height;
                    let extension = Extension { at, squares, height, climbs, starts_gap };
                    let layer = self.routes.advance(model, batch.layer.clone(), extension)?;
                    if !layer.is_empty() {
                        self.waiting.push(Batch { layer, end: model.after(from, height) });
                    }
                }
            }
        }
        Ok(())
    }

    fn report(&self, model: &Model<W>, fixed: &Domains<W>, cx: &mut Cx) {
        for batch in &self.finished {
            for index in batch.layer.clone() {
                cx.found(|| {
                    let mut squares = vec![0; batch.end.at.index() + 1];
                    for (square, fixed) in squares.iter_mut().zip(fixed) {
                        *square = fixed.first().expect("a propagated move has a square").raw();
                    }
                    self.routes.trace(index, &mut squares);
                    model.assumed.solution(squares.into())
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
    model: &Model<W>,
    chain: &Chain<W>,
    squares: &Domains<W>,
    mut layer: Layer,
) -> Result<Layer, TooLarge> {
    for gap in gaps {
        for at in gap.clone().map(Move::new) {
            let height = chain.height(at);
            let starts_gap = at == gap.start;
            let climbs = height != chain.height(at - 1);
            let extension = Extension { at, squares: squares[at], height, climbs, starts_gap };
            layer = routes.advance(model, layer, extension)?;
            if layer.is_empty() {
                return Ok(layer);
            }
        }
    }
    Ok(layer)
}
