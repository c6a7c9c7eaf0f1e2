//! Runs many searches, most of them small, on one pool of threads.

use std::num::NonZeroUsize;
use std::time::Duration;

use super::{Error, Report, Settings};
use crate::engine::{Stopped, ThreadPool};

const FIRST_TRY: Duration = Duration::from_millis(250);

/// A report for each item, in order. They are first tried side by side, on a thread each, and
/// those that take long then get all the threads in turn. `settings` is asked before each search.
pub(crate) fn search_each<T: Sync>(
    items: &[T],
    settings: &(dyn Fn() -> Settings + Sync),
    search: impl Fn(&T, &Settings) -> Result<Report, Error> + Sync,
) -> Result<Vec<Report>, Error> {
    let pool = ThreadPool::new(&settings().engine);
    let first_try = |item| {
        let mut settings = settings();
        let engine = &mut settings.engine;
        let is_final = engine.time_limit.is_some_and(|limit| limit <= FIRST_TRY);
        engine.threads = Some(NonZeroUsize::MIN);
        engine.observer = None;
        engine.time_limit = engine.time_limit.filter(|_| is_final).or(Some(FIRST_TRY));
        match search(item, &settings) {
            Ok(report) if !is_final && report.stopped() == Some(Stopped::TimeLimit) => None,
            result => Some(result),
        }
    };
    let tried = pool.map(items.iter().collect(), first_try).into_iter().zip(items);
    tried.map(|(result, item)| result.unwrap_or_else(|| search(item, &settings()))).collect()
}
