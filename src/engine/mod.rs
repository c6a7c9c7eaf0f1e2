//! A parallel, resumable, exhaustive search that knows no puzzle.
//!
//! Implement [`Tree`] or [`Problem`], then call [`count`] or [`solve`]. The tree is split at a
//! fixed depth, and rayon work-steals the subproblems. Progress, estimates, journals, shards,
//! [traces](Trace) and [scaling experiments](scale) come with it.
//!
//! Two terms recur. A subproblem is named by *facts*, which play the part of a SAT solver's
//! assumptions. A subproblem that exceeds its node budget *hands back* its unvisited branches: it
//! returns them to the scheduler as new subproblems.
//!
//! ```
//! use knightsweep::engine::{self, Options, Tree};
//!
//! /// Ways to climb a staircase by ones and twos. A node is the number of stairs left.
//! struct Stairs(u32);
//!
//! impl Tree for Stairs {
//!     type Node = u32;
//!
//!     fn identity(&self) -> String {
//!         format!("{} stairs", self.0)
//!     }
//!
//!     fn root(&self) -> u32 {
//!         self.0
//!     }
//!
//!     fn children(&self, left: &u32) -> impl Iterator<Item = u32> {
//!         [1, 2].into_iter().filter_map(|stride| left.checked_sub(stride))
//!     }
//!
//!     fn is_solution(&self, left: &u32) -> bool {
//!         *left == 0
//!     }
//! }
//!
//! let outcome = engine::count(&Stairs(20), &Options::default())?;
//! assert!(outcome.is_exhaustive());
//! assert_eq!(outcome.count(), 10_946);
//! # Ok::<(), engine::Error>(())
//! ```
//!
//! The same problem in two shards, each with a journal that it would resume from:
//!
//! ```
//! # use knightsweep::engine::{self, Context, Options, Problem, Shard};
//! # struct Stairs(u32);
//! # impl Problem for Stairs {
//! #     type Fact = u32;
//! #     type Solution = ();
//! #     fn identity(&self) -> String { self.0.to_string() }
//! #     fn run(&self, strides: &[u32], cx: &mut Context<u32, ()>) {
//! #         cx.depth_first(self.0 - strides.iter().sum::<u32>(), |&left, visit| {
//! #             if left == 0 { visit.solution(|_| ()) }
//! #             (1..=left.min(2)).for_each(|stride| visit.child(stride, left - stride));
//! #         });
//! #     }
//! # }
//! # let folder = tempfile::tempdir()?;
//! let journals = ["1.journal", "2.journal"].map(|name| folder.path().join(name));
//! for (index, journal) in (1..).zip(&journals) {
//!     let mut options = Options::default();
//!     options.shard = Some(Shard::new(index, 2)?);
//!     options.journal = Some(journal.clone());
//!     options.observer = Some(std::sync::Arc::new(|now| eprintln!("{:.2}", now.fraction)));
//!     engine::count(&Stairs(20), &options)?;
//! }
//! let outcome = engine::merge(&Stairs(20), &journals)?.into_outcome();
//! assert!(outcome.is_exhaustive() && outcome.count() == 10_946);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A panic in a [`Problem`] stops the other threads, and then reaches the caller.

mod api;
mod estimate;
mod journal;
mod profile;
mod run;
pub mod scale;
mod shard;
#[cfg(test)]
pub(crate) mod testing;

pub use num_bigint::BigUint;

pub(crate) use self::api::bundle::Bundle;
pub use self::api::context::Context;
pub use self::api::count::Count;
pub use self::api::depth_first::Visit;
pub use self::api::error::Error;
pub(crate) use self::api::options::cores;
pub use self::api::options::{Budget, Observer, Options, Warner};
pub use self::api::outcome::{Outcome, Verdict};
pub use self::api::problem::{Problem, Subproblem};
pub use self::api::progress::Progress;
pub use self::api::self_check::{SelfCheckError, self_check};
pub use self::api::tally::Tally;
pub use self::api::tree::Tree;
pub use self::api::tuning::{SearchKind, Tuning};
pub(crate) use self::estimate::bounded;
pub use self::estimate::prediction::Prediction;
pub use self::estimate::sweep::{Estimate, estimate};
pub(crate) use self::journal::{
    Goal as JournalGoal, ResultJournal, header as journal_header, sync,
};
pub use self::profile::trace::Trace;
pub use self::run::search::{count, solve};
pub(crate) use self::run::search::{solve_checked, stream};
pub(crate) use self::run::stop::Stop;
pub use self::run::stop::Stopped;
pub(crate) use self::run::threads::ThreadPool;
pub use self::run::threads::Workers;
pub use self::shard::id::{InvalidShard, Shard};
pub(crate) use self::shard::merge::fraction_done;
pub use self::shard::merge::{Merged, merge};
pub use self::shard::recheck::Recheck;
pub use self::shard::split::split;
pub use self::shard::spot_check::SpotChecks;
