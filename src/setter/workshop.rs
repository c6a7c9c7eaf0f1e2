//! What the making of one puzzle draws on: its own random numbers, its time, and the tests.

use std::cell::Cell;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{Request, SetterError, decide};
use crate::Settings;
use crate::engine::{Verdict, glimpse};
use crate::explain::{self, Grade};
use crate::puzzle::{Puzzle, Rules, Step, Tour};
use crate::solve::Allowance;
use crate::solvers::tours::{self, Goal};

/// A given stays if doing without it takes more tries than this: too many for a person.
const MOST_SUPPOSITIONS: usize = 200;
/// Sums, Zip's marks and skipped squares leave so much open that the last few givens would each
/// take minutes to prove spare. On such a puzzle, one stays if that takes more nodes than this.
const MOST_NODES: u64 = 4000;

pub(super) struct Workshop<'a> {
    pub request: &'a Request,
    pub random: ChaCha8Rng,
    pub allowance: Allowance<'a>,
}

impl<'a> Workshop<'a> {
    pub fn new(request: &'a Request, stream: usize, settings: &'a Settings) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(request.seed);
        random.set_stream(stream as u64);
        Self { request, random, allowance: Allowance::new(settings) }
    }

    /// An error once time is up, or the user has interrupted.
    pub fn carry_on(&self) -> Result<(), SetterError> {
        self.allowance.is_spent();
        self.allowance.cut_short().map_or(Ok(()), |stopped| Err(SetterError::Stopped(stopped)))
    }

    /// By a complete search.
    pub fn is_unique(&self, rules: &(impl Into<Rules> + Clone)) -> Result<bool, SetterError> {
        let report = decide(&Puzzle::new("", rules.clone()), 2, &self.allowance.settings())?;
        Ok(report.verdict() == Verdict::Unique)
    }

    /// Whether a tour that has a solution has no other, and is no harder than `hardest`, with no
    /// more effort than one given is worth.
    pub fn can_spare(&self, tour: &Tour, hardest: Option<Grade>) -> Result<bool, SetterError> {
        self.carry_on()?;
        let is_open_ended = !tour.clues().totals.is_empty()
            || *tour.step() == Step::Zip
            || *tour.lengths().start() < tour.squares();
        let is_unique = || match is_open_ended {
            true => {
                Ok(glimpse::is_unique_within(&*tours::fast(tour, Goal::Hunt, None), MOST_NODES))
            }
            false => self.is_unique(tour),
        };
        let Some(hardest) = hardest else { return is_unique() };
        let tries = Cell::new(0);
        let gives_up = || tries.replace(tries.get() + 1) >= MOST_SUPPOSITIONS;
        // Suppositions are slow to give up on a tour with several solutions.
        Ok((hardest < Grade::Hard || is_unique()?)
            && explain::grade_until(tour, hardest, &gives_up) <= hardest)
    }

    pub fn grade(&self, tour: &Tour, hardest: Grade) -> Result<Grade, SetterError> {
        let grade = explain::grade_until(tour, hardest, &|| self.allowance.is_spent());
        self.carry_on().map(|()| grade)
    }

    /// Whether a tour is proved unique, and has the grade that was asked for.
    pub fn is_finished(&self, tour: &Tour) -> Result<bool, SetterError> {
        let has_grade = |wanted| self.grade(tour, wanted).map(|grade| grade == wanted);
        Ok(self.is_unique(tour)? && self.request.grade.map_or(Ok(true), has_grade)?)
    }
}
