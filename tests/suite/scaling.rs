//! Scaling experiments. No test here depends on how long anything takes.

use std::cell::RefCell;
use std::num::NonZeroUsize;

use knightsweep::engine::scale::{self, Contender, Experiment, ScaleError, Scaling};
use knightsweep::engine::{BigUint, Budget, Options};
use serde_json::{Value, json};

use crate::commands::run;
use crate::support::text;
use crate::toy::Toy;

/// All strings of this many bits.
fn strings(length: usize) -> Toy<'static> {
    Toy::new(move |bits, cx| {
        cx.depth_first(length - bits.len(), |&left, visit| match left {
            0 => visit.solution(|_| 0),
            _ => (0..2).for_each(|bit| visit.child(bit, left - 1)),
        });
    })
}

/// One subproblem that shares out its own work, and finds 2²⁰⁰ plus this many solutions.
fn bulk(extra: u8) -> Toy<'static> {
    let toy = Toy::new(move |_, cx| {
        let halves = cx.workers().map(vec![199; 2], |power| BigUint::from(2u8).pow(power));
        cx.add_large_count(&(halves.unwrap().into_iter().sum::<BigUint>() + extra));
    });
    toy.data_parallel(0)
}

fn experiment(threads: &[usize], runs: usize) -> Experiment {
    let mut experiment = Experiment::default();
    experiment.threads = threads.iter().copied().filter_map(NonZeroUsize::new).collect();
    experiment.runs = NonZeroUsize::new(runs).unwrap();
    experiment
}

fn measure(contenders: &[Contender], experiment: &Experiment) -> Result<Scaling, ScaleError> {
    scale::measure(contenders, experiment, &Options::default(), |_, _| ())
}

#[test]
fn every_run_is_set_against_the_best_and_accounts_for_all_its_time() {
    let mut experiment = experiment(&[2], 4);
    experiment.split_depths = vec![6, 0, 6];
    experiment.node_budgets = vec![Budget::Off, Budget::Nodes(50), Budget::Off];
    let scaling = measure(&[Contender::new("bits", || strings(11))], &experiment).unwrap();
    assert_eq!((scaling.runs.len(), scaling.projected.len()), (8, 16));
    let baseline = scaling.baseline().unwrap();
    for run in &scaling.runs {
        assert_eq!(run.count, 2048);
        assert_eq!((run.nodes, run.samples.len()), (4095, 4));
        assert!((run.absolute_speedup * run.seconds / baseline.seconds - 1.0).abs() < 1e-9);
        assert!(run.threads > 1 || run.absolute_speedup <= 1.0);
        assert!((run.speedup_low.unwrap()..=run.speedup_high.unwrap()).contains(&run.speedup));
        let shares = serde_json::to_value(run.breakdown).unwrap();
        let total: f64 = shares.as_object().unwrap().values().filter_map(Value::as_f64).sum();
        assert!((total - 1.0).abs() < 1e-9, "{shares}");
    }
    // Never split, the search is one subproblem, and one of two workers can only wait.
    let whole = &scaling.runs[1];
    assert_eq!((whole.split_depth, whole.node_budget, whole.threads), (0, Budget::Off, 2));
    assert!(whole.breakdown.unwrap().longest_subproblem > 0.0);
    assert!((whole.projected_efficiency - 0.5).abs() < 1e-9);
    assert_eq!(scaling.runs[2].skew.subproblems, 64);
}

#[test]
fn contenders_take_turns_and_are_built_anew_for_each_run() {
    let order = RefCell::new(String::new());
    let contenders = ["a", "b"].map(|name| {
        let order = &order;
        Contender::new(name, move || {
            order.borrow_mut().push_str(name);
            strings(2)
        })
    });
    measure(&contenders, &experiment(&[], 3)).unwrap();
    assert_eq!(*order.borrow(), ["ab", "ab", "ba", "ab"].concat());
}

#[test]
fn threads_that_are_not_started_are_not_reported() {
    let most = (4 * scale::Machine::this().cores).max(32);
    let contenders = [Contender::new("bits", || strings(8))];
    let scaling = measure(&contenders, &experiment(&[90_000, 100_000], 1)).unwrap();
    assert_eq!(scaling.runs.iter().map(|run| run.threads).collect::<Vec<_>>(), [1, most]);
    assert!(scaling.warnings.iter().any(|said| said.starts_with("100000 threads were asked for")));
    assert_eq!(scaling.runs[1].speedup_low, None);
}

#[test]
fn a_problem_that_is_data_parallel_is_timed_but_not_simulated() {
    let scaling = measure(&[Contender::new("bulk", || bulk(0))], &experiment(&[2], 2)).unwrap();
    assert!(scaling.projected.is_empty());
    assert!(
        scaling.runs.iter().all(|it| it.breakdown.is_none() && it.projected_efficiency.is_nan())
    );
    let count = format!("\"count\":{},", BigUint::from(2u8).pow(200));
    assert!(serde_json::to_string(&scaling).unwrap().contains(&count));
}

#[test]
fn counts_that_differ_end_the_experiment_however_large_they_are() {
    let contenders = [0, 1].map(|extra| Contender::new("bulk", move || bulk(extra)));
    assert!(matches!(measure(&contenders, &experiment(&[], 1)), Err(ScaleError::Disagreement(..))));
}

const COMPARISON: &str = "scale --kind numbrix --board 4x4 --strategy fast,reference \
                          --node-budget 100,off,auto --split-depth 2 -j 2 --runs 2";

#[test]
fn json_names_each_combination_and_how_to_run_it_again() {
    let (status, said) = run(&format!("{COMPARISON} --json"), "");
    let report: Value = serde_json::from_str(said.lines().next().unwrap()).unwrap();
    let runs = report["runs"].as_array().unwrap();
    let named = |run: &Value| json!([run["strategy"], run["node_budget"], run["threads"]]);
    assert_eq!((status, runs.len()), (0, 12));
    assert_eq!(
        [0, 3, 11].map(|at| named(&runs[at])),
        [json!(["fast", 100, 1]), json!(["fast", "off", 2]), json!(["reference", "auto", 2])]
    );
    let seconds = |run: &&Value| (run["seconds"].as_f64().unwrap() * 1e12) as u64;
    assert_eq!(named(&report["fastest"]), named(runs.iter().min_by_key(seconds).unwrap()));
    assert_eq!(
        shlex::split(report["command"].as_str().unwrap()),
        shlex::split(&format!("knightsweep {COMPARISON} --json"))
    );
    assert!(report["machine"]["cores"].as_u64() >= Some(1));
}

#[test]
fn the_table_and_the_plot_carry_the_command() {
    let (_, said) = run(&format!("{COMPARISON} --csv -"), "");
    let lines: Vec<_> = said.lines().collect();
    assert!(lines[0].starts_with("puzzle,strategy,node_budget,threads,split_depth,run,seconds,"));
    assert!(lines[24].starts_with("numbrix 4x4,reference,auto,2,2,2,"), "{said}");
    assert!(lines[24].ends_with("--csv -\""));

    let (_, said) = run(&format!("{COMPARISON} --plot -"), "");
    let plot = roxmltree::Document::parse(said.split_inclusive("</svg>").next().unwrap()).unwrap();
    let words: String = plot.descendants().filter_map(|node| node.text()).collect();
    for expected in ["Fastest: ", "reference, depth 2, budget off", "knightsweep scale --kind"] {
        assert!(words.contains(expected), "{expected}");
    }
}

#[test]
fn the_frontier_is_timed_alone_or_refused() {
    let command = "scale --method frontier -j 2 --runs 1 --plot p.svg";
    let (status, said) = run(&format!("{command} --kind numbrix --board 4x4"), "");
    assert!(status == 0 && said.contains("552 solutions") && said.contains("Fastest: frontier"));
    assert!(!said.contains("simulation") && !said.contains("idle"), "{said}");
    for (rest, cause) in [
        ("--example knight-moves-7", "only for tours"),
        ("--kind numbrix --board 4x4 --split-depth 1,2", "no strategies, split depths"),
    ] {
        let (status, said) = run(&format!("{command} {rest}"), "");
        assert!(status == 2 && said.contains(cause), "{said}");
    }
}

#[test]
fn each_size_gets_an_experiment_and_a_stopped_one_loses_no_other() {
    let command = "scale --kind numbrix --board 3x3..5x5 -j 2 --runs 1 --json --plot p.svg";
    let (status, said) = run(command, "");
    let results = said.lines().map_while(|line| serde_json::from_str::<Value>(line).ok());
    let counts: Vec<_> = results.map(|result| result["runs"][0]["count"].clone()).collect();
    assert_eq!((status, json!(counts)), (0, json!([40, 552, 8648])));

    let command = "scale configs/knight-moves-7.toml - --method frontier --runs 1";
    let (status, said) = run(command, r#"{"kind": "numbrix", "rows": [[0, 0], [0, 0]]}"#);
    assert!(
        status == 2 && said.contains("8 solutions") && said.contains("only for tours"),
        "{said}"
    );
}

/// A released result, with another name, size and times on one and two threads.
fn saved(puzzle: &str, cpu: &str, nodes: u64, seconds: [f64; 2]) -> String {
    let released = text("tests/fixtures/format-1/scale.jsonl");
    let mut result: Value = serde_json::from_str(released.lines().next().unwrap()).unwrap();
    result["puzzle"] = puzzle.into();
    result["machine"]["cpu"] = cpu.into();
    for (run, seconds) in result["runs"].as_array_mut().unwrap().iter_mut().zip(seconds) {
        run["nodes"] = nodes.into();
        run["seconds"] = seconds.into();
    }
    format!("{result}\n")
}

fn plotted(results: &str) -> Vec<String> {
    let (_, said) = run("scale --from - --plot -", results);
    let plot = roxmltree::Document::parse(said.split_inclusive("</svg>").next().unwrap()).unwrap();
    let texts = plot.descendants().filter(|node| node.is_text());
    texts.map(|node| node.text().unwrap().trim().to_owned()).collect()
}

#[test]
fn released_results_open_whole() {
    for line in text("tests/fixtures/format-1/scale.jsonl").lines() {
        let (status, said) = run("scale --from - --json", &format!("\u{feff}{line}\r\n"));
        assert_eq!((status, said.lines().next()), (0, Some(line)));
    }
}

#[test]
fn weak_scaling_pairs_threads_with_work_and_compares_speeds() {
    let results = [
        saved("huge", "one", 9000, [9.0, 5.0]),
        saved("too short", "one", 10, [0.01, 0.01]),
        saved("base", "one", 1000, [1.0, 0.6]),
        saved("triple", "one", 3000, [3.0, 2.0]),
    ];
    let (_, said) = run("scale --from - --json", &results.concat());
    let weak = said.lines().take(4).map(|line| {
        let run = &serde_json::from_str::<Value>(line).unwrap()["weak_scaling"][0];
        json!([run["threads"], run["work_per_thread"], run["efficiency"]])
    });
    let none = json!([null, null, null]);
    assert_eq!(json!(Vec::from_iter(weak)), json!([none, none, [1, 1.0, 1.0], [2, 1.5, 0.75]]));
}

#[test]
fn machines_are_told_apart_and_their_names_stay_text() {
    let results =
        saved("<a>", "=1+1", 9, [2.0, 1.0]) + &saved("<a>", "</text> & co", 9, [4.0, 2.0]);
    let texts = plotted(&results);
    for start in ["<a>", "A: =1+1, 2 cores", "B: </text> & co, 2 cores"] {
        assert!(texts.iter().any(|text| text.starts_with(start)), "{start}: {texts:?}");
    }
    assert_eq!(texts.iter().filter(|text| text.starts_with("Speed-up")).count(), 1);
    assert!(run("scale --from - --csv -", &results).1.contains(",'=1+1,"));
}

#[test]
fn what_is_no_result_is_refused() {
    let sound = saved("a", "b", 9, [2.0, 1.0]);
    for (flags, input, cause) in [
        ("", "", "the file is empty"),
        ("", &format!("{sound}{}", text("tests/fixtures/format-1/report.json")), "at line 2"),
        ("", &saved("a", "b", 9, [0.0, 1.0]), "result 1"),
        ("--runs 5", "", "cannot be used with"),
        ("--erase 5", "", "cannot be used with"),
    ] {
        let (status, said) = run(&format!("scale --from - {flags}"), input);
        assert!(status == 2 && said.contains(cause), "{said}");
    }
}
