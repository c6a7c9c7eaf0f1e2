//! Finds a path whose numbers on a fixed pattern of squares make a unique puzzle.
//!
//! Few random paths do, so this is simulated annealing. A move is a Pósa rotation, and the energy is
//! the entropy of the candidates that the human-style solver is left with.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::SetterError;
use super::context::GeneratorContext;
use super::derived_clues::with_clues_of_path;
use crate::board::Square;
use crate::explain::{self, Grade};
use crate::puzzle::Tour;
use crate::solvers::tours::instance::{Compiler, Instance, Vertex};

/// Changes to try on a board of 100 squares. A larger one gets fewer, since each costs more.
const CHANGES: usize = 20_000;
/// A move that raises the entropy by this fraction is accepted with probability 1/e.
const TEMPERATURE: f64 = 0.2;
/// Rotations to try, in one move, until the ends land on allowed squares.
const MAX_ROTATIONS: usize = 400;

/// The puzzle that shows the numbers of `path` on `pattern` alone. `None` if it skips one of them.
pub(super) fn shown(
    cx: &mut GeneratorContext,
    board: &Tour,
    path: &[Square],
    pattern: &[Square],
) -> Result<Option<Tour>, SetterError> {
    let hidden: Vec<_> = path.iter().copied().filter(|it| !pattern.contains(it)).collect();
    let tour = with_clues_of_path(board, path.to_vec(), &mut cx.random)?.erasing(&hidden);
    Ok((path.len() - hidden.len() == pattern.len()).then_some(tour))
}

/// Starts from `path`, which visits all of `pattern`.
pub(super) fn anneal(
    cx: &mut GeneratorContext,
    board: &Tour,
    path: &[Square],
    pattern: &[Square],
    shows_ends: bool,
) -> Result<Option<Tour>, SetterError> {
    let instance = Compiler::new(board).instance(path.len());
    let graph = &instance.graph;
    let givens = graph.vertices_at(pattern);
    let allows_ends = |first: Vertex, last: Vertex| {
        (!board.is_closed() || graph.are_adjacent(first, last))
            && (!shows_ends || (givens.contains(&first) && givens.contains(&last)))
    };
    let wanted = cx.request.grade;
    let by = wanted.filter(|&grade| grade == Grade::Easy).unwrap_or(Grade::Medium);
    let mut path = graph.vertices_at(path);
    let mut entropy = f64::INFINITY;
    let mut least = f64::INFINITY;
    for _ in 0..CHANGES * 100 / path.len().max(100) {
        cx.check_stop()?;
        let Some(changed) = rotated(&instance, path.clone(), &allows_ends, &mut cx.random) else {
            continue;
        };
        let squares: Vec<_> = changed.iter().map(|&vertex| graph.squares[vertex]).collect();
        let Some(tour) = shown(cx, board, &squares, pattern)? else { continue };
        let now = explain::entropy(&tour, path.len(), by);
        // Where the techniques must finish the puzzle, no other is worth a proof.
        let is_promising = now == 0.0 || (wanted != Some(by) && now < least.max(now.min(entropy)));
        let is_near_miss = wanted > Some(by) && entropy == 0.0;
        if (is_promising || is_near_miss) && cx.meets_request(&tour)? {
            return Ok(Some(tour));
        }
        let slack = -TEMPERATURE * (1.0 + entropy) * cx.random.random::<f64>().ln();
        if now <= entropy + slack {
            path = changed;
            entropy = now;
            least = least.min(now);
        }
    }
    Ok(None)
}

/// Pósa's rotations, at either end, until the ends are allowed: an end joins an earlier square, and the
/// part after that square is reversed.
fn rotated(
    instance: &Instance,
    mut path: Vec<Vertex>,
    allows_ends: &dyn Fn(Vertex, Vertex) -> bool,
    random: &mut impl Rng,
) -> Option<Vec<Vertex>> {
    let last = path.len() - 1;
    if instance.graph.are_adjacent(path[0], path[last]) {
        path.rotate_left(random.random_range(0..=last));
    }
    for _ in 0..MAX_ROTATIONS {
        if random.random() {
            path.reverse();
        }
        let pivot = instance.graph.neighbours(path[last]).choose(random)?;
        if let Some(pivot) = path.iter().position(|it| it == pivot).filter(|&at| at + 1 < last) {
            path[pivot + 1..].reverse();
            if allows_ends(path[0], path[last]) {
                return Some(path);
            }
        }
    }
    None
}
