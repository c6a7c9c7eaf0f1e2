//! Scaling experiments as text: a table for each setting, and tables that compare experiments.

use std::collections::BTreeSet;
use std::io::{self, Write};

use super::comparison::{Comparison, Entry};
use super::measured::Measured;
use super::summary::{CAUSES, shares, verdict};
use super::weak::{WeakRun, weak_scaling};
use crate::cli::output::figures::{duration, rounded, table};
use crate::render::words::{counted, grouped, printable};
use crate::scale::Run;

/// Several experiments end with a comparison. If they were saved, that is all.
pub(super) fn text(out: &mut impl Write, comparison: &Comparison) -> io::Result<()> {
    if let [only] = comparison.results {
        return experiment(out, only);
    }
    for result in comparison.results.iter().filter(|result| result.file.is_empty()) {
        experiment(out, result)?;
        writeln!(out)?;
    }
    writeln!(out, "{}\n", comparison.key().join("\n"))?;
    write!(out, "Median time, and efficiency:\n{}", side_by_side(comparison))?;
    for series in &comparison.series {
        if let runs @ [_, ..] = &weak_scaling(series)[..] {
            write!(out, "\nWeak scaling of {}:\n{}", comparison.label(series), weak(runs))?;
        }
    }
    Ok(())
}

fn experiment(out: &mut impl Write, result: &Measured) -> io::Result<()> {
    let solutions = counted(&result.scaling.runs[0].count, "solution");
    writeln!(out, "{}: {solutions}\n{}", printable(&result.puzzle), result.origin())?;
    for runs in result.by_setting() {
        let first = &runs[0];
        let setting = printable(&first.setting().to_string());
        let subproblems = counted(first.skew.subproblems, "subproblem");
        writeln!(out, "\n{setting}: {} nodes in {subproblems}", grouped(first.nodes))?;
        write!(out, "{}", timings(runs))?;
        if first.breakdown.is_some() {
            write!(out, "{}{}", breakdowns(runs), simulation(Entry { result, runs }))?;
        }
    }
    writeln!(out, "\n{}", verdict(&result.scaling).join("\n"))
}

/// A row for each puzzle and series, and a column for each thread count.
fn side_by_side(comparison: &Comparison) -> String {
    let runs = comparison.results.iter().flat_map(|result| &result.scaling.runs);
    let counts: BTreeSet<_> = runs.map(|run| run.threads).collect();
    let mut rows = Vec::new();
    for (puzzle, name) in comparison.puzzles.iter().enumerate() {
        for series in &comparison.series {
            let Some(Entry { runs, .. }) = series.entries.get(&puzzle) else { continue };
            let cell = |&threads| match runs.iter().find(|run| run.threads == threads) {
                Some(run) if threads == 1 => duration(run.seconds),
                Some(run) => format!("{} {:>4}", duration(run.seconds), percent(run.efficiency)),
                None => "-".to_owned(),
            };
            let names = [name.clone(), comparison.label(series), rounded(runs[0].nodes as f64)];
            rows.push(names.into_iter().chain(counts.iter().map(cell)).collect());
        }
    }
    let columns: Vec<_> = counts.iter().map(|threads| counted(threads, "thread")).collect();
    let heads =
        ["puzzle", "setting", "nodes"].into_iter().chain(columns.iter().map(String::as_str));
    table(&Vec::from_iter(heads), &rows)
}

fn weak(runs: &[WeakRun]) -> String {
    let row = |WeakRun { result, run, work_per_thread, efficiency }: &WeakRun| {
        vec![
            run.threads.to_string(),
            printable(&result.puzzle),
            ratio(*work_per_thread),
            rounded(run.nodes_per_second / run.threads as f64),
            percent(*efficiency),
        ]
    };
    let heads = ["threads", "puzzle", "work per thread", "nodes/s per thread", "efficiency"];
    table(&heads, &runs.iter().map(row).collect::<Vec<_>>())
}

fn timings(runs: &[Run]) -> String {
    let heads = [
        "threads",
        "median",
        "spread",
        "CPU",
        "nodes/s",
        "vs best",
        "speed-up",
        "95% CI",
        "efficiency",
        "Karp-Flatt",
    ];
    let row = |run: &Run| {
        let interval = run.speedup_low.zip(run.speedup_high).filter(|_| run.threads > 1);
        vec![
            run.threads.to_string(),
            duration(run.seconds),
            percent(run.spread),
            duration(run.cpu_seconds),
            rounded(run.nodes_per_second),
            ratio(run.absolute_speedup),
            ratio(run.speedup),
            interval.map_or("-".to_owned(), |(low, high)| format!("{low:.2}-{high:.2}")),
            percent(run.efficiency),
            run.karp_flatt.map_or("-".to_owned(), |fraction| format!("{fraction:.3}")),
        ]
    };
    table(&heads, &runs.iter().map(row).collect::<Vec<_>>())
}

fn breakdowns(runs: &[Run]) -> String {
    let row = |run: &Run| {
        let shares = shares(run.breakdown?).map(percent);
        Some([&[run.threads.to_string()], &shares[..]].concat())
    };
    table(&[&["time on"], &CAUSES[..]].concat(), &runs.iter().filter_map(row).collect::<Vec<_>>())
}

/// What follows from the task times of the one-thread run.
fn simulation(entry: Entry) -> String {
    let first = &entry.runs[0];
    let mut projected: Vec<_> = entry
        .projections()
        .map(|projection| (projection.threads, projection.efficiency))
        .chain(entry.runs[1..].iter().map(|run| (run.threads, run.projected_efficiency)))
        .collect();
    projected.sort_by_key(|&(threads, _)| threads);
    projected.dedup_by_key(|&mut (threads, _)| threads);
    let projected: Vec<_> = projected
        .iter()
        .map(|&(threads, share)| format!("{} on {threads}", percent(share)))
        .collect();
    format!(
        "  Skew: the longest subproblem takes {}, {:.1} times the mean, {:.2}% of the work\n  \
         Efficiency by simulation, not measured: {} threads\n",
        duration(first.skew.largest_seconds),
        first.skew.largest_over_mean,
        100.0 * first.skew.largest_share,
        projected.join(", ")
    )
}

fn percent(share: f64) -> String {
    // As an integer, so that there is no -0.
    format!("{}%", (100.0 * share).round() as i64)
}

/// One strategy can be a thousand times slower than another.
fn ratio(ratio: f64) -> String {
    if ratio < 0.01 { format!("{ratio:.1e}") } else { format!("{ratio:.2}") }
}
