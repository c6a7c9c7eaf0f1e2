//! The engine's rarer paths, on made-up problems that reach them quickly.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use knightsweep::Strategy;
use knightsweep::engine::{self, BigUint, Context, Options, Problem, Stopped, Tuning, Verdict};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::support::settings;

/// Four parts, each with this many solutions.
struct Quarters([u128; 4]);

impl Problem for Quarters {
    type Fact = usize;
    type Solution = ();

    fn identity(&self) -> String {
        "quarters".to_owned()
    }

    fn run(&self, facts: &[usize], cx: &mut Context<usize, ()>) {
        cx.enter();
        match *facts {
            [part] => cx.add_count(self.0[part]),
            _ => (0..4).for_each(|part| cx.hand_back(vec![part])),
        }
    }
}

#[test]
fn a_count_is_exact_up_to_its_limit_and_never_wraps() {
    let count = |last| {
        let quarters = Quarters([1 << 126, 1 << 126, 1 << 126, last]);
        engine::count(&quarters, &Options::default()).unwrap()
    };
    let largest = count((1 << 126) - 2);
    assert_eq!((largest.count(), largest.is_exhaustive()), (u128::MAX - 1, true));
    for last in [(1 << 126) - 1, 1 << 126, (1 << 126) + 1] {
        let outcome = count(last);
        assert_eq!(
            (outcome.stopped, outcome.verdict()),
            (Some(Stopped::Overflow), Verdict::Multiple)
        );
    }
}

#[test]
fn a_recheck_names_the_units_that_differ() {
    let (folder, mut options) = (tempfile::tempdir().unwrap(), Options::default());
    let journal = folder.path().join("journal");
    options.journal = Some(journal.clone());
    engine::count(&Quarters([1, 2, 3, 4]), &options).unwrap();
    let mut merged = engine::merge(&Quarters([0; 4]), &[journal]).unwrap();
    // The total is the same, so only a comparison unit by unit can tell.
    let recheck = merged.recheck(&Quarters([1, 3, 2, 4]), 100.0, 0, &options).unwrap();
    assert_eq!((recheck.agreed, recheck.differing_units), (2, vec![1, 2]));
    let outcome = merged.into_outcome();
    assert_eq!((outcome.stopped, outcome.verdict()), (Some(Stopped::Disputed), Verdict::Unknown));
}

/// One solution under each of some facts, if it is recognised.
struct Choices<F>(Vec<F>);

impl<F: Clone + PartialEq + Send + Sync + Serialize + DeserializeOwned> Problem for Choices<F> {
    type Fact = F;
    type Solution = ();

    fn identity(&self) -> String {
        "choices".to_owned()
    }

    fn run(&self, facts: &[F], cx: &mut Context<F, ()>) {
        cx.enter();
        match facts {
            [fact] => cx.add_count(self.0.contains(fact).into()),
            _ => self.0.iter().for_each(|fact| cx.hand_back(vec![fact.clone()])),
        }
    }
}

/// The count when the search resumes from a journal with nothing but its header.
fn resumed_count(problem: &impl Problem) -> Result<u128, engine::Error> {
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
    assert_eq!(resumed_count(&Choices(roots.collect())).unwrap(), 100);
    assert_eq!(resumed_count(&Choices(vec![1, u128::MAX])).unwrap(), 2);
    let error = resumed_count(&Choices(vec![BTreeMap::from([((1, 2), 3)])])).unwrap_err();
    assert!(error.to_string().contains("JSON cannot hold"), "{error}");
}

/// A thousand parts, each of which panics. It counts those that were begun.
struct Faulty(AtomicUsize);

impl Problem for Faulty {
    type Fact = usize;
    type Solution = ();

    fn identity(&self) -> String {
        "faulty".to_owned()
    }

    fn run(&self, facts: &[usize], cx: &mut Context<usize, ()>) {
        if !facts.is_empty() {
            self.0.fetch_add(1, Relaxed);
            panic!("on purpose");
        }
        (0..1000).for_each(|part| cx.hand_back(vec![part]));
    }
}

#[test]
fn a_panic_stops_the_other_threads() {
    let (faulty, options) = (Faulty(0.into()), settings(Strategy::Fast, 2, Some(0)).engine);
    assert!(catch_unwind(AssertUnwindSafe(|| engine::count(&faulty, &options))).is_err());
    assert!(faulty.0.into_inner() <= 2);
}

/// A line of solutions, of which each run takes one and interrupts itself. The fact that leads on
/// is bulky, so that the journal soon outgrows its slack.
struct Relay(Arc<AtomicBool>);

impl Relay {
    const LENGTH: usize = 40;
    const FACT_BYTES: usize = 1 << 13;
}

impl Problem for Relay {
    type Fact = String;
    type Solution = usize;

    fn identity(&self) -> String {
        "relay".to_owned()
    }

    fn run(&self, facts: &[String], cx: &mut Context<String, usize>) {
        cx.enter();
        cx.found(|| facts.len());
        if facts.len() + 1 < Self::LENGTH {
            cx.hand_back(vec!["x".repeat(Self::FACT_BYTES)]);
        }
        // The first split only looks, with solutions not being stored.
        self.0.store(!cx.is_counting(), Relaxed);
    }

    fn tuning(&self) -> Tuning {
        let mut tuning = Tuning::default();
        tuning.split_depth = 0;
        tuning
    }
}

#[test]
fn a_journal_that_has_grown_is_rewritten_and_loses_nothing() {
    let (folder, mut options) = (tempfile::tempdir().unwrap(), Options::default());
    let (journal, relay) = (folder.path().join("journal"), Relay(Arc::default()));
    (options.journal, options.interrupt) = (Some(journal.clone()), Some(relay.0.clone()));
    let mut sizes = Vec::new();
    for found in 1..=Relay::LENGTH {
        relay.0.store(false, Relaxed);
        let outcome = engine::solve(&relay, None, &options).unwrap();
        assert_eq!(outcome.is_exhaustive(), found == Relay::LENGTH);
        assert!(outcome.solutions.into_iter().eq(0..found));
        sizes.push(journal.metadata().unwrap().len());
    }
    assert!(!sizes.is_sorted(), "it never shrank: {sizes:?}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

/// Each of its 64 parts adds up powers of two on all the threads, which it notes.
#[derive(Default)]
struct Powers(parking_lot::Mutex<std::collections::HashSet<std::thread::ThreadId>>);

impl Problem for Powers {
    type Fact = u32;
    type Solution = ();

    fn identity(&self) -> String {
        "powers".to_owned()
    }

    fn groups(&self) -> Vec<String> {
        vec!["all".to_owned(), "none".to_owned()]
    }

    fn split(&self, _: &[u32], cx: &mut Context<u32, ()>) {
        (0..64).for_each(|part| cx.hand_back(vec![part]));
    }

    fn run(&self, facts: &[u32], cx: &mut Context<u32, ()>) {
        let power = |exponent: u32| {
            self.0.lock().insert(std::thread::current().id());
            BigUint::from(1u8) << (10 * facts[0] + exponent)
        };
        match cx.workers().map((0..10).collect(), power) {
            Some(powers) => cx.add_large_count(&powers.into_iter().sum()),
            None => cx.hand_back(Vec::new()),
        }
    }

    fn tuning(&self) -> Tuning {
        let mut tuning = Tuning::default();
        (tuning.split_depth, tuning.takes_all_threads, tuning.has_large_counts) = (1, true, true);
        tuning
    }
}

#[test]
fn a_subproblem_may_use_the_threads_and_count_past_128_bits() {
    let (folder, all) = (tempfile::tempdir().unwrap(), (BigUint::from(1u8) << 640u32) - 1u8);
    for threads in [1, 3] {
        let (powers, mut options) =
            (Powers::default(), settings(Strategy::Fast, threads, None).engine);
        let journal = options.journal.insert(folder.path().join(threads.to_string())).clone();
        let outcome = engine::count(&powers, &options).unwrap();
        assert_eq!((outcome.exact_count(), outcome.count()), (&all, u128::MAX));
        assert!(outcome.is_exhaustive() && outcome.groups.len() == 2);
        assert!(powers.0.lock().len() <= threads && outcome.threads == threads);
        assert_eq!(engine::merge(&powers, &[journal]).unwrap().into_outcome().exact_count(), &all);
    }
}

/// Ways to climb 12 stairs by ones and twos. With `true`, it replays its facts one stair short.
struct Stairs(bool);

impl Problem for Stairs {
    type Fact = u32;
    type Solution = ();

    fn identity(&self) -> String {
        "stairs".to_owned()
    }

    fn run(&self, strides: &[u32], cx: &mut Context<u32, ()>) {
        let slip = u32::from(self.0 && strides.len() > 4);
        cx.depth_first(12u32.saturating_sub(strides.iter().sum::<u32>() + slip), |&left, visit| {
            if left == 0 {
                visit.solution(|_| ());
            }
            (1..=left.min(2)).for_each(|stride| visit.child(stride, left - stride));
        });
    }
}

#[test]
fn the_self_check_catches_a_wrong_replay() {
    assert_eq!(engine::self_check(&Stairs(false), &Options::default()).unwrap(), 233u8.into());
    let error = engine::self_check(&Stairs(true), &Options::default()).unwrap_err().to_string();
    assert!(error.contains("233 in one piece") && error.contains("split depth 7"), "{error}");
}
