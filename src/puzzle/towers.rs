//! Tower puzzles: Jane Street's Knight Moves 7 and its family.

use std::ops::RangeInclusive;

use super::invalid::rectangle;
use super::{Invalid, Place, Schedule, Timetable};
use crate::board::{Shape, Square};

/// What a square of a tower puzzle shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clue {
    /// Nothing.
    Blank,
    /// `?`: a score was written here, but cannot be read.
    Unknown,
    /// This score was written here.
    Score(u32),
}

/// A tower puzzle whose schedule fits its board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Towers {
    shape: Shape,
    /// For each square, an index into `labels`.
    regions: Vec<usize>,
    labels: Vec<String>,
    clues: Vec<Clue>,
    start: Square,
    schedule: Schedule,
    erased: usize,
}

impl Towers {
    /// The most squares that a board may have.
    pub const MAX_SQUARES: usize = 256;
    /// The most regions that a board may have.
    pub const MAX_REGIONS: usize = 64;

    /// Validates a puzzle. `regions` labels each square, and `erased` scores were written on
    /// squares that now look blank. The start square may show 0, which is not a clue.
    pub fn new(
        regions: &[Vec<String>],
        clues: &[Vec<Clue>],
        start: Square,
        schedule: Schedule,
        erased: usize,
    ) -> Result<Self, Invalid> {
        let (rows, columns) = rectangle("regions", regions)?;
        let squares = rows * columns;
        if squares > Self::MAX_SQUARES {
            return Place::Key("regions")
                .fault(format!("the board has {squares} squares; the limit for towers is 256"));
        }
        let shape = Shape::new(rows as u16, columns as u16);
        let (clue_rows, clue_columns) = rectangle("clues", clues)?;
        if (clue_rows, clue_columns) != (rows, columns) {
            return Place::Key("clues")
                .fault(format!("`clues` is {clue_rows}x{clue_columns}, but `regions` is {shape}"));
        }

        let is_odd =
            |label: &&String| label.is_empty() || !label.chars().all(char::is_alphanumeric);
        for (row, labels) in regions.iter().enumerate() {
            if let Some(odd) = labels.iter().find(is_odd) {
                return Place::Row("regions", row)
                    .fault(format!("a region is named by letters or digits, not `{odd}`"));
            }
        }
        let mut labels = regions.concat();
        labels.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        labels.dedup();
        if labels.len() > Self::MAX_REGIONS {
            return Place::Key("regions")
                .fault(format!("there are {} regions; the limit is 64", labels.len()));
        }
        let number = |label| labels.iter().position(|known| known == label);
        let regions = regions.iter().flatten().filter_map(number).collect();

        let Some(start_index) = shape.index(start) else {
            return Place::Key("start").fault(format!(
                "start {start} is off the {shape} board (rows and columns count from 0)"
            ));
        };
        let mut clues = clues.concat();
        if !matches!(clues[start_index], Clue::Blank | Clue::Score(0)) {
            return Place::Row("clues", start.row.into()).fault(format!(
                "the start square {start} holds a clue, but the knight never returns there to write; is `start` right?"
            ));
        }
        clues[start_index] = Clue::Blank;

        let puzzle = Self { shape, regions, labels, clues, start, schedule, erased };
        puzzle.check_schedule()?;
        Ok(puzzle)
    }

    fn check_schedule(&self) -> Result<(), Invalid> {
        let Schedule { every, until, k_min, .. } = self.schedule;
        let moves = self.shape.area() - 1;
        if every == 0 {
            return Place::Key("every").fault("`every` must be at least 1");
        }
        if !until.is_multiple_of(every) {
            return Place::Key("until")
                .fault(format!("until = {until} is not a multiple of every = {every}"));
        }
        if until > moves {
            return Place::Key("until").fault(format!(
                "the schedule cannot fit: until = {until}, but the board allows {moves} moves"
            ));
        }
        let writes = self.writes();
        let early = until / every;
        if writes < early {
            return Place::Key("until").fault(format!(
                "the schedule writes {early} scores by move {until}, but there are only {writes} clues; \
                 set `erased` to the number that were removed"
            ));
        }
        match (self.fitting_intervals(), self.searched_intervals()) {
            (Some(fit), _) if fit.is_empty() => Place::Key("until").fault(format!(
                "the schedule cannot fit: {} writes after move {until}, more than {every} moves apart, \
                 need more than the {moves} moves that the board allows",
                self.late_writes()
            )),
            (Some(fit), Some(searched)) if searched.is_empty() => {
                Place::Key(if k_min.is_some() { "k_min" } else { "k_max" }).fault(format!(
                    "no K is left to try: the schedule fits only for K from {} to {}",
                    fit.start(),
                    fit.end()
                ))
            }
            _ => Ok(()),
        }
    }

    /// The size of the board.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The region of each square in reading order, as an index into [`labels`](Self::labels).
    pub fn regions(&self) -> &[usize] {
        &self.regions
    }

    /// The names of the regions, sorted.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// What each square shows, in reading order. The start square is blank.
    pub fn clues(&self) -> &[Clue] {
        &self.clues
    }

    /// Where the knight starts.
    pub fn start(&self) -> Square {
        self.start
    }

    /// When the knight writes.
    pub fn schedule(&self) -> Schedule {
        self.schedule
    }

    /// How many scores were written on squares that now look blank.
    pub fn erased(&self) -> usize {
        self.erased
    }

    /// Every K for which the last write fits on the board. `None` if there is no K to find.
    pub fn fitting_intervals(&self) -> Option<RangeInclusive<usize>> {
        let largest =
            (self.shape.area() - 1 - self.schedule.until).checked_div(self.late_writes())?;
        Some(self.schedule.every.saturating_add(1)..=largest)
    }

    /// Those of the [fitting intervals](Self::fitting_intervals) that `k_min` and `k_max` allow.
    pub fn searched_intervals(&self) -> Option<RangeInclusive<usize>> {
        let (low, high) = self.fitting_intervals()?.into_inner();
        let Schedule { k_min, k_max, .. } = self.schedule;
        Some(low.max(k_min.unwrap_or(low))..=high.min(k_max.unwrap_or(high)))
    }

    /// The [searched intervals](Self::searched_intervals), if they are fewer than fit. A verdict
    /// then holds only for these.
    pub fn narrowed_intervals(&self) -> Option<RangeInclusive<usize>> {
        self.searched_intervals()
            .filter(|searched| Some(searched) != self.fitting_intervals().as_ref())
    }

    /// The same puzzle with `k_min` and `k_max` replaced.
    pub fn with_intervals(&self, intervals: RangeInclusive<usize>) -> Result<Self, Invalid> {
        if self.late_writes() == 0 {
            return Place::Key("until")
                .fault("there is no K to choose: every clue is written by move `until`");
        }
        let mut puzzle = self.clone();
        puzzle.schedule.k_min = Some(*intervals.start());
        puzzle.schedule.k_max = Some(*intervals.end());
        puzzle.check_schedule()?;
        Ok(puzzle)
    }

    /// The same puzzle with the clue at `index` erased, which leaves the schedule as it was.
    pub(crate) fn without_clue(&self, index: usize) -> Self {
        let mut puzzle = self.clone();
        puzzle.erased +=
            usize::from(std::mem::replace(&mut puzzle.clues[index], Clue::Blank) != Clue::Blank);
        puzzle
    }

    /// The same puzzle with `?` for the clue at `index`, if there is one.
    pub(super) fn with_unknown_clue(&self, index: usize) -> Option<Self> {
        let mut puzzle = self.clone();
        (std::mem::replace(&mut puzzle.clues[index], Clue::Unknown) != Clue::Blank)
            .then_some(puzzle)
    }

    /// Each K to search, or one `None` if there is no K to find.
    pub(crate) fn intervals(&self) -> Vec<Option<usize>> {
        self.searched_intervals().map_or(vec![None], |range| range.map(Some).collect())
    }

    /// The same puzzle, seen from the other side of the board.
    pub(crate) fn half_turned(&self) -> Self {
        let mut turned = Self { start: self.shape.opposite(self.start), ..self.clone() };
        turned.regions.reverse();
        turned.clues.reverse();
        turned
    }

    pub(crate) fn start_index(&self) -> usize {
        usize::from(self.start.row) * usize::from(self.shape.columns)
            + usize::from(self.start.column)
    }

    pub(crate) fn timetable(&self, k: Option<usize>) -> Timetable {
        let moves = self.shape.area() - 1;
        let last_write = self.schedule.until + self.late_writes() * k.unwrap_or(0);
        let last_move = k.map_or(moves, |k| moves.min(last_write + k - 1));
        let writes = (0..=last_move).map(|at| self.schedule.is_write(k, at)).collect();
        Timetable { writes, last_write, last_move }
    }

    pub(crate) fn late_writes(&self) -> usize {
        self.writes() - self.schedule.until / self.schedule.every
    }

    fn writes(&self) -> usize {
        self.clues.iter().filter(|&&clue| clue != Clue::Blank).count().saturating_add(self.erased)
    }
}
