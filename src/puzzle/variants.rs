//! Listing the clues of a puzzle, and making copies of it with some removed.

use super::{Cell, Clue, PathClues, Puzzle, Rules, Totals, Tour};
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
            Rules::Tour(tour) => tour.cells()[index].given().map(|it| Some(it.into())),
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
            Rules::Tour(tour) => tour.erasing(squares).into(),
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

/// A clue that stands outside the squares, and the puzzle without it.
pub(crate) struct SideClue {
    /// Its key in a file.
    pub key: &'static str,
    /// In words: `row 3`, `region A`.
    pub place: String,
    pub value: Option<u32>,
    pub without: PathClues,
}

impl Tour {
    /// Walls, the length and labels are parts of the board, and no clues.
    pub(crate) fn side_clues(&self) -> Vec<SideClue> {
        let mut all = Vec::new();
        let mut add = |key, place, value, remove: &dyn Fn(&mut PathClues)| {
            let mut without = self.clues().clone();
            remove(&mut without);
            all.push(SideClue { key, place, value, without });
        };
        let PathClues { links, length: _, regions: _, totals, first_seen, labels: _, spells } =
            self.clues();
        for (index, [a, b]) in links.iter().enumerate() {
            add("links", format!("{a} to {b}"), None, &|it| _ = it.links.remove(index));
        }
        for (&of, totals) in totals {
            let (groups, measure) = of;
            let key = groups.key(measure);
            let noun = groups.noun();
            if *totals == Totals::Equal {
                add(key, format!("every {noun}"), None, &|it| _ = it.totals.remove(&of));
            }
            for (index, group) in self.groups(groups).iter().enumerate() {
                let Some(total) = totals.of(index, &group.name) else { continue };
                let remove = |clues: &mut PathClues| match clues.totals.get_mut(&of) {
                    Some(Totals::Listed(totals)) => totals[index] = None,
                    Some(Totals::Labelled(totals)) => _ = totals.remove(&group.name),
                    _ => {}
                };
                add(key, format!("{noun} {}", group.name), Some(total), &remove);
            }
        }
        for (&side, numbers) in first_seen {
            for (line, seen) in numbers.iter().enumerate().filter(|(_, seen)| seen.is_some()) {
                let place = format!("{} {line} from the {}", side.lines().noun(), side.name());
                let remove =
                    |it: &mut PathClues| it.first_seen.entry(side).or_default()[line] = None;
                add("first_seen", place, seen.map(u32::from), &remove);
            }
        }
        if !spells.is_empty() {
            add("spells", "the whole message".to_owned(), None, &|it| it.spells.clear());
        }
        all
    }

    pub(crate) fn erasing(&self, squares: &[Square]) -> Self {
        let mut cells = self.cells().to_vec();
        let indices = squares.iter().filter_map(|&square| self.shape().index(square));
        for index in indices.filter(|&index| self.cells()[index] != Cell::Hole) {
            cells[index] = Cell::Empty;
        }
        self.with_cells(cells)
    }
}
