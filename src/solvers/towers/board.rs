//! A tower puzzle's squares, moves, regions and clues as bitboards, shared by both searches.
//!
//! Squares are bits in reading order, with no padding. A shift by 1 would wrap round the edge, so
//! sideways shifts are masked first.
//!
//! ```text
//! bits         can slide right by 2
//! 0 1  2  3    1 1 0 0
//! 4 5  6  7    1 1 0 0
//! 8 9 10 11    1 1 0 0
//! ```

use std::collections::BTreeMap;

use super::facts::Fact;
use super::indices::{Move, Regions, SquareId, Squares};
use crate::board::{Bits, Leap};
use crate::puzzle::{Clue, Timetable, Towers};

/// Two squares in a straight line: the move up or down.
const CLIMB: Leap = Leap::new(0, 2);

/// A square: where it leads, and what it belongs to.
#[derive(Clone, Copy, Default)]
pub(super) struct SquareInfo<const W: usize> {
    /// The targets of a level move, and of a move up or down.
    pub moves: [Squares<W>; 2],
    pub region: Squares<W>,
}

pub(super) struct Board<'a, const W: usize> {
    pub puzzle: &'a Towers,
    /// Of a fixed size, so that a look-up needs no bounds check.
    infos: Box<[[SquareInfo<W>; 64]; W]>,
    pub regions: Vec<Squares<W>>,
    pub start: SquareId,
    pub all: Squares<W>,
    /// Squares that are a whole region, and so have a tower.
    pub lone: Squares<W>,
    /// By group.
    pub timetables: Vec<Timetable>,
    /// Squares with a clue of either kind.
    pub clues: Squares<W>,
    /// Squares with a `?`.
    pub unknown: Squares<W>,
    /// Squares with no clue, the start aside.
    pub blank: Squares<W>,
    /// The squares of each readable score, ascending.
    pub scores: Vec<(u64, Squares<W>)>,
    /// The readable scores modulo 256, to turn most others away without a search.
    residues: Bits<4>,
    columns: usize,
    /// The squares that stay on the board when moved by -2, -1, 1 and 2 columns.
    can_slide: [Squares<W>; 4],
}

impl<'a, const W: usize> Board<'a, W> {
    pub fn new(puzzle: &'a Towers) -> Self {
        let shape = puzzle.shape();
        let all = Squares::<W>::below(shape.area());
        let those = |test: &dyn Fn(usize) -> bool| all.filter(|square| test(square.index()));
        let regions: Vec<_> = (0..puzzle.labels().len())
            .map(|id| those(&|index| puzzle.regions()[index] == id))
            .collect();
        let offsets = [Leap::KNIGHT, CLIMB].map(|leap| Leap::offsets(&[leap]));
        let mut infos = Box::new([[SquareInfo::default(); 64]; W]);
        for (index, square) in shape.squares().enumerate() {
            let targets = |offsets: &Vec<_>| {
                let indices =
                    offsets.iter().filter_map(|&by| shape.index(shape.offset(square, by)?));
                indices.map(SquareId::new).collect()
            };
            let moves = offsets.each_ref().map(targets);
            let region = regions[puzzle.regions()[index]];
            infos.as_flattened_mut()[index] = SquareInfo { moves, region };
        }
        let mut scores = BTreeMap::new();
        for (index, clue) in puzzle.clues().iter().enumerate() {
            if let Clue::Score(score) = *clue {
                scores.entry(score.into()).or_insert(Squares::EMPTY).insert(SquareId::new(index));
            }
        }
        Self {
            puzzle,
            infos,
            start: SquareId::new(puzzle.start_index()),
            all,
            lone: those(&|index| !regions[puzzle.regions()[index]].has_several()),
            regions,
            timetables: puzzle.intervals().into_iter().map(|k| puzzle.timetable(k)).collect(),
            clues: those(&|index| puzzle.clues()[index] != Clue::Blank),
            unknown: those(&|index| puzzle.clues()[index] == Clue::Unknown),
            blank: those(&|index| {
                puzzle.clues()[index] == Clue::Blank && index != puzzle.start_index()
            }),
            residues: scores.keys().map(|score: &u64| (score % 256) as usize).collect(),
            scores: scores.into_iter().collect(),
            columns: shape.columns.into(),
            can_slide: [-2, -1, 1, 2]
                .map(|by| those(&|index| shape.offset(shape.square(index), (0, by)).is_some())),
        }
    }

    #[inline(always)]
    pub fn info(&self, square: SquareId) -> &SquareInfo<W> {
        &self.infos.as_flattened()[square.index() % (64 * W)]
    }

    /// The regions that have one of `squares`.
    #[inline(always)]
    pub fn regions_of(&self, mut squares: Squares<W>) -> Regions {
        let mut regions = Regions::EMPTY;
        while let Some(square) = squares.first() {
            regions.insert(self.puzzle.regions()[square.index()]);
            squares -= self.info(square).region;
        }
        regions
    }

    /// The fact that move `at` lands on `square`.
    pub fn landing(&self, at: Move, square: SquareId) -> Fact {
        Fact::At(at.raw(), self.puzzle.shape().square(square.index()))
    }

    /// The squares that show `score`.
    #[inline(always)]
    pub fn showing(&self, score: u64) -> Squares<W> {
        if !self.residues.contains((score % 256) as usize) {
            return Squares::EMPTY;
        }
        self.scores
            .binary_search_by_key(&score, |&(known, _)| known)
            .map_or(Squares::EMPTY, |found| self.scores[found].1)
    }

    /// The squares on which any score may have been written.
    pub fn wild(&self) -> Squares<W> {
        self.unknown | self.blank.when(self.puzzle.erased() > 0)
    }

    /// Every square one move from `from`, and perhaps some past the last row.
    #[inline(always)]
    pub fn spread(&self, from: Squares<W>, climbing: bool) -> Squares<W> {
        let [left_two, left_one, right_one, right_two] = self.can_slide;
        let by_one = (from & left_one).lowered(1) | (from & right_one).raised(1);
        let by_two = (from & left_two).lowered(2) | (from & right_two).raised(2);
        let rows = |squares: Squares<W>, by: usize| {
            squares.raised(by * self.columns) | squares.lowered(by * self.columns)
        };
        if climbing { by_two | rows(from, 2) } else { rows(by_one, 2) | rows(by_two, 1) }
    }
}
