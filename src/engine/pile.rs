//! Subproblems on their way to being dealt out evenly: those that look largest are cut up.
//!
//! Everything here follows from the problem alone, never from the clock or the threads, so shards
//! that never meet come to the same deal. The work can be stopped, stored and taken up again.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::probe::{Prober, branch_size, effort};
use super::split::Unit;
use super::stop::Stop;
use super::{Context, Problem, Subproblem, ThreadPool, Tuning};

/// Cutting ends at this many facts in all, which keeps a hand to a few megabytes.
const MOST_FACTS: usize = 1 << 20;
/// The most [`effort`] that one deal may take.
const MOST_EFFORT: f64 = 2.0;
/// Each hand gets about so many pieces, however small the search.
const FEWEST_PIECES: usize = 64;
const SURVEY_WIDTH: usize = 512;
/// The rank of a piece of which nothing is known. It is above any that comes from a hint.
const TOP_RANK: f64 = 1e300;

#[derive(Serialize, Deserialize)]
struct Piece<F> {
    group: usize,
    weight: u64,
    facts: Vec<F>,
    /// The higher, the larger it looks.
    rank: f64,
    /// It has a solution of its own, which must lie in some unit, or it cannot be cut.
    stays_whole: bool,
}

/// What is done to each piece in turn.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Pass {
    /// One of so many levels of the fixed-depth split.
    Descend(usize),
    /// Cuts the pieces of at least this rank.
    Cut(f64),
}

/// What a pass makes of one piece.
enum Change<F> {
    None,
    StaysWhole,
    Cut { nodes: u64, branches: Vec<Vec<F>>, hint: Option<f64> },
}

/// Whom a pile is for.
pub(super) struct Table {
    /// How many shares each hand stands for.
    pub hands: Vec<usize>,
    /// How many deals it takes to come down to single shares.
    pub rounds: u32,
}

impl Table {
    /// The effort that one deal of so many nominal seconds is worth. The first cuts do the most
    /// good, so a short search spends a larger part on them.
    fn allowance(&self, seconds: f64) -> f64 {
        let share = seconds / self.hands.iter().sum::<usize>() as f64;
        let in_all = (share / 4.0).min(0.11).max(share / 25.0);
        (in_all / f64::from(self.rounds)).min(MOST_EFFORT)
    }
}

/// Disjoint subproblems. Every change keeps the solutions that they hold.
#[derive(Serialize, Deserialize)]
pub(super) struct Pile<F> {
    /// The nodes that cutting has used up, for each group.
    pub nodes: Vec<u64>,
    /// The levels of the fixed-depth split that have been made.
    pub depth: usize,
    /// How much effort a deal is worth, once the search has been sized up.
    allowance: Option<f64>,
    effort: f64,
    facts: usize,
    pass: Option<Pass>,
    passed: Vec<Piece<F>>,
    waiting: VecDeque<Piece<F>>,
}

impl<F: Clone + Send + Sync> Pile<F> {
    pub fn new(subproblems: Vec<Subproblem<F>>, groups: usize, depth: usize) -> Self {
        let piece = |Subproblem { group, weight, facts }| Piece {
            group,
            weight,
            facts,
            rank: TOP_RANK,
            stays_whole: false,
        };
        Self {
            nodes: vec![0; groups],
            depth: 0,
            allowance: None,
            effort: 0.0,
            facts: subproblems.iter().map(|it| it.facts.len()).sum(),
            pass: Some(Pass::Descend(depth)),
            passed: Vec::new(),
            waiting: subproblems.into_iter().map(piece).collect(),
        }
    }

    pub fn is_ready(&self) -> bool {
        self.pass.is_none()
    }

    /// Works until the pile is ready, `stop` is raised, or `is_enough` after some step.
    pub fn refine<P: Problem<Fact = F> + ?Sized>(
        &mut self,
        problem: &P,
        table: &Table,
        (threads, stop): (&ThreadPool, &Stop),
        is_enough: impl Fn() -> bool,
    ) {
        const BATCH_TIME: Duration = Duration::from_millis(2);
        let (tuning, mut batch) = (problem.tuning(), 1);
        while let Some(pass) = self.pass.filter(|_| !stop.poll()) {
            let began = Instant::now();
            if self.waiting.is_empty() || !self.wants(pass, table) {
                self.passed.extend(self.waiting.drain(..));
                if self.begin_next_pass(pass, problem, table, stop).is_none() {
                    return;
                }
            } else {
                let step = |piece| pass.apply(problem, piece, (threads, stop));
                let changes = threads.map(self.waiting.iter().take(batch).collect(), step);
                // Changes that a smaller batch would not have made are dropped.
                for change in changes {
                    let Some(change) = change else { return };
                    if self.wants(pass, table) {
                        self.commit(change, &tuning);
                    }
                }
                if began.elapsed() < BATCH_TIME && !tuning.takes_all_threads {
                    batch = (2 * batch).min(1024);
                }
            }
            if is_enough() {
                return;
            }
        }
    }

    /// Whether it is worth cutting another piece.
    fn wants(&self, pass: Pass, table: &Table) -> bool {
        let is_small = self.passed.len() + self.waiting.len() < FEWEST_PIECES * table.hands.len();
        let allowance = if is_small { MOST_EFFORT } else { self.allowance.unwrap_or(0.0) };
        self.facts < MOST_FACTS
            && match pass {
                Pass::Descend(levels) => levels > 0,
                Pass::Cut(_) => self.effort < allowance,
            }
    }

    fn commit(&mut self, change: Change<F>, tuning: &Tuning) {
        let Some(piece) = self.waiting.pop_front() else { return };
        let Change::Cut { nodes, branches, hint } = change else {
            let stays_whole = piece.stays_whole || matches!(change, Change::StaysWhole);
            return self.passed.push(Piece { stays_whole, ..piece });
        };
        self.nodes[piece.group] += nodes;
        self.effort += effort(nodes, piece.facts.len(), tuning);
        self.facts -= piece.facts.len();
        // A hint can be far too low, so shallow pieces are favoured. With none, depth alone counts.
        let hint = hint.map(|hint| hint - piece.facts.len() as f64 / 4.0);
        let rank = hint.map_or(piece.rank / 2.0, |hint| branch_size(hint, branches.len()));
        for branch in branches {
            let facts = [&piece.facts[..], &branch].concat();
            self.facts += facts.len();
            self.passed.push(Piece { facts, rank, ..piece });
        }
    }

    /// `None` if told to stop.
    fn begin_next_pass<P: Problem<Fact = F> + ?Sized>(
        &mut self,
        last: Pass,
        problem: &P,
        table: &Table,
        stop: &Stop,
    ) -> Option<()> {
        let (tuning, open) = (problem.tuning(), self.passed.iter().filter(|it| !it.stays_whole));
        let mut ranks: Vec<f64> = open.map(|piece| piece.rank).collect();
        self.pass = match last {
            _ if ranks.is_empty() || self.facts >= MOST_FACTS => None,
            Pass::Descend(levels @ 1..) => {
                self.depth += 1;
                Some(Pass::Descend(levels - 1))
            }
            _ if tuning.takes_all_threads => None,
            _ => {
                if self.allowance.is_none() && !self.wants(Pass::Cut(0.0), table) {
                    let roots: Vec<_> = self.units(1).map(|unit| unit.subproblem()).collect();
                    let prober = Prober::new(problem, stop).with_leaf_seconds(100e-6);
                    let seconds = prober.guess(&roots, SURVEY_WIDTH, 0)?.nodes
                        / tuning.nodes_per_second as f64;
                    self.allowance = Some(table.allowance(seconds));
                }
                let top_fifth = ranks.len() * 4 / 5;
                let cut = Pass::Cut(*ranks.select_nth_unstable_by(top_fifth, f64::total_cmp).1);
                Some(cut).filter(|&cut| self.wants(cut, table))
            }
        };
        self.waiting = std::mem::take(&mut self.passed).into();
        Some(())
    }

    fn pieces(&self) -> impl Iterator<Item = &Piece<F>> {
        self.passed.iter().chain(&self.waiting)
    }

    /// The hand of each piece: the largest first, each to the hand with the least for its shares.
    /// Without forecasts that is round the table, so that siblings and their like are spread out.
    pub fn deal<P: Problem<Fact = F> + ?Sized>(&self, problem: &P, table: &Table) -> Vec<usize> {
        let size = |piece: &Piece<F>| (problem.forecast(&piece.facts).unwrap_or(1.0), piece.rank);
        let mut sizes: Vec<_> = self.pieces().map(size).enumerate().collect();
        sizes.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));
        let (mut owners, mut loads) = (vec![0; sizes.len()], vec![0.0; table.hands.len()]);
        for (piece, (size, _)) in sizes {
            let load_with = |hand: usize| (loads[hand] + size) / table.hands[hand] as f64;
            let lightest = (0..loads.len()).min_by(|&a, &b| load_with(a).total_cmp(&load_with(b)));
            owners[piece] = lightest.unwrap_or(0);
            loads[owners[piece]] += size;
        }
        owners
    }

    /// The pieces, as units of `shard`.
    pub fn units(&self, shard: usize) -> impl Iterator<Item = Unit<F>> {
        self.pieces().map(move |it| Unit::new(shard, it.group, it.weight, it.facts.clone()))
    }

    /// Leaves the pieces of one hand, to be dealt further. The nodes so far go to the first hand,
    /// so that the hands add up.
    pub fn keep_hand(&mut self, hand: usize, owners: &[usize]) {
        let pieces = self.passed.drain(..).chain(self.waiting.drain(..)).zip(owners);
        self.waiting =
            pieces.filter(|&(_, &owner)| owner == hand).map(|(piece, _)| piece).collect();
        self.facts = self.waiting.iter().map(|piece| piece.facts.len()).sum();
        (self.effort, self.pass) = (0.0, Some(Pass::Descend(0)));
        if hand > 0 {
            self.nodes.fill(0);
        }
    }
}

impl Pass {
    /// `None` if told to stop, since what a stopped search hands back depends on when it stopped.
    fn apply<P: Problem + ?Sized>(
        self,
        problem: &P,
        piece: &Piece<P::Fact>,
        (threads, stop): (&ThreadPool, &Stop),
    ) -> Option<Change<P::Fact>> {
        if piece.stays_whole || matches!(self, Self::Cut(rank) if piece.rank < rank) {
            return Some(Change::None);
        }
        let mut cx = Context::new(1, &problem.tuning(), stop).with_hints();
        cx.threads = Some(threads);
        match self {
            _ if stop.reason().is_some() => return None,
            Self::Descend(_) => problem.split(&piece.facts, &mut cx),
            Self::Cut(_) => problem.run(&piece.facts, &mut cx),
        }
        let results = cx.finish();
        let (nodes, hint, has_solution) = (results.nodes, results.hint, results.count().bits() > 0);
        let branches: Vec<_> = results.branches.into_iter().map(|branch| branch.facts).collect();
        let change = match has_solution || branches.iter().any(Vec::is_empty) {
            true => Change::StaysWhole,
            false => Change::Cut { nodes, branches, hint },
        };
        (!stop.poll()).then_some(change)
    }
}
