//! Counts one part, by advancing a layer through every stage. It starts from a layer that an earlier
//! run saved, or that the board before it in a series passed on, if there is one.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use num_bigint::BigUint;
use parking_lot::Mutex;

use super::diagram::Diagram;
use super::layer::Layer;
use super::options::TAIL_WIDTHS;
use super::saved::{self, LayerFolder, Progress};
use super::schedule::{self, Stage};
use super::store::{Bucket, MemoryBudget, PATTERN_BYTES, Spill};
use super::worker::{Halt, Workspace};

/// A layer from which nothing was pruned, and the stages that led to it.
struct Checkpoint {
    stages: Vec<Stage>,
    buckets: Vec<Bucket>,
}

/// What the boards of a series pass on to each other.
#[derive(Default)]
pub(crate) struct Checkpoints {
    last: Mutex<Option<Checkpoint>>,
    /// With a journal, unpruned layers are saved here, where any later board can find them.
    pub(super) folder: OnceLock<LayerFolder>,
}

impl Checkpoints {
    pub fn save_beside(&self, journal: &Path) {
        self.folder.get_or_init(|| LayerFolder::beside(journal));
    }

    /// For when the series is finished.
    pub fn remove_saved(&self) {
        self.folder.get().into_iter().for_each(LayerFolder::remove);
    }

    /// The latest layer that is on the way of `stages`.
    fn take(&self, stages: &[Stage], budget: &MemoryBudget) -> Result<Option<Progress>, Halt> {
        let leads_here = |earlier: &Checkpoint| {
            earlier.stages.len() <= stages.len()
                && earlier.stages.iter().zip(stages).all(|(a, b)| a.words().eq(b.words()))
        };
        if let Some(Checkpoint { stages, buckets }) = self.last.lock().take().filter(leads_here) {
            let layer = Layer { buckets, spill: Spill::default() };
            budget.take(layer.bytes_in_memory());
            return Ok(Some(Progress { layer, stages: stages.len(), states: 0 }));
        }
        let Some(folder) = self.folder.get() else { return Ok(None) };
        let files = folder.prefixes(stages);
        let saved = files.last().map_or(Ok(None), |file| saved::load(file, budget));
        files.into_iter().for_each(|file| folder.retire(file));
        saved
    }
}

/// One part's count, from the stage at which it can start.
pub(super) struct PartCount<'a> {
    stages: &'a [Stage],
    /// In a series, the stage before which nothing is pruned, and where to leave that layer.
    handover: Option<(usize, &'a Checkpoints)>,
    /// Where this part's own layers are saved.
    own: Option<(&'a LayerFolder, PathBuf)>,
    pub progress: Progress,
    pub has_saved: bool,
}

impl<'a> PartCount<'a> {
    pub fn new(
        stages: &'a [Stage],
        checkpoints: Option<&'a Checkpoints>,
        folder: Option<&'a LayerFolder>,
        budget: &MemoryBudget,
    ) -> Result<Self, Halt> {
        // Before the tail, pruning gains little and would tie the layers to this board's length.
        let tail = TAIL_WIDTHS * schedule::width(stages);
        let handover = stages.len().checked_sub(tail).filter(|&it| it >= tail).zip(checkpoints);
        let unpruned = handover.map_or(0, |(stage, _)| stage);
        let own = folder.map(|folder| (folder, folder.file(stages, unpruned)));
        let mut earlier = own.as_ref().map_or(Ok(None), |(_, file)| saved::load(file, budget))?;
        if let (None, Some((_, checkpoints))) = (&earlier, handover) {
            earlier = checkpoints.take(&stages[..unpruned], budget)?;
        }
        let progress = earlier.unwrap_or(Progress { layer: Layer::first(), stages: 0, states: 0 });
        Ok(Self { stages, handover, own, progress, has_saved: false })
    }

    /// Saves the layer if that is due.
    fn offer_layer(&mut self, time_left: Option<Duration>) -> Result<(), Halt> {
        let at = self.progress.stages;
        let shared = self.handover.filter(|&(unpruned, _)| at <= unpruned);
        if let Some(folder) = shared.and_then(|(_, checkpoints)| checkpoints.folder.get()) {
            if let Some(file) =
                folder.offer(&self.progress, time_left, || folder.file(&self.stages[..at], at))?
            {
                folder.retire(file);
                self.has_saved = true;
            }
        } else if let Some((folder, file)) = &self.own {
            self.has_saved |= folder.offer(&self.progress, time_left, || file.clone())?.is_some();
        }
        Ok(())
    }

    /// For a count that was cut short: the rest of its series must leave it a layer to go on from.
    pub fn keep_progress(&self) {
        if let Some((unpruned, checkpoints)) = self.handover
            && let Some(folder) = checkpoints.folder.get()
        {
            folder.keep_prefix(&self.stages[..unpruned]);
        }
    }

    /// Counts the Hamiltonian cycles. `on_layer` hears the states of each layer that is made.
    pub fn run(
        &mut self,
        completable: &[Diagram],
        workspace: &Workspace,
        on_layer: &mut dyn FnMut(u64),
    ) -> Result<BigUint, Halt> {
        let everything = Diagram::everything();
        let first = self.progress.stages;
        for (at, stage) in self.stages.iter().enumerate().skip(first) {
            if at > first {
                self.offer_layer(workspace.workers.stop.time_left())?;
            }
            let layer = std::mem::replace(&mut self.progress.layer, Layer::first());
            if let Some((_, checkpoints)) =
                self.handover.filter(|it| it.0 == at && !layer.spill.is_used())
                && workspace
                    .budget
                    .take(layer.bytes_in_memory() + layer.buckets.len() * PATTERN_BYTES / 2)
            {
                let stages = self.stages[..at].to_vec();
                *checkpoints.last.lock() =
                    Some(Checkpoint { stages, buckets: layer.buckets.clone() });
            }
            let is_pruned = self.handover.is_none_or(|(unpruned, _)| at >= unpruned);
            let layer = layer.advance(
                stage,
                if is_pruned { &completable[at] } else { &everything },
                workspace,
            )?;
            on_layer(layer.states());
            self.progress =
                Progress { stages: at + 1, states: self.progress.states + layer.states(), layer };
        }
        self.own.take().into_iter().for_each(|(folder, file)| folder.retire(file));
        self.progress.layer.count()
    }
}
