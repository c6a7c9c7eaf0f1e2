//! Tests of the frontier method against itself: by another order, without SIMD, in parts, and
//! spilt.

use std::fs;
use std::path::Path;

use super::saved::LayerFolder;
use super::*;
use crate::board::Square;
use crate::engine::testing::{assert_stops_anywhere, run_stopping};
use crate::engine::{self, Count, Options, Shard, Stopped};
use crate::puzzle::{Step, Tour};
use crate::solvers::tours::tests::{empty, parsed};

fn resources(options: &Options) -> Resources<'_> {
    Resources { up_to: None, memory_cap: None, checkpoints: None, options }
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
fn the_second_order_is_no_mirror_image_of_the_first() {
    let options = &Options::default();
    for tour in [
        empty(Step::Numbrix, "7x7", false),
        empty(Step::Numbrix, "8x8", true),
        empty(Step::Hidato, "5x5", false),
        empty(Step::Knight, "6x6", true),
        empty(Step::Knight, "5x10", true),
    ] {
        let [first, second] = [Frontier::new, Frontier::second]
            .map(|new| engine::count(&new(&tour, resources(options)).unwrap(), options).unwrap());
        assert_eq!(first.count(), second.count(), "{tour}");
        assert_ne!(first.nodes(), second.nodes(), "{tour}");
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
    frontier.plan.order.vertices.sort_by_key(|vertex| vertex.index() % 3);
    frontier.plan.order.across = (0..60).collect();
    assert_eq!(engine::count(&frontier, options).unwrap().count(), 512 * 120);
}

#[test]
fn it_may_be_stopped_anywhere() {
    let tour = empty(Step::Hidato, "3x3", true);
    let options = &Options::default();
    assert_stops_anywhere(&Frontier::new(&tour, resources(options)).unwrap(), &[]);
}

/// A count that saves every layer, and is stopped at the poll given.
fn count_saving(tour: &Tour, journal: &Path, polls: u64) -> (Option<Count>, u64, Option<Stopped>) {
    let options = &Options { journal: Some(journal.into()), ..Options::default() };
    let mut frontier = Frontier::new(tour, resources(options)).unwrap();
    frontier.layers = Some(LayerFolder::eager(journal));
    run_stopping(&frontier, polls)
}

#[test]
fn a_stopped_count_goes_on_from_its_last_sound_layer() {
    let tour = empty(Step::Numbrix, "6x30", true);
    let folder = tempfile::tempdir().unwrap();
    let (expected, all_nodes, _) = count_saving(&tour, &folder.path().join("calm"), u64::MAX);
    let journal = folder.path().join("journal");
    let layers = folder.path().join("journal.layers");
    let file = || layers.read_dir().ok()?.next().map(|entry| entry.unwrap().path());
    let stop_halfway = || {
        let _ = fs::remove_dir_all(&layers);
        let stopped = (1..).map(|hundreds| count_saving(&tour, &journal, 100 * hundreds));
        let (count, ..) = { stopped }.find(|_| file().is_some()).unwrap();
        assert_eq!(count, None);
    };

    stop_halfway();
    let (count, nodes, _) = count_saving(&tour, &journal, u64::MAX);
    assert!(count == expected && nodes < all_nodes, "{nodes} of {all_nodes}");

    stop_halfway();
    let mut bytes = fs::read(file().unwrap()).unwrap();
    let last_count = bytes.len() - 33;
    bytes[last_count] ^= 1;
    fs::write(file().unwrap(), bytes).unwrap();
    assert_eq!(count_saving(&tour, &journal, u64::MAX), (expected.clone(), all_nodes, None));

    // A draft that cannot be written stops the count, and leaves the last layer as it was.
    stop_halfway();
    let saved = file().unwrap();
    let before = fs::read(&saved).unwrap();
    fs::create_dir(layers.join("new.layer")).unwrap();
    let (count, _, stopped) = count_saving(&tour, &journal, u64::MAX);
    assert_eq!((count, stopped), (None, Some(Stopped::Unfinished)));
    assert_eq!(fs::read(saved).unwrap(), before);
}

/// A new run of a series that saves every layer.
fn saving_series(folder: &Path) -> Checkpoints {
    let checkpoints = Checkpoints::default();
    assert!(checkpoints.folder.set(LayerFolder::eager(&folder.join("series"))).is_ok());
    checkpoints
}

/// The count and nodes of a grid's cycles, stopped at the poll given.
fn count_term(size: &str, checkpoints: Option<&Checkpoints>, polls: u64) -> (Option<Count>, u64) {
    let tour = empty(Step::Numbrix, size, true);
    let options = &Options::default();
    let frontier = Frontier::new(&tour, Resources { checkpoints, ..resources(options) }).unwrap();
    let (count, nodes, _) = run_stopping(&frontier, polls);
    (count, nodes)
}

#[test]
fn a_new_run_of_a_series_starts_from_the_layer_that_a_shorter_board_saved() {
    let folder = tempfile::tempdir().unwrap();
    count_term("6x30", Some(&saving_series(folder.path())), u64::MAX);
    let resumed = count_term("6x31", Some(&saving_series(folder.path())), u64::MAX);
    let alone = count_term("6x31", None, u64::MAX);
    assert!(resumed.0 == alone.0 && 4 * resumed.1 < alone.1, "{resumed:?} {alone:?}");
    assert_eq!(folder.path().join("series.layers").read_dir().unwrap().count(), 1);
}

#[test]
fn later_boards_leave_an_unfinished_one_its_layer() {
    let alone = count_term("6x30", None, u64::MAX);
    for later in ["6x40", "8x10"] {
        let folder = tempfile::tempdir().unwrap();
        let halfway = (1..).find_map(|hundreds| {
            let _ = fs::remove_dir_all(folder.path().join("series.layers"));
            let series = saving_series(folder.path());
            let (count, nodes) = count_term("6x30", Some(&series), 100 * hundreds);
            assert_eq!(count, None);
            (2 * nodes > alone.1).then_some(series)
        });
        assert!(count_term(later, halfway.as_ref(), u64::MAX).0.is_some());
        let resumed = count_term("6x30", Some(&saving_series(folder.path())), u64::MAX);
        assert!(resumed.0 == alone.0 && 3 * resumed.1 < 2 * alone.1, "{resumed:?} {alone:?}");
    }
}

/// With little memory, layers are made again from a few that are kept, or the count is cut.
#[test]
fn a_sample_is_drawn_with_next_to_no_memory() {
    let options = &Options::default();
    let draws = |tour: &Tour, size, memory_cap| {
        let mut frontier =
            Frontier::new(tour, Resources { memory_cap, ..resources(options) }).unwrap();
        frontier.min_memory = 0;
        let (outcome, draws) = frontier.sample(size, 1, options).unwrap();
        (draws, outcome.nodes())
    };
    let long = empty(Step::Numbrix, "8x40", true);
    let [roomy, cramped] = [None, Some(40_000)].map(|memory_cap| draws(&long, 3, memory_cap));
    assert!(roomy.0 == cramped.0 && 2 * cramped.1 > 3 * roomy.1, "{} {}", roomy.1, cramped.1);

    // Of the 1,728 tours, 128 begin or end in the centre.
    let (tours, _) = draws(&empty(Step::Knight, "5x5", false), 2700, Some(100_000));
    let is_central = |tour: &&[Square]| [tour[0], tour[24]].contains(&Square::new(2, 2));
    let central = tours.iter().map(|tour| &tour[..]).filter(is_central).count();
    assert!(central.abs_diff(200) < 55, "{central}");
}
