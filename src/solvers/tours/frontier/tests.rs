//! Tests of the frontier method against itself: by another order, without SIMD, in parts, and
//! spilt.

use super::*;
use crate::engine::testing::assert_stops_anywhere;
use crate::engine::{self, Options, Shard};
use crate::puzzle::Step;
use crate::solvers::tours::tests::{empty, parsed};

fn resources(options: &Options) -> Resources<'_> {
    Resources { memory_cap: None, checkpoints: None, options }
}

#[test]
fn every_way_gives_the_same_count() {
    let options = &Options::default();
    for (tour, count) in [
        (empty(Step::Knight, "5x5", false), 1728),
        (empty(Step::Knight, "6x6", true), 710_064),
        (empty(Step::Hidato, "4x4", false), 343_184),
        (empty(Step::Numbrix, "6x6", false), 458_696),
    ] {
        let new = |memory_cap| {
            Frontier::new(&tour, Resources { memory_cap, ..resources(options) }).unwrap()
        };
        let mut scalar = new(None);
        let mut cramped = new(Some(20_000));
        (scalar.uses_simd, cramped.min_memory) = (false, 0);
        for frontier in
            [new(None), scalar, cramped, Frontier::second(&tour, resources(options)).unwrap()]
        {
            assert_eq!(engine::count(&frontier, options).unwrap().count(), count, "{tour}");
        }
    }
}

#[test]
fn states_that_find_no_room_go_to_a_file() {
    let tour = empty(Step::Numbrix, "8x40", true);
    let options = &Options::default();
    let count = |memory_cap| {
        let mut frontier =
            Frontier::new(&tour, Resources { memory_cap, ..resources(options) }).unwrap();
        frontier.min_memory = 0;
        let outcome = engine::count(&frontier, options).unwrap();
        (outcome.count(), outcome.subproblems())
    };
    assert_eq!(count(Some(23_000)), count(None));
}

/// Every stage touches the whole frontier, so the moves and the tables have to be taken in slices.
#[test]
fn a_complete_graph_is_counted_with_next_to_no_memory() {
    let edges: Vec<_> = (0..12).flat_map(|a| (0..a).map(move |b| [a, b])).collect();
    let text = format!("kind = 'graph'\nclosed = true\nvertices = 12\nedges = {edges:?}");
    let tour = parsed(&text);
    let options = &Options::default();
    let cramped = Resources { memory_cap: Some(100_000), ..resources(options) };
    let mut frontier = Frontier::new(&tour, cramped).unwrap();
    frontier.min_memory = 0;
    assert_eq!(engine::count(&frontier, options).unwrap().count(), 479_001_600);
}

#[test]
fn another_order_agrees_on_every_part() {
    let tour = empty(Step::Knight, "6x6", true);
    let folder = tempfile::tempdir().unwrap();
    let journals: Vec<_> = (1..=5).map(|index| folder.path().join(index.to_string())).collect();
    for (journal, index) in journals.iter().zip(1..) {
        let journal = Some(journal.clone());
        let shard = Shard::new(index, 5).ok();
        let options = &Options { journal, shard, ..Options::default() };
        engine::count(&Frontier::new(&tour, resources(options)).unwrap(), options).unwrap();
    }
    let options = &Options::default();
    let second = Frontier::second(&tour, resources(options)).unwrap();
    let mut merged = engine::merge(&second, &journals).unwrap();
    let recheck = merged.recheck(&second, 100.0, 0, options).unwrap();
    assert!(recheck.agreed >= 5 && recheck.differed == 0, "{recheck:?}");
    assert_eq!(merged.into_outcome().count(), 710_064);
}

#[test]
fn more_than_16_loose_ends_take_wide_pairings() {
    // Swept along its length, the board has up to 20 ends on the frontier.
    let tour = empty(Step::Numbrix, "3x20", true);
    let options = &Options::default();
    let mut frontier = Frontier::new(&tour, resources(options)).unwrap();
    frontier.order.vertices.sort_by_key(|vertex| vertex.index() % 3);
    frontier.order.across = (0..60).collect();
    assert_eq!(engine::count(&frontier, options).unwrap().count(), 512 * 120);
}

#[test]
fn it_may_be_stopped_anywhere() {
    let tour = empty(Step::Hidato, "3x3", true);
    let options = &Options::default();
    assert_stops_anywhere(&Frontier::new(&tour, resources(options)).unwrap(), &[]);
}
