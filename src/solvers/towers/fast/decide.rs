//! The branching heuristics of the fast tower search: which move to branch on, and which of its
//! squares or heights to try first. None of this can lose a solution.

use index_vec::{IndexVec, index_vec};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::marginals::Marginals;
use super::model::Model;
use super::options::{TOWER_WEIGHT, TYPICAL_SQUARES};
use super::propagate::chain::{Chain, Conflict};
use crate::puzzle::Height;
use crate::solvers::towers::facts::Cx;
use crate::solvers::towers::indices::{Domains, Move, SquareId, Squares};

/// One branch.
#[derive(Clone, Copy)]
pub(super) enum Choice {
    /// The move after the chain lands at this height.
    Height(Height),
    Square {
        at: Move,
        square: SquareId,
    },
}

impl Choice {
    pub const HEIGHTS: [Self; 2] = [Self::Height(Height::Tower), Self::Height(Height::Ground)];

    fn squares<const W: usize>(at: Move, squares: Squares<W>) -> Vec<Self> {
        squares.into_iter().map(|square| Self::Square { at, square }).collect()
    }
}

/// The squares of an open move, or the next heights if none is open.
#[inline(always)]
pub(super) fn tightest<const W: usize>(chain: &Chain<W>, squares: &Domains<W>) -> Vec<Choice> {
    // Towers first. A move with few squares, beside moves with many, settles most for each branch.
    let mut best = None;
    let mut least = f32::MAX;
    let size = |at: Move| if at <= chain.end.at { squares[at].len() } else { TYPICAL_SQUARES };
    for at in if chain.unassigned.is_empty() { chain.open } else { chain.unassigned } {
        let cost = size(at) as f32 / (size(at - 1) + size(at + 1) + TYPICAL_SQUARES) as f32;
        if cost < least {
            (best, least) = (Some(at), cost);
        }
    }
    best.map_or_else(|| Choice::HEIGHTS.to_vec(), |at| Choice::squares(at, squares[at]))
}

/// What a restarting search's subproblem knows from those above it.
#[derive(Clone)]
pub(super) struct History {
    /// How many subproblems are above it.
    pub depth: u32,
    seed: u64,
    /// How often each move was in a conflict, plus one. The last move has a neighbour here too.
    weights: IndexVec<Move, f32>,
}

impl History {
    pub fn new(moves: usize) -> Self {
        Self { depth: 0, seed: 0, weights: index_vec![1.0; moves + 1] }
    }

    pub fn bump(&mut self, conflict: Conflict) {
        self.weights[conflict.at] += 1.0;
    }

    /// The open move with the fewest squares for each conflict at it or beside it.
    fn hardest<const W: usize>(&self, chain: &Chain<W>, squares: &Domains<W>) -> Move {
        let cost = |at: Move| {
            let weight = self.weights[at - 1] + self.weights[at] + self.weights[at + 1];
            let tower = if chain.unassigned.contains(at) { TOWER_WEIGHT } else { 1.0 };
            squares[at].len() as f32 / (weight * tower)
        };
        let costs = chain.open.into_iter().map(|at| (cost(at), at));
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a move is open").1
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heuristic {
    /// The [`tightest`] move, as in a search for all solutions.
    Tightest,
    /// The [hardest](History::hardest) move, as in dom/wdeg, with its squares in random order.
    Conflicts,
    /// The move whose square is most nearly certain, and its likeliest square first.
    Marginals,
}

/// When the heights after the last clue are chosen: before or after the squares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heights {
    First,
    Last,
}

/// The heuristic of the current attempt, with what earlier attempts have learnt.
pub(super) struct Decider {
    pub history: History,
    heuristic: Heuristic,
    heights: Heights,
    /// By height, the chance that staying there is tried first.
    stay: [f64; 2],
    marginals: Marginals,
    random: ChaCha8Rng,
}

impl Decider {
    pub fn new(history: History) -> Self {
        let random = ChaCha8Rng::seed_from_u64(history.seed);
        let marginals = Marginals::default();
        let heuristic = Heuristic::Tightest;
        let heights = Heights::Last;
        Self { history, heuristic, heights, stay: [0.0, 1.0], marginals, random }
    }

    pub fn restart(&mut self, heuristic: Heuristic, heights: Heights) {
        (self.heuristic, self.heights) = (heuristic, heights);
        if heuristic != Heuristic::Tightest {
            // Some boards need long walks between towers, and a chance to come down is rare.
            let [ground, tower]: [f64; 2] = self.random.random();
            self.stay = [1.0 - ground * ground, tower / 2.0];
        }
    }

    /// The history of a branch that is handed back.
    pub fn child_history(&mut self) -> History {
        let depth = self.history.depth + 1;
        let seed = self.random.random();
        History { depth, seed, weights: self.history.weights.clone() }
    }

    /// The branches of a propagated chain, best first.
    pub fn choices<const W: usize>(
        &mut self,
        model: &Model<W>,
        chain: &Chain<W>,
        squares: &Domains<W>,
        needs_height: bool,
        cx: &mut Cx,
    ) -> Vec<Choice> {
        let wants_height = self.heights == Heights::First || chain.open.is_empty();
        if needs_height || (wants_height && model.node(chain.end).max_moves_left > 0) {
            let here = chain.end.height;
            let stays = self.random.random_bool(self.stay[here as usize]);
            let first = if stays { here } else { here.other() };
            return vec![Choice::Height(first), Choice::Height(first.other())];
        }
        let (at, mut ranked): (_, Vec<_>) = match self.heuristic {
            Heuristic::Tightest => return tightest(chain, squares),
            Heuristic::Conflicts => {
                let at = self.history.hardest(chain, squares);
                (at, squares[at].into_iter().map(|square| (square, self.random.random())).collect())
            }
            Heuristic::Marginals => {
                cx.add_nodes(self.marginals.update(model, chain, squares));
                let (at, chances) = self.marginals.most_certain();
                // Without noise, restarts would repeat each other.
                let blur = |(square, chance)| (square, chance * self.random.random_range(0.5..1.0));
                (at, chances.map(blur).collect())
            }
        };
        ranked.sort_unstable_by(|a, b| f64::total_cmp(&b.1, &a.1));
        ranked.into_iter().map(|(square, _)| Choice::Square { at, square }).collect()
    }
}
