//! All states after some stage, and the step to the next.
//!
//! A stage changes only a few slots. Patterns that agree on all the others form a group, whose
//! targets have no other source. So groups run in parallel with no shared write, their tables stay
//! in the cache, and each is freed as soon as it is done.

use std::io;

use crossbeam::queue::SegQueue;
use num_bigint::BigUint;

use super::diagram::Diagram;
use super::pairing::Relabelling;
use super::pattern::{Pattern, Slot};
use super::schedule::Stage;
use super::store::{Bucket, PADDING, Place, Room, Spill};
use super::table::Table;
use crate::engine::Workers;

/// A job is about this many states, or fewer patterns: a millisecond or so.
const JOB_STATES: usize = 1 << 17;
const STATES_PER_PATTERN: usize = 32;

pub(super) struct Layer {
    pub buckets: Vec<Bucket>,
    pub spill: Spill,
}

/// Why a layer was not made.
pub(super) enum Halt {
    Stopped,
    Spill(io::Error),
}

/// What every stage of a sweep works with.
pub(super) struct Tools<'a> {
    pub workers: Workers<'a>,
    pub room: Room,
    pub tables: SegQueue<Table>,
    pub may_shuffle: bool,
}

#[derive(Clone, Copy)]
struct Move {
    to: Pattern,
    /// The position of its source in the group.
    from: usize,
    connected: Option<[Slot; 2]>,
}

impl Layer {
    /// No edge yet, in one way.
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
        let (Some(bucket), mut buffer) = (self.buckets.first(), Vec::new()) else {
            return Ok(BigUint::ZERO);
        };
        assert!(self.states() == 1 && bucket.pattern == Pattern::default());
        let bytes = self.spill.read(bucket, &mut buffer).map_err(Halt::Spill)?;
        Ok(BigUint::from_bytes_le(&bytes[..bucket.count_bytes.into()]))
    }

    /// The next layer, with only the patterns that are `live`.
    pub fn advance(mut self, stage: &Stage, live: &Diagram, tools: &Tools) -> Result<Self, Halt> {
        let touched = stage.touched();
        let is_alike =
            |a: &Bucket, b: &Bucket| a.pattern.without(touched) == b.pattern.without(touched);
        self.buckets.sort_unstable_by_key(|bucket| bucket.pattern.without(touched));
        let (mut jobs, mut rest) = (Vec::new(), &mut self.buckets[..]);
        while !rest.is_empty() {
            let (mut length, mut states) = (0, 0);
            while length < rest.len()
                && (states < JOB_STATES || is_alike(&rest[length - 1], &rest[length]))
            {
                states += rest[length].states as usize + STATES_PER_PATTERN;
                length += 1;
            }
            jobs.extend(rest.split_off_mut(..length));
        }

        let (spill, old_spill) = (Spill::default(), &self.spill);
        let run = |job: &mut [Bucket]| {
            let mut worker =
                Worker { table: tools.tables.pop().unwrap_or_default(), ..Worker::default() };
            let mut targets = Vec::with_capacity(job.len());
            for group in job.chunk_by_mut(is_alike) {
                worker.advance(group, old_spill, stage, live, tools, &mut targets)?;
            }
            tools.tables.push(worker.table);
            tools.room.free(worker.freed_bytes);
            spill.admit(&mut targets, &tools.room).map_err(Halt::Spill)?;
            Ok(targets.into_boxed_slice())
        };
        let made = tools.workers.map(jobs, run).ok_or(Halt::Stopped)?;
        let made: Vec<_> = made.into_iter().collect::<Result<_, _>>()?;
        self.buckets.clear();
        self.buckets.reserve_exact(made.iter().map(|targets| targets.len()).sum());
        made.into_iter().for_each(|targets| self.buckets.extend(targets));
        Ok(Self { spill, ..self })
    }
}

#[derive(Default)]
struct Worker {
    table: Table,
    moves: Vec<Move>,
    buffer: Vec<u8>,
    freed_bytes: usize,
}

impl Worker {
    fn advance(
        &mut self,
        group: &mut [Bucket],
        spill: &Spill,
        stage: &Stage,
        live: &Diagram,
        tools: &Tools,
        targets: &mut Vec<Bucket>,
    ) -> Result<(), Halt> {
        self.moves.clear();
        std::hint::black_box(group.iter().fold(0, |all, source| all ^ source.touch()));
        for (from, source) in group.iter().enumerate() {
            self.freed_bytes += source.bytes_in_memory();
            stage.moves(source.pattern, |to, connected| {
                self.moves.push(Move { to, from, connected })
            });
        }
        self.moves.sort_unstable_by_key(|it| it.to);
        for moves in self.moves.chunk_by(|a, b| a.to == b.to) {
            let Move { to, from, connected } = moves[0];
            // With no loose end left, the cycle is closed, so it must hold every vertex.
            if !live.contains(to) || (to.end_count() == 0 && stage.closure != Some(to)) {
                continue;
            }
            let source = &mut group[from];
            if moves.len() == 1 && connected.is_none() && source.bytes_in_memory() > 0 {
                let place = std::mem::replace(&mut source.place, Place::Disk(0));
                targets.push(Bucket { pattern: to, place, ..*source });
                continue;
            }
            if source.states as usize > JOB_STATES / 16 && tools.workers.is_stopping() {
                return Err(Halt::Stopped);
            }
            for (index, &Move { from, connected, .. }) in moves.iter().enumerate() {
                let relabelling = Relabelling::new(group[from].pattern, to, connected);
                if index == 0 {
                    let is_copy = moves.len() == 1 && relabelling.is_injective();
                    self.table.begin(to, moves.iter().map(|it| &group[it.from]), is_copy);
                }
                let states = spill.read(&group[from], &mut self.buffer).map_err(Halt::Spill)?;
                self.table.pull(&group[from], states, &relabelling, tools.may_shuffle);
            }
            targets.extend(self.table.finish(to));
        }
        group.iter_mut().for_each(|source| source.place = Place::Disk(0));
        Ok(())
    }
}
