//! Partitioning into shards, splitting journals, and forecasts, on a made-up tree that is very uneven.

use std::collections::BTreeSet;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use knightsweep::engine::{self, Budget, Context, Options, Outcome, Problem, Shard, Tuning};
use knightsweep::puzzle::Step;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::commands::run;
use crate::support::{board, fast, seeded};

/// The ways to write a number as a sum of parts up to 6, in order. Most begin with a small part.
/// It interrupts its search after a given number of subproblems.
struct Sums {
    total: u32,
    nodes_per_second: u64,
    runs_left: AtomicU64,
    interrupt: Arc<AtomicBool>,
}

impl Sums {
    fn new(total: u32) -> Self {
        Self {
            total,
            nodes_per_second: 10_000,
            runs_left: u64::MAX.into(),
            interrupt: Arc::default(),
        }
    }

    fn count(&self) -> u128 {
        let mut ways = vec![1];
        (0..self.total).for_each(|_| ways.push(ways.iter().rev().take(6).sum()));
        ways[self.total as usize]
    }

    /// Options for a run of about so many subproblems.
    fn options(&self, journal: &Path, shard: Option<Shard>, subproblems: u64) -> Options {
        self.runs_left.store(subproblems, Relaxed);
        self.interrupt.store(false, Relaxed);
        let mut options = Options::default();
        (options.journal, options.shard) = (Some(journal.to_owned()), shard);
        (options.threads, options.node_budget) = (NonZeroUsize::new(1), Budget::Nodes(8));
        options.interrupt = Some(self.interrupt.clone());
        options
    }

    fn list(&self, journal: &Path, shard: Shard, subproblems: u64) -> Outcome<Vec<u32>> {
        engine::solve(self, None, &self.options(journal, Some(shard), subproblems)).unwrap()
    }

    fn split(&self, journal: &Path, into: usize, folder: &Path) -> Vec<PathBuf> {
        let options = self.options(journal, None, u64::MAX);
        engine::split(self, journal, NonZeroUsize::new(into).unwrap(), folder, &options).unwrap()
    }
}

impl Problem for Sums {
    type Fact = u32;
    type Solution = Vec<u32>;

    fn identity(&self) -> String {
        "sums".to_owned()
    }

    fn run(&self, parts: &[u32], cx: &mut Context<u32, Vec<u32>>) {
        let left = self.total - parts.iter().sum::<u32>();
        cx.hint(|| left.into());
        cx.depth_first(left, |&left, visit| {
            if left == 0 {
                visit.solution(|rest| [parts, rest].concat());
            }
            (1..=left.min(6)).for_each(|part| visit.child(part, left - part));
        });
        if self.runs_left.fetch_sub(1, Relaxed) == 0 {
            self.interrupt.store(true, Relaxed);
        }
    }

    fn tuning(&self) -> Tuning {
        let mut tuning = Tuning::default();
        (tuning.split_depth, tuning.nodes_per_second) = (1, self.nodes_per_second);
        tuning
    }
}

fn shard(index: usize, count: usize) -> Shard {
    Shard::new(index, count).unwrap()
}

/// What the test itself knows of a journal.
struct Known {
    path: PathBuf,
    shard: Shard,
    is_finished: bool,
    /// Each time that it was split, the positions of its parts.
    splits: Vec<Vec<usize>>,
}

fn is_covered(all: &[Known], given: &[bool], journal: usize) -> bool {
    let by_parts = |parts: &Vec<usize>| parts.iter().all(|&part| is_covered(all, given, part));
    (given[journal] && all[journal].is_finished) || all[journal].splits.iter().any(by_parts)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_mix_of_originals_and_parts_counts_everything_at_most_once(
        shards in 1..3usize,
        // A journal, how long to run it, and into how many to split it then.
        steps in prop::collection::vec((any::<Index>(), 1..25u64, 0..4usize), 1..7),
        finishes in prop::collection::vec(prop::bool::weighted(0.8), 32),
        mixes in prop::collection::vec(prop::collection::vec(prop::bool::weighted(0.8), 32), 6),
    ) {
        let (folder, sums) = (tempfile::tempdir().unwrap(), Sums::new(11));
        let new = |path, shard| Known { path, shard, is_finished: false, splits: Vec::new() };
        let mut all = Vec::new();
        for index in 1..=shards {
            all.push(new(folder.path().join(index.to_string()), shard(index, shards)));
            let Known { path, shard, .. } = &all[index - 1];
            sums.list(path, *shard, u64::MAX);
            let text = fs::read_to_string(path).unwrap();
            fs::write(path, text.split_inclusive('\n').next().unwrap()).unwrap();
        }
        for (step, (pick, subproblems, into)) in steps.into_iter().enumerate() {
            let (picked, first) = (pick.index(all.len()), all.len());
            let (path, shard) = (all[picked].path.clone(), all[picked].shard);
            let is_finished = sums.list(&path, shard, subproblems).stopped.is_none();
            if into > 0 && !is_finished {
                let parts = sums.split(&path, into, &folder.path().join(format!("parts {step}")));
                all.extend(parts.into_iter().map(|part| new(part, shard)));
                all[picked].splits.push((first..first + into).collect());
            }
        }
        for (known, finishes) in all.iter_mut().zip(finishes) {
            let outcome = sums.list(&known.path, known.shard, if finishes { u64::MAX } else { 2 });
            prop_assert!(!outcome.is_exhaustive());
            known.is_finished = outcome.stopped.is_none();
        }
        for given in mixes {
            let paths: Vec<_> = all.iter().zip(&given).filter(|it| *it.1).map(|it| &it.0.path).rev().collect();
            if paths.is_empty() {
                continue;
            }
            let outcome = engine::merge(&sums, &paths).unwrap().into_outcome();
            let distinct = BTreeSet::from_iter(&outcome.solutions).len() as u128;
            prop_assert_eq!(outcome.count(), distinct);
            prop_assert_eq!(outcome.solutions.len() as u128, distinct);
            prop_assert_eq!(outcome.is_exhaustive(), (0..shards).all(|it| is_covered(&all, &given, it)));
            prop_assert!(!outcome.is_exhaustive() || distinct == sums.count());
        }
    }
}

#[test]
fn parts_are_refused_if_cut_short_or_at_odds_with_the_original() {
    let (folder, sums, whole) = (tempfile::tempdir().unwrap(), Sums::new(14), shard(1, 1));
    let journal = folder.path().join("journal");
    let mut options = sums.options(&journal, Some(whole), 40);
    options.split_depth = Some(0);
    engine::solve(&sums, None, &options).unwrap();
    let parts = sums.split(&journal, 2, folder.path());
    let refusal = |paths: &[&PathBuf]| engine::merge(&sums, paths).err().unwrap().to_string();
    let again = engine::split(&sums, &journal, NonZeroUsize::MIN, folder.path(), &options);
    assert!(again.unwrap_err().to_string().contains("exists already"));

    parts.iter().for_each(|part| drop(sums.list(part, whole, u64::MAX)));
    let doubled = engine::merge(&sums, &[&parts[1], &parts[0], &parts[1]]).unwrap();
    assert_eq!(doubled.set_aside(), &parts[1..]);
    assert_eq!(doubled.into_outcome().count(), sums.count());
    Sums::new(15).list(&journal, whole, u64::MAX);
    assert!(refusal(&[&journal, &parts[0], &parts[1]]).contains("another count"));

    // Running the remnant's facts again would count the other part's work twice.
    let text = fs::read_to_string(&parts[0]).unwrap();
    fs::write(&parts[0], text.split_inclusive('\n').next().unwrap()).unwrap();
    assert!(refusal(&[&parts[0], &parts[1]]).contains("lost work"));
}

#[test]
fn shards_are_even_and_each_journal_holds_only_its_share() {
    let folder = tempfile::tempdir().unwrap();
    let sums = Sums { nodes_per_second: 1_000_000, ..Sums::new(19) };
    let journals: Vec<_> = (1..=7).map(|index| folder.path().join(index.to_string())).collect();
    let run = |(journal, index): (&PathBuf, _)| {
        let mut options = sums.options(journal, Some(shard(index, 7)), u64::MAX);
        (options.threads, options.node_budget) = (NonZeroUsize::new(1 + index % 2), Budget::Auto);
        engine::count(&sums, &options).unwrap()
    };
    let outcomes: Vec<_> = journals.iter().zip(1..).map(run).collect();
    let merged = engine::merge(&sums, &journals).unwrap().into_outcome();
    assert_eq!((merged.count(), merged.is_exhaustive()), (sums.count().into(), true));
    assert_eq!(merged.nodes(), engine::count(&sums, &Options::default()).unwrap().nodes());
    let largest = outcomes.iter().map(Outcome::nodes).max().unwrap();
    assert!(merged.nodes() as f64 / 7.0 > 0.8 * largest as f64, "{largest} of {}", merged.nodes());
    let units = fs::read_to_string(&journals[2]).unwrap().matches("\"shard\":3").count();
    assert_eq!(units as u64, outcomes[2].subproblems());
}

#[test]
fn a_partition_that_is_stopped_again_and_again_comes_to_the_same_units() {
    let (folder, sums, third) = (tempfile::tempdir().unwrap(), Sums::new(12), Some(shard(3, 6)));
    let [calm, stopped] = ["calm", "stopped"].map(|name| folder.path().join(name));
    let header = |path| fs::read_to_string(path).unwrap().lines().next().unwrap().to_owned();
    engine::count(&sums, &sums.options(&calm, third, u64::MAX)).unwrap();

    engine::count(&sums, &sums.options(&stopped, third, 50)).unwrap();
    assert!(header(&stopped).contains("is_dealing"));
    let merged = engine::merge(&sums, &[&stopped]).unwrap();
    assert_eq!(merged.unfinished_shards().len(), 6);
    let other = Sums { nodes_per_second: 20_000, ..Sums::new(12) };
    let error = engine::count(&other, &other.options(&stopped, third, u64::MAX)).unwrap_err();
    assert!(error.to_string().contains("another strategy"));

    let slice = |turn: u64| {
        let mut options = sums.options(&stopped, third, if turn < 8 { 100 } else { u64::MAX });
        options.time_limit = (8..40).contains(&turn).then_some(Duration::ZERO);
        engine::count(&sums, &options).unwrap().stopped.is_none()
    };
    assert!((0..=40).any(slice));
    assert_eq!(header(&stopped), header(&calm));
}

#[test]
fn an_estimate_holds_the_count_and_what_a_journal_has_left() {
    let folder = tempfile::tempdir().unwrap();
    let (journal, sums) = (folder.path().join("journal"), Sums::new(16));
    let all = engine::count(&sums, &Options::default()).unwrap().nodes();
    let done = engine::count(&sums, &sums.options(&journal, None, 5000)).unwrap().nodes();
    assert!((all / 4..all * 3 / 4).contains(&done), "{done} of {all}");
    let mut options = sums.options(&journal, None, u64::MAX);
    options.time_limit = Some(Duration::from_secs(600));
    let estimate = engine::estimate(&sums, 0, &options).unwrap().unwrap();
    for (guess, truth) in
        [(estimate.nodes, (all - done) as f64), (estimate.count.unwrap(), sums.count() as f64)]
    {
        assert!(
            guess.low < truth && truth < guess.high && guess.high < 3.0 * guess.low,
            "{guess:?}, {truth}"
        );
    }
}

#[test]
fn a_journal_remembers_its_limit() {
    let (folder, mut settings) = (tempfile::tempdir().unwrap(), fast());
    let journal = settings.engine.journal.insert(folder.path().join("journal")).clone();
    settings.engine.time_limit = Some(Duration::ZERO);
    knightsweep::solve(&board(Step::Knight, "5x5", false), Some(3), &settings).unwrap();
    let (_, said) = run(&format!("resume '{}' --json", journal.display()), "");
    assert_eq!(said.matches("\"grid\"").count(), 3, "{said}");
}
