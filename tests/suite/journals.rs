//! Journals, shards and merging.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use knightsweep::board::Square;
use knightsweep::engine::{self, Context, Options, Problem, Shard, Stopped, Verdict};
use knightsweep::puzzle::{Puzzle, Step, UpTo};
use knightsweep::{Error, Method, Sample, Settings, Status, Strategy, count, merge, solve};

use crate::support::{board, config, fast};
use crate::toy::Toy;

pub fn recorded(journal: &Path, shard: Option<Shard>) -> Settings {
    let mut settings = fast();
    (settings.engine.journal, settings.engine.shard) = (Some(journal.to_owned()), shard);
    settings
}

pub fn knights() -> Puzzle {
    board(Step::Knight, "5x6", false)
}

/// The lines of a finished journal, of which the first 20 were on disk before the rest came.
fn in_two_writes(journal: &Path) -> Vec<String> {
    let lines = || -> Vec<String> {
        count(&knights(), &recorded(journal, None)).unwrap();
        fs::read_to_string(journal).unwrap().split_inclusive('\n').map(str::to_owned).collect()
    };
    fs::write(journal, lines()[..20].concat()).unwrap();
    lines()
}

/// Settings whose warnings are collected.
fn warned(mut settings: Settings) -> (Settings, Arc<parking_lot::Mutex<String>>) {
    let warnings = Arc::<parking_lot::Mutex<String>>::default();
    let sink = warnings.clone();
    settings.engine.warner = Some(Arc::new(move |warning| sink.lock().push_str(warning)));
    (settings, warnings)
}

#[test]
fn damage_anywhere_in_the_last_write_is_dropped() {
    let folder = tempfile::tempdir().unwrap();
    let journal = folder.path().join("journal");
    let lines = in_two_writes(&journal);
    let last: serde_json::Value = serde_json::from_str(&lines[lines.len() - 1]).unwrap();
    let (whole, start) =
        (lines.concat().into_bytes(), last["write_start"].as_u64().unwrap() as usize);
    for at in (start..whole.len() - 600).step_by((whole.len() - start) / 7) {
        let mut damaged = whole.clone();
        damaged[at..at + 512].fill(0);
        fs::write(&journal, damaged).unwrap();
        assert!(!merge(&[&journal], None, &Options::default()).unwrap().is_exhaustive());
        let (settings, warnings) = warned(recorded(&journal, None));
        let report = count(&knights(), &settings).unwrap();
        assert_eq!(
            (report.count(), report.is_exhaustive()),
            (37_568.into(), true),
            "damaged at {at}"
        );
        assert!(warnings.lock().contains("last write is damaged"));
    }
}

#[test]
fn a_split_without_symmetry_earns_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    for (strategy, is_plain) in [(Strategy::Reference, true), (Strategy::Fast, false)] {
        let journal = folder.path().join(format!("{strategy:?}"));
        let (mut settings, warnings) = warned(recorded(&journal, None));
        settings.strategy = strategy;
        count(&board(Step::Knight, "4x5", false), &settings).unwrap();
        fs::write(
            &journal,
            fs::read_to_string(&journal).unwrap().split_inclusive('\n').next().unwrap(),
        )
        .unwrap();
        settings.strategy = Strategy::Fast;
        assert_eq!(count(&board(Step::Knight, "4x5", false), &settings).unwrap().count(), 164);
        assert_eq!(warnings.lock().contains("no symmetry"), is_plain);
    }
}

#[test]
fn a_run_stopped_during_its_split_still_starts_the_journal() {
    let folder = tempfile::tempdir().unwrap();
    let (journal, mut hurried) = (folder.path().join("journal"), fast());
    (hurried.engine.journal, hurried.engine.time_limit) =
        (Some(journal.clone()), Some(Duration::ZERO));
    assert_eq!(count(&knights(), &hurried).unwrap().stopped(), Some(Stopped::TimeLimit));
    assert!(!merge(&[&journal], None, &Options::default()).unwrap().is_exhaustive());
    assert_eq!(count(&knights(), &recorded(&journal, None)).unwrap().count(), 37_568);
}

#[test]
fn a_journal_with_more_solutions_than_fit_is_not_loaded_whole() {
    let folder = tempfile::tempdir().unwrap();
    let mut settings = recorded(&folder.path().join("journal"), None);
    assert_eq!(solve(&knights(), None, &settings).unwrap().solutions().len(), 37_568);
    settings.engine.memory_cap = 100_000;
    let report = solve(&knights(), None, &settings).unwrap();
    assert_eq!(report.stopped(), Some(Stopped::MemoryCap));
    assert_eq!(report.count(), report.solutions().len() as u128);
    assert!((100..1000).contains(&report.solutions().len()));
    settings.engine.memory_cap = usize::MAX;
    assert!(
        solve(&knights(), None, &settings).unwrap().solutions().eq(solve(
            &knights(),
            None,
            &fast()
        )
        .unwrap()
        .solutions())
    );
}

#[test]
fn a_k_is_ruled_out_only_if_the_solver_says_so() {
    let (folder, flagship) = (tempfile::tempdir().unwrap(), config("knight-moves-7"));
    let ruled_out = |report: knightsweep::Report| {
        report.groups().iter().filter(|group| group.status == Status::RuledOut).count()
    };
    for (strategy, expected) in [(Strategy::Fast, 5), (Strategy::Reference, 0)] {
        let journal = folder.path().join(format!("{strategy:?}"));
        let mut settings = recorded(&journal, None);
        settings.strategy = strategy;
        for _first_and_resumed in 0..2 {
            assert_eq!(ruled_out(count(&flagship, &settings).unwrap()), expected);
        }
        assert_eq!(ruled_out(merge(&[journal], None, &Options::default()).unwrap()), expected);
    }
}

/// Poses as the search of a tour, and reports two squares that are not a step apart.
struct Impostor(String);

impl Problem for Impostor {
    type Fact = ();
    type Solution = Vec<Square>;

    fn identity(&self) -> String {
        self.0.clone()
    }

    fn run(&self, _: &[()], cx: &mut Context<(), Vec<Square>>) {
        cx.found(|| [0, 2, 1].map(|column| Square::new(0, column)).to_vec());
    }
}

#[test]
fn a_solution_that_fails_the_verifier_always_surfaces() {
    let (folder, puzzle) = (tempfile::tempdir().unwrap(), board(Step::Numbrix, "1x3", false));
    let knightsweep::puzzle::Rules::Tour(tour) = &puzzle.rules else { unreachable!() };
    let journal = folder.path().join("journal");
    let settings = recorded(&journal, None);
    engine::solve(&Impostor(tour.to_string()), None, &settings.engine).unwrap();
    assert!(matches!(solve(&puzzle, None, &settings), Err(Error::Unsound(_))));
    assert!(matches!(merge(&[journal], None, &Options::default()), Err(Error::Unsound(_))));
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
        assert_eq!(
            (report.count(), report.is_exhaustive()),
            (37_568.into(), true),
            "cut at {length}"
        );
        assert_eq!(merge(&[&journal], None, &Options::default()).unwrap().count(), 37_568);
    }
}

#[test]
fn a_file_that_is_not_this_sweeps_journal_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let journal = folder.path().join("journal");
    let whole = in_two_writes(&journal).concat();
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
        (whole.count(), whole.is_exhaustive(), recheck.differed, recheck.agreed > 30),
        (37_568.into(), true, 0, true)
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
        solve(&config("knight-moves-7"), Some(2), &settings).unwrap().verdict(),
        Verdict::Unknown
    );
}

#[test]
fn a_stop_never_decides_the_method() {
    let folder = tempfile::tempdir().unwrap();
    let puzzle = board(Step::Knight, "6x6", true);
    for (name, is_interrupted) in [("interrupted", true), ("out of time", false)] {
        let journal = folder.path().join(name);
        let mut settings = recorded(&journal, None);
        settings.method = Method::Auto;
        let mut hurried = settings.clone();
        hurried.engine.interrupt = Some(Arc::new(AtomicBool::new(is_interrupted)));
        hurried.engine.time_limit = Some(Duration::ZERO);
        assert_eq!(count(&puzzle, &hurried).unwrap().verdict(), Verdict::Unknown);
        let report = count(&puzzle, &settings).unwrap();
        assert_eq!((report.method(), report.count()), (Method::Frontier, 710_064.into()), "{name}");
    }
}

/// Counts two solutions, and calls `meddle` on the journal in between.
fn count_while(journal: &Path, meddle: impl Fn() + Sync) -> Result<usize, engine::Error> {
    let mut toy = Toy::new(|facts, cx| match facts {
        [] => (0..2).for_each(|part| cx.hand_back(vec![part])),
        [0] => cx.found(|| 0),
        _ if cx.is_counting() => cx.found(|| 1),
        _ => cx.found(|| (meddle(), 1).1),
    });
    toy.tuning.split_depth = 1;
    engine::solve(&toy, None, &recorded(journal, None).engine).map(|it| it.solutions.len())
}

fn solutions_in(journal: &Path) -> usize {
    let merged = engine::merge(&Toy::new(|_, _| ()), &[journal]).unwrap().into_outcome();
    assert!(merged.is_exhaustive());
    merged.solutions.len()
}

#[test]
#[cfg(unix)]
fn a_journal_that_is_deleted_during_a_run_is_written_again() {
    let folder = tempfile::tempdir().unwrap();
    let sweep = folder.path().join("sweep");
    let journal = sweep.join("journal");
    fs::create_dir(&sweep).unwrap();
    assert_eq!(count_while(&journal, || fs::remove_dir_all(&sweep).unwrap()).unwrap(), 2);
    assert_eq!(solutions_in(&journal), 2);
}

#[test]
#[cfg(unix)]
fn a_file_that_replaces_a_running_journal_is_kept_and_so_is_the_work() {
    let folder = tempfile::tempdir().unwrap();
    let journal = folder.path().join("journal");
    let replace = || {
        fs::remove_file(&journal).unwrap();
        fs::write(&journal, "notes").unwrap();
    };
    let error = count_while(&journal, replace).unwrap_err().to_string();
    assert_eq!(fs::read_to_string(&journal).unwrap(), "notes");
    assert_eq!(solutions_in(error.split_once("the work is in ").unwrap().1.as_ref()), 2);
}

#[test]
fn an_estimate_up_to_numbering_is_of_classes() {
    let puzzle = board(Step::Numbrix, "4x4", true);
    let mut settings = fast();
    settings.up_to = Some(UpTo::Numbering);
    settings.engine.time_limit = Some(Duration::from_secs(600));
    let count = knightsweep::estimate(&puzzle, 0, &settings).unwrap().unwrap().count.unwrap();
    assert!((count.estimate - 6.0).abs() < 0.5, "{count:?}");
}

#[test]
fn a_recheck_of_any_kind_of_sweep_reaches_its_sample_and_agrees() {
    let folder = tempfile::tempdir().unwrap();
    let sweeps = [
        ("towers-6x6", None),
        ("knight-sums", None),
        ("zip-6x6", None),
        ("hex-flower", None),
        ("dodecahedron", Some(UpTo::Numbering)),
        ("leaper-closed-5x6", Some(UpTo::Symmetry)),
    ];
    let sweeps = sweeps.into_iter().map(|(name, up_to)| (config(name), up_to));
    let grids =
        [false, true].map(|closed| (board(Step::Numbrix, "4x5", closed), Some(UpTo::Symmetry)));
    for (number, (puzzle, up_to)) in sweeps.chain(grids).enumerate() {
        let journal = folder.path().join(number.to_string());
        let mut settings = recorded(&journal, None);
        settings.up_to = up_to;
        let expected = count(&puzzle, &settings).unwrap().count();
        let report = merge(&[journal], Some(Sample::new(100.0, 0)), &Options::default()).unwrap();
        let recheck = report.recheck().unwrap();
        assert!(
            report.is_exhaustive() && report.count() == expected,
            "{}: {recheck:?}",
            puzzle.name
        );
        assert!(recheck.agreed > 0 && recheck.not_reached == 0 && recheck.spot_checks.agreed > 0);
    }
}

/// Changes the first record that has a solution, and gives every line its right checksum again.
pub fn miscount(journal: &Path) {
    let mut sum = "\0".repeat(16);
    let mut is_changed = false;
    let mut lines = String::new();
    for line in fs::read_to_string(journal).unwrap().lines() {
        let mut body = line.rsplit_once(",\"sum\"").unwrap().0.to_owned();
        if !is_changed && body.starts_with("{\"unit\"") && !body.contains("\"count\":0,") {
            body = body.replace("\"count\":", "\"count\":1");
            is_changed = true;
        }
        sum = blake3::hash((sum + &body).as_bytes()).to_hex()[..16].to_owned();
        lines += &format!("{body},\"sum\":\"{sum}\"}}\n");
    }
    fs::write(journal, lines).unwrap();
}

#[test]
fn a_recheck_catches_a_wrong_count_in_a_journal() {
    let folder = tempfile::tempdir().unwrap();
    for puzzle in [config("towers-6x6"), board(Step::Numbrix, "4x4", false)] {
        let journal = folder.path().join(&puzzle.name);
        count(&puzzle, &recorded(&journal, None)).unwrap();
        miscount(&journal);
        assert!(merge(&[&journal], None, &Options::default()).unwrap().is_exhaustive());
        let report = merge(&[&journal], Some(Sample::new(100.0, 0)), &Options::default()).unwrap();
        assert_eq!((report.recheck().unwrap().differed, report.verdict()), (1, Verdict::Unknown));
    }
}
