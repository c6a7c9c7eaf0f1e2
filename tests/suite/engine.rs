//! The engine's rarer paths, on made-up problems that reach them quickly.

use std::collections::{BTreeMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use knightsweep::Strategy;
use knightsweep::engine::{self, BigUint, Context, Count, Options, Problem, Stopped, Verdict};

use crate::support::settings;
use crate::toy::Toy;

/// Four parts, each with this many solutions.
fn quarters(counts: [u128; 4]) -> Toy<'static> {
    Toy::new(move |facts, cx| {
        cx.enter();
        match *facts {
            [part] => cx.add_count(counts[part as usize]),
            _ => (0..4).for_each(|part| cx.hand_back(vec![part])),
        }
    })
}

#[test]
fn a_count_is_exact_past_128_bits() {
    let all = engine::count(&quarters([u128::MAX; 4]), &Options::default()).unwrap();
    assert!(all.is_exhaustive() && all.count() > u128::MAX);
    assert_eq!(*all.count(), BigUint::from(u128::MAX) * 4u8);

    let at_once = Toy::new(|_, cx| (0..3).for_each(|_| cx.add_count(1 << 127)));
    let count = engine::count(&at_once, &Options::default()).unwrap().count();
    assert_eq!(*count, BigUint::from(3u8) << 127);
    assert_eq!(count.to_f64(), 3.0 * 2f64.powi(127));
}

#[test]
fn a_recheck_names_the_units_that_differ() {
    let (folder, mut options) = (tempfile::tempdir().unwrap(), Options::default());
    let journal = folder.path().join("journal");
    options.journal = Some(journal.clone());
    engine::count(&quarters([1, 2, 3, 4]), &options).unwrap();
    let mut merged = engine::merge(&quarters([0; 4]), &[journal]).unwrap();
    // The total is the same, so only a comparison unit by unit can tell.
    let recheck = merged.recheck(&quarters([1, 3, 2, 4]), 100.0, 0, &options).unwrap();
    assert_eq!((recheck.agreed, recheck.differing_units), (2, vec![1, 2]));
    let outcome = merged.into_outcome();
    assert_eq!((outcome.stopped, outcome.verdict()), (Some(Stopped::Disputed), Verdict::Unknown));
}

/// Facts that JSON may not keep as they are.
#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
enum Awkward {
    Float(f64),
    Wide(u128),
    Keyed(BTreeMap<(u8, u8), u8>),
}

/// One solution under each of some facts, if it is recognised.
struct Choices(Vec<Awkward>);

impl Problem for Choices {
    type Fact = Awkward;
    type Solution = ();

    fn identity(&self) -> String {
        "choices".to_owned()
    }

    fn run(&self, facts: &[Awkward], cx: &mut Context<Awkward, ()>) {
        cx.enter();
        match facts {
            [fact] => cx.add_count(self.0.contains(fact).into()),
            _ => self.0.iter().for_each(|fact| cx.hand_back(vec![fact.clone()])),
        }
    }
}

/// The count when the search resumes from a journal with nothing but its header.
fn resumed_count(problem: &Choices) -> Result<Count, engine::Error> {
    let (folder, mut options) = (tempfile::tempdir().unwrap(), Options::default());
    let journal = options.journal.insert(folder.path().join("journal")).clone();
    engine::count(problem, &options)?;
    let text = std::fs::read_to_string(&journal).unwrap();
    std::fs::write(&journal, text.split_inclusive('\n').next().unwrap()).unwrap();
    Ok(engine::count(problem, &options)?.count())
}

#[test]
fn facts_come_back_from_a_journal_unchanged_or_are_refused() {
    let roots = (2..102).map(|number| f64::from(number).sqrt() / 7.0);
    assert_eq!(resumed_count(&Choices(roots.map(Awkward::Float).collect())).unwrap(), 100);
    assert_eq!(resumed_count(&Choices([1, u128::MAX].map(Awkward::Wide).into())).unwrap(), 2);
    let keyed = Awkward::Keyed(BTreeMap::from([((1, 2), 3)]));
    let error = resumed_count(&Choices(vec![keyed])).unwrap_err();
    assert!(error.to_string().contains("JSON cannot hold"), "{error}");
}

#[test]
fn a_panic_stops_the_other_threads() {
    let (begun, options) = (AtomicUsize::new(0), settings(Strategy::Fast, 2, Some(0)).engine);
    let faulty = Toy::new(|facts, cx| {
        if !facts.is_empty() {
            begun.fetch_add(1, Relaxed);
            panic!("on purpose");
        }
        (0..1000).for_each(|part| cx.hand_back(vec![part]));
    });
    assert!(catch_unwind(AssertUnwindSafe(|| engine::count(&faulty, &options))).is_err());
    assert!(begun.load(Relaxed) <= 2);
}

/// Each run takes one of a line of solutions. The facts that lead on are many, so that the journal
/// soon outgrows its slack. All but the last interrupt themselves, and may give a slow rewrite up.
#[test]
fn a_journal_that_has_grown_is_rewritten_and_loses_nothing() {
    const LENGTH: u32 = 40;
    const FACTS_PER_STEP: usize = 750;
    let interrupt = Arc::new(AtomicBool::new(false));
    let mut relay = Toy::new(|facts, cx| {
        let step = (facts.len() / FACTS_PER_STEP) as u32;
        cx.enter();
        cx.found(|| step);
        if step + 1 < LENGTH {
            cx.hand_back(vec![u32::MAX; FACTS_PER_STEP]);
            // The first split only looks, with solutions not being stored.
            interrupt.store(!cx.is_counting(), Relaxed);
        }
    });
    relay.tuning.split_depth = 0;
    let (folder, mut options) = (tempfile::tempdir().unwrap(), Options::default());
    let journal = folder.path().join("journal");
    (options.journal, options.interrupt) = (Some(journal.clone()), Some(interrupt.clone()));
    let mut sizes = Vec::new();
    for found in (1..=LENGTH).chain([LENGTH]) {
        interrupt.store(false, Relaxed);
        let outcome = engine::solve(&relay, None, &options).unwrap();
        assert_eq!(outcome.is_exhaustive(), found == LENGTH);
        assert!(outcome.solutions.into_iter().eq(0..found));
        sizes.push(journal.metadata().unwrap().len());
    }
    assert!(!sizes.is_sorted(), "it never shrank: {sizes:?}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

/// Each of 64 parts adds up ten powers of two.
#[test]
fn a_subproblem_may_use_the_threads_and_count_past_128_bits() {
    let (folder, all) = (tempfile::tempdir().unwrap(), (BigUint::from(1u8) << 640u32) - 1u8);
    for threads in [1, 3] {
        let workers = parking_lot::Mutex::new(HashSet::new());
        let mut powers = Toy::new(|facts, cx| {
            let [part] = *facts else { return (0..64).for_each(|part| cx.hand_back(vec![part])) };
            let power = |exponent: u32| {
                workers.lock().insert(std::thread::current().id());
                BigUint::from(1u8) << (10 * part + exponent)
            };
            match cx.workers().map((0..10).collect(), power) {
                Some(powers) => cx.add_large_count(&powers.into_iter().sum()),
                None => cx.hand_back(Vec::new()),
            }
        })
        .data_parallel(1);
        powers.groups = vec!["all".to_owned(), "none".to_owned()];
        let mut options = settings(Strategy::Fast, threads, None).engine;
        let journal = options.journal.insert(folder.path().join(threads.to_string())).clone();
        let outcome = engine::count(&powers, &options).unwrap();
        assert_eq!(*outcome.count(), all);
        assert!(outcome.is_exhaustive() && outcome.groups.len() == 2);
        assert!(workers.lock().len() <= threads && outcome.threads == threads);
        assert_eq!(*engine::merge(&powers, &[journal]).unwrap().into_outcome().count(), all);
    }
}

/// Ways to climb 12 stairs by ones and twos. If it slips, it replays its facts one stair short.
fn stairs(slips: bool) -> Toy<'static> {
    Toy::new(move |strides, cx| {
        let slip = u32::from(slips && strides.len() > 4);
        cx.depth_first(12u32.saturating_sub(strides.iter().sum::<u32>() + slip), |&left, visit| {
            if left == 0 {
                visit.solution(|_| 0);
            }
            (1..=left.min(2)).for_each(|stride| visit.child(stride, left - stride));
        });
    })
}

#[test]
fn the_self_check_catches_a_wrong_replay() {
    assert_eq!(engine::self_check(&stairs(false), &Options::default()).unwrap(), 233);
    let error = engine::self_check(&stairs(true), &Options::default()).unwrap_err().to_string();
    assert!(error.contains("233 in one piece") && error.contains("split depth 7"), "{error}");
}
