//! Journals, shards and merging, and the stored files that every release must open.

use std::fs;
use std::path::{Path, PathBuf};

use knightsweep::engine::{Options, Shard, Verdict};
use knightsweep::format::{Hints, read_claims};
use knightsweep::puzzle::{Puzzle, Step};
use knightsweep::{Sample, Settings, check, count, merge, solve};

use crate::support::{board, fast, parse, path, text};

fn recorded(journal: &Path, shard: Option<Shard>) -> Settings {
    let mut settings = fast();
    (settings.engine.journal, settings.engine.shard) = (Some(journal.to_owned()), shard);
    settings
}

fn knights() -> Puzzle {
    board(Step::Knight, "5x6", false)
}

#[test]
fn a_journal_cut_anywhere_resumes_to_the_exact_count() {
    let folder = tempfile::tempdir().unwrap();
    let journal = folder.path().join("journal");
    count(&knights(), &recorded(&journal, None)).unwrap();
    let whole = fs::read(&journal).unwrap();
    for length in (0..whole.len()).step_by(whole.len() / 23).chain([5, whole.len() - 1]) {
        fs::write(&journal, &whole[..length]).unwrap();
        let report = count(&knights(), &recorded(&journal, None)).unwrap();
        assert_eq!((report.count(), report.is_exhaustive()), (37_568, true), "cut at {length}");
        assert_eq!(merge(&[&journal], None, &Options::default()).unwrap().count(), 37_568);
    }
}

#[test]
fn a_file_that_is_not_this_sweeps_journal_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let journal = folder.path().join("journal");
    count(&knights(), &recorded(&journal, None)).unwrap();
    let whole = fs::read_to_string(&journal).unwrap();
    let assert_refused = |content: &str, puzzle: &Puzzle, shard, words: &str| {
        fs::write(&journal, content).unwrap();
        let error = count(puzzle, &recorded(&journal, shard)).unwrap_err().to_string();
        assert!(
            error.contains(words) && fs::read_to_string(&journal).unwrap() == content,
            "{error}"
        );
    };
    assert_refused(&whole, &board(Step::Knight, "6x5", false), None, "another puzzle");
    assert_refused(&whole, &knights(), Shard::new(1, 2).ok(), "shard 1/2");
    assert_refused("shopping list", &knights(), None, "not a knightsweep journal");
    assert_refused(&whole.replacen("\"count\":0", "\"count\":9", 1), &knights(), None, "damaged");
    let mut lines: Vec<_> = whole.split_inclusive('\n').collect();
    lines.remove(3);
    assert_refused(&lines.concat(), &knights(), None, "line 4 is damaged");

    let holder = fs::File::open(&journal).unwrap();
    holder.lock().unwrap();
    assert!(
        count(&knights(), &recorded(&journal, None))
            .unwrap_err()
            .to_string()
            .contains("another process")
    );
}

#[test]
fn shards_add_up_only_when_each_is_there_once() {
    let (folder, options) = (tempfile::tempdir().unwrap(), Options::default());
    let journals: Vec<PathBuf> =
        (1..=4).map(|index| folder.path().join(index.to_string())).collect();
    for (journal, index) in journals.iter().zip(1..) {
        let shard = if index == 4 { Shard::new(1, 2).ok() } else { Shard::new(index, 3).ok() };
        assert!(!count(&knights(), &recorded(journal, shard)).unwrap().is_exhaustive());
    }
    let whole = merge(&journals[..3], Some(Sample::new(20.0, 1)), &options).unwrap();
    let recheck = whole.recheck().unwrap();
    assert_eq!(
        (whole.count(), whole.is_exhaustive(), recheck.differed, recheck.agreed > 100),
        (37_568, true, 0, true)
    );
    let part = merge(&journals[1..3], None, &options).unwrap();
    assert_eq!(
        (part.is_exhaustive(), part.unfinished_shards()),
        (false, &[Shard::new(1, 3).unwrap()][..])
    );
    assert!(
        merge(&[&journals[0], &journals[0]], None, &options)
            .unwrap_err()
            .to_string()
            .contains("twice")
    );
    assert!(
        merge(&journals[1..], None, &options).unwrap_err().to_string().contains("different sweeps")
    );
}

#[test]
fn a_shard_of_a_unique_puzzle_gives_no_verdict() {
    let mut settings = fast();
    settings.engine.shard = Shard::new(1, 1).ok();
    assert_eq!(
        solve(&crate::support::config("knight-moves-7"), Some(2), &settings).unwrap().verdict(),
        Verdict::Unknown
    );
}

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
