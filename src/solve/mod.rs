//! Solving and counting a puzzle: picks its solver, runs it on the engine, and reports what it found.

/// Evaluates `$body` with `$search` bound to the puzzle's search, whose type depends on the family.
macro_rules! with_search {
    ($puzzle:expr, $settings:expr, $goal:expr, $up_to:expr, |$search:ident| $body:expr) => {
        match &$puzzle.rules {
            $crate::puzzle::Rules::Towers(rules) => {
                let $search = &*$settings.towers_search(rules);
                $body
            }
            $crate::puzzle::Rules::Tour(rules) => {
                let $search = &*$settings.tour_search(rules, $goal, $up_to);
                $body
            }
        }
    };
}

mod confirm;
mod count;
mod error;
mod json;
mod longest;
mod many;
mod merge;
mod method;
mod recheck;
mod report;
mod resume;
mod sample;
pub mod scale;
mod search;
mod series;
mod settings;
mod stored;
mod time_limit;

pub use self::count::{count, estimate};
pub use self::error::Error;
#[cfg(feature = "cli")]
pub(crate) use self::json::SolutionJson;
pub(crate) use self::many::search_each;
pub use self::merge::merge;
pub use self::recheck::Sample;
pub(crate) use self::report::{Confirmation, Remainder, spans};
pub use self::report::{Group, GroupKey, Report, Status};
pub(crate) use self::resume::Recorded;
pub use self::sample::sample;
pub use self::search::{solve, stream};
pub use self::series::Series;
pub use self::settings::{Method, Settings, Strategy};
pub(crate) use self::time_limit::TimeLimit;
