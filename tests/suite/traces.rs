//! Timelines.

use std::io::{self, Write};
use std::sync::Arc;

use knightsweep::engine::Trace;
use knightsweep::puzzle::Step;
use knightsweep::{Report, Settings, Strategy};
use serde_json::Value;

use crate::support::{board, config, fast, settings};

/// The report of a search, and the complete events of its trace.
fn traced(
    mut settings: Settings,
    search: impl Fn(&Settings) -> Result<Report, knightsweep::Error>,
) -> (Value, Vec<Value>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let trace = settings.engine.trace.insert(Arc::new(Trace::new(file.reopen().unwrap()))).clone();
    trace.describe("a \"name\"\n", &[0; 0]);
    let report = serde_json::to_value(search(&settings).unwrap()).unwrap();
    trace.finish().unwrap();
    let mut events: Vec<Value> = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    events.retain(|event| event["ph"] == "X");
    (report, events)
}

fn total(events: &[Value], key: &str) -> u64 {
    events.iter().filter_map(|event| event["args"][key].as_u64()).sum()
}

#[test]
fn a_trace_has_every_subproblem_once_and_one_at_a_time_on_each_worker() {
    let puzzle = board(Step::Numbrix, "5x5", false);
    for settings in [settings(Strategy::Fast, 3, Some(2)), settings(Strategy::Reference, 3, None)] {
        let (report, events) = traced(settings, |settings| knightsweep::count(&puzzle, settings));
        assert_eq!(report["nodes"], total(&events, "nodes"));
        assert_eq!(report["count"], total(&events, "count"));
        let subproblems = || events.iter().filter(|event| event["cat"] == "subproblem");
        assert_eq!(report["subproblems"], subproblems().count());
        assert!(subproblems().all(|event| event["args"]["facts"][0].is_object()));

        let mut free_from = [0.0; 3];
        for event in &events {
            let [worker, began, length] =
                ["tid", "ts", "dur"].map(|it| event[it].as_f64().unwrap());
            assert!(began >= free_from[worker as usize] - 1e-6, "{event}");
            free_from[worker as usize] = began + length;
        }
    }
}

#[test]
fn the_nodes_add_up_however_the_search_begins_and_ends() {
    let folder = tempfile::tempdir().unwrap();
    let mut journalled = fast();
    journalled.engine.journal = Some(folder.path().join("journal"));
    let (small, roomy) = (board(Step::Numbrix, "5x5", false), board(Step::Knight, "8x8", false));
    let flagship = config("knight-moves-7");
    for (report, events) in [
        traced(journalled.clone(), |settings| knightsweep::count(&small, settings)),
        traced(journalled, |settings| knightsweep::count(&small, settings)),
        traced(fast(), |settings| knightsweep::solve(&roomy, Some(2), settings)),
        traced(fast(), |settings| knightsweep::solve(&flagship, Some(1), settings)),
    ] {
        assert!(report["nodes"] != 0 && report["nodes"] == total(&events, "nodes"), "{report}");
    }
}

#[test]
fn a_full_disk_spoils_the_trace_but_not_the_search() {
    struct Full;
    impl Write for Full {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(io::ErrorKind::StorageFull.into())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut settings = settings(Strategy::Fast, 2, Some(4));
    let trace = settings.engine.trace.insert(Arc::new(Trace::new(Full))).clone();
    let report = knightsweep::count(&board(Step::Numbrix, "5x5", false), &settings).unwrap();
    assert_eq!(serde_json::to_value(report).unwrap()["count"], 8648);
    assert_eq!(trace.finish().unwrap_err().kind(), io::ErrorKind::StorageFull);
}
