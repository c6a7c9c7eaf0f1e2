//! One thread's share of a stage: it moves groups of patterns from one layer to the next.
//!
//! On a dense graph a single group is the whole layer, and each pattern has hundreds of moves. So
//! the moves, the table and the new buckets are each kept within [`Workspace::scratch_bytes`].

use std::io;

use crossbeam::queue::SegQueue;

use super::accumulator::{Accumulator, Slice};
use super::diagram::Diagram;
use super::options::{STATES_PER_PATTERN, STATES_PER_POLL};
use super::pairing::Relabelling;
use super::pattern::{Pattern, Slot};
use super::schedule::Stage;
use super::store::{Bucket, MemoryBudget, Place, Spill};
use crate::engine::Workers;

/// Why a layer was not made.
pub(super) enum Halt {
    Stopped,
    Spill(io::Error),
    /// The layer could not be saved in this folder.
    Save(std::path::PathBuf, io::Error),
}

/// What every stage of a count works with.
pub(super) struct Workspace<'a> {
    pub workers: Workers<'a>,
    pub budget: MemoryBudget,
    /// What each worker may hold besides the layers: half for its table, a quarter for its moves,
    /// and a quarter for new buckets that have yet to be given room.
    pub scratch_bytes: usize,
    /// Idle tables, kept for their buffers.
    pub tables: SegQueue<Accumulator>,
    pub uses_simd: bool,
}

/// What the workers of one stage share.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub stage: &'a Stage,
    /// The patterns to keep.
    pub live: &'a Diagram,
    pub workspace: &'a Workspace<'a>,
    /// The files of the old layer and of the new.
    pub sources: &'a Spill,
    pub targets: &'a Spill,
}

#[derive(Clone, Copy)]
struct Move {
    to: Pattern,
    /// The position of its source in the group.
    from: u32,
    connected: Option<[Slot; 2]>,
}

pub(super) struct Worker<'a> {
    step: Step<'a>,
    table: Accumulator,
    moves: Vec<Move>,
    buffer: Vec<u8>,
    targets: Vec<Bucket>,
    /// How many of `targets` have been given room or spilt, and the bytes of the rest.
    admitted: usize,
    pending_bytes: usize,
    /// The bytes of finished sources, not yet returned to the budget.
    freed_bytes: usize,
    unpolled_states: usize,
}

impl Step<'_> {
    fn keeps(&self, to: Pattern) -> bool {
        // With no fragment end left, the cycle is closed, so it must hold every vertex.
        self.live.contains(to) && (to.end_count() > 0 || self.stage.closure == Some(to))
    }
}

impl<'a> Worker<'a> {
    pub fn new(step: Step<'a>, patterns: usize) -> Self {
        Self {
            step,
            table: step.workspace.tables.pop().unwrap_or_default(),
            moves: Vec::new(),
            buffer: Vec::new(),
            targets: Vec::with_capacity(patterns),
            admitted: 0,
            pending_bytes: 0,
            freed_bytes: 0,
            unpolled_states: 0,
        }
    }

    /// Makes all the targets of a group, and frees the group.
    pub fn advance(&mut self, group: &mut [Bucket]) -> Result<(), Halt> {
        std::hint::black_box(group.iter().fold(0, |all, source| all ^ source.prefetch()));
        let bytes: usize = group.iter().map(Bucket::bytes_in_memory).sum();
        let mut moves = std::mem::take(&mut self.moves);
        let mut done = None;
        loop {
            done = self.list_moves(group, done, &mut moves)?;
            for moves in moves.chunk_by(|a, b| a.to == b.to) {
                if self.step.keeps(moves[0].to) {
                    self.make_target(group, moves)?;
                }
            }
            if done.is_none() {
                break;
            }
        }
        self.moves = moves;
        group.iter_mut().for_each(|source| source.place = Place::Disk(0));
        self.freed_bytes += bytes;
        Ok(())
    }

    /// The new buckets.
    pub fn finish(mut self) -> Result<Box<[Bucket]>, Halt> {
        self.admit()?;
        self.step.workspace.tables.push(self.table);
        Ok(self.targets.into())
    }

    /// Lists the moves to the patterns after `done`, sorted by target. If they do not all fit, it
    /// lists those up to some pattern, and returns that.
    #[inline]
    fn list_moves(
        &mut self,
        group: &[Bucket],
        done: Option<Pattern>,
        moves: &mut Vec<Move>,
    ) -> Result<Option<Pattern>, Halt> {
        let step = self.step;
        let mut max_moves = step.workspace.scratch_bytes / 4 / size_of::<Move>();
        let mut last = None;
        moves.clear();
        for (source, from) in group.iter().zip(0..) {
            step.stage.moves(source.pattern, |to, connected| {
                if Some(to) > done && last.is_none_or(|last| to <= last) {
                    moves.push(Move { to, from, connected });
                }
            });
            if moves.len() > max_moves {
                moves.retain(|it| step.keeps(it.to));
                if moves.len() > max_moves / 2 {
                    let median = moves.select_nth_unstable_by_key(max_moves / 2, |it| it.to).1.to;
                    moves.retain(|it| it.to <= median);
                    last = Some(median);
                }
                // The moves to one target have to stay together, however many they are.
                max_moves = max_moves.max(moves.len() + moves.len() / 2);
            }
            self.poll(STATES_PER_PATTERN)?;
        }
        moves.sort_unstable_by_key(|it| it.to);
        Ok(last)
    }

    /// `moves` are all those to one pattern.
    #[inline]
    fn make_target(&mut self, group: &mut [Bucket], moves: &[Move]) -> Result<(), Halt> {
        let Move { to, from, connected } = moves[0];
        let source = &mut group[from as usize];
        if moves.len() == 1 && connected.is_none() && source.bytes_in_memory() > 0 {
            // The states stay as they are, and this is the source's only move.
            let place = std::mem::replace(&mut source.place, Place::Disk(0));
            return self.push(Bucket { pattern: to, place, ..*source });
        }
        self.add_up(group, moves, Slice::WHOLE)
    }

    fn add_up(&mut self, group: &[Bucket], moves: &[Move], slice: Slice) -> Result<(), Halt> {
        let Step { workspace, sources, .. } = self.step;
        // A table has room for this many states and one more source, which is no larger.
        let max_states =
            (workspace.scratch_bytes / 4 / Accumulator::BYTES_PER_STATE).clamp(16, 1 << 28);
        let to = moves[0].to;
        for (index, &Move { from, connected, .. }) in moves.iter().enumerate() {
            let source = &group[from as usize];
            let relabelling = Relabelling::new(source.pattern, to, connected);
            if index == 0 {
                let is_copy =
                    moves.len() == 1 && relabelling.is_injective() && slice == Slice::WHOLE;
                let sources = moves.iter().map(|it| &group[it.from as usize]);
                self.table.begin(to, sources, is_copy, max_states);
            }
            let states = sources.read(source, &mut self.buffer).map_err(Halt::Spill)?;
            self.table.pull(source, states, &relabelling, slice, workspace.uses_simd);
            self.poll(source.states as usize + STATES_PER_PATTERN)?;
            if self.table.len() > max_states {
                let [low, high] = slice.halves();
                return self
                    .add_up(group, moves, low)
                    .and_then(|()| self.add_up(group, moves, high));
            }
        }
        self.table.finish(to).map_or(Ok(()), |bucket| self.push(bucket))
    }

    #[inline]
    fn push(&mut self, target: Bucket) -> Result<(), Halt> {
        self.pending_bytes += target.bytes_in_memory();
        self.targets.push(target);
        let is_full = self.pending_bytes > self.step.workspace.scratch_bytes / 4;
        if is_full { self.admit() } else { Ok(()) }
    }

    fn admit(&mut self) -> Result<(), Halt> {
        let budget = &self.step.workspace.budget;
        budget.free(std::mem::take(&mut self.freed_bytes));
        let first = std::mem::replace(&mut self.admitted, self.targets.len());
        self.pending_bytes = 0;
        self.step.targets.admit(&mut self.targets[first..], budget).map_err(Halt::Spill)
    }

    #[inline]
    fn poll(&mut self, states: usize) -> Result<(), Halt> {
        self.unpolled_states += states;
        if self.unpolled_states < STATES_PER_POLL {
            return Ok(());
        }
        self.unpolled_states = 0;
        if self.step.workspace.workers.is_stopping() { Err(Halt::Stopped) } else { Ok(()) }
    }
}
