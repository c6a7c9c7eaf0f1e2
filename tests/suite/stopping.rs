//! A search that is stopped, at whatever point, never says "unique" or "none".

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use knightsweep::engine::{self, Budget, Stopped, Verdict};
use knightsweep::puzzle::Step;
use knightsweep::{Method, Strategy, count, solve};

use crate::support::{board, config, fast, parse, settings};
use crate::toy::Toy;

/// Bit strings of length 8, of which one is a solution. It interrupts itself at a chosen node.
fn needle(fuse: u64, interrupt: Arc<AtomicBool>) -> Toy<'static> {
    let fuse = AtomicU64::new(fuse);
    let mut needle = Toy::new(move |bits, cx| {
        cx.depth_first(bits.iter().fold(1, |node, bit| 2 * node + bit), |&node, visit| {
            interrupt.fetch_or(fuse.fetch_sub(1, Relaxed) == 0, Relaxed);
            match node {
                400 => visit.solution(|_| node),
                ..256 => (0..2).for_each(|bit| visit.child(bit, 2 * node + bit)),
                _ => {}
            }
        });
    });
    needle.tuning.nodes_per_second = 1000;
    needle
}

#[test]
fn an_interruption_at_any_node_is_unknown_and_resumes_exactly() {
    let folder = tempfile::tempdir().unwrap();
    for fuse in (0..500).step_by(13) {
        let interrupt = Arc::default();
        let needle = needle(fuse, Arc::clone(&interrupt));
        let mut options = settings(Strategy::Fast, 1 + fuse as usize % 2, Some(2)).engine;
        (options.interrupt, options.node_budget) = (Some(interrupt), Budget::Nodes(40));
        options.journal = Some(folder.path().join(fuse.to_string()));
        let stopped = engine::solve(&needle, None, &options).unwrap();
        assert_eq!(stopped.verdict() == Verdict::Unknown, stopped.nodes() < 511, "at node {fuse}");
        assert!(stopped.nodes() < 511 || options.thread_count() > 1, "at node {fuse}");
        options.interrupt = None;
        let resumed = engine::solve(&needle, None, &options).unwrap();
        assert_eq!(
            (resumed.verdict(), resumed.nodes(), resumed.solutions),
            (Verdict::Unique, 511, vec![400])
        );
    }
}

/// None of these searches could finish, and each is interrupted only once it has entered nodes.
#[test]
fn an_interruption_leaves_every_solver_undecided() {
    let sparse = board(Step::Knight, "8x8", false);
    let rows = [". . . . . . . ."; 8];
    let sums = parse(&format!("kind = 'knight'\ngrid = {rows:?}\nrow_sums = 'equal'"));
    for (puzzle, strategy, method) in [
        (config("towers-minutes"), Strategy::Fast, Method::Search),
        (config("towers-minutes"), Strategy::Reference, Method::Search),
        (sparse.clone(), Strategy::Fast, Method::Search),
        (sparse.clone(), Strategy::Reference, Method::Search),
        (sums, Strategy::Fast, Method::Search),
        (board(Step::Numbrix, "20x20", true), Strategy::Fast, Method::Frontier),
    ] {
        let interrupt = Arc::<AtomicBool>::default();
        let mut settings = settings(strategy, 2, None);
        settings.method = method;
        settings.engine.interrupt = Some(Arc::clone(&interrupt));
        settings.engine.observer = Some(Arc::new(move |progress| {
            interrupt.fetch_or(progress.groups.iter().any(|group| group.nodes > 0), Relaxed);
        }));
        let report = count(&puzzle, &settings).unwrap();
        assert_eq!((report.stopped(), report.is_exhaustive()), (Some(Stopped::Interrupted), false));
    }
}

#[test]
fn a_time_limit_leaves_a_search_undecided() {
    for limit in [Duration::ZERO, Duration::from_millis(20)] {
        let mut hurried = fast();
        hurried.engine.time_limit = Some(limit);
        let report = count(&config("towers-minutes"), &hurried).unwrap();
        assert_eq!((report.stopped(), report.is_exhaustive()), (Some(Stopped::TimeLimit), false));
    }
}

#[test]
fn the_memory_cap_stops_a_search_for_everything() {
    let mut thrifty = fast();
    thrifty.engine.memory_cap = 20_000;
    let report = solve(&board(Step::Knight, "6x6", false), None, &thrifty).unwrap();
    assert!(
        report.stopped() == Some(Stopped::MemoryCap)
            && (2..200).contains(&report.solutions().len())
    );
}
