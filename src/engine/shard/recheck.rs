//! A second count of a random sample of a sweep's finished units, by another route.
//!
//! Like GIMPS's double checks, it tests the journal, the hardware and whatever depends on the order
//! of the search. `spot_check` tests the pruning.

use std::cmp::Reverse;
use std::path::Path;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::spot_check::SpotChecks;
use crate::engine::api::bundle::Bundle;
use crate::engine::journal::{Record, Unit};
use crate::engine::{Context, Error, Merged, Options, Problem, Subproblem, Tuning, count};

/// How a sample of units fared when counted again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Recheck {
    /// Units with the same count as in the journal.
    pub agreed: usize,
    /// Units with another count.
    pub differed: usize,
    /// Units that the time limit cut short.
    pub not_reached: usize,
    /// The position of each that differed, in its own journal's split. A warning names the journal.
    pub differing_units: Vec<usize>,
    /// Small subproblems inside the units, which a reference search counted too.
    pub spot_checks: SpotChecks,
    /// The seed that drew the sample.
    pub seed: u64,
}

struct Finished<'a, F, S> {
    unit: &'a Unit<F>,
    record: &'a Record<F, S>,
    path: &'a Path,
}

impl<F: Clone + Sync, S> Merged<F, S> {
    /// Counts `percent` of the finished units again with `checker`, which should share as little
    /// as it can with whatever wrote the journals. Uses the threads and time limit of `options`.
    /// If any differ, the [outcome](Self::into_outcome) has no verdict.
    pub fn recheck<P: Problem<Fact = F> + ?Sized>(
        &mut self,
        checker: &P,
        percent: f64,
        seed: u64,
        options: &Options,
    ) -> Result<Recheck, Error> {
        self.recheck_translated(checker, F::clone, percent, seed, options)
    }

    /// Like [`recheck`](Self::recheck), for a checker in whose terms each fact must be restated.
    pub(crate) fn recheck_translated<P: Problem<Fact = F> + ?Sized>(
        &mut self,
        checker: &P,
        translate: impl Fn(&F) -> F,
        percent: f64,
        seed: u64,
        options: &Options,
    ) -> Result<Recheck, Error> {
        let mut sample = self.sample(percent, seed);
        // The pool begins with the last, and one huge unit must not use up all the time.
        sample.sort_by_key(|finished| Reverse(finished.record.nodes));
        let root = |(group, Finished { unit, .. }): (usize, &Finished<F, S>)| Subproblem {
            group,
            weight: unit.weight,
            facts: unit.facts.iter().map(&translate).collect(),
        };
        let units =
            Units { problem: checker, roots: sample.iter().enumerate().map(root).collect() };
        let plain = Options { journal: None, shard: None, split_depth: Some(0), ..options.clone() };
        let tallies = count(&units, &plain)?.groups;

        let mut recheck = Recheck { seed, ..Recheck::default() };
        for (Finished { record, path, .. }, tally) in sample.iter().zip(tallies) {
            if tally.waiting == 0 && tally.count == record.count {
                recheck.agreed += 1;
            } else if tally.waiting == 0 || tally.count > record.count {
                options.warn(format_args!(
                    "{}: unit {} differs: the journal has {}, and the recheck found {}",
                    path.display(),
                    record.unit,
                    record.count,
                    tally.count
                ));
                recheck.differing_units.push(record.unit);
            } else {
                recheck.not_reached += 1;
            }
        }
        recheck.differing_units.sort_unstable();
        recheck.differed = recheck.differing_units.len();
        self.is_disputed |= recheck.differed > 0;
        Ok(recheck)
    }

    /// Makes spot checks inside the units that a recheck with this `percent` and `seed` counts.
    pub(crate) fn spot_check<P: Problem<Fact = F> + ?Sized>(
        &mut self,
        [search, reference]: [&P; 2],
        percent: f64,
        seed: u64,
        options: &Options,
    ) -> SpotChecks {
        let sample = self.sample(percent, seed);
        let units: Vec<_> = sample.iter().map(|it| (&it.unit.facts[..], it.record.nodes)).collect();
        let checks = SpotChecks::make([search, reference], &units, seed, options);
        self.is_disputed |= checks.differed > 0;
        checks
    }

    fn sample(&self, percent: f64, seed: u64) -> Vec<Finished<'_, F, S>> {
        let units = self.shares.iter().flat_map(|share| {
            share.units.iter().map(|(unit, record)| (unit, record, share.path.as_path()))
        });
        let finished: Vec<_> =
            units.filter(|(unit, record, _)| record.is_finished() && !unit.is_remnant).collect();
        let size = (finished.len() as f64 * percent / 100.0).ceil() as usize;
        let drawn = finished.choose_multiple(&mut ChaCha8Rng::seed_from_u64(seed), size);
        drawn.map(|&(unit, record, path)| Finished { unit, record, path }).collect()
    }
}

/// Some subproblems of a problem as a search of their own, with a group for each.
struct Units<'a, P: Problem + ?Sized> {
    problem: &'a P,
    roots: Vec<Subproblem<P::Fact>>,
}

impl<P: Problem + ?Sized> Problem for Units<'_, P> {
    type Fact = P::Fact;
    type Solution = P::Solution;

    fn identity(&self) -> String {
        self.problem.identity()
    }

    fn roots(&self) -> Vec<Subproblem<P::Fact>> {
        self.roots.clone()
    }

    fn run(&self, facts: &[P::Fact], cx: &mut Context<P::Fact, P::Solution>) {
        self.problem.run(facts, cx);
    }

    fn run_bundle(&self, bundle: &Bundle<P::Fact>, cx: &mut Context<P::Fact, P::Solution>) {
        self.problem.run_bundle(bundle, cx);
    }

    fn tuning(&self) -> Tuning {
        // There are many roots, so the threads have work from the start.
        Tuning { ramp_budget: None, ..self.problem.tuning() }
    }
}
