//! Counts one part, by advancing a layer through every stage. In a series of ever longer boards, it
//! saves a layer from which the next board can start.

use num_bigint::BigUint;
use parking_lot::Mutex;

use super::diagram::Diagram;
use super::layer::Layer;
use super::options::TAIL_WIDTHS;
use super::schedule::Stage;
use super::store::{Bucket, PATTERN_BYTES, Spill};
use super::worker::{Halt, Workspace};

/// A layer from which nothing was pruned, and the stages that led to it.
struct Checkpoint {
    stages: Vec<Stage>,
    buckets: Vec<Bucket>,
}

/// What the boards of a series pass on to each other.
#[derive(Default)]
pub(crate) struct Checkpoints(Mutex<Option<Checkpoint>>);

/// Counts the Hamiltonian cycles. `on_layer` hears the states of each layer that is made.
pub(super) fn count(
    stages: &[Stage],
    completable: &[Diagram],
    checkpoints: Option<&Checkpoints>,
    workspace: &Workspace,
    on_layer: &mut dyn FnMut(u64),
) -> Result<BigUint, Halt> {
    let width = stages.iter().map(|stage| stage.frontier.len()).fold(1, usize::max);
    // Before the tail, pruning gains little and would tie the layers to this board's length.
    let shared =
        stages.len().checked_sub(TAIL_WIDTHS * width).filter(|&it| it >= TAIL_WIDTHS * width);
    let (shared, checkpoints) = shared.zip(checkpoints).unzip();
    let leads_here = |earlier: &Checkpoint| {
        Some(earlier.stages.len()) <= shared
            && earlier.stages.iter().zip(stages).all(|(a, b)| a.acts_like(b))
    };
    let (start, mut layer) = match checkpoints.and_then(|it| it.0.lock().take()).filter(leads_here)
    {
        Some(Checkpoint { stages, buckets }) => {
            (stages.len(), Layer { buckets, spill: Spill::default() })
        }
        None => (0, Layer::first()),
    };
    workspace.budget.take(layer.bytes_in_memory());
    let everything = Diagram::everything();
    for (at, stage) in stages.iter().enumerate().skip(start) {
        if let Some(checkpoints) =
            checkpoints.filter(|_| Some(at) == shared && !layer.spill.is_used())
            && workspace
                .budget
                .take(layer.bytes_in_memory() + layer.buckets.len() * PATTERN_BYTES / 2)
        {
            let stages = stages[..at].to_vec();
            let buckets = layer.buckets.clone();
            *checkpoints.0.lock() = Some(Checkpoint { stages, buckets });
        }
        let live = if Some(at) < shared { &everything } else { &completable[at] };
        layer = layer.advance(stage, live, workspace)?;
        on_layer(layer.states());
    }
    layer.count()
}
