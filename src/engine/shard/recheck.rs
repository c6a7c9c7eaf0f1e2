//! A second opinion on a sample of a sweep's finished units.

use std::path::Path;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::Serialize;

use crate::engine::api::context::Terms;
use crate::engine::journal::{Record, Unit};
use crate::engine::run::runner::Runner;
use crate::engine::{Count, Error, Merged, Options, Problem, Stop, ThreadPool, Workers};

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
    /// The position of each that differed, in its own journal's split. A warning names the journal.
    pub differing_units: Vec<usize>,
    /// The seed that drew the sample.
    pub seed: u64,
}

struct Finished<'a, F> {
    unit: &'a Unit<F>,
    nodes: u64,
    count: &'a Count,
    position: usize,
    path: &'a Path,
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
        let units = self.shares.iter().flat_map(|share| {
            share.units.iter().map(|(unit, record)| (unit, record, share.path.as_path()))
        });
        let finished: Vec<_> = units
            .filter(|(unit, record, _)| record.is_finished() && !unit.is_remnant)
            .map(|(unit, &Record { nodes, unit: position, ref count, .. }, path)| Finished {
                unit,
                nodes,
                count,
                position,
                path,
            })
            .collect();
        let size = (finished.len() as f64 * percent / 100.0).ceil() as usize;
        let mut sample: Vec<_> =
            finished.choose_multiple(&mut ChaCha8Rng::seed_from_u64(seed), size).collect();
        // Small ones first, or one giant could use up all the time.
        sample.sort_by_key(|finished| finished.nodes);

        let stop = Stop::new(options);
        let threads = ThreadPool::new(options);
        let runner = Runner::new(checker, Workers::new(&threads, &stop));
        let agrees = |&Finished { unit: subproblem, count: recorded, position, path, .. }: &_| {
            let unit = (position, path);
            if runner.is_stopping() {
                return (unit, None);
            }
            let results = runner.run(&subproblem.facts, Terms::budget(u64::MAX));
            let count = results.count(subproblem.weight);
            // Even an unfinished search can show that the journal has too few.
            (unit, (results.branches.is_empty() || count > *recorded).then_some(count == *recorded))
        };
        let results: Vec<_> = match runner.tuning.is_data_parallel() {
            true => sample.into_iter().map(agrees).collect(),
            false => {
                threads.start()?.install(|| sample.into_iter().par_bridge().map(agrees).collect())
            }
        };

        let mut recheck = Recheck { seed, ..Recheck::default() };
        for ((position, path), agrees) in results {
            match agrees {
                Some(true) => recheck.agreed += 1,
                Some(false) => {
                    options.warn(format_args!("{}: unit {position} differs", path.display()));
                    recheck.differing_units.push(position);
                }
                None => recheck.not_reached += 1,
            }
        }
        recheck.differing_units.sort_unstable();
        recheck.differed = recheck.differing_units.len();
        self.is_disputed |= recheck.differed > 0;
        Ok(recheck)
    }
}
