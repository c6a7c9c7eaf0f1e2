//! The fast search's depth-first loop: propagate, then run the endgame or branch on a height or
//! square.

use std::sync::Arc;

use multiversion::multiversion;

use super::decide::{Choice, Decider, History, tightest};
use super::endgame::Endgame;
use super::model::Model;
use super::options::{ENDGAME_MOVES, SHORT_TAIL};
use super::propagate::chain::{Chain, Conflict};
use super::propagate::cover;
use crate::solvers::towers::facts::{Cx, Fact};
use crate::solvers::towers::indices::{Domains, Move, Squares};

pub(super) struct Brancher<'s, 'a, const W: usize> {
    pub model: &'s Model<'s, W>,
    pub cx: &'s mut Cx<'a>,
    /// The choices that led to the current node.
    facts: Vec<Fact>,
    /// The squares of every move, once for each level of the tree.
    pub levels: Vec<Squares<W>>,
    endgame: &'s mut Endgame<W>,
    /// A restarting search's heuristic. Without one, the [`tightest`] choice is taken.
    pub decider: Option<&'s mut Decider>,
    /// Whether to hand back every branch of the first node.
    pub is_splitting: bool,
}

/// Where a subproblem begins. A branch inherits it, which saves propagating its facts again.
#[derive(Clone)]
pub(super) struct Snapshot<const W: usize> {
    pub chain: Chain<W>,
    pub squares: Vec<Squares<W>>,
    pub history: Option<History>,
}

/// Heights come first for as long as they decide where clues fall. What follows the last clue
/// comes last, so that all the ways to end share one search of the rest.
#[inline(always)]
fn needs_height<const W: usize>(model: &Model<W>, chain: &Chain<W>) -> bool {
    let has_unknown_ahead = !(model.board.unknown - chain.taken).is_empty();
    chain.end.at < model.timetable.last_write.min(model.plan.scored_until)
        && (model.node(chain.end).has_clue_ahead || has_unknown_ahead)
}

#[inline(always)]
fn is_nearly_settled<const W: usize>(model: &Model<W>, chain: &Chain<W>) -> bool {
    // Most ways to end are shorter than the longest.
    let tail = usize::from(model.node(chain.end).max_moves_left);
    chain.open.len() + tail - (tail / 2).min(6) <= ENDGAME_MOVES
}

/// A rough guess at the size of the tree below, fitted to Knight Moves 7 with clues erased.
fn log_size<const W: usize>(model: &Model<W>, chain: &Chain<W>, squares: &Domains<W>) -> f64 {
    let quarter_bits = |at: Move| (squares[at].len() as u64).max(1).pow(4).ilog2();
    let freedom = f64::from(chain.open.into_iter().map(quarter_bits).sum::<u32>()) / 4.0;
    let tail = f64::from(model.node(chain.end).max_moves_left);
    let [open, unassigned, settled] =
        [chain.open.len(), chain.unassigned.len(), chain.end.at.index()].map(|moves| moves as f64);
    freedom / 12.0 + open / 20.0 + tail / 3.0 - unassigned / 6.0 - settled / 4.0
}

/// Applies every rule until none changes anything.
#[inline(always)]
fn propagate<const W: usize>(
    model: &Model<W>,
    chain: &mut Chain<W>,
    squares: &mut Domains<W>,
) -> Result<(), Conflict> {
    loop {
        chain.propagate(model, squares)?;
        cover::clues(model, chain, squares)?;
        // The matching costs more than it would save a short endgame.
        let ends_soon = model.node(chain.end).max_moves_left <= SHORT_TAIL;
        let is_easy = chain.unassigned.is_empty() && ends_soon && is_nearly_settled(model, chain);
        if !chain.has_changed() && !is_easy {
            cover::regions(model, chain, squares)?;
        }
        if !chain.has_changed() {
            return Ok(());
        }
    }
}

/// Searches below `chain`, whose squares are the last of the brancher's levels.
///
/// Compiling a second copy for AVX2 saves 10 to 25% of the time, and so does inlining all that it
/// calls into that copy.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn search<const W: usize>(brancher: &mut Brancher<'_, '_, W>, mut chain: Chain<W>) {
    let model = brancher.model;
    let mark = brancher.cx.enter();
    let level = brancher.levels.len() - model.timetable.writes.len();
    let squares = Domains::from_slice_mut(&mut brancher.levels[level..]);
    if let Err(conflict) = propagate(model, &mut chain, squares) {
        if let Some(decider) = &mut brancher.decider {
            decider.history.bump(conflict);
        }
        return;
    }
    let needs_height = needs_height(model, &chain);
    if !needs_height
        && is_nearly_settled(model, &chain)
        && brancher.endgame.play(model, &chain, squares, brancher.cx).is_ok()
    {
        return;
    }
    brancher.cx.hint(|| log_size(model, &chain, squares));
    let choices = match &mut brancher.decider {
        Some(decider) => decider.choices(model, &chain, squares, needs_height, brancher.cx),
        None if needs_height => Choice::HEIGHTS.to_vec(),
        None => tightest(&chain, squares),
    };
    for choice in choices {
        brancher.descend(mark, choice, chain);
    }
}

impl<'s, 'a, const W: usize> Brancher<'s, 'a, W> {
    pub fn new(
        model: &'s Model<'s, W>,
        squares: Vec<Squares<W>>,
        endgame: &'s mut Endgame<W>,
        cx: &'s mut Cx<'a>,
    ) -> Self {
        let facts = Vec::new();
        Self { model, cx, facts, levels: squares, endgame, decider: None, is_splitting: false }
    }

    #[inline(always)]
    fn descend(&mut self, mark: u64, choice: Choice, mut chain: Chain<W>) {
        let model = self.model;
        let level = self.levels.len();
        self.levels.extend_from_within(level - model.timetable.writes.len()..);
        let squares = Domains::from_slice_mut(&mut self.levels[level..]);
        self.facts.push(match choice {
            Choice::Height(height) => {
                chain.extend(model, squares, height, chain.next_squares(model, squares, height));
                Fact::Height(chain.end.at.raw(), height)
            }
            Choice::Square { at, square } => {
                chain.fix(squares, at, square);
                model.board.landing(at, square)
            }
        });
        if self.is_splitting || self.cx.must_hand_back(mark) {
            let history = self.decider.as_mut().map(|decider| decider.child_history());
            let snapshot = Snapshot { chain, squares: squares.raw.to_vec(), history };
            self.cx.hand_back_with(self.facts.clone(), Arc::new(snapshot));
        } else {
            search(self, chain);
        }
        self.levels.truncate(level);
        self.facts.pop();
    }
}
