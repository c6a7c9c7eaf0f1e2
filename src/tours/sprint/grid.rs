//! The cells that each number may be on, and the rules that narrow them.

use std::ops::Range;

use super::steps::Steps;
use crate::board::Bits;
use crate::puzzle::{Cell, Tour};
use crate::tours::Fact;

#[derive(Clone)]
pub(super) struct Grid<const W: usize> {
    homes: [[Bits<W>; 64]; W],
    /// The numbers and the cells that are not paired up yet. Only a sweep pairs them, after it has
    /// checked the number against those on both sides.
    pub open: Bits<W>,
    pub free: Bits<W>,
    /// Open numbers whose stretch has to be swept again.
    stale: Bits<W>,
}

/// What ran out of options.
pub(super) enum Failure {
    Number(usize),
    Cell(usize),
}

impl<const W: usize> Grid<W> {
    /// `None` if a fact is about an edge, or is off the board.
    pub fn new(puzzle: &Tour, facts: &[Fact]) -> Option<Self> {
        let (size, none) = (puzzle.squares(), Bits::EMPTY);
        let mut grid = Self { homes: [[none; 64]; W], open: none, free: none, stale: none };
        for (index, &cell) in puzzle.cells().iter().enumerate() {
            grid.free.insert_if(index, cell == Cell::Empty);
        }
        grid.homes.as_flattened_mut()[..size].fill(grid.free);
        let mut givens = none;
        for (index, &cell) in puzzle.cells().iter().enumerate() {
            if let Cell::Given(number) = cell {
                grid.homes.as_flattened_mut()[usize::from(number) - 1] = Bits::single(index);
                givens.insert(usize::from(number) - 1);
            }
        }
        // A given is checked from the stretch beside it. Of two in a row, one has to be swept.
        grid.open = Bits::below(size) - (givens - givens.lowered(1) - Bits::single(size - 1));
        for number in grid.open & givens {
            grid.free |= grid.homes(number);
        }
        for &fact in facts {
            let (Fact::At(number, square) | Fact::NotAt(number, square)) = fact else {
                return None;
            };
            let number = usize::from(number).checked_sub(1).filter(|&number| number < size)?;
            let cell = Bits::single(puzzle.shape().index(square)?);
            grid.free |= grid.homes(number);
            grid.open.insert(number);
            grid.narrow(number, cell ^ Bits::FULL.when(matches!(fact, Fact::NotAt(..))));
        }
        Some(Self { stale: grid.open, ..grid })
    }

    /// The cells that `number` may be on.
    #[inline(always)]
    pub fn homes(&self, number: usize) -> Bits<W> {
        self.homes.as_flattened()[number % (64 * W)]
    }

    /// Keeps an open number to `cells`.
    #[inline(always)]
    pub fn narrow(&mut self, number: usize, cells: Bits<W>) {
        self.homes.as_flattened_mut()[number % (64 * W)] &= cells;
        self.stale |= Bits::single(number);
    }

    #[inline(always)]
    pub fn propagate(&mut self, puzzle: &Tour, steps: &impl Steps<W>) -> Result<(), Failure> {
        loop {
            while let Some(number) = self.stale.first() {
                let (placed, below) = (Bits::FULL - self.open, Bits::below(number));
                let start = (placed & below).last().map_or(0, |number| number + 1);
                self.sweep(start..(placed - below).first().unwrap_or(64 * W), puzzle, steps)?;
            }
            self.fill_cells()?;
            if self.stale.is_empty() {
                return Ok(());
            }
        }
    }

    /// A number is on a free cell, with the numbers before and after it on two different
    /// neighbours. One pass each way along a stretch of open numbers draws most of what follows
    /// from that, and repeating them to draw the rest costs more than it saves.
    #[inline(always)]
    fn sweep(
        &mut self,
        stretch: Range<usize>,
        puzzle: &Tour,
        steps: &impl Steps<W>,
    ) -> Result<(), Failure> {
        let (Range { start, end }, size) = (stretch, puzzle.squares());
        let previous = |number: usize| number.checked_sub(1).unwrap_or(size - 1);
        let (before, after) = (previous(start), if end < size { end } else { 0 });
        let is_first = |number: usize| number == 0 && !puzzle.is_closed();
        let is_last = |number: usize| number + 1 == size && !puzzle.is_closed();
        let (old_start, old_end) = (self.homes(start), self.homes(end - 1));
        let (mut open, mut free) = (self.open, self.free);

        let mut near = steps.near(self.homes(before)) | Bits::FULL.when(is_first(start));
        for number in start..end {
            near = steps.near(self.keep(number, near & free)?);
        }
        let mut next = self.homes(after);
        for number in (start..end).rev() {
            let around = steps.around(self.homes(previous(number)), next);
            let supported = match (is_first(number), is_last(number)) {
                (true, _) => around.second,
                (_, true) => around.first,
                _ => around.first & around.second & around.two_ways,
            };
            next = self.keep(number, supported & free)?;
            if !next.has_several() {
                open -= Bits::single(number);
                free -= next;
            }
        }

        let mut stale = self.stale - (Bits::below(end) - Bits::below(start));
        // A closed tour's stretch may go on from N to 1.
        if puzzle.is_closed() {
            stale |= Bits::single(before).when(self.homes(start) != old_start);
            stale |= Bits::single(after).when(self.homes(end - 1) != old_end);
        }
        (self.open, self.free, self.stale) = (open, free, stale & open);
        Ok(())
    }

    #[inline(always)]
    fn keep(&mut self, number: usize, cells: Bits<W>) -> Result<Bits<W>, Failure> {
        let homes = self.homes(number) & cells;
        self.homes.as_flattened_mut()[number % (64 * W)] = homes;
        if homes.is_empty() { Err(Failure::Number(number)) } else { Ok(homes) }
    }

    /// Every cell has one number.
    #[inline(always)]
    fn fill_cells(&mut self) -> Result<(), Failure> {
        let (mut once, mut twice, mut stale) = (Bits::EMPTY, Bits::EMPTY, Bits::EMPTY);
        for number in self.open {
            let homes = self.homes(number) & self.free;
            stale |= Bits::single(number).when(homes != self.homes(number));
            twice |= once & homes;
            once |= homes;
        }
        self.stale = stale;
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
                self.narrow(number, only_here);
            }
        }
        Ok(())
    }
}
