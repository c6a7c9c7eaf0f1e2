//! What users made with commit 689ae27 still works. That release wrote every file of the fixtures,
//! and its library runs both programs.

#[path = "../fixtures/format-1/program.rs"]
mod program;
#[path = "../fixtures/format-1/queens.rs"]
mod queens;

use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use knightsweep::engine::{Options, Shard};
use knightsweep::format::{Hints, read_claims};
use knightsweep::puzzle::Step;
use knightsweep::{Recorded, Sample, check, count, merge, solve};

use crate::journals::{knights, recorded};
use crate::support::{board, fast, parse, path, text};

#[test]
fn format_1_still_opens() {
    let (folder, fixture) =
        (tempfile::tempdir().unwrap(), |name| format!("tests/fixtures/format-1/{name}"));
    let puzzle = parse(&text(&fixture("puzzle.toml")));
    let claims =
        read_claims("report", text(&fixture("report.json")).as_bytes(), &puzzle, &Hints::default())
            .unwrap();
    assert!(claims.len() == 3 && claims.iter().all(|claim| check::verify(&puzzle, claim).is_ok()));

    let [towers, tour] = ["towers.journal", "tour.journal"].map(|name| {
        fs::copy(path(&fixture(name)), folder.path().join(name)).unwrap();
        assert!(
            !merge(&[path(&fixture(name))], None, &Options::default()).unwrap().is_exhaustive()
        );
        recorded(&folder.path().join(name), None)
    });
    assert_eq!(solve(&puzzle, None, &towers).unwrap().solutions().len(), 177);
    assert_eq!(count(&knights(), &tour).unwrap().count(), 37_568);
}

#[test]
fn released_journals_can_be_split_resumed_and_rechecked() {
    for (name, count) in [("towers", 177), ("tour", 37_568)] {
        let folder = tempfile::tempdir().unwrap();
        let original = PathBuf::from(path(&format!("tests/fixtures/format-1/{name}.journal")));
        let two = NonZeroUsize::new(2).unwrap();
        let parts = Recorded::read(&original).unwrap().split(two, folder.path(), &fast()).unwrap();
        let resume = |part| Recorded::read(part).unwrap().resume(&fast()).unwrap();
        assert!(!resume(&parts[0]).is_exhaustive());
        let half = merge(&parts, None, &Options::default()).unwrap();
        assert_eq!(half.remainder().unwrap().journals, parts[1..]);
        assert!(half.remainder().unwrap().fraction.is_none_or(|it| (0.2..0.99).contains(&it)));
        assert!(!resume(&parts[1]).is_exhaustive());
        let all = [&original, &parts[0], &parts[1]];
        let report = merge(&all, Some(Sample::new(5.0, 0)), &Options::default()).unwrap();
        assert_eq!((report.count(), report.is_exhaustive()), (count, true));
    }
}

#[test]
fn a_released_shard_set_merges_and_its_straggler_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let mut shards = [1, 2, 3]
        .map(|it| PathBuf::from(path(&format!("tests/fixtures/format-1/shards/{it}.journal"))));
    let total = |shards: &[PathBuf]| {
        let report = merge(shards, None, &Options::default()).unwrap();
        report.is_exhaustive().then(|| report.count())
    };
    assert_eq!([total(&shards), total(&shards[1..])], [Some(104), None]);

    let lines = fs::read_to_string(&shards[1]).unwrap();
    shards[1] = folder.path().join("straggler");
    fs::write(&shards[1], String::from_iter(lines.split_inclusive('\n').take(2))).unwrap();
    assert_eq!(total(&shards), None);
    let settings = recorded(&shards[1], Shard::new(2, 3).ok());
    count(&board(Step::Knight, "3x7", false), &settings).unwrap();
    assert_eq!(total(&shards), Some(104));
}
