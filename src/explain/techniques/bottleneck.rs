//! Squares that a stretch cannot avoid are closed to all other numbers.

use super::{CandidateGrid, Number, Progress, Squares, Stretch, Wording, require};

pub(super) fn apply<const W: usize>(
    grid: &mut CandidateGrid<W>,
    number: Number,
    wording: &mut Wording,
) -> Progress {
    let stretch = Stretch::short_around(grid, number)?;
    let others = grid.missing - stretch.numbers;
    let needed = unavoidable(grid, &stretch)?.filter(|square| grid.numbers(square).meets(others));
    require(grid.eliminate(needed, others))?;
    wording.add(|names| {
        let span = stretch.span(names);
        let needed = names.squares(needed, "and");
        format!("Every route {span} uses {needed}, so no other number goes there.")
    });
    Some(())
}

/// The squares of every walk along the stretch. Routes are among the walks.
fn unavoidable<const W: usize>(
    grid: &CandidateGrid<W>,
    stretch: &Stretch<W>,
) -> Option<Squares<W>> {
    // Each place of the latest number, with the squares of every walk that leads there.
    let mut walks = vec![(stretch.start, Squares::EMPTY)];
    let mut longer = Vec::new();
    for &number in &stretch.order {
        let near = walks.iter().fold(Squares::EMPTY, |all, &(at, _)| all | grid.edges(at));
        for to in grid.holding(near, number) {
            let arrivals = walks.iter().filter(|&&(from, _)| grid.edges(to).contains(from));
            let shared = arrivals.fold(Squares::FULL, |all, &(_, used)| all & used);
            longer.push((to, shared | Squares::single(to)));
        }
        std::mem::swap(&mut walks, &mut longer);
        longer.clear();
    }
    walks.into_iter().map(|(_, used)| used).reduce(|all, used| all & used)
}
