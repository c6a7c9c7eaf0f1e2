//! The general way to define a search: subproblems named by facts, and a function that runs one.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::bundle::Bundle;
use crate::engine::{Context, Tuning};

/// A search that can be cut into independent subproblems.
///
/// A subproblem is the set of solutions that agree with a list of facts. Facts should mean
/// something by themselves, not be indices into an order that heuristics chose: journals store
/// them, and another implementation must be able to finish or recheck them. Facts and solutions
/// must come back from JSON as they went in.
///
/// For a plain tree, [`Tree`](crate::engine::Tree) is simpler and does the facts itself. Otherwise, test an
/// implementation with [`self_check`](crate::engine::self_check).
///
/// To count by other means than you list solutions, such as by symmetry, make a value for each.
pub trait Problem: Sync {
    /// Something required or forbidden of a solution.
    type Fact: Clone + Send + Sync + Serialize + DeserializeOwned;
    /// A solution. Outcomes list them in this order.
    type Solution: Clone + Ord + Send + Serialize + DeserializeOwned;

    /// Text that tells this problem from any other. A journal with another identity is refused,
    /// so change it whenever the meaning of a fact changes.
    fn identity(&self) -> String;

    /// Searches the subproblem: reports each of its solutions to `cx`, or hands it back inside
    /// exactly one branch. This must be a pure function of `facts` and [`Context::inherited`].
    ///
    /// [`Context::depth_first`] does the bookkeeping for a plain tree.
    fn run(&self, facts: &[Self::Fact], cx: &mut Context<Self::Fact, Self::Solution>);

    /// Runs one of the pool's tasks. Only a [`Tree`](crate::engine::Tree) puts several subproblems
    /// in one, but any problem can finish its journal.
    #[doc(hidden)]
    fn run_bundle(
        &self,
        bundle: &Bundle<Self::Fact>,
        cx: &mut Context<Self::Fact, Self::Solution>,
    ) {
        if bundle.forks.is_empty() {
            return self.run(&bundle.path.suffix(0), cx);
        }
        for facts in bundle.subproblems() {
            cx.hand_back_bundle(Bundle::single(facts), None);
        }
    }

    /// Disjoint subproblems that cover the search. By default, one with no facts.
    fn roots(&self) -> Vec<Subproblem<Self::Fact>> {
        vec![Subproblem::new(Vec::new())]
    }

    /// A name for each [group](Subproblem::group), such as `K=7`, for progress to show. By default
    /// they have none.
    fn groups(&self) -> Vec<String> {
        Vec::new()
    }

    /// Why a group has no solution, if an argument shows it without a search.
    fn ruled_out(&self, _group: usize) -> Option<String> {
        None
    }

    /// The name of this way of searching, if its subproblems suit no other. A journal keeps it, and
    /// can be resumed only by the same method.
    fn method(&self) -> Option<&str> {
        None
    }

    /// The earliest version of the journal format whose readers know this identity and these facts.
    #[doc(hidden)]
    fn journal_version(&self) -> u32 {
        1
    }

    /// About how many nodes a subproblem has, if the problem can tell at once. If not, estimates
    /// and progress rest on random samples of the tree.
    fn forecast(&self, _facts: &[Self::Fact]) -> Option<f64> {
        None
    }

    /// One level of the fixed-depth split. `cx` has a budget of one node, so by default this is
    /// the first branching of [`run`](Self::run).
    fn split(&self, facts: &[Self::Fact], cx: &mut Context<Self::Fact, Self::Solution>) {
        self.run(facts, cx);
    }

    /// A primal heuristic: a brief, incomplete search for `wanted` solutions of group 0, tried before a
    /// search that needs no more than that. It is ignored unless it returns enough distinct ones.
    fn scout(
        &self,
        _wanted: usize,
        _cx: &mut Context<Self::Fact, Self::Solution>,
    ) -> Vec<Self::Solution> {
        Vec::new()
    }

    /// Defaults that suit this problem.
    fn tuning(&self) -> Tuning {
        Tuning::default()
    }
}

/// The solutions that agree with some facts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Subproblem<F> {
    /// Which [`Tally`](crate::engine::Tally) and progress bar it adds to.
    pub group: usize,
    /// How many solutions each of its own stands for, by symmetry. It multiplies the count, but
    /// does not add to the stored solutions.
    pub weight: u64,
    /// What its solutions have in common.
    pub facts: Vec<F>,
}

impl<F> Subproblem<F> {
    /// A subproblem in group 0 with weight 1.
    pub fn new(facts: Vec<F>) -> Self {
        Self { group: 0, weight: 1, facts }
    }
}

/// How many of the subproblems are in each group, for at least `named` groups and never none.
pub(crate) fn group_sizes<F>(subproblems: &[Subproblem<F>], named: usize) -> Vec<usize> {
    let mut sizes = vec![0; named.max(1)];
    for subproblem in subproblems {
        sizes.resize(sizes.len().max(subproblem.group + 1), 0);
        sizes[subproblem.group] += 1;
    }
    sizes
}
