//! Generates a batch of distinct puzzles in parallel. Each has its own random stream, so the batch
//! does not depend on the number of threads.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::context::GeneratorContext;
use super::{Board, Request, SetterError, impossible, tour, towers};
use crate::Settings;
use crate::engine::ThreadPool;
use crate::puzzle::{Puzzle, Rules};
use crate::render::words::{board_name, counted};

/// After this many repeats in a row, a small board is taken to have no more puzzles.
const MAX_REPEATS: usize = 200;

/// Makes puzzles, each proved unique, and gives them to `emit` until it breaks or all are made.
/// A time limit applies to each puzzle.
pub fn generate(
    request: &Request,
    settings: &Settings,
    mut emit: impl FnMut(Puzzle) -> ControlFlow<()>,
) -> Result<(), SetterError> {
    request.check()?;
    // Many puzzles get a thread each. A few are made in turn, with all threads for each proof.
    let pool = ThreadPool::new(&settings.engine);
    let threads = pool.size();
    let is_batch = request.count >= 2 * threads;
    let mut each = settings.clone();
    each.engine.threads = NonZeroUsize::new(if is_batch { 1 } else { threads });

    let mut seen = HashSet::new();
    let mut repeats = 0;
    let mut next = 0;
    while seen.len() < request.count {
        let streams =
            next..next + if is_batch { (request.count - seen.len()).min(32 * threads) } else { 1 };
        next = streams.end;
        // Nothing after a failure is used, and each may take long to fail.
        let first_failure = AtomicUsize::new(usize::MAX);
        let make = |stream| {
            let make = || generate_one(&mut GeneratorContext::new(request, stream, &each));
            let made = (stream < first_failure.load(Relaxed)).then(make)?;
            Some(made.inspect_err(|_| _ = first_failure.fetch_min(stream, Relaxed)))
        };
        for puzzle in pool.map(streams.collect(), make).into_iter().flatten() {
            let mut puzzle = puzzle?;
            let is_new = seen.insert(blake3::hash(puzzle.to_string().as_bytes()));
            repeats = if is_new { 0 } else { repeats + 1 };
            if repeats == MAX_REPEATS {
                let found = counted(seen.len(), "different puzzle");
                return impossible(format!("only {found} could be found on this board"));
            }
            let board = match &puzzle.rules {
                Rules::Tour(tour) if puzzle.kind() == "graph" => board_name(tour),
                _ => format!("{} {}", puzzle.kind(), puzzle.shape()),
            };
            puzzle.name = format!("{board}, seed {}, no. {}", request.seed, seen.len());
            if repeats == 0 && emit(puzzle).is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn generate_one(cx: &mut GeneratorContext) -> Result<Puzzle, SetterError> {
    let rules: Rules = match &cx.request.board {
        Board::Towers(shape) => towers::generate(cx, *shape, None)?.into(),
        Board::TowersLike(like) => towers::generate(cx, like.shape(), Some(like))?.into(),
        Board::Tour(board) => tour::generate(cx, board)?.into(),
    };
    Ok(Puzzle::new("", rules))
}
