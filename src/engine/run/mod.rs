//! Running a search on one machine: tasks, the work-stealing pool, stopping, and recording progress.

pub(super) mod collector;
pub(super) mod pending;
mod pool;
mod recorder;
pub(super) mod runner;
pub(super) mod search;
mod start;
pub(super) mod stop;
mod task;
pub(super) mod threads;
