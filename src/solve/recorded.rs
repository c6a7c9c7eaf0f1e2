//! A sweep that is known only by its journal.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::{Error, Method, Report, Settings};
use crate::engine::{self, Heading, Shard};
use crate::format::{self, Hints};
use crate::puzzle::{Puzzle, Rules, Tour, UpTo};
use crate::solvers::tours::Goal;
use crate::solvers::tours::frontier::{self, Frontier, Resources};

/// The search that a journal was started for.
#[derive(Clone, Debug)]
pub struct Recorded {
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
        let Some(heading) = engine::heading(path)? else { return Ok(None) };
        let Heading { label, identity, shard, has_solutions, limit, method } = heading;
        let is_frontier = method.as_deref() == Some(frontier::METHOD);
        if !identity.starts_with("kind = ") {
            let cause = "this is the journal of another program's search: use the `engine` there";
            return Err(engine::Error::refusal(path, cause).into());
        }
        let file = format!("the puzzle in {}", path.display());
        let puzzle = format::read_puzzles(&file, identity.as_bytes(), &Hints::default()).only()?;
        let puzzle = Puzzle::new(label, puzzle.rules);
        Ok(Some(Self {
            limit,
            puzzle,
            up_to: method.as_deref().and_then(UpTo::of_method),
            has_solutions,
            is_frontier,
            shard,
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
        let mut settings = settings.clone();
        (settings.engine.journal, settings.engine.shard) = (Some(self.journal.clone()), self.shard);
        settings.method = if self.is_frontier { Method::Frontier } else { Method::Search };
        settings.up_to = self.up_to;
        match self.has_solutions {
            true => super::solve(&self.puzzle, self.limit, &settings),
            false => super::count(&self.puzzle, &settings),
        }
    }

    /// Deals what the journal has left into new ones, as [`engine::split`] does.
    pub fn split(
        &self,
        into: NonZeroUsize,
        folder: impl AsRef<Path>,
        settings: &Settings,
    ) -> Result<Vec<PathBuf>, Error> {
        let (folder, options) = (folder.as_ref(), &settings.engine);
        if let Some(frontier) = self.frontier(Frontier::new, settings.resources(options))? {
            return Ok(engine::split(&frontier, &self.journal, into, folder, options)?);
        }
        with_search!(self.puzzle, settings.strategy, self.goal(), self.up_to, |search| {
            Ok(engine::split(search, &self.journal, into, folder, options)?)
        })
    }
}
