//! [`sample`]: solutions drawn uniformly at random, by the search or by the frontier method.
//!
//! The search gives each solution a key, a hash of it and the seed, and keeps those with the least
//! keys. That is a uniform choice in one pass, whatever the order in which threads find them.

use std::collections::BinaryHeap;
use std::num::NonZeroUsize;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use parking_lot::Mutex;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::method::{self, Choice};
use super::stored::{Compact, Stored};
use super::{Error, Method, Report, Settings, longest};
use crate::engine::{self, Options, Problem};
use crate::puzzle::{Puzzle, UpTo};
use crate::solvers::tours::Goal;

/// What a draw takes while it is made, at most: this much for each square, and this much besides.
const BYTES_PER_SQUARE: usize = 8;
const BYTES_PER_DRAW: usize = 256;

/// Counts the solutions, and makes `size` independent draws, each uniform over all of them. So one
/// may come up twice. A count that is stopped gives no draws.
///
/// The same seed and [`Method`] give the same draws on any number of threads. Each has passed
/// [`verify`](crate::check::verify).
pub fn sample(
    puzzle: &Puzzle,
    size: NonZeroUsize,
    seed: u64,
    settings: &Settings,
) -> Result<Report, Error> {
    let size = size.get();
    let options = &settings.engine;
    if options.journal.is_some() || options.shard.is_some() {
        return Err(Error::Sample("it is drawn in one run, with no journal or shard".to_owned()));
    }
    let draw_bytes = BYTES_PER_DRAW + BYTES_PER_SQUARE * puzzle.shape().area();
    let room = options.memory_cap / draw_bytes;
    if size > room {
        return Err(Error::Sample(format!("the memory cap has room for {room} draws")));
    }
    let frontier_memory = settings.frontier_memory.map(|cap| cap.saturating_sub(size * draw_bytes));
    let settings = &Settings { frontier_memory, ..settings.clone() };
    let draw =
        |puzzle: &Puzzle, settings: &Settings| by_either_method(puzzle, size, seed, settings);
    match settings.longest {
        true => longest::find(puzzle, None, settings, draw),
        false => draw(puzzle, settings),
    }
}

fn by_either_method(
    puzzle: &Puzzle,
    size: usize,
    seed: u64,
    settings: &Settings,
) -> Result<Report, Error> {
    let started = Instant::now();
    let up_to = settings.classes(puzzle)?;
    let choice = match (up_to, settings.method) {
        (Some(UpTo::Symmetry), Method::Frontier) => {
            return Err(Error::Sample("only the search can draw up to symmetry".to_owned()));
        }
        (Some(UpTo::Symmetry), _) => Choice::Search,
        _ => method::choose(puzzle, settings, settings.resources(up_to, &settings.engine))?,
    };
    let options = &settings.engine.after(started.elapsed());
    let mut report = match choice {
        Choice::Frontier(frontier) => {
            let (outcome, draws) = frontier.sample(size, seed, options)?;
            let report = Report::of_frontier(puzzle, outcome, &frontier, options);
            report.with_draws(verified(puzzle, draws)?, seed)
        }
        _ => with_search!(puzzle, settings, Goal::List, up_to, |search| {
            by_search(search, puzzle, size, seed, options)?
        }),
    };
    report.outcome.elapsed = started.elapsed();
    Ok(report.of_classes(up_to))
}

fn by_search<P: Problem<Solution: Compact> + ?Sized>(
    search: &P,
    puzzle: &Puzzle,
    size: usize,
    seed: u64,
    options: &Options,
) -> Result<Report, Error>
where
    Vec<P::Solution>: Into<Stored>,
{
    let least = LeastKeys::new(size, seed);
    let outcome = engine::stream(search, None, options, &|solution| {
        least.offer(solution);
        Ok(())
    })?;
    let total = outcome.count().to_u128().filter(|_| outcome.is_exhaustive()).unwrap_or(0);
    let draws = verified(puzzle, least.draws(total))?;
    let report = Report::new(puzzle, outcome, false, |group| search.ruled_out(group), options);
    Ok(report.with_draws(draws, seed))
}

fn verified<S: Compact>(puzzle: &Puzzle, draws: Vec<S>) -> Result<Stored, Error>
where
    Vec<S>: Into<Stored>,
{
    draws.iter().try_for_each(|draw| draw.verify(puzzle))?;
    Ok(draws.into())
}

/// The solutions with the least keys, of all that were offered.
struct LeastKeys<S> {
    size: usize,
    seed: u64,
    hash_key: [u8; blake3::KEY_LEN],
    kept: Mutex<BinaryHeap<([u64; 2], S)>>,
    /// A key whose first word is above this cannot be kept, so most solutions take no lock.
    threshold: AtomicU64,
}

impl<S: Compact + Clone + Ord> LeastKeys<S> {
    fn new(size: usize, seed: u64) -> Self {
        let hash_key = blake3::derive_key("knightsweep sample", &seed.to_le_bytes());
        Self { size, seed, hash_key, kept: Mutex::default(), threshold: u64::MAX.into() }
    }

    fn offer(&self, solution: &S) {
        let hash = blake3::keyed_hash(&self.hash_key, &solution.bytes());
        let (words, _) = hash.as_bytes().as_chunks();
        let key = [words[0], words[1]].map(u64::from_le_bytes);
        if key[0] > self.threshold.load(Relaxed) {
            return;
        }
        let mut kept = self.kept.lock();
        kept.push((key, solution.clone()));
        if kept.len() > self.size
            && let Some((dropped, _)) = kept.pop()
        {
            self.threshold.store(dropped[0], Relaxed);
        }
    }

    /// In the order of their keys, the solutions are draws without replacement. A draw with
    /// replacement repeats each earlier solution once in `total` times, and otherwise takes the next.
    fn draws(self, total: u128) -> Vec<S> {
        let distinct = self.kept.into_inner().into_sorted_vec();
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        let mut used = 0;
        let draw = |_| {
            let index = random.random_range(0..total).min(used);
            used += u128::from(index == used);
            distinct[index as usize].1.clone()
        };
        (0..if total == 0 { 0 } else { self.size }).map(draw).collect()
    }
}
