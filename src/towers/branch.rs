//! The fast search's tree: propagate, then branch on the tightest choice.

use std::sync::Arc;

use multiversion::multiversion;

use super::chain::{Chain, Model};
use super::endgame::Endgame;
use super::facts::Fact;
use super::packed::PackedRoute;
use crate::board::Bits;
use crate::engine::Context;
use crate::puzzle::Height;

/// With this few moves open, the bare walk is quicker than more propagation.
const ENDGAME_MOVES: usize = 21;
/// Damps the pull of a move's neighbours on the choice, and stands for one past the chain's end.
const TYPICAL_SQUARES: usize = 8;

pub(super) struct Brancher<'s, 'a, const W: usize> {
    pub model: &'s Model<'s, W>,
    pub cx: &'s mut Context<'a, Fact, PackedRoute>,
    /// The choices that led to the current node.
    pub facts: Vec<Fact>,
    /// The squares of every move, once for each level of the tree.
    pub levels: Vec<Bits<W>>,
    pub endgame: &'s mut Endgame<W>,
}

/// Where a subproblem begins. A branch inherits it, which saves propagating its facts again.
#[derive(Clone)]
pub(super) struct Snapshot<const W: usize> {
    pub chain: Chain<W>,
    pub squares: Vec<Bits<W>>,
}

enum Choice {
    /// The height of the move after the chain.
    Height,
    /// The square of this move.
    Square(usize),
}

/// Heights come first for as long as they decide where clues fall. What follows the last clue
/// comes last, so that all the ways to end share one search of the rest.
#[inline(always)]
fn needs_height<const W: usize>(model: &Model<W>, chain: &Chain<W>) -> bool {
    let node = chain.node(model);
    let has_unknown_ahead =
        chain.last < model.timetable.last_write && !(model.map.unknown - chain.taken).is_empty();
    node.most_moves_left > 0
        && (node.has_clue_ahead || has_unknown_ahead || !model.plan.knows_scores)
}

#[inline(always)]
fn is_nearly_settled<const W: usize>(model: &Model<W>, chain: &Chain<W>) -> bool {
    // Most ways to end are shorter than the longest.
    let tail = usize::from(chain.node(model).most_moves_left);
    chain.open.len() + tail - (tail / 2).min(6) <= ENDGAME_MOVES
}

/// The open move to branch on, or the next height if none is open.
#[inline(always)]
fn tightest<const W: usize>(chain: &Chain<W>, squares: &[Bits<W>]) -> Choice {
    // Towers first. A move with few squares, beside moves with many, settles most for each branch.
    let (mut best, mut least) = (Choice::Height, f32::MAX);
    let size = |at: usize| if at <= chain.last { squares[at].len() } else { TYPICAL_SQUARES };
    for at in if chain.loose.is_empty() { chain.open } else { chain.loose } {
        let cost = size(at) as f32 / (size(at - 1) + size(at + 1) + TYPICAL_SQUARES) as f32;
        if cost < least {
            (best, least) = (Choice::Square(at), cost);
        }
    }
    best
}

/// Searches below `chain`, whose squares are the last of the brancher's levels.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn search<const W: usize>(brancher: &mut Brancher<'_, '_, W>, mut chain: Chain<W>) {
    let model = brancher.model;
    let mark = brancher.cx.enter();
    let level = brancher.levels.len() - model.timetable.writes.len();
    let squares = &mut brancher.levels[level..];
    if chain.propagate(model, squares).is_err() {
        return;
    }
    let choice = if needs_height(model, &chain) {
        Choice::Height
    } else if is_nearly_settled(model, &chain)
        && brancher.endgame.play(model, &chain, squares, brancher.cx).is_ok()
    {
        return;
    } else {
        tightest(&chain, squares)
    };
    match choice {
        Choice::Square(at) => {
            for square in squares[at] {
                let fact = model.map.landing(at, square);
                brancher
                    .descend(mark, fact, chain, |chain, squares| chain.fix(squares, at, square));
            }
        }
        Choice::Height => {
            for height in [Height::Tower, Height::Ground] {
                brancher.descend(
                    mark,
                    Fact::Height(chain.last as u16 + 1, height),
                    chain,
                    |chain, squares| {
                        chain.extend(
                            model,
                            squares,
                            height,
                            chain.next_squares(model, squares, height),
                        );
                    },
                );
            }
        }
    }
}

impl<const W: usize> Brancher<'_, '_, W> {
    #[inline(always)]
    fn descend(
        &mut self,
        mark: u64,
        fact: Fact,
        mut chain: Chain<W>,
        apply: impl FnOnce(&mut Chain<W>, &mut [Bits<W>]),
    ) {
        self.facts.push(fact);
        let level = self.levels.len();
        self.levels.extend_from_within(level - self.model.timetable.writes.len()..);
        apply(&mut chain, &mut self.levels[level..]);
        if self.cx.must_hand_back(mark) {
            let start = Snapshot { chain, squares: self.levels[level..].to_vec() };
            self.cx.hand_back_with(self.facts.clone(), Arc::new(start));
        } else {
            search(self, chain);
        }
        self.levels.truncate(level);
        self.facts.pop();
    }
}
