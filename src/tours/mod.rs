//! The search trees of numbered tours.
//!
//! `reference` is a plain forward walk. `fast` picks a tool for the job: `obstacle` refuses
//! impossible boards, `rotation` finds tours of roomy ones, `counter` counts empty ones,
//! `sprint` propagates on small ones, and `learn` does the rest with clause learning.

mod counter;
mod facts;
mod fast;
mod graph;
mod learn;
mod obstacle;
mod reach;
mod reference;
mod rotation;
mod sprint;
mod symmetry;
mod two_factor;

pub(crate) use facts::Fact;

use crate::board::Square;
use crate::engine::Problem;
use crate::puzzle::Tour;

/// The squares of 1, 2, 3 and so on. Journals store this form.
pub(crate) type Path = Box<[Square]>;

/// The memory of one [`Path`], with the allocator's own share.
fn path_bytes(puzzle: &Tour) -> usize {
    size_of::<Square>() * puzzle.squares() + 16
}

pub(crate) type Search<'a> = Box<dyn Problem<Fact = Fact, Solution = Path> + 'a>;

/// With `counting`, the search may use symmetry, and cannot list solutions.
pub(crate) fn fast(puzzle: &Tour, counting: bool) -> Search<'_> {
    // The propagation rules take it that a square's two neighbours differ, and keep its edges in
    // one word. Boards for which that fails are tiny or extremely well connected.
    match puzzle.squares() {
        _ if puzzle.step().leaps().len() > 8
            && graph::Graph::new(puzzle).most_neighbours() > 64 =>
        {
            reference(puzzle)
        }
        ..=2 => reference(puzzle),
        3..=64 => Box::new(fast::Fast::<1>::new(puzzle, counting)),
        65..=128 => Box::new(fast::Fast::<2>::new(puzzle, counting)),
        129..=192 => Box::new(fast::Fast::<3>::new(puzzle, counting)),
        193..=256 => Box::new(fast::Fast::<4>::new(puzzle, counting)),
        _ => Box::new(fast::Fast::<16>::new(puzzle, counting)),
    }
}

pub(crate) fn reference(puzzle: &Tour) -> Search<'_> {
    match puzzle.squares() {
        ..=64 => Box::new(reference::Reference::<1>::new(puzzle)),
        _ => Box::new(reference::Reference::<16>::new(puzzle)),
    }
}

/// A well-mixed random tour, if luck finds one soon.
pub(crate) fn random(puzzle: &Tour, seed: u64) -> Option<Path> {
    rotation::random(&graph::Graph::new(puzzle), seed)
}

/// Why the puzzle has no solution, if a short argument shows it.
pub(crate) fn obstacle(puzzle: &Tour) -> Option<String> {
    let graph = graph::Graph::new(puzzle);
    obstacle::find(&graph, &reach::Reach::<16>::new(&graph))
}
