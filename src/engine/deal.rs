//! How a shard comes by its units, with no word from the others.
//!
//! All shards cut up the search alike and deal it to four ranges of shards. Each range then does
//! the same with its own hand, until the ranges are single shards. So a shard's cost grows only
//! with the logarithm of their number, and it never holds much more than its own share.

use serde::{Deserialize, Serialize};

use super::journal::{Deal, fingerprint};
use super::pile::{Pile, Table};
use super::split::Split;
use super::stop::Stop;
use super::task::group_sizes;
use super::{Options, Problem, Shard, ThreadPool};

const HANDS: usize = 4;

/// A shard's way to its units. A journal can hold it at any point.
#[derive(Serialize, Deserialize)]
pub(super) struct Dealing<F> {
    dealer: String,
    shard: Shard,
    deals: Vec<Deal>,
    /// The first and last of the shards that share the pile.
    among: [usize; 2],
    pile: Pile<F>,
}

/// Tells apart searches of one problem that would deal differently.
fn dealer<P: Problem + ?Sized>(problem: &P) -> String {
    format!("{} {:?}", env!("CARGO_PKG_VERSION"), problem.tuning())
}

impl<F: Clone + Send + Sync + Serialize> Dealing<F> {
    pub fn new<P: Problem<Fact = F> + ?Sized>(
        problem: &P,
        shard: Shard,
        options: &Options,
    ) -> Self {
        let roots = problem.roots();
        let groups = group_sizes(&roots, problem.groups().len()).len();
        let pile = Pile::new(roots, groups, options.depth(&problem.tuning()));
        Self { dealer: dealer(problem), shard, deals: Vec::new(), among: [1, shard.count()], pile }
    }

    /// Whether `problem` would go on as the deal was begun.
    pub fn suits<P: Problem + ?Sized>(&self, problem: &P) -> bool {
        self.dealer == dealer(problem)
    }

    pub fn is_over(&self) -> bool {
        self.among[0] == self.among[1]
    }

    /// Works until the deal is over, the search is stopped, or `is_enough` after some step.
    pub fn advance<P: Problem<Fact = F> + ?Sized>(
        &mut self,
        problem: &P,
        workers: (&ThreadPool, &Stop),
        is_enough: impl Fn() -> bool,
    ) -> serde_json::Result<()> {
        // Subproblems that cannot be cut any further are best dealt all at once.
        let most_hands = if problem.tuning().takes_all_threads { usize::MAX } else { HANDS };
        let rounds = (self.shard.count() - 1).max(1).ilog(HANDS) + 1;
        while !self.is_over() {
            let [first, last] = self.among;
            let (shards, hands) = (last + 1 - first, (last + 1 - first).min(most_hands));
            let start = |hand: usize| first + shards * hand / hands;
            let table = Table {
                hands: (0..hands).map(|hand| start(hand + 1) - start(hand)).collect(),
                rounds,
            };
            self.pile.refine(problem, &table, workers, &is_enough);
            if !self.pile.is_ready() {
                break;
            }
            let (owners, pile) = (self.pile.deal(problem, &table), &self.pile);
            let hash = fingerprint(&(&self.deals, &table.hands, &owners, pile))?;
            self.deals.push(Deal { shards: self.among, hash });
            let hand = (1..hands).filter(|&hand| start(hand) <= self.shard.index()).count();
            self.among = [start(hand), start(hand + 1) - 1];
            self.pile.keep_hand(hand, &owners);
        }
        Ok(())
    }

    /// The shard's own units, once the deal [is over](Self::is_over).
    pub fn finish(self) -> (Split<F>, Vec<Deal>) {
        assert!(self.is_over(), "the pile is still shared");
        let units = self.pile.units(self.shard.index()).collect();
        (Split { depth: self.pile.depth, nodes: self.pile.nodes, units }, self.deals)
    }
}
