//! A search that is stopped, at whatever point, never says "unique" or "none".

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use knightsweep::engine::{self, Budget, Stopped, Verdict};
use knightsweep::puzzle::Step;
use knightsweep::{Strategy, count, solve};

use crate::support::{board, config, fast, settings};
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

#[test]
fn a_time_limit_leaves_every_solver_undecided() {
    for puzzle in
        [config("knight-moves-7"), config("hidato-10x10"), board(Step::Knight, "4x4", false)]
    {
        let mut hurried = settings(Strategy::Reference, 2, None);
        hurried.engine.time_limit = Some(Duration::ZERO);
        assert_eq!(solve(&puzzle, Some(2), &hurried).unwrap().verdict(), Verdict::Unknown);
    }
    for puzzle in [config("towers-minutes"), board(Step::Knight, "8x8", false)] {
        let mut hurried = fast();
        hurried.engine.time_limit = Some(Duration::from_millis(20));
        let report = count(&puzzle, &hurried).unwrap();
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
