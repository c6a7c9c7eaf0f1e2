//! The sprint's tree: a number is on a cell, or it is not.

use multiversion::multiversion;

use super::grid::{Failure, Grid};
use super::steps::Steps;
use crate::board::Bits;
use crate::engine::Context;
use crate::puzzle::Tour;
use crate::tours::{Fact, Path};

/// The nodes without a solution after which learning is likely to pay.
const PATIENCE: u64 = 1500;
/// A square with few numbers is a better choice than a number with as few squares.
const SQUARE_PREFERENCE: f32 = 2.0;
/// Each failure counts this much more than the one before.
const RECENCY: f32 = 1.01;
/// The blame for a number that runs out of cells, on it and the numbers beside it. A cell takes 1.
const BLAME: [f32; 3] = [0.1, 0.5, 0.1];

struct Sprinter<'s, 'a, S> {
    puzzle: &'s Tour,
    steps: S,
    /// Recent failures of each number and each cell.
    number_failures: [f32; 128],
    cell_failures: [f32; 128],
    failure: f32,
    choices: Vec<Fact>,
    idle_nodes: u64,
    /// Whether anything was reported or handed back.
    has_results: bool,
    stalled: Vec<Vec<Fact>>,
    cx: &'s mut Context<'a, Fact, Path>,
}

/// The branches on which the search stalled, or `None` if it got nowhere.
pub(super) fn attempt<const W: usize>(
    puzzle: &Tour,
    steps: impl Steps<W>,
    facts: &[Fact],
    cx: &mut Context<Fact, Path>,
) -> Option<Vec<Vec<Fact>>> {
    let mut grid = Grid::new(puzzle, facts)?;
    let (choices, stalled, none) = (Vec::new(), Vec::new(), [1.0; 128]);
    let mut sprinter = Sprinter {
        puzzle,
        steps,
        number_failures: none,
        cell_failures: none,
        failure: 1.0,
        choices,
        idle_nodes: 0,
        has_results: false,
        stalled,
        cx,
    };
    descend(&mut sprinter, &mut grid);
    (sprinter.has_results || sprinter.stalled.is_empty()).then_some(sprinter.stalled)
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn descend<const W: usize, S: Steps<W>>(sprinter: &mut Sprinter<'_, '_, S>, grid: &mut Grid<W>) {
    let (puzzle, depth, mark) = (sprinter.puzzle, sprinter.choices.len(), sprinter.cx.enter());
    loop {
        sprinter.idle_nodes += 1;
        if let Err(failure) = grid.propagate(puzzle, &sprinter.steps) {
            sprinter.note(failure);
            break;
        }
        let Some((number, cell)) = sprinter.choose(grid) else {
            let cells = (0..puzzle.squares()).map(|number| grid.homes(number).first().unwrap_or(0));
            sprinter.cx.found(|| cells.map(|cell| puzzle.shape().square(cell)).collect());
            (sprinter.idle_nodes, sprinter.has_results) = (0, true);
            break;
        };
        let (label, square) = (number as u16 + 1, puzzle.shape().square(cell));
        sprinter.choices.push(Fact::At(label, square));
        if sprinter.goes_on(mark) {
            let mut child = grid.clone();
            child.narrow(number, Bits::single(cell));
            descend(sprinter, &mut child);
        }
        sprinter.choices.pop();
        sprinter.choices.push(Fact::NotAt(label, square));
        if !sprinter.goes_on(mark) {
            break;
        }
        sprinter.cx.enter();
        grid.narrow(number, Bits::FULL - Bits::single(cell));
    }
    sprinter.choices.truncate(depth);
}

impl<S> Sprinter<'_, '_, S> {
    /// Whether to enter the branch that `choices` lead to. If not, it is set aside.
    #[inline(always)]
    fn goes_on(&mut self, mark: u64) -> bool {
        if self.idle_nodes >= PATIENCE {
            self.stalled.push(self.choices.clone());
        } else if self.cx.must_hand_back(mark) {
            self.cx.hand_back(self.choices.clone());
            self.has_results = true;
        } else {
            return true;
        }
        false
    }

    fn note(&mut self, failure: Failure) {
        match failure {
            Failure::Number(number) => {
                for (number, blame) in
                    [number.wrapping_sub(1), number, number + 1].into_iter().zip(BLAME)
                {
                    if let Some(failures) = self.number_failures.get_mut(number) {
                        *failures += blame * self.failure;
                    }
                }
            }
            Failure::Cell(cell) => self.cell_failures[cell] += self.failure,
        }
        self.failure *= RECENCY;
        if self.failure > 1e20 {
            self.number_failures
                .iter_mut()
                .chain(&mut self.cell_failures)
                .for_each(|failures| *failures = *failures / 1e20 + 1e-10);
            self.failure /= 1e20;
        }
    }

    /// A number and a cell, for the number or cell with the most failures for each of its options.
    #[inline(always)]
    fn choose<const W: usize>(&self, grid: &Grid<W>) -> Option<(usize, usize)> {
        let (mut twice, mut thrice, mut more, mut once) =
            (Bits::EMPTY, Bits::EMPTY, Bits::EMPTY, Bits::EMPTY);
        let (number, score) = best(grid.open, |number| {
            let homes = grid.homes(number);
            (more, thrice, twice, once) =
                (more | thrice & homes, thrice | twice & homes, twice | once & homes, once | homes);
            self.number_failures[number] / homes.len() as f32
        })?;
        let options = |cell| if thrice.contains(cell) { 3.0 } else { 2.0 };
        match best(grid.free - more, |cell| {
            SQUARE_PREFERENCE * self.cell_failures[cell] / options(cell)
        }) {
            Some((cell, cell_score)) if cell_score > score => {
                let failures = |number| {
                    if grid.homes(number).contains(cell) {
                        self.number_failures[number]
                    } else {
                        0.0
                    }
                };
                Some((best(grid.open, failures)?.0, cell))
            }
            _ => Some((number, best(grid.homes(number), |cell| self.cell_failures[cell])?.0)),
        }
    }
}

/// The first member with the highest positive score.
#[inline(always)]
fn best<const W: usize>(
    members: Bits<W>,
    mut score: impl FnMut(usize) -> f32,
) -> Option<(usize, f32)> {
    let mut best = (0, 0.0);
    for member in members {
        let score = score(member);
        if score > best.1 {
            best = (member, score);
        }
    }
    (best.1 > 0.0).then_some(best)
}
