//! What the making of one puzzle draws on: its own random numbers, its time, and the tests.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{Request, SetterError, decide};
use crate::Settings;
use crate::engine::Verdict;
use crate::explain::{self, Grade};
use crate::puzzle::{Puzzle, Rules, Tour};
use crate::sweep::Allowance;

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

    /// The grade of a tour that has a solution, unless it has several or is above `hardest`.
    pub fn grade(&self, tour: &Tour, hardest: Grade) -> Result<Option<Grade>, SetterError> {
        // Suppositions are slow to give up on a tour with several solutions.
        if hardest >= Grade::Hard && !self.is_unique(tour)? {
            return Ok(None);
        }
        let grade = explain::grade_until(tour, hardest, &|| self.allowance.is_spent());
        self.carry_on()?;
        Ok(Some(grade).filter(|&grade| grade <= hardest))
    }

    /// Whether a tour is proved unique, and has the grade that was asked for.
    pub fn is_finished(&self, tour: &Tour) -> Result<bool, SetterError> {
        Ok(match self.request.grade {
            None => self.is_unique(tour)?,
            Some(wanted) => self.grade(tour, wanted)? == Some(wanted) && self.is_unique(tour)?,
        })
    }
}
