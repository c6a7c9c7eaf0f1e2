//! Resumes or splits a sweep from its journal alone, which holds the puzzle and the settings.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::{Error, Method, Report, Settings, Strategy, series};
use crate::engine::{self, JournalGoal, Shard};
use crate::format::{self, Hints};
use crate::puzzle::{Puzzle, Rules, Tour, UpTo};
use crate::solvers::tours::Goal;
use crate::solvers::tours::frontier::{self, Frontier, Resources};

/// The search that a journal was started for.
#[derive(Clone, Debug)]
pub(crate) struct Recorded {
    /// For a search that stores solutions, how many it stops at. At first, as in its first run.
    pub limit: Option<usize>,
    pub(super) puzzle: Puzzle,
    pub(super) up_to: Option<UpTo>,
    has_solutions: bool,
    is_frontier: bool,
    shard: Option<Shard>,
    journal: PathBuf,
}

impl Recorded {
    /// Reads the first line of a journal.
    pub fn read(journal: impl AsRef<Path>) -> Result<Self, Error> {
        let cause = "this journal has not been started: give its first command again";
        let unstarted = || engine::Error::refusal(journal.as_ref(), cause).into();
        Self::if_started(journal.as_ref())?.ok_or_else(unstarted)
    }

    pub(super) fn if_started(path: &Path) -> Result<Option<Self>, Error> {
        let Some(header) = engine::journal_header(path)? else { return Ok(None) };
        let method = header.method.as_deref();
        let frontier_classes = method.and_then(frontier::classes_of_method);
        if header.problem == series::JOURNAL_KIND {
            let cause = "this is the journal of a series of boards: give its `count` command again";
            return Err(engine::Error::refusal(path, cause).into());
        }
        if !header.problem.starts_with("kind = ") {
            let cause = "this is the journal of another program's search: use the `engine` there";
            return Err(engine::Error::refusal(path, cause).into());
        }
        let file = format!("the puzzle in {}", path.display());
        // The journal holds the puzzle as it was read, even if a file like it would now be refused.
        let hints = Hints { as_shown: true, ..Hints::default() };
        let puzzle = format::read_puzzles(&file, header.problem.as_bytes(), &hints).only()?;
        let puzzle = Puzzle::new(header.label, puzzle.rules);
        Ok(Some(Self {
            limit: header.limit,
            puzzle,
            up_to: frontier_classes.unwrap_or_else(|| method.and_then(UpTo::of_method)),
            has_solutions: header.goal == JournalGoal::Solutions,
            is_frontier: frontier_classes.is_some(),
            shard: header.shard,
            journal: path.to_owned(),
        }))
    }

    /// Whether the search stores solutions, rather than only counting them.
    pub fn has_solutions(&self) -> bool {
        self.has_solutions
    }

    pub(super) fn goal(&self) -> Goal {
        if self.has_solutions { Goal::List } else { Goal::Count }
    }

    /// The frontier that `make` gives, if that is the journal's method.
    pub(super) fn frontier<'a>(
        &'a self,
        make: impl FnOnce(&'a Tour, Resources<'a>) -> Result<Frontier<'a>, String>,
        resources: Resources<'a>,
    ) -> Result<Option<Frontier<'a>>, Error> {
        let (Rules::Tour(tour), true) = (&self.puzzle.rules, self.is_frontier) else {
            return Ok(None);
        };
        let refusal = |reason| Error::Method { puzzle: self.puzzle.name.clone(), reason };
        make(tour, resources).map(Some).map_err(refusal)
    }

    /// Carries on where the journal left off. The journal, shard, method and classes of `settings`
    /// are ignored.
    pub fn resume(&self, settings: &Settings) -> Result<Report, Error> {
        if self.is_frontier && settings.strategy == Strategy::Reference {
            let cause = "this journal is of the frontier method, which has no --strategy";
            return Err(engine::Error::refusal(&self.journal, cause).into());
        }
        let mut settings = settings.clone();
        settings.engine.journal = Some(self.journal.clone());
        settings.engine.shard = self.shard;
        settings.method = if self.is_frontier { Method::Frontier } else { Method::Search };
        settings.up_to = self.up_to;
        match self.has_solutions {
            true => super::solve(&self.puzzle, self.limit, &settings),
            false => super::count(&self.puzzle, &settings),
        }
    }

    /// Divides what the journal has left among new ones, as [`engine::split`] does.
    pub fn split(
        &self,
        into: NonZeroUsize,
        folder: impl AsRef<Path>,
        settings: &Settings,
    ) -> Result<Vec<PathBuf>, Error> {
        let folder = folder.as_ref();
        let options = &settings.engine;
        if let Some(frontier) =
            self.frontier(Frontier::new, settings.resources(self.up_to, options))?
        {
            return Ok(engine::split(&frontier, &self.journal, into, folder, options)?);
        }
        with_search!(self.puzzle, settings, self.goal(), self.up_to, |search| {
            Ok(engine::split(search, &self.journal, into, folder, options)?)
        })
    }
}
