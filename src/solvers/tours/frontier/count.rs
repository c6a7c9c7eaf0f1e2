//! Counts one part, by advancing a layer through every stage. It starts from a layer that an earlier
//! run saved, or that the board before it in a series passed on, if there is one.

use num_bigint::BigUint;
use parking_lot::Mutex;

use super::diagram::Diagram;
use super::layer::Layer;
use super::options::TAIL_WIDTHS;
use super::saved::{LayerFile, LayerFolder, Progress};
use super::schedule::Stage;
use super::store::{Bucket, MemoryBudget, PATTERN_BYTES, Spill};
use super::worker::{Halt, Workspace};

/// A layer from which nothing was pruned, and the stages that led to it.
struct Checkpoint {
    stages: Vec<Stage>,
    buckets: Vec<Bucket>,
}

/// What the boards of a series pass on to each other.
#[derive(Default)]
pub(crate) struct Checkpoints(Mutex<Option<Checkpoint>>);

/// One part's count, from the stage at which it can start.
pub(super) struct PartCount<'a> {
    stages: &'a [Stage],
    /// In a series, the stage before which nothing is pruned, and where to leave that layer.
    handover: Option<(usize, &'a Checkpoints)>,
    pub file: Option<LayerFile<'a>>,
    pub progress: Progress,
}

impl<'a> PartCount<'a> {
    pub fn new(
        stages: &'a [Stage],
        checkpoints: Option<&'a Checkpoints>,
        folder: Option<&'a LayerFolder>,
        budget: &MemoryBudget,
    ) -> Result<Self, Halt> {
        let width = stages.iter().map(|stage| stage.frontier.len()).fold(1, usize::max);
        // Before the tail, pruning gains little and would tie the layers to this board's length.
        let tail = TAIL_WIDTHS * width;
        let handover = stages.len().checked_sub(tail).filter(|&it| it >= tail).zip(checkpoints);
        let unpruned = handover.map_or(0, |(stage, _)| stage);
        let leads_here = |earlier: &Checkpoint| {
            earlier.stages.len() <= unpruned
                && earlier.stages.iter().zip(stages).all(|(a, b)| a.words().eq(b.words()))
        };
        let passed_on = handover.and_then(|(_, it)| it.0.lock().take()).filter(leads_here);
        let file = folder.map(|folder| folder.file(stages, unpruned));
        let saved = file.as_ref().map(|file| file.load(budget)).transpose()?.flatten();
        let progress = saved.unwrap_or_else(|| {
            let (stages, layer) = passed_on.map_or((0, Layer::first()), |it| {
                (it.stages.len(), Layer { buckets: it.buckets, spill: Spill::default() })
            });
            budget.take(layer.bytes_in_memory());
            Progress { layer, stages, states: 0 }
        });
        Ok(Self { stages, handover, file, progress })
    }

    /// Counts the Hamiltonian cycles. `on_layer` hears the states of each layer that is made.
    pub fn run(
        &mut self,
        completable: &[Diagram],
        workspace: &Workspace,
        on_layer: &mut dyn FnMut(u64),
    ) -> Result<BigUint, Halt> {
        let everything = Diagram::everything();
        for (at, stage) in self.stages.iter().enumerate().skip(self.progress.stages) {
            self.file.iter_mut().try_for_each(|file| file.offer(&self.progress))?;
            let layer = std::mem::replace(&mut self.progress.layer, Layer::first());
            if let Some((_, checkpoints)) =
                self.handover.filter(|it| it.0 == at && !layer.spill.is_used())
                && workspace
                    .budget
                    .take(layer.bytes_in_memory() + layer.buckets.len() * PATTERN_BYTES / 2)
            {
                let stages = self.stages[..at].to_vec();
                *checkpoints.0.lock() = Some(Checkpoint { stages, buckets: layer.buckets.clone() });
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
        self.file.iter().for_each(LayerFile::finish);
        self.progress.layer.count()
    }
}
