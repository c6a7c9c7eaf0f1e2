//! The fast search's tree: propagate, then branch on the tightest choice.

use std::sync::Arc;

use multiversion::multiversion;

use super::chain::{Chain, Conflict};
use super::cover;
use super::endgame::{Endgame, SHORT_TAIL};
use super::facts::{Cx, Fact};
use super::indices::{Domains, Move, Squares};
use super::model::Model;
use super::order::{self, Choice, History, Order};

/// With this few moves open, the bare walk is quicker than more propagation.
const ENDGAME_MOVES: usize = 21;

pub(super) struct Brancher<'s, 'a, const W: usize> {
    pub model: &'s Model<'s, W>,
    pub cx: &'s mut Cx<'a>,
    /// The choices that led to the current node.
    facts: Vec<Fact>,
    /// The squares of every move, once for each level of the tree.
    pub levels: Vec<Squares<W>>,
    endgame: &'s mut Endgame<W>,
    /// A hunt's order. A sweep takes the [tightest](order::tightest) choice.
    pub order: Option<&'s mut Order>,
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
    let has_unknown_ahead = !(model.map.unknown - chain.taken).is_empty();
    chain.end.at < model.timetable.last_write.min(model.plan.scored_until)
        && (model.node(chain.end).has_clue_ahead || has_unknown_ahead)
}

#[inline(always)]
fn is_nearly_settled<const W: usize>(model: &Model<W>, chain: &Chain<W>) -> bool {
    // Most ways to end are shorter than the longest.
    let tail = usize::from(model.node(chain.end).most_moves_left);
    chain.open.len() + tail - (tail / 2).min(6) <= ENDGAME_MOVES
}

/// A rough guess at the size of the tree below, fitted to sweeps of the flagship with clues erased.
fn log_size<const W: usize>(model: &Model<W>, chain: &Chain<W>, squares: &Domains<W>) -> f64 {
    let quarter_bits = |at: Move| (squares[at].len() as u64).max(1).pow(4).ilog2();
    let freedom = f64::from(chain.open.into_iter().map(quarter_bits).sum::<u32>()) / 4.0;
    let tail = f64::from(model.node(chain.end).most_moves_left);
    let [open, loose, settled] =
        [chain.open.len(), chain.loose.len(), chain.end.at.index()].map(|moves| moves as f64);
    freedom / 12.0 + open / 20.0 + tail / 3.0 - loose / 6.0 - settled / 4.0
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
        let ends_soon = model.node(chain.end).most_moves_left <= SHORT_TAIL;
        let is_easy = chain.loose.is_empty() && ends_soon && is_nearly_settled(model, chain);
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
/// The second copy, and inlining all that it calls so as to share its instructions, each save 10
/// to 25% of the time.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn search<const W: usize>(brancher: &mut Brancher<'_, '_, W>, mut chain: Chain<W>) {
    let model = brancher.model;
    let mark = brancher.cx.enter();
    let level = brancher.levels.len() - model.timetable.writes.len();
    let squares = Domains::from_slice_mut(&mut brancher.levels[level..]);
    if let Err(conflict) = propagate(model, &mut chain, squares) {
        if let Some(order) = &mut brancher.order {
            order.history.blame(conflict);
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
    let choices = match &mut brancher.order {
        Some(order) => order.choices(model, &chain, squares, needs_height, brancher.cx),
        None if needs_height => Choice::HEIGHTS.to_vec(),
        None => order::tightest(&chain, squares),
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
        Self { model, cx, facts, levels: squares, endgame, order: None, is_splitting: false }
    }

    #[inline(always)]
    fn descend(&mut self, mark: u64, choice: Choice, mut chain: Chain<W>) {
        let (model, level) = (self.model, self.levels.len());
        self.levels.extend_from_within(level - model.timetable.writes.len()..);
        let squares = Domains::from_slice_mut(&mut self.levels[level..]);
        self.facts.push(match choice {
            Choice::Height(height) => {
                chain.extend(model, squares, height, chain.next_squares(model, squares, height));
                Fact::Height(chain.end.at.raw(), height)
            }
            Choice::Square { at, square } => {
                chain.fix(squares, at, square);
                model.map.landing(at, square)
            }
        });
        if self.is_splitting || self.cx.must_hand_back(mark) {
            let history = self.order.as_mut().map(|order| order.bequeath());
            let snapshot = Snapshot { chain, squares: squares.raw.to_vec(), history };
            self.cx.hand_back_with(self.facts.clone(), Arc::new(snapshot));
        } else {
            search(self, chain);
        }
        self.levels.truncate(level);
        self.facts.pop();
    }
}
