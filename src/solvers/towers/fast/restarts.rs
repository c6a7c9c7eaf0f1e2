//! Restarts, for a search that wants only a few solutions and must not stall below one wrong
//! choice.
//!
//! Each subproblem makes a few short attempts, with different heuristics. One that finishes or
//! finds a solution is kept, and hands back its unfinished branches as any search does. If none
//! does, the subproblem branches once, and the engine lets the branches take turns. So the search
//! restarts often, yet stays complete.

use super::branch::{Brancher, Snapshot, search};
use super::decide::{Decider, Heights, Heuristic, History};
use super::endgame::Endgame;
use super::model::Model;
use super::options::REFERENCE_BUDGETS;
use crate::solvers::towers::facts::Cx;

/// How to decide, and the budget as a multiple of the base budget.
type Attempt = (Heuristic, Heights, u64);

/// There may be hundreds of subproblems at the top, most of them easy, so each gets one short try.
const AT_THE_TOP: [Attempt; 1] = [(Heuristic::Tightest, Heights::Last, 1)];
const FURTHER_DOWN: [Attempt; 3] = [
    (Heuristic::Conflicts, Heights::First, 8),
    (Heuristic::Conflicts, Heights::Last, 16),
    (Heuristic::Marginals, Heights::First, 48),
];

/// `race` runs the reference with a budget, and says whether that settled the subproblem.
pub(super) fn search_with_restarts<const W: usize>(
    model: &Model<W>,
    snapshot: Snapshot<W>,
    endgame: &mut Endgame<W>,
    base_budget: u64,
    race: &dyn Fn(u64, &mut Cx) -> bool,
    cx: &mut Cx,
) {
    let Snapshot { chain, squares, history } = snapshot;
    let history = history.unwrap_or_else(|| History::new(squares.len()));
    let depth = history.depth;
    let mut decider = Decider::new(history);
    let mut go = |decider: &mut Decider, is_splitting, cx: &mut Cx| {
        let mut brancher = Brancher::new(model, squares.clone(), endgame, cx);
        (brancher.decider, brancher.is_splitting) = (Some(decider), is_splitting);
        search(&mut brancher, chain);
    };
    let attempts = if depth == 0 { &AT_THE_TOP[..] } else { &FURTHER_DOWN };
    for &(heuristic, heights, budget) in attempts {
        decider.restart(heuristic, heights);
        let attempt = cx.attempt(base_budget * budget, &mut |cx| go(&mut decider, false, cx));
        cx.add_nodes(attempt.nodes);
        if attempt.is_kept {
            return;
        } else if cx.is_stopping() {
            return cx.hand_back(Vec::new());
        }
    }
    if race(base_budget * REFERENCE_BUDGETS[usize::from(depth > 0)], cx) {
        return;
    }
    // What is wrong may lie in the squares or in the last heights, so neither waits for the other.
    decider.restart(Heuristic::Conflicts, [Heights::First, Heights::Last][depth as usize % 2]);
    go(&mut decider, true, cx);
}
