//! A scaling experiment as a table for each setting.

use std::io::{self, Write};

use super::summary::{CAUSES, by_setting, projections, shares, verdict};
use crate::cli::output::figures::{duration, rounded, table};
use crate::puzzle::Puzzle;
use crate::render::words::{counted, grouped, printable};
use crate::scale::{Run, Scaling};

pub(super) fn text(out: &mut impl Write, puzzle: &Puzzle, scaling: &Scaling) -> io::Result<()> {
    let solutions = counted(&scaling.runs[0].count, "solution");
    writeln!(out, "{}: {solutions}\n{}", printable(&puzzle.name), scaling.machine)?;
    for runs in by_setting(scaling) {
        let first = &runs[0];
        let subproblems = counted(first.skew.subproblems, "subproblem");
        writeln!(out, "\n{}: {} nodes in {subproblems}", first.setting(), grouped(first.nodes))?;
        write!(out, "{}", timings(runs))?;
        if first.breakdown.is_some() {
            write!(out, "{}{}", breakdowns(runs), simulation(scaling, first))?;
        }
    }
    writeln!(out, "\n{}", verdict(scaling).join("\n"))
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
fn simulation(scaling: &Scaling, first: &Run) -> String {
    let measured = scaling.runs.iter().filter(|run| run.setting() == first.setting());
    let mut projected: Vec<_> = projections(scaling, first)
        .map(|projection| (projection.threads, projection.efficiency))
        .chain(measured.skip(1).map(|run| (run.threads, run.projected_efficiency)))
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
