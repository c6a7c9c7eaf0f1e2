//! Propagation without learning, on a bitboard of cells for each number.
//!
//! A node costs about a microsecond and there is next to nothing to set up, so this wins on
//! published puzzles, and wherever solutions are plentiful. When it stalls, the learner takes over.

use multiversion::multiversion;

use super::lanes::Lanes;
use super::{Fact, Path};
use crate::board::Bits;
use crate::engine::Context;
use crate::puzzle::{Cell, Tour};

/// The nodes without a solution after which learning is likely to pay.
const PATIENCE: u64 = 1500;
/// A square with few numbers is a better choice than a number with as few squares.
const SQUARE_PREFERENCE: f32 = 3.0;
/// Each failure counts this much more than the one before.
const RECENCY: f32 = 1.02;

#[derive(Clone)]
struct Grid<const W: usize> {
    /// The cells that each number may be on.
    homes: [[Bits<W>; 64]; W],
    /// The numbers and the cells that are not paired up yet.
    open: Bits<W>,
    free: Bits<W>,
    /// Numbers to be looked at again.
    stale: Bits<W>,
}

/// What ran out of options.
enum Failure {
    Number(usize),
    Cell(usize),
}

struct Sprinter<'s, 'a, const W: usize, const L: usize> {
    puzzle: &'s Tour,
    lanes: Lanes<W, L>,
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

/// Searches what it can, and returns the rest as branches: one with no facts if it did nothing.
pub(super) fn search(
    puzzle: &Tour,
    facts: &[Fact],
    cx: &mut Context<Fact, Path>,
) -> Vec<Vec<Fact>> {
    let rest = attempt::<1, 2>(puzzle, facts, cx).or_else(|| attempt::<1, 4>(puzzle, facts, cx));
    let rest = rest
        .or_else(|| attempt::<2, 2>(puzzle, facts, cx))
        .or_else(|| attempt::<2, 4>(puzzle, facts, cx));
    rest.unwrap_or_else(|| vec![Vec::new()])
}

fn attempt<const W: usize, const L: usize>(
    puzzle: &Tour,
    facts: &[Fact],
    cx: &mut Context<Fact, Path>,
) -> Option<Vec<Vec<Fact>>> {
    let (lanes, mut grid) = (Lanes::<W, L>::new(puzzle)?, Grid::new(puzzle, facts)?);
    let (choices, stalled, none) = (Vec::new(), Vec::new(), [1.0; 128]);
    let mut sprinter = Sprinter {
        puzzle,
        lanes,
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

impl<const W: usize> Grid<W> {
    /// `None` if a fact is about an edge.
    fn new(puzzle: &Tour, facts: &[Fact]) -> Option<Self> {
        let (mut free, mut empty, mut given) = (Bits::EMPTY, Bits::EMPTY, Bits::<W>::EMPTY);
        let mut homes = [[Bits::EMPTY; 64]; W];
        for (index, &cell) in puzzle.cells().iter().enumerate() {
            free |= Bits::single(index).when(cell != Cell::Hole);
            empty |= Bits::single(index).when(cell == Cell::Empty);
            if let Cell::Given(number) = cell {
                homes.as_flattened_mut()[usize::from(number) - 1].insert(index);
                given.insert(usize::from(number) - 1);
            }
        }
        let open = Bits::below(puzzle.squares());
        (open - given).into_iter().for_each(|number| homes.as_flattened_mut()[number] = empty);
        for &fact in facts {
            let (Fact::At(number, square) | Fact::NotAt(number, square)) = fact else {
                return None;
            };
            let cell = Bits::single(puzzle.shape().index(square)?);
            let homes = homes.as_flattened_mut()[..puzzle.squares()]
                .get_mut(usize::from(number).checked_sub(1)?)?;
            *homes &= cell ^ Bits::FULL.when(matches!(fact, Fact::NotAt(..)));
        }
        Some(Self { homes, open, free, stale: open })
    }

    #[inline(always)]
    fn homes(&self, number: usize) -> Bits<W> {
        self.homes[number / 64 % W][number % 64]
    }

    /// `ring` is the count of numbers. In an open tour, marking the far end as well does no harm.
    #[inline(always)]
    fn narrow(&mut self, number: usize, homes: Bits<W>, ring: usize) {
        self.homes[number / 64 % W][number % 64] = homes;
        let (before, after) = neighbours(number, ring);
        self.stale |= (Bits::single(before) | Bits::single(after)) & self.open;
    }

    #[inline(always)]
    fn propagate<const L: usize>(
        &mut self,
        puzzle: &Tour,
        lanes: &Lanes<W, L>,
    ) -> Result<(), Failure> {
        loop {
            // A sweep up and a sweep down carry a change along a whole stretch.
            while !self.stale.is_empty() {
                let mut ahead = Bits::FULL;
                while let Some(number) = (self.stale & ahead).first() {
                    self.revise(number, puzzle, lanes)?;
                    ahead = Bits::FULL - Bits::below(number);
                }
                let mut ahead = Bits::FULL;
                while let Some(number) = (self.stale & ahead).last() {
                    self.revise(number, puzzle, lanes)?;
                    ahead = Bits::below(number);
                }
            }
            self.fill_cells(puzzle.squares())?;
            if self.stale.is_empty() {
                return Ok(());
            }
        }
    }

    /// A number is on a free cell, with the numbers before and after it on two different neighbours.
    #[inline(always)]
    fn revise<const L: usize>(
        &mut self,
        number: usize,
        puzzle: &Tour,
        lanes: &Lanes<W, L>,
    ) -> Result<(), Failure> {
        let ring = puzzle.squares();
        let (before, after) = neighbours(number, ring);
        let around = lanes.around(self.homes(before), self.homes(after));
        let supported = match puzzle.is_closed() {
            false if number == 0 => around.second,
            false if after == 0 => around.first,
            _ => around.first & around.second & around.two_ways,
        };
        let homes = self.homes(number) & self.free & supported;
        self.stale.remove(number);
        if homes.is_empty() {
            return Err(Failure::Number(number));
        }
        if homes != self.homes(number) {
            self.narrow(number, homes, ring);
        }
        let is_placed = !homes.has_several();
        self.open -= Bits::single(number).when(is_placed);
        self.free -= homes.when(is_placed);
        Ok(())
    }

    /// Every cell has one number.
    #[inline(always)]
    fn fill_cells(&mut self, ring: usize) -> Result<(), Failure> {
        let (mut once, mut twice) = (Bits::EMPTY, Bits::EMPTY);
        for number in self.open {
            let homes = self.homes(number) & self.free;
            if homes != self.homes(number) {
                self.narrow(number, homes, ring);
                self.stale.insert_if(number, !homes.has_several());
            }
            twice |= once & homes;
            once |= homes;
        }
        if let Some(cell) = (self.free - once).first() {
            return Err(Failure::Cell(cell));
        }
        let lonely = self.free - twice;
        for number in self.open.when(!lonely.is_empty()) {
            let only_here = self.homes(number) & lonely;
            if let Some(cell) = only_here.first() {
                if only_here.has_several() {
                    return Err(Failure::Cell(cell));
                }
                self.narrow(number, only_here, ring);
                self.stale.insert(number);
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn neighbours(number: usize, ring: usize) -> (usize, usize) {
    (
        if number == 0 { ring - 1 } else { number - 1 },
        if number + 1 == ring { 0 } else { number + 1 },
    )
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn descend<const W: usize, const L: usize>(
    sprinter: &mut Sprinter<'_, '_, W, L>,
    grid: &mut Grid<W>,
) {
    let (puzzle, depth, mark) = (sprinter.puzzle, sprinter.choices.len(), sprinter.cx.enter());
    loop {
        sprinter.idle_nodes += 1;
        if let Err(failure) = grid.propagate(puzzle, &sprinter.lanes) {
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
        grid.stale.insert(number);
        if sprinter.goes_on(mark) {
            let mut child = grid.clone();
            child.narrow(number, Bits::single(cell), puzzle.squares());
            descend(sprinter, &mut child);
        }
        sprinter.choices.pop();
        sprinter.choices.push(Fact::NotAt(label, square));
        if !sprinter.goes_on(mark) {
            break;
        }
        sprinter.cx.enter();
        grid.narrow(number, grid.homes(number) - Bits::single(cell), puzzle.squares());
    }
    sprinter.choices.truncate(depth);
}

impl<const W: usize, const L: usize> Sprinter<'_, '_, W, L> {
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
            Failure::Number(number) => self.number_failures[number] += self.failure,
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
    fn choose(&self, grid: &Grid<W>) -> Option<(usize, usize)> {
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
