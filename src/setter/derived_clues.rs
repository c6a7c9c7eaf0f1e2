//! Recomputes a template's clues (givens, totals, links, numbers seen, letters) for a new path.

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::board::Square;
use crate::puzzle::{Cell, Group, Groups, Invalid, Measure, Numbering, Step, Totals, Tour};

/// Every number is given, every total is stated, and there are as many links as before. Where the
/// path must spell something, the labels under it change.
pub(super) fn with_clues_of_path(
    template: &Tour,
    path: Vec<Square>,
    random: &mut impl Rng,
) -> Result<Tour, Invalid> {
    let mut clues = template.clues().clone();
    let numbering = Numbering::new(path);
    let tour = template.with_cells(numbering.cells(template));
    let numbers = |group: &Group| -> Vec<u16> {
        group.squares.iter().filter_map(|&square| tour.cell(square).given()).collect()
    };
    if !clues.links.is_empty() {
        let steps: Vec<_> = numbering.path.windows(2).map(|step| [step[0], step[1]]).collect();
        clues.links = steps.choose_multiple(random, clues.links.len()).copied().collect();
    }
    for (&(groups, measure), totals) in &mut clues.totals {
        let worth = |number: u16| if measure == Measure::Sums { number.into() } else { 1u32 };
        let total = |group: &Group| numbers(group).into_iter().map(worth).sum();
        let parts = tour.groups(groups);
        *totals = match groups {
            Groups::Regions => {
                Totals::Labelled(parts.iter().map(|it| (it.name.clone(), total(it))).collect())
            }
            _ => Totals::Listed(parts.iter().map(total).map(Some).collect()),
        };
    }
    for (&side, seen) in &mut clues.first_seen {
        *seen = tour.sight_lines(side).iter().map(|line| numbers(line).first().copied()).collect();
    }
    for (letter, at) in
        clues.spells.chars().zip(&numbering.path).filter(|&(letter, _)| letter != '?')
    {
        clues.labels[usize::from(at.row)][usize::from(at.column)] = letter;
    }
    tour.with_clues(clues)
}

/// Zip's numbers are only an order, so they are renumbered 1, 2, 3 without gaps.
pub(super) fn renumbered(tour: Tour) -> Tour {
    if *tour.step() != Step::Zip {
        return tour;
    }
    let givens = || tour.cells().iter().filter_map(|cell| cell.given());
    let rank = |number| Cell::Given(givens().filter(|&other| other <= number).count() as u16);
    tour.with_cells(tour.cells().iter().map(|&cell| cell.given().map_or(cell, rank)).collect())
}
