//! A second opinion on a sample of a sweep's finished units.

use num_bigint::BigUint;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::Serialize;

use super::stop::Stop;
use super::{Context, Error, Merged, Options, Problem, ThreadPool};

/// How a sample of units fared when searched again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Recheck {
    /// Units with the same count as in the journal.
    pub agreed: usize,
    /// Units with another count.
    pub differed: usize,
    /// Units that the time limit cut short.
    pub not_reached: usize,
    /// The positions in the journals' split of those that differed.
    pub differing_units: Vec<usize>,
    /// The seed that drew the sample.
    pub seed: u64,
}

impl<F: Sync, S> Merged<F, S> {
    /// Counts `percent` of the finished units again with `checker`, which should share as little
    /// as it can with whatever wrote the journals. Uses the threads and time limit of `options`.
    /// If any differ, the [outcome](Self::into_outcome) has no verdict.
    pub fn recheck<P>(
        &mut self,
        checker: &P,
        percent: f64,
        seed: u64,
        options: &Options,
    ) -> Result<Recheck, Error>
    where
        P: Problem<Fact = F> + ?Sized,
    {
        let finished = self.contents.records.iter().filter(|record| record.left.is_empty());
        let finished: Vec<_> =
            finished.map(|record| (record.nodes, record.unit, &record.count)).collect();
        let size = (finished.len() as f64 * percent / 100.0).ceil() as usize;
        let mut sample: Vec<_> =
            finished.choose_multiple(&mut ChaCha8Rng::seed_from_u64(seed), size).collect();
        // Small ones first, or one giant could use up all the time.
        sample.sort_unstable();

        let (stop, tuning, units) =
            (Stop::new(options), checker.tuning(), &self.contents.split.units);
        let threads = ThreadPool::new(options);
        let agrees = |&(_, unit, recorded): &(u64, usize, &BigUint)| {
            let subproblem = &units[unit];
            let mut cx = Context::new(u64::MAX, &tuning, &stop);
            cx.threads = Some(&threads);
            if cx.is_stopping() {
                return (unit, None);
            }
            checker.run(&subproblem.facts, &mut cx);
            let results = cx.finish();
            let count = results.count() * subproblem.weight;
            // Even an unfinished search can show that the journal has too few.
            (unit, (results.branches.is_empty() || count > *recorded).then_some(count == *recorded))
        };
        let results: Vec<_> = match tuning.takes_all_threads {
            true => sample.into_iter().map(agrees).collect(),
            false => {
                threads.start()?.install(|| sample.into_iter().par_bridge().map(agrees).collect())
            }
        };

        let mut recheck = Recheck { seed, ..Recheck::default() };
        for (unit, agrees) in results {
            match agrees {
                Some(true) => recheck.agreed += 1,
                Some(false) => recheck.differing_units.push(unit),
                None => recheck.not_reached += 1,
            }
        }
        recheck.differing_units.sort_unstable();
        recheck.differed = recheck.differing_units.len();
        self.is_disputed |= recheck.differed > 0;
        Ok(recheck)
    }
}
