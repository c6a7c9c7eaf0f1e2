//! The endgame's tree of partial routes, and the branch-free loop that extends a whole layer of
//! them by one move.

use std::ops::Range;

use multiversion::multiversion;

use crate::puzzle::Height;
use crate::solvers::towers::board::{Board, SquareInfo};
use crate::solvers::towers::fast::model::Model;
use crate::solvers::towers::fast::options::MAX_ROUTES;
use crate::solvers::towers::fast::propagate::chain::Chain;
use crate::solvers::towers::indices::{Domains, Move, SquareId, Squares};

/// The endgame was given up.
pub struct TooLarge;

/// Partial routes that have made the same moves at the same heights.
pub(super) type Layer = Range<usize>;

/// A move to be made.
#[derive(Clone, Copy)]
pub(super) struct Extension<const W: usize> {
    pub at: Move,
    pub squares: Squares<W>,
    pub height: Height,
    pub climbs: bool,
    /// Whether it leaves a fixed square, which `squares` already allows for.
    pub starts_gap: bool,
}

/// A route's latest move, and what all its moves have used up.
#[derive(Clone, Copy, Default)]
struct Partial<const W: usize> {
    visited: Squares<W>,
    /// The regions that have their tower.
    towered: Squares<W>,
    parent: u32,
    at: u8,
    square: u8,
    /// How many more writes may miss the clues.
    erased_left: u8,
}

/// A tree of partial routes. The buffers only grow, so that the loops need not push.
#[derive(Default)]
pub(super) struct Routes<const W: usize> {
    partials: Vec<Partial<W>>,
    /// How many of `partials` are in the tree.
    pub made: usize,
    /// A queue of the routes that can move on, with their targets.
    movers: Vec<(u32, Squares<W>)>,
}

impl<const W: usize> Routes<W> {
    /// Starts again from the chain's fixed moves. `None` if too many of them miss the clues.
    #[inline(always)]
    pub fn begin(
        &mut self,
        model: &Model<W>,
        chain: &Chain<W>,
        squares: &Domains<W>,
    ) -> Option<Layer> {
        let board = model.board;
        let fixed = chain.settled() - chain.open;
        let misses = (model.writes & fixed).len() - (board.clues & chain.taken).len();
        let erased_left = board.puzzle.erased().checked_sub(misses)? as u8;
        let mut towered = Squares::EMPTY;
        for at in chain.high & fixed {
            towered |= board.info(squares[at].first()?).region;
        }
        at_least(&mut self.partials, 1)[0] =
            Partial { visited: chain.taken, towered, erased_left, ..Partial::default() };
        self.made = 1;
        Some(0..1)
    }

    /// Makes a move from each of `layer` in every way possible.
    #[inline(always)]
    pub fn advance(
        &mut self,
        model: &Model<W>,
        layer: Layer,
        extension: Extension<W>,
    ) -> Result<Layer, TooLarge> {
        // A call costs a fifth of the time with one word. With more it costs nothing, and spares
        // the build several copies.
        if W == 1 {
            self.advance_inline(model, layer, extension)
        } else {
            advance_by_call(self, model, layer, extension)
        }
    }

    #[inline(always)]
    fn advance_inline(
        &mut self,
        model: &Model<W>,
        layer: Layer,
        extension: Extension<W>,
    ) -> Result<Layer, TooLarge> {
        let misses = model.board.blank.when(model.writes.contains(extension.at));
        // Most moves neither write nor land on a tower, and get loops without those checks.
        if misses.is_empty() && extension.height == Height::Ground {
            let on_ground = Extension { height: Height::Ground, ..extension };
            self.advance_with(model.board, layer, on_ground, Squares::EMPTY)
        } else {
            self.advance_with(model.board, layer, extension, misses)
        }
    }

    /// Landing on one of `misses` uses up an erased write.
    #[inline(always)]
    fn advance_with(
        &mut self,
        board: &Board<W>,
        layer: Layer,
        extension: Extension<W>,
        misses: Squares<W>,
    ) -> Result<Layer, TooLarge> {
        let on_tower = extension.height == Height::Tower;
        let movers = at_least(&mut self.movers, layer.len());
        let mut queued = 0;
        let mut children = 0;
        for (route, index) in self.partials[layer.clone()].iter().zip(layer.start as u32..) {
            let SquareInfo { moves, region } = *board.info(SquareId::from_raw(route.square));
            let near = moves[usize::from(extension.climbs)];
            // A region without a tower must keep a square for it.
            let is_alive = !(region - (route.visited - route.towered)).is_empty();
            let barred =
                route.visited | route.towered.when(on_tower) | misses.when(route.erased_left == 0);
            let targets =
                (extension.squares & (near | Squares::FULL.when(extension.starts_gap))) - barred;
            let targets = targets.when(is_alive);
            movers[queued] = (index, targets);
            queued += usize::from(!targets.is_empty());
            children += targets.len();
        }

        let next = self.made..self.made + children;
        if next.end > MAX_ROUTES {
            return Err(TooLarge);
        }
        let (old, new) = at_least(&mut self.partials, next.end).split_at_mut(next.start);
        let movers = at_least(&mut self.movers, children + 1);
        for (turn, child) in new.iter_mut().enumerate() {
            let (parent, mut targets) = movers[turn];
            let from = &old[parent as usize];
            let square = targets.pop_first().expect("only routes with targets are queued");
            // One with targets left queues again, so no turn waits for the one before it.
            movers[queued] = (parent, targets);
            queued += usize::from(!targets.is_empty());
            *child = Partial {
                visited: from.visited | Squares::single(square),
                towered: from.towered | board.info(square).region.when(on_tower),
                parent,
                at: extension.at.raw() as u8,
                square: square.raw(),
                erased_left: from.erased_left - u8::from(misses.contains(square)),
            };
        }
        self.made = next.end;
        Ok(next)
    }

    /// Writes the moves of the route at `index` into `squares`.
    pub fn trace(&self, mut index: usize, squares: &mut [u8]) {
        while index > 0 {
            let Partial { parent, at, square, .. } = self.partials[index];
            (squares[usize::from(at)], index) = (square, parent as usize);
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn advance_by_call<const W: usize>(
    routes: &mut Routes<W>,
    model: &Model<W>,
    layer: Layer,
    extension: Extension<W>,
) -> Result<Layer, TooLarge> {
    routes.advance_inline(model, layer, extension)
}

/// The first `length` items, made if need be.
#[inline(always)]
fn at_least<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        buffer.resize(length + length / 2, T::default());
    }
    &mut buffer[..length]
}
