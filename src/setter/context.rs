//! The state for generating one puzzle: its random stream, its time budget, and the tests of
//! uniqueness and difficulty.

use std::cell::Cell;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{Request, SetterError, decide};
use crate::Settings;
use crate::engine::{Verdict, bounded};
use crate::explain::{self, Grade};
use crate::puzzle::{Puzzle, Rules, Step, Tour};
use crate::solve::TimeLimit;
use crate::solvers::tours::{self, Goal};

/// A given stays if solving without it takes more suppositions than this.
const MAX_SUPPOSITIONS: usize = 200;
/// Sums, Zip's marks and skipped squares leave so much open that the last few givens would each
/// take minutes to prove spare. On such a puzzle, one stays if that takes more nodes than this.
const MAX_NODES: u64 = 4000;

pub(super) struct GeneratorContext<'a> {
    pub request: &'a Request,
    pub random: ChaCha8Rng,
    pub time_limit: TimeLimit<'a>,
}

impl<'a> GeneratorContext<'a> {
    pub fn new(request: &'a Request, stream: usize, settings: &'a Settings) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(request.seed);
        random.set_stream(stream as u64);
        Self { request, random, time_limit: TimeLimit::new(settings) }
    }

    /// An error once time is up, or the user has interrupted.
    pub fn check_stop(&self) -> Result<(), SetterError> {
        self.time_limit.is_spent();
        self.time_limit.cut_short().map_or(Ok(()), |stopped| Err(SetterError::Stopped(stopped)))
    }

    /// By a complete search.
    pub fn is_unique(&self, rules: &(impl Into<Rules> + Clone)) -> Result<bool, SetterError> {
        let report = decide(&Puzzle::new("", rules.clone()), 2, &self.time_limit.settings())?;
        Ok(report.verdict() == Verdict::Unique)
    }

    /// Whether a tour that has just lost a given is still unique, and no harder than `hardest`. It
    /// says no if finding out is too costly.
    pub fn stays_solvable(&self, tour: &Tour, hardest: Option<Grade>) -> Result<bool, SetterError> {
        self.check_stop()?;
        let is_open_ended = !tour.clues().totals.is_empty()
            || *tour.step() == Step::Zip
            || *tour.lengths().start() < tour.squares();
        let is_unique = || {
            if !is_open_ended {
                return self.is_unique(tour);
            }
            let search = tours::fast(tour, Goal::FirstFew, None);
            Ok(bounded::count_within(&*search, MAX_NODES, Some(2)).is_some_and(|count| count == 1))
        };
        let Some(hardest) = hardest else { return is_unique() };
        let tries = Cell::new(0);
        let gives_up = || tries.replace(tries.get() + 1) >= MAX_SUPPOSITIONS;
        // Suppositions are slow to give up on a tour with several solutions.
        Ok((hardest < Grade::Hard || is_unique()?)
            && explain::grade_until(tour, hardest, &gives_up) <= hardest)
    }

    pub fn grade(&self, tour: &Tour, hardest: Grade) -> Result<Grade, SetterError> {
        let grade = explain::grade_until(tour, hardest, &|| self.time_limit.is_spent());
        self.check_stop().map(|()| grade)
    }

    /// Whether a tour is proved unique, and has the grade that was asked for.
    pub fn meets_request(&self, tour: &Tour) -> Result<bool, SetterError> {
        let has_grade = |wanted| self.grade(tour, wanted).map(|grade| grade == wanted);
        Ok(self.is_unique(tour)? && self.request.grade.map_or(Ok(true), has_grade)?)
    }
}
