//! A puzzle with fewer clues.

use super::{Cell, Clue, Puzzle, Rules};
use crate::board::Square;

impl Puzzle {
    /// The clues on the board in reading order, each with its value, or `None` for a `?`.
    pub fn clues(&self) -> Vec<(Square, Option<u32>)> {
        let value = |index: usize| match &self.rules {
            Rules::Towers(towers) => match towers.clues()[index] {
                Clue::Blank => None,
                Clue::Unknown => Some(None),
                Clue::Score(score) => Some(Some(score)),
            },
            Rules::Tour(tour) => match tour.cells()[index] {
                Cell::Given(number) => Some(Some(number.into())),
                Cell::Empty | Cell::Hole => None,
            },
        };
        let squares = self.shape().squares().enumerate();
        squares.filter_map(|(index, square)| Some((square, value(index)?))).collect()
    }

    /// The same puzzle with no clue on `squares`. A tower puzzle counts each as erased: the knight
    /// writes as often as before, and that write may now be on any blank square.
    pub fn erasing(&self, squares: &[Square]) -> Self {
        let indices = squares.iter().filter_map(|&square| self.shape().index(square));
        let rules = match &self.rules {
            Rules::Towers(towers) => {
                Rules::from(indices.fold(towers.clone(), |fewer, at| fewer.without_clue(at)))
            }
            Rules::Tour(tour) => {
                let mut cells = tour.cells().to_vec();
                for index in indices.filter(|&index| tour.cells()[index] != Cell::Hole) {
                    cells[index] = Cell::Empty;
                }
                tour.with_cells(cells).into()
            }
        };
        Self::new(&self.name, rules)
    }

    /// The same tower puzzle with `?` for the clue on `square`: the knight still writes there, but
    /// any score will do. `None` for a tour, and if there is no such clue.
    pub fn blurring(&self, square: Square) -> Option<Self> {
        let Rules::Towers(towers) = &self.rules else { return None };
        Some(Self::new(&self.name, towers.with_unknown_clue(self.shape().index(square)?)?))
    }
}
