//! Finding a path that the numbers on chosen squares settle.
//!
//! Few random paths will do, so one is changed a little at a time, by simulated annealing on how
//! many pencil marks a solver is left with.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::SetterError;
use super::restate::restated;
use super::workshop::Workshop;
use crate::board::Square;
use crate::explain::{self, Grade};
use crate::puzzle::Tour;
use crate::solvers::tours::instance::{Compiler, Instance, Vertex};

/// Changes to try on a board of 100 squares. A larger one gets fewer, since each costs more.
const CHANGES: usize = 20_000;
/// A change that leaves this much more doubt, as a share, is taken about one time in three.
const TEMPERATURE: f64 = 0.2;
/// Rotations in which to bring the ends somewhere that will do.
const MOST_ROTATIONS: usize = 400;

/// The puzzle that shows the numbers of `path` on `pattern` alone. `None` if it skips one of them.
pub(super) fn shown(
    shop: &mut Workshop,
    board: &Tour,
    path: &[Square],
    pattern: &[Square],
) -> Result<Option<Tour>, SetterError> {
    let hidden: Vec<_> = path.iter().copied().filter(|it| !pattern.contains(it)).collect();
    let tour = restated(board, path.to_vec(), &mut shop.random)?.erasing(&hidden);
    Ok((path.len() - hidden.len() == pattern.len()).then_some(tour))
}

/// Starts from `path`, which visits all of `pattern`.
pub(super) fn anneal(
    shop: &mut Workshop,
    board: &Tour,
    path: &[Square],
    pattern: &[Square],
    shows_ends: bool,
) -> Result<Option<Tour>, SetterError> {
    let instance = Compiler::new(board).instance(path.len());
    let graph = &instance.graph;
    let givens = graph.vertices_at(pattern);
    let will_do = |first: Vertex, last: Vertex| {
        (!board.is_closed() || graph.are_adjacent(first, last))
            && (!shows_ends || (givens.contains(&first) && givens.contains(&last)))
    };
    let wanted = shop.request.grade;
    let by = wanted.filter(|&grade| grade == Grade::Easy).unwrap_or(Grade::Medium);
    let (mut path, mut doubt, mut least) = (graph.vertices_at(path), f64::INFINITY, f64::INFINITY);
    for _ in 0..CHANGES * 100 / path.len().max(100) {
        shop.carry_on()?;
        let Some(changed) = rotated(&instance, path.clone(), &will_do, &mut shop.random) else {
            continue;
        };
        let squares: Vec<_> = changed.iter().map(|&vertex| graph.squares[vertex]).collect();
        let Some(tour) = shown(shop, board, &squares, pattern)? else { continue };
        let now = explain::doubt(&tour, path.len(), by);
        // Where the techniques must finish the puzzle, no other is worth a proof.
        let is_promising = now == 0.0 || (wanted != Some(by) && now < least.max(now.min(doubt)));
        let is_near_miss = wanted > Some(by) && doubt == 0.0;
        if (is_promising || is_near_miss) && shop.is_finished(&tour)? {
            return Ok(Some(tour));
        }
        let slack = -TEMPERATURE * (1.0 + doubt) * shop.random.random::<f64>().ln();
        if now <= doubt + slack {
            (path, doubt, least) = (changed, now, least.min(now));
        }
    }
    Ok(None)
}

/// Pósa's rotations, at either end, until the ends will do: an end joins an earlier square, and the
/// part after that square is reversed.
fn rotated(
    instance: &Instance,
    mut path: Vec<Vertex>,
    will_do: &dyn Fn(Vertex, Vertex) -> bool,
    random: &mut impl Rng,
) -> Option<Vec<Vertex>> {
    let last = path.len() - 1;
    if instance.graph.are_adjacent(path[0], path[last]) {
        path.rotate_left(random.random_range(0..=last));
    }
    for _ in 0..MOST_ROTATIONS {
        if random.random() {
            path.reverse();
        }
        let pivot = instance.graph.neighbours(path[last]).choose(random)?;
        if let Some(pivot) = path.iter().position(|it| it == pivot).filter(|&at| at + 1 < last) {
            path[pivot + 1..].reverse();
            if will_do(path[0], path[last]) {
                return Some(path);
            }
        }
    }
    None
}
