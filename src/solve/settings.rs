//! The caller's choices for searching a puzzle.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::Error;
use crate::board::Geometry;
use crate::engine;
use crate::puzzle::{Puzzle, Rules, Tour, Towers, UpTo};
use crate::solvers::tours::frontier::Resources;
use crate::solvers::tours::{self, Goal, longest};
use crate::solvers::towers;

/// How to count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// That of the journal, or else the one that a quick estimate finds cheaper. The choice is the
    /// same on every machine. Asking for the reference, a split depth or a node budget asks for
    /// the search.
    #[default]
    Auto,
    /// Visit every solution.
    Search,
    /// Merge equal partial tours. Only the ends of the tour may be given.
    Frontier,
}

/// Which search to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// The tuned search.
    #[default]
    Fast,
    /// A plain depth-first search that is easy to trust.
    Reference,
}

/// How to search a puzzle. Start from the default and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// Which search to use.
    pub strategy: Strategy,
    /// How to count.
    pub method: Method,
    /// The most bytes that the frontier method may hold. `None` means half of what the machine or
    /// its cgroup has free. It changes the time, never the count.
    pub frontier_memory: Option<usize>,
    /// Take a tour's solutions in classes. Counts, limits and verdicts then speak of these, and one
    /// solution is listed for each.
    pub up_to: Option<UpTo>,
    /// Count a second time, by another route, for [`Report::confirmed`](super::Report::confirmed).
    /// A shard's count is never confirmed.
    pub confirm: bool,
    /// Find the greatest length that has a solution, among those that a tour states or else all, and
    /// search only that one. See [`Report::longest`](super::Report::longest).
    pub longest: bool,
    /// Threads, limits, journal and progress.
    pub engine: engine::Options,
}

impl Settings {
    pub(super) fn towers_search<'a>(&self, puzzle: &'a Towers) -> towers::Search<'a> {
        match self.strategy {
            Strategy::Fast => towers::fast(puzzle),
            Strategy::Reference => towers::reference(puzzle),
        }
    }

    /// With [`longest`](Self::longest), the puzzle must be at its greatest length by now.
    pub(super) fn tour_search<'a>(
        &self,
        puzzle: &'a Tour,
        goal: Goal,
        up_to: Option<UpTo>,
    ) -> tours::Search<'a> {
        match self.strategy {
            Strategy::Fast if self.longest => longest::search(puzzle, goal, up_to),
            Strategy::Fast => tours::fast(puzzle, goal, up_to),
            Strategy::Reference => tours::reference(puzzle, up_to),
        }
    }

    pub(super) fn resources<'a>(
        &self,
        up_to: Option<UpTo>,
        options: &'a engine::Options,
    ) -> Resources<'a> {
        Resources { up_to, memory_cap: self.frontier_memory, checkpoints: None, options }
    }

    /// The same settings, with any journal replaced by one beside it.
    pub(super) fn with_journal_suffix(&self, suffix: &str) -> Self {
        let mut settings = self.clone();
        settings
            .engine
            .journal
            .iter_mut()
            .for_each(|it| it.as_mut_os_string().push(format!(".{suffix}")));
        settings
    }

    /// The engine's options, with a journal named after the puzzle.
    pub(super) fn options(&self, puzzle: &Puzzle) -> Cow<'_, engine::Options> {
        let mut options = Cow::Borrowed(&self.engine);
        if options.journal.is_some() && options.label.is_empty() {
            options.to_mut().label = puzzle.name.clone();
        }
        options
    }

    /// The classes to search for. `Err` if any of the settings does not suit the puzzle.
    pub(super) fn classes(&self, puzzle: &Puzzle) -> Result<Option<UpTo>, Error> {
        for (is_asked, what) in [
            (self.strategy == Strategy::Reference, "the reference strategy"),
            (self.up_to == Some(UpTo::Symmetry), "a search up to symmetry"),
            // These spell out the facts of every waiting branch, which grow as the square of the size.
            (self.engine.journal.is_some(), "a journal"),
            (self.engine.shard.is_some(), "a shard"),
        ] {
            if is_asked {
                Error::if_large(puzzle, what)?;
            }
        }
        match (self.up_to, &puzzle.rules) {
            (Some(up_to), Rules::Towers(_)) => Err(Error::NoClasses(up_to)),
            (Some(UpTo::Symmetry), Rules::Tour(tour)) if tour.geometry() == Geometry::Abstract => {
                Err(Error::NoSymmetry)
            }
            (up_to, _) => Ok(up_to),
        }
    }

    /// The classes that a count must tell apart, and what it is then divided by. If all classes have
    /// one size, it is far quicker to count every solution and divide. That cannot be done with a
    /// journal or a shard, which could hold part of a class.
    pub(super) fn counted_classes(&self, puzzle: &Puzzle) -> Result<(Option<UpTo>, u128), Error> {
        let is_whole = self.engine.journal.is_none() && self.engine.shard.is_none();
        Ok(match (self.classes(puzzle)?, &puzzle.rules) {
            (up_to @ Some(UpTo::Numbering), Rules::Tour(tour)) if is_whole => {
                tour.numberings_per_tour().map_or((up_to, 1), |size| (None, size))
            }
            (up_to, _) => (up_to, 1),
        })
    }
}
