//! A scaling experiment as a table for each split depth.

use std::io::{self, Write};

use super::{by_depth, projections};
use crate::cli::figures::{duration, rounded, table};
use knightsweep::puzzle::Puzzle;
use knightsweep::render::words::{counted, grouped, printable};
use knightsweep::scale::{Run, Scaling};

pub(super) fn text(out: &mut impl Write, puzzle: &Puzzle, scaling: &Scaling) -> io::Result<()> {
    let percent = |share: f64| format!("{:.0}%", 100.0 * share);
    let row = |run: &Run| {
        vec![
            run.threads.to_string(),
            duration(run.seconds),
            percent(run.spread),
            rounded(run.nodes_per_second),
            format!("{:.2}", run.speedup),
            percent(run.efficiency),
            run.karp_flatt.map_or("-".to_owned(), |fraction| format!("{fraction:.3}")),
            percent(run.projected_efficiency),
        ]
    };
    writeln!(out, "{}: {}", printable(&puzzle.name), counted(scaling.runs[0].count, "solution"))?;
    for runs in by_depth(scaling) {
        let Run { split_depth, nodes, skew, .. } = runs[0];
        writeln!(
            out,
            "\nSplit depth {split_depth}: {} nodes in {} subproblems",
            grouped(nodes),
            grouped(skew.subproblems as u64)
        )?;
        let heads = [
            "threads",
            "median",
            "spread",
            "nodes/s",
            "speed-up",
            "efficiency",
            "Karp-Flatt",
            "projected",
        ];
        write!(out, "{}", table(&heads, &runs.iter().map(row).collect::<Vec<_>>()))?;
        let (largest, ratio, share) =
            (duration(skew.largest_seconds), skew.largest_over_mean, 100.0 * skew.largest_share);
        writeln!(
            out,
            "  Skew: the largest subproblem takes {largest}, {ratio:.1} times the mean, {share:.2}% of the work"
        )?;
        let projected = projections(scaling, split_depth)
            .into_iter()
            .map(|(threads, efficiency)| format!("{} on {threads}", percent(efficiency)));
        writeln!(
            out,
            "  Projected, not measured: {} threads",
            projected.collect::<Vec<_>>().join(", ")
        )?;
    }
    Ok(())
}
