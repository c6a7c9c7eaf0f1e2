//! A search for a few solutions, which must not be lost below one wrong choice.
//!
//! Each subproblem makes a few short attempts, in different orders. One that finishes or finds a
//! solution is kept, and hands back its unfinished branches as any search does. If none does, the
//! subproblem branches once, and the engine lets the branches take turns. So the search restarts
//! often, yet stays complete.

use super::branch::{Brancher, Snapshot, search};
use super::endgame::Endgame;
use super::facts::Cx;
use super::model::Model;
use super::order::{Heights, Heuristic, History, Order};

/// The nodes in which most puzzles are settled. Budgets are multiples of it.
pub(super) const GLANCE: u64 = 256;

/// An order and its budget.
type Attempt = (Heuristic, Heights, u64);

/// There may be hundreds of subproblems at the top, most of them easy, so each gets only a glance.
const AT_THE_TOP: [Attempt; 1] = [(Heuristic::Tightest, Heights::Last, 1)];
const FURTHER_DOWN: [Attempt; 3] = [
    (Heuristic::Conflicts, Heights::First, 8),
    (Heuristic::Conflicts, Heights::Last, 16),
    (Heuristic::Beliefs, Heights::First, 48),
];
/// The reference's budget, in its own nodes, at the top and further down.
const REFERENCE_BUDGETS: [u64; 2] = [256, 1024];

/// `race` runs the reference with a budget, and says whether that settled the subproblem.
pub(super) fn hunt<const W: usize>(
    model: &Model<W>,
    snapshot: Snapshot<W>,
    endgame: &mut Endgame<W>,
    glance: u64,
    race: &dyn Fn(u64, &mut Cx) -> bool,
    cx: &mut Cx,
) {
    let Snapshot { chain, squares, history } = snapshot;
    let history = history.unwrap_or_else(|| History::new(squares.len()));
    let (depth, mut order) = (history.depth, Order::new(history));
    let mut go = |order: &mut Order, is_splitting, cx: &mut Cx| {
        let mut brancher = Brancher::new(model, squares.clone(), endgame, cx);
        (brancher.order, brancher.is_splitting) = (Some(order), is_splitting);
        search(&mut brancher, chain);
    };
    let attempts = if depth == 0 { &AT_THE_TOP[..] } else { &FURTHER_DOWN };
    for &(heuristic, heights, budget) in attempts {
        order.restart(heuristic, heights);
        let attempt = cx.attempt(glance * budget, &mut |cx| go(&mut order, false, cx));
        cx.add_nodes(attempt.nodes);
        if attempt.is_kept {
            return;
        } else if cx.is_stopping() {
            return cx.hand_back(Vec::new());
        }
    }
    if race(glance * REFERENCE_BUDGETS[usize::from(depth > 0)], cx) {
        return;
    }
    // What is wrong may lie in the squares or in the last heights, so neither waits for the other.
    order.restart(Heuristic::Conflicts, [Heights::First, Heights::Last][depth as usize % 2]);
    go(&mut order, true, cx);
}
