//! Numbered tours: Knight's Tour, Hidato, Numbrix and other leapers.

use super::invalid::rectangle;
use super::{Invalid, Place};
use crate::board::{Leap, Shape};

/// How consecutive numbers lie to each other.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// A knight's move apart.
    Knight,
    /// A king's step apart.
    Hidato,
    /// Sharing a side.
    Numbrix,
    /// Any of these leaps apart.
    Leaper(Vec<Leap>),
}

impl Step {
    /// The `kind` that names this step in files.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Knight => "knight",
            Self::Hidato => "hidato",
            Self::Numbrix => "numbrix",
            Self::Leaper(_) => "leaper",
        }
    }

    /// The leaps that make one step.
    pub fn leaps(&self) -> &[Leap] {
        match self {
            Self::Knight => &[Leap::KNIGHT],
            Self::Hidato => &[Leap::SIDE, Leap::CORNER],
            Self::Numbrix => &[Leap::SIDE],
            Self::Leaper(leaps) => leaps,
        }
    }

    /// The step that a file's `kind` and `moves` mean.
    pub(crate) fn named(kind: &str, moves: Option<Vec<Leap>>) -> Result<Self, Invalid> {
        let step = match kind.trim().to_ascii_lowercase().as_str() {
            "knight" => Self::Knight,
            "hidato" | "hidoku" => Self::Hidato,
            "numbrix" => Self::Numbrix,
            "leaper" => match moves {
                Some(moves) => return Ok(Self::Leaper(moves)),
                None => {
                    return Place::Key("kind")
                        .fault("a leaper needs `moves`, such as [[0, 3], [2, 2]]");
                }
            },
            "towers" => {
                return Place::Key("kind")
                    .fault("a tower puzzle needs a TOML or JSON file with its regions and clues");
            }
            _ => {
                return Place::Key("kind").fault(format!(
                    "unknown kind `{kind}`: expected towers, knight, hidato, numbrix or leaper"
                ));
            }
        };
        match moves {
            Some(moves)
                if !moves.is_empty() && Leap::offsets(&moves) != Leap::offsets(step.leaps()) =>
            {
                Place::Key("moves")
                    .fault(format!("`moves` goes with the kind `leaper`, not `{kind}`"))
            }
            _ => Ok(step),
        }
    }
}

/// A square of a tour's grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    /// Not part of the board.
    Hole,
    /// To be numbered.
    Empty,
    /// Holds this number, from 1.
    Given(u16),
}

/// A numbered tour whose givens are distinct and in range.
///
/// ```
/// use knightsweep::puzzle::{Cell, Step, Tour};
///
/// let rows = [vec![Cell::Given(1), Cell::Empty], vec![Cell::Hole, Cell::Empty]];
/// assert_eq!(Tour::new(Step::Hidato, false, &rows)?.squares(), 3);
/// # Ok::<(), knightsweep::puzzle::Invalid>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tour {
    step: Step,
    closed: bool,
    shape: Shape,
    cells: Vec<Cell>,
    squares: usize,
}

impl Tour {
    /// The most squares that a board may have, holes aside.
    pub const MAX_SQUARES: usize = 1024;
    /// The most rows, and the most columns, holes included.
    pub const MAX_SIDE: usize = 2048;
    /// The most leaps that a leaper may have.
    pub const MAX_LEAPS: usize = 1024;

    /// Validates a puzzle. If `closed`, the last number must be a step from 1.
    pub fn new(step: Step, closed: bool, rows: &[Vec<Cell>]) -> Result<Self, Invalid> {
        let (height, width) = rectangle("grid", rows)?;
        let squares = rows.iter().flatten().filter(|&&cell| cell != Cell::Hole).count();
        Self::check_size(squares)?;
        if height.max(width) > Self::MAX_SIDE {
            return Place::Key("grid")
                .fault("the grid has more than 2,048 rows or columns, which is the limit");
        }
        if step.leaps().is_empty() || step.leaps().len() > Self::MAX_LEAPS {
            return Place::Key("moves").fault("`moves` must hold from 1 to 1,024 leaps");
        }
        if step.leaps().contains(&Leap::new(0, 0)) {
            return Place::Key("moves").fault("[0, 0] in `moves` is not a move");
        }
        let tour = Self {
            step,
            closed,
            shape: Shape::new(height as u16, width as u16),
            cells: rows.concat(),
            squares,
        };
        tour.check_givens()?;
        Ok(tour)
    }

    /// A board with no holes and no givens.
    pub fn empty(step: Step, closed: bool, shape: Shape) -> Result<Self, Invalid> {
        Self::check_size(shape.area())?;
        Self::new(step, closed, &vec![vec![Cell::Empty; shape.columns.into()]; shape.rows.into()])
    }

    fn check_size(squares: usize) -> Result<(), Invalid> {
        match squares {
            0 => Place::Key("grid").fault("the grid has no square to number"),
            1..=Self::MAX_SQUARES => Ok(()),
            _ => Place::Key("grid")
                .fault(format!("the board has {squares} squares; the limit is 1,024")),
        }
    }

    fn check_givens(&self) -> Result<(), Invalid> {
        let mut seen = vec![None; self.squares + 1];
        for (square, &cell) in self.shape.squares().zip(&self.cells) {
            let Cell::Given(number) = cell else { continue };
            let row = Place::Row("grid", square.row.into());
            let Some(slot) = seen.get_mut(usize::from(number)).filter(|_| number > 0) else {
                let last = self.squares;
                return row.fault(format!(
                    "the given {number} is out of range: the {last} squares take 1 to {last}"
                ));
            };
            if let Some(first) = slot.replace(square) {
                return row.fault(format!("{number} is given twice, at {first} and at {square}"));
            }
        }
        Ok(())
    }

    /// How consecutive numbers lie.
    pub fn step(&self) -> &Step {
        &self.step
    }

    /// Whether the last number must be a step from 1.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// The size of the grid, holes included.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The grid in reading order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// How many squares are to be numbered.
    pub fn squares(&self) -> usize {
        self.squares
    }

    /// How many numberings make one undirected path or cycle. `None` if givens break the symmetry.
    pub fn numberings_per_tour(&self) -> Option<u128> {
        let symmetric = !self.cells.iter().any(|cell| matches!(cell, Cell::Given(_)));
        symmetric.then_some(match self.squares as u128 {
            1 => 1,
            squares if self.closed && squares > 2 => 2 * squares,
            _ => 2,
        })
    }

    /// The same board with other givens, which the caller takes from a solution.
    pub(crate) fn with_cells(&self, cells: Vec<Cell>) -> Self {
        Self { step: self.step.clone(), cells, ..*self }
    }
}
