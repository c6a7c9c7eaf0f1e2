//! The bitboard kernel's domains, which are the cells that each number may be on, and their
//! propagation.

use super::steps::{Cell, Cells, Steps};
use crate::board::Bits;
use crate::solvers::tours::instance::{Assumption, Constraint, Instance, Number};

pub(super) type Numbers<const W: usize> = Bits<W, Number>;

#[derive(Clone)]
pub(super) struct Domains<const W: usize> {
    /// By number. Of a fixed size, so that a look-up needs no bounds check.
    cells: [[Cells<W>; 64]; W],
    /// The numbers and the cells that are not paired up yet. Only a sweep pairs them, after it has
    /// checked the number against those on both sides.
    pub open: Numbers<W>,
    pub free: Cells<W>,
    /// Open numbers whose stretch has to be swept again.
    stale: Numbers<W>,
    last: Number,
    is_closed: bool,
}

/// What ran out of options.
pub(super) enum Wipeout {
    Number(Number),
    Cell(Cell),
}

impl<const W: usize> Domains<W> {
    /// `None` if an assumption is about an edge.
    pub fn new(instance: &Instance, assumptions: &[Assumption]) -> Option<Self> {
        let cell = |vertex| Bits::single(Cell::of(vertex, &instance.graph));
        let open = Bits::below(instance.length);
        let last = instance.last();
        let is_closed = instance.is_closed();
        let free = instance.graph.vertices().fold(Bits::EMPTY, |all, vertex| all | cell(vertex));
        let mut this = Self { cells: [[free; 64]; W], open, free, stale: open, last, is_closed };
        let mut givens = Numbers::EMPTY;
        for constraint in &instance.constraints {
            if let Constraint::Given(number, vertex) = *constraint {
                this.narrow(number, cell(vertex));
                this.free -= cell(vertex);
                givens.insert(number);
            }
        }
        (open - givens).into_iter().for_each(|number| this.narrow(number, this.free));
        // A given is checked from the stretch beside it. Of two in a row, one has to be swept.
        this.open -= givens - givens.lowered(1) - Bits::single(last);
        (this.open & givens).into_iter().for_each(|number| this.free |= this.of(number));
        for &assumption in assumptions {
            let Assumption::At(number, vertex, holds) = assumption else { return None };
            this.free |= this.of(number);
            this.open.insert(number);
            this.narrow(number, cell(vertex) ^ Bits::FULL.when(!holds));
        }
        Some(Self { stale: this.open, ..this })
    }

    /// The cells that `number` may be on.
    #[inline]
    pub fn of(&self, number: Number) -> Cells<W> {
        self.cells.as_flattened()[number.index() % (64 * W)]
    }

    /// Keeps an open number to `cells`.
    #[inline]
    pub fn narrow(&mut self, number: Number, cells: Cells<W>) {
        self.cells.as_flattened_mut()[number.index() % (64 * W)] &= cells;
        self.stale |= Bits::single(number);
    }

    #[inline(always)]
    pub fn propagate(&mut self, steps: &impl Steps<W>) -> Result<(), Wipeout> {
        loop {
            while let Some(number) = self.stale.first() {
                let placed = Bits::FULL - self.open;
                let below = Bits::below(number.index());
                let start = (placed & below).last().map_or(0, |number| number.index() + 1);
                self.sweep(start, (placed - below).first().map_or(64 * W, Number::index), steps)?;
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
    fn sweep(&mut self, start: usize, end: usize, steps: &impl Steps<W>) -> Result<(), Wipeout> {
        let last = self.last;
        let is_closed = self.is_closed;
        let (low, high) = (Number::new(start), Number::new(end - 1));
        let before = if low == 0 { last } else { low - 1 };
        let after = if high < last { high + 1 } else { Number::FIRST };
        let old_low = self.of(low);
        let old_high = self.of(high);
        let mut open = self.open;
        let mut free = self.free;
        let starts_path = low == 0 && !is_closed;
        let ends_path = high == last && !is_closed;

        let mut near = steps.near(self.of(before)) | Bits::FULL.when(starts_path);
        for index in start..end {
            near = steps.near(self.keep(index, near & free)?);
        }
        let mut settle = |this: &mut Self, index: usize, supported: Cells<W>| {
            let cells = this.keep(index, supported & free)?;
            if !cells.has_several() {
                open -= Bits::single(Number::new(index));
                free -= cells;
            }
            Ok(cells)
        };
        let between = |previous, next| steps.near(next) & steps.near_two(previous | next);
        // Each number is by now a step from the one before, so that side needs no second look.
        let mut next = self.of(after);
        for index in (start + 1..end).rev() {
            let is_end = ends_path && index == end - 1;
            let previous = self.of(Number::new(index - 1));
            next = settle(self, index, if is_end { Bits::FULL } else { between(previous, next) })?;
        }
        // But the number before the first may be the last of this very stretch.
        let supported = match self.of(before) {
            _ if starts_path => steps.near(next),
            _ if ends_path && low == high => Bits::FULL,
            previous => steps.near(previous) & between(previous, next),
        };
        settle(self, start, supported)?;

        let mut stale = self.stale - (Bits::below(end) - Bits::below(start));
        // A closed tour's stretch may go on from N to 1.
        if is_closed {
            stale |= Bits::single(before).when(self.of(low) != old_low);
            stale |= Bits::single(after).when(self.of(high) != old_high);
        }
        (self.open, self.free, self.stale) = (open, free, stale & open);
        Ok(())
    }

    #[inline]
    fn keep(&mut self, index: usize, cells: Cells<W>) -> Result<Cells<W>, Wipeout> {
        let left = &mut self.cells.as_flattened_mut()[index % (64 * W)];
        *left &= cells;
        if left.is_empty() { Err(Wipeout::Number(Number::new(index))) } else { Ok(*left) }
    }

    /// Every cell has one number.
    #[inline(always)]
    fn fill_cells(&mut self) -> Result<(), Wipeout> {
        let mut once = Bits::EMPTY;
        let mut twice = Bits::EMPTY;
        let taken = Bits::FULL - self.free;
        self.stale = self.open.filter(|number| {
            let cells = self.of(number);
            twice |= once & cells;
            once |= cells;
            cells.meets(taken)
        });
        if let Some(cell) = (self.free - once).first() {
            return Err(Wipeout::Cell(cell));
        }
        let hidden_singles = self.free - twice;
        for number in self
            .open
            .when(!hidden_singles.is_empty())
            .filter(|it| self.of(it).meets(hidden_singles))
        {
            let only_here = self.of(number) & hidden_singles;
            if let Some(cell) = only_here.first().filter(|_| only_here.has_several()) {
                return Err(Wipeout::Cell(cell));
            }
            self.narrow(number, only_here);
        }
        Ok(())
    }
}
