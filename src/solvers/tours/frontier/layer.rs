//! A layer of the dynamic programme: all states after some stage, and the parallel step to the
//! next.
//!
//! A stage changes only a few slots. Patterns that agree on all the others form a group, whose
//! targets have no other source. So groups run in parallel with no shared write, their tables stay
//! in the cache, and each is freed as soon as it is done.

use num_bigint::BigUint;

use super::diagram::Diagram;
use super::options::{JOB_STATES, STATES_PER_PATTERN};
use super::pattern::Pattern;
use super::schedule::Stage;
use super::store::{Bucket, PADDING, Place, Spill};
use super::worker::{Halt, Step, Worker, Workspace};

pub(super) struct Layer {
    pub buckets: Vec<Bucket>,
    pub spill: Spill,
}

impl Layer {
    /// The layer before any stage: the state with no edges, with a count of 1.
    pub fn first() -> Self {
        let place = Place::Memory([1].into_iter().chain([0; PADDING]).collect());
        let bucket = Bucket { pattern: Pattern::default(), states: 1, count_bytes: 1, place };
        Self { buckets: vec![bucket], spill: Spill::default() }
    }

    pub fn states(&self) -> u64 {
        self.buckets.iter().map(|bucket| u64::from(bucket.states)).sum()
    }

    pub fn bytes_in_memory(&self) -> usize {
        self.buckets.iter().map(Bucket::bytes_in_memory).sum()
    }

    /// The count of the last layer, which has one state at most.
    pub fn count(&self) -> Result<BigUint, Halt> {
        let Some(bucket) = self.buckets.first() else {
            return Ok(BigUint::ZERO);
        };
        assert!(self.states() == 1 && bucket.pattern.end_count() == 0);
        let mut buffer = Vec::new();
        let bytes = self.spill.read(bucket, &mut buffer).map_err(Halt::Spill)?;
        Ok(BigUint::from_bytes_le(&bytes[..bucket.count_bytes.into()]))
    }

    /// The next layer, with only the patterns that are `live`.
    pub fn advance(
        mut self,
        stage: &Stage,
        live: &Diagram,
        workspace: &Workspace,
    ) -> Result<Self, Halt> {
        let touched = stage.touched();
        let is_alike =
            |a: &Bucket, b: &Bucket| a.pattern.without(touched) == b.pattern.without(touched);
        self.buckets.sort_unstable_by_key(|bucket| bucket.pattern.without(touched));
        let mut jobs = Vec::new();
        let mut rest = &mut self.buckets[..];
        while !rest.is_empty() {
            let mut length = 0;
            let mut states = 0;
            while length < rest.len()
                && (states < JOB_STATES || is_alike(&rest[length - 1], &rest[length]))
            {
                states += rest[length].states as usize + STATES_PER_PATTERN;
                length += 1;
            }
            jobs.extend(rest.split_off_mut(..length));
        }

        let spill = Spill::default();
        let step = Step { stage, live, workspace, sources: &self.spill, targets: &spill };
        let run = |job: &mut [Bucket]| {
            let mut worker = Worker::new(step, job.len());
            job.chunk_by_mut(is_alike).try_for_each(|group| worker.advance(group))?;
            worker.finish()
        };
        let made = workspace.workers.map(jobs, run).ok_or(Halt::Stopped)?;
        let made: Vec<_> = made.into_iter().collect::<Result<_, _>>()?;
        self.buckets.clear();
        self.buckets.reserve_exact(made.iter().map(|targets| targets.len()).sum());
        made.into_iter().for_each(|targets| self.buckets.extend(targets));
        Ok(Self { spill, ..self })
    }
}
