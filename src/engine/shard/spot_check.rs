//! Tests a search's pruning and branching against a reference that is far too slow for whole units.
//!
//! A random walk goes down from a unit to a leaf, mostly towards solutions, since an unsound rule
//! shows only where there are some. Each walk gives up to three *spots*, which both searches count:
//!
//! - the highest node of the walk that the reference can finish, which tests the pruning below it;
//! - a branch beside the walk that the search refutes at once, which tests the pruning higher up;
//! - the first kind with one branching of the walk left open. The search must find the spot's
//!   solutions among the branches that it made there, so this tests those that it left out.
//!
//! The last needs facts that keep their meaning when others are left out, as a puzzle's do.

use std::collections::BTreeMap;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use crate::engine::api::context::Terms;
use crate::engine::run::runner::Runner;
use crate::engine::{Count, Options, Problem, Stop, ThreadPool, Workers};

/// The walks for each second that the units take at the search's nominal speed, and their bounds.
const WALKS_PER_SECOND: f64 = 10.0;
const MIN_WALKS: u64 = 200;
const MAX_WALKS: u64 = 2000;
/// One walk in so many starts at a root, since the search pruned on its way to the units too.
const ROOT_TURN: u64 = 5;
/// What the reference may spend on one spot, at its nominal speed.
const REFERENCE_SECONDS: f64 = 10e-3;
/// What the search may spend on looking for solutions in one branch of a walk.
const LOOKAHEAD_SECONDS: f64 = 200e-6;
/// The share of walks that choose blindly, and so can go where the search sees no solution.
const BLIND_SHARE: f64 = 0.25;

/// How the spots fared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SpotChecks {
    /// Spots in which the search and the reference found as many solutions.
    pub agreed: usize,
    /// Spots in which they did not. A warning gives the facts of one.
    pub differed: usize,
}

/// One branching on a walk.
struct Step<F> {
    /// The facts that each branch adds.
    branches: Vec<Vec<F>>,
    taken: usize,
    /// Whether the search made it, and the branches hold all the node's solutions.
    tests_the_search: bool,
}

/// A subproblem, with its count by the search and by the reference.
type Spot<F> = (Vec<F>, [Count; 2]);

impl SpotChecks {
    /// Each unit comes with its nodes, and a larger one gets more walks.
    /// The same seed gives the same spots, unless the time limit of `options` comes first.
    pub(super) fn make<P: Problem + ?Sized>(
        problems: [&P; 2],
        units: &[(&[P::Fact], u64)],
        seed: u64,
        options: &Options,
    ) -> Self {
        let stop = Stop::new(options);
        let [search, reference] =
            problems.map(|problem| Runner::new(problem, Workers::alone(&stop)));
        let checker = Checker {
            lookahead_budget: search.tuning.nodes_in(LOOKAHEAD_SECONDS).max(2),
            reference_budget: reference.tuning.nodes_in(REFERENCE_SECONDS),
            search,
            reference,
        };
        let nodes: f64 = units.iter().map(|&(_, nodes)| nodes as f64).sum();
        let seconds = nodes / checker.search.tuning.nodes_per_second as f64;
        let walks = ((seconds * WALKS_PER_SECOND) as u64).clamp(MIN_WALKS, MAX_WALKS);
        let mut roots = problems[0].roots();
        roots.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        let spots = ThreadPool::new(options).map((0..walks).collect(), |turn| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(turn);
            let Ok(&(unit, _)) =
                units.choose_weighted(&mut random, |&(_, nodes)| nodes as f64 + 1.0)
            else {
                return [None, None, None];
            };
            let root = roots
                .iter()
                .cycle()
                .nth((turn / ROOT_TURN) as usize)
                .filter(|_| turn % ROOT_TURN == 0);
            let unit = root.map_or(unit, |root| &root.facts);
            let steps = checker.walk(unit, &mut random);
            let testable: Vec<_> =
                (0..steps.len()).filter(|&it| steps[it].tests_the_search).collect();
            let open = testable.choose(&mut random).copied();
            [
                checker.spot(unit, &steps, None),
                checker.refuted_spot(unit, &steps, &mut random),
                open.and_then(|_| checker.spot(unit, &steps, open)),
            ]
        });

        // Walks through a small unit meet the same spots, which count once.
        let mut distinct = BTreeMap::new();
        for (facts, counts) in spots.into_iter().flatten().flatten() {
            let kept = distinct
                .entry(serde_json::to_string(&facts).unwrap_or_default())
                .or_insert(counts.clone());
            if counts[0] != counts[1] {
                *kept = counts;
            }
        }
        let differing: Vec<_> = distinct.iter().filter(|(_, [a, b])| a != b).collect();
        if let Some((facts, [found, expected])) = differing.first() {
            options.warn(format_args!(
                "the search counts {found} and the reference {expected}, under the facts {facts}"
            ));
        }
        Self { agreed: distinct.len() - differing.len(), differed: differing.len() }
    }
}

struct Checker<'a, P: ?Sized> {
    search: Runner<'a, P>,
    reference: Runner<'a, P>,
    lookahead_budget: u64,
    reference_budget: u64,
}

impl<P: Problem + ?Sized> Checker<'_, P> {
    /// Follows the search's branching to a node that it settles at once. That node may still be
    /// large for the reference, so the reference's branching leads on from there.
    fn walk(&self, unit: &[P::Fact], random: &mut ChaCha8Rng) -> Vec<Step<P::Fact>> {
        let is_blind = random.random_bool(BLIND_SHARE);
        let mut facts = unit.to_vec();
        let mut steps = Vec::new();
        for (runner, is_search) in [(&self.search, true), (&self.reference, false)] {
            while !runner.is_stopping() {
                let node = runner.run(&facts, Terms::budget(1));
                let tests_the_search = is_search && node.count(1) == 0;
                let mut branches: Vec<_> = node.branches.into_iter().map(|it| it.facts).collect();
                if branches.is_empty() || branches.iter().any(Vec::is_empty) {
                    break;
                }
                branches.shuffle(random);
                let taken = if is_blind { 0 } else { self.most_promising(&facts, &branches) };
                facts.extend_from_slice(&branches[taken]);
                steps.push(Step { branches, taken, tests_the_search });
            }
        }
        steps
    }

    /// The first branch in which the search soon finds a solution, or else the first that it
    /// cannot soon refute.
    fn most_promising(&self, facts: &[P::Fact], branches: &[Vec<P::Fact>]) -> usize {
        let budget = self.lookahead_budget;
        let mut first_open = None;
        for (index, branch) in branches.iter().enumerate() {
            let lookahead = self.search.run(&[facts, branch].concat(), Terms::budget(budget));
            if lookahead.count(1) > 0 {
                return index;
            }
            first_open = first_open.or((!lookahead.branches.is_empty()).then_some(index));
        }
        first_open.unwrap_or(0)
    }

    /// A random branch beside the walk, or its start, that the search soon refutes. The reference need not finish
    /// it: one solution is a difference.
    fn refuted_spot(
        &self,
        unit: &[P::Fact],
        steps: &[Step<P::Fact>],
        random: &mut ChaCha8Rng,
    ) -> Option<Spot<P::Fact>> {
        let mut above = unit.to_vec();
        let mut siblings = vec![above.clone()];
        for step in steps.iter().take_while(|step| step.tests_the_search) {
            siblings.extend(step.branches.iter().map(|branch| [&above[..], branch].concat()));
            above.extend_from_slice(&step.branches[step.taken]);
        }
        siblings.shuffle(random);
        let is_refuted = |facts: &Vec<_>| {
            count_within(&self.search, facts, self.lookahead_budget).is_some_and(|count| count == 0)
        };
        let facts = siblings.into_iter().find(is_refuted)?;
        let results = self.reference.run(&facts, Terms::budget(self.reference_budget));
        let expected = results.count(1);
        (results.branches.is_empty() || expected > 0).then(|| (facts, [Count::default(), expected]))
    }

    /// The largest spot on the walk that the reference can finish, with the branching of the step
    /// `open` left out.
    fn spot(
        &self,
        unit: &[P::Fact],
        steps: &[Step<P::Fact>],
        open: Option<usize>,
    ) -> Option<Spot<P::Fact>> {
        let by_reference = |depth: usize| {
            let kept = (0..depth).filter(|&step| Some(step) != open).map(|step| &steps[step]);
            let added = kept.flat_map(|step| &step.branches[step.taken]);
            let facts: Vec<_> = unit.iter().chain(added).cloned().collect();
            let count = count_within(&self.reference, &facts, self.reference_budget)?;
            Some((facts, count))
        };
        // A shallower node holds a deeper one, so bisection finds where the reference gives up.
        let mut depths = open.map_or(0, |step| step + 1)..steps.len() + 1;
        let mut largest = None;
        while !depths.is_empty() {
            let middle = depths.start.midpoint(depths.end);
            match by_reference(middle) {
                None => depths.start = middle + 1,
                finished => {
                    largest = finished;
                    depths.end = middle;
                }
            }
        }
        let (facts, expected) = largest?;
        let whole = [Vec::new()];
        let branches = open.map_or(&whole[..], |step| &steps[step].branches);
        let in_branch =
            |it: &Vec<_>| count_within(&self.search, &[&facts[..], it].concat(), u64::MAX);
        let found = branches.iter().map(in_branch).sum::<Option<Count>>()?;
        Some((facts, [found, expected]))
    }
}

/// `None` if the budget or the time ran out.
fn count_within<P: Problem + ?Sized>(
    runner: &Runner<P>,
    facts: &[P::Fact],
    budget: u64,
) -> Option<Count> {
    let results = (!runner.is_stopping()).then(|| runner.run(facts, Terms::budget(budget)))?;
    results.branches.is_empty().then(|| results.count(1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Context, Tuning};

    const SIZE: u8 = 9;

    #[derive(Clone, Copy, PartialEq)]
    enum Fault {
        None,
        /// Wherever 7 would follow 3, the node is pruned.
        Pruning,
        /// The first branching leaves out the value 1. It is far above what the reference can finish.
        Branching,
    }

    /// Permutations with no fixed point. A fact is a position and its value.
    struct Derangements(Fault);

    impl Problem for Derangements {
        type Fact = (u8, u8);
        type Solution = ();

        fn identity(&self) -> String {
            "derangements".to_owned()
        }

        fn run(&self, facts: &[(u8, u8)], cx: &mut Context<(u8, u8), ()>) {
            let mut start = Vec::new();
            while let Some(&(_, value)) = facts.iter().find(|it| usize::from(it.0) == start.len()) {
                start.push(value);
            }
            let is_allowed = |placed: &[u8], value: u8| {
                let position = placed.len() as u8;
                let is_lost = match self.0 {
                    Fault::None => false,
                    Fault::Pruning => placed.last() == Some(&3) && value == 7,
                    Fault::Branching => facts.is_empty() && (position, value) == (0, 1),
                };
                let agrees = |&(at, it): &(u8, u8)| (at == position) == (it == value);
                value != position
                    && !placed.contains(&value)
                    && !is_lost
                    && facts.iter().all(agrees)
            };
            if (0..start.len()).all(|at| is_allowed(&start[..at], start[at])) {
                cx.depth_first(start, |placed, visit| match placed.len() as u8 {
                    SIZE => visit.solution(|_| ()),
                    position => (0..SIZE).filter(|&it| is_allowed(placed, it)).for_each(|value| {
                        visit.child((position, value), [&placed[..], &[value]].concat());
                    }),
                });
            }
        }

        fn tuning(&self) -> Tuning {
            Tuning { nodes_per_second: 20_000, ..Tuning::default() }
        }
    }

    #[test]
    fn unsound_pruning_and_unsound_branching_are_both_caught() {
        for fault in [Fault::None, Fault::Pruning, Fault::Branching] {
            let problems = [&Derangements(fault), &Derangements(Fault::None)];
            let checks = SpotChecks::make(problems, &[(&[], 1)], 0, &Options::default());
            assert!(checks.agreed > 100, "{checks:?}");
            assert_eq!(checks.differed > 0, fault != Fault::None, "{checks:?}");
        }
    }
}
