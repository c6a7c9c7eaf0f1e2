//! A parallel, resumable, exhaustive search that knows no puzzle.
//!
//! Implement [`Tree`] or [`Problem`], then call [`count`] or [`solve`]. The tree is split at a
//! fixed depth, rayon work-steals the subproblems, and one that outgrows its node budget hands its
//! remaining branches back to the pool. Progress, estimates, journals, shards, [traces](Trace) and
//! [scaling experiments](scale) come with it.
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
//! assert_eq!((outcome.is_exhaustive(), outcome.count()), (true, 10_946));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A panic in a [`Problem`] stops the other threads, and then reaches the caller.

mod backlog;
mod collector;
mod context;
mod cover;
mod deal;
mod depth_first;
mod error;
mod estimate;
pub(crate) mod glimpse;
pub(crate) mod integer;
mod journal;
mod ledger;
mod merge;
mod options;
mod outcome;
mod pile;
mod pool;
mod probe;
mod problem;
mod progress;
mod projection;
mod recheck;
mod resplit;
mod run;
pub mod scale;
mod self_check;
mod shard;
mod split;
mod start;
mod stop;
mod stopwatch;
mod survey;
mod task;
#[cfg(test)]
pub(crate) mod testing;
mod threads;
mod trace;
mod tree;
mod watch;

pub use context::Context;
pub use depth_first::Visit;
pub use error::Error;
pub use estimate::{Estimate, Prediction, estimate};
pub(crate) use journal::{Heading, heading};
pub(crate) use merge::fraction_done;
pub use merge::{Merged, merge};
pub use num_bigint::BigUint;
pub use options::{Budget, Observer, Options, Warner};
pub use outcome::{Outcome, Tally, Verdict};
pub use problem::{Problem, Subproblem, Tuning};
pub use progress::Progress;
pub use recheck::Recheck;
pub use resplit::split;
pub(crate) use run::solve_checked;
pub use run::{count, solve};
pub use self_check::{SelfCheckError, self_check};
pub use shard::{InvalidShard, Shard};
pub use stop::Stopped;
pub(crate) use threads::cores;
pub use threads::{ThreadPool, Workers};
pub use trace::Trace;
pub use tree::Tree;
