//! Builds chains of inferences that reach a goal, and minimises them.
//!
//! An inference checks its own premises, so it is sound wherever it is applied. A chain can therefore
//! be shortened by leaving some out and seeing whether the rest still reach the goal.

use super::candidate_grid::CandidateGrid;
use super::techniques::Deduction;
use super::wording::Wording;

/// A link of a chain.
pub(super) trait Inference: Copy {
    /// True if the candidates have changed.
    fn infer<const W: usize>(self, grid: &mut CandidateGrid<W>, wording: &mut Wording) -> bool;
}

impl Inference for Deduction<'_> {
    fn infer<const W: usize>(self, grid: &mut CandidateGrid<W>, wording: &mut Wording) -> bool {
        self.apply(grid, wording)
    }
}

/// Whether a chain has shown what it was built for.
pub(super) type Goal<'g, const W: usize> = &'g dyn Fn(&CandidateGrid<W>) -> bool;

/// Lists deductions that are worth trying.
pub(super) type Source<'a, const W: usize> = fn(&CandidateGrid<'a, W>) -> Vec<Deduction<'a>>;

/// Applies one inference without wording it, and propagates. True if it found anything.
pub(super) fn apply<const W: usize>(grid: &mut CandidateGrid<W>, link: impl Inference) -> bool {
    let changed = link.infer(grid, &mut Wording::off());
    if changed {
        grid.propagate();
    }
    changed
}

/// Applies `links`, and adds those that find anything to `chain`. True at the goal.
pub(super) fn extend<I: Inference, const W: usize>(
    grid: &mut CandidateGrid<W>,
    chain: &mut Vec<I>,
    links: impl IntoIterator<Item = I>,
    goal: Goal<W>,
) -> bool {
    links.into_iter().any(|link| {
        apply(grid, link) && {
            chain.push(link);
            goal(grid)
        }
    })
}

/// Extends `chain` round by round, each with the first of `sources` that finds anything. True at
/// the goal.
pub(super) fn extend_to_goal<'a, I: Inference + From<Deduction<'a>>, const W: usize>(
    grid: &mut CandidateGrid<'a, W>,
    chain: &mut Vec<I>,
    sources: &[Source<'a, W>],
    goal: Goal<W>,
) -> bool {
    let mut waiting = sources.iter();
    while let Some(source) = waiting.next() {
        let before = chain.len();
        if extend(grid, chain, source(grid).into_iter().map(I::from), goal) {
            return true;
        }
        if chain.len() > before {
            waiting = sources.iter();
        }
    }
    false
}

/// `chain`, which leads from `start` to the goal, without the links that it does not need.
pub(super) fn minimised<I: Inference, const W: usize>(
    start: &CandidateGrid<W>,
    chain: &[I],
    goal: Goal<W>,
) -> Vec<I> {
    let mut needed = Vec::new();
    quick_xplain(start, chain, &mut needed, goal);
    needed
}

/// Junker's QuickXplain. From `start`, `links` and then `needed` reach the goal. Those of `links`
/// that are necessary are put in front of `needed`.
fn quick_xplain<I: Inference, const W: usize>(
    start: &CandidateGrid<W>,
    links: &[I],
    needed: &mut Vec<I>,
    goal: Goal<W>,
) {
    let mut grid = start.clone();
    // Each of them is needed, so the first that fails ends the try.
    let mut outcomes = needed.iter().map_while(|&link| apply(&mut grid, link).then(|| goal(&grid)));
    if let Some(last) = outcomes.position(|is_there| is_there) {
        return needed.truncate(last + 1);
    }
    if links.len() <= 1 {
        needed.splice(..0, links.iter().copied());
        return;
    }
    let (earlier, later) = links.split_at(links.len() / 2);
    let mut halfway = start.clone();
    for &link in earlier {
        apply(&mut halfway, link);
    }
    quick_xplain(&halfway, later, needed, goal);
    quick_xplain(start, earlier, needed, goal);
}
