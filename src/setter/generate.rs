//! Making puzzles with exactly one solution.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::time::Instant;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::minimise::minimise;
use super::restate::renumbered;
use super::{SetterError, tour, towers};
use crate::Settings;
use crate::board::Shape;
use crate::engine::ThreadPool;
use crate::puzzle::{Puzzle, Rules, Tour};
use crate::render::words::board_name;

/// After this many repeats in a row, a small board is taken to have no more puzzles.
const MOST_REPEATS: usize = 200;

/// What to set puzzles on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Board {
    /// A tower puzzle of this size.
    Towers(Shape),
    /// A tour with these steps and holes. Its givens are ignored, and its other clues are made
    /// true of each new path.
    Tour(Tour),
}

/// What to generate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The kind and size.
    pub board: Board,
    /// The same seed gives the same puzzles, at any number of threads.
    pub seed: u64,
    /// How many different puzzles to make.
    pub count: usize,
    /// Stop removing clues when this many are left. At 0, no clue of the result can be removed.
    pub clues: usize,
}

impl Request {
    /// One minimal puzzle, from seed 0.
    pub fn new(board: Board) -> Self {
        Self { board, seed: 0, count: 1, clues: 0 }
    }
}

/// Makes puzzles, each proved unique, and gives them to `emit` until it breaks or all are made.
/// A time limit applies to each puzzle.
pub fn generate(
    request: &Request,
    settings: &Settings,
    mut emit: impl FnMut(Puzzle) -> ControlFlow<()>,
) -> Result<(), SetterError> {
    // Many puzzles share the cores out. A few take turns, with all the cores for each proof.
    let pool = ThreadPool::new(&settings.engine);
    let threads = pool.size();
    let is_batch = request.count >= 2 * threads;
    let mut each = settings.clone();
    each.engine.threads = NonZeroUsize::new(if is_batch { 1 } else { threads });

    let (mut seen, mut repeats, mut next) = (HashSet::new(), 0, 0);
    while seen.len() < request.count {
        let streams =
            next..next + if is_batch { (request.count - seen.len()).min(32 * threads) } else { 1 };
        next = streams.end;
        let make = |stream| one(request, stream as u64, &each);
        for puzzle in pool.map(streams.collect(), make) {
            let mut puzzle = puzzle?;
            repeats = if seen.insert(blake3::hash(puzzle.to_string().as_bytes())) {
                0
            } else {
                repeats + 1
            };
            if repeats == MOST_REPEATS {
                return Err(SetterError::Impossible(format!(
                    "only {} different puzzles were found on this board",
                    seen.len()
                )));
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

fn one(request: &Request, stream: u64, settings: &Settings) -> Result<Puzzle, SetterError> {
    let mut random = ChaCha8Rng::seed_from_u64(request.seed);
    random.set_stream(stream);
    let started = Instant::now();
    let in_time_left = || {
        let mut settings = settings.clone();
        settings.engine.time_limit =
            settings.engine.time_limit.map(|limit| limit.saturating_sub(started.elapsed()));
        settings
    };
    let rules: Rules = match &request.board {
        Board::Towers(shape) => {
            towers::unique(*shape, request.clues, &mut random, &in_time_left)?.into()
        }
        Board::Tour(board) if request.clues > board.squares() => {
            return Err(SetterError::Impossible(format!(
                "{} clues do not fit on {} squares",
                request.clues,
                board.squares()
            )));
        }
        Board::Tour(board) => tour::filled(board, &mut random, &in_time_left())?.into(),
    };
    let puzzle = minimise(Puzzle::new("", rules), request.clues, &mut random, &in_time_left)?;
    Ok(match &puzzle.rules {
        Rules::Tour(tour) => renumbered(tour).map_or(puzzle, |tour| Puzzle::new("", tour)),
        _ => puzzle,
    })
}
