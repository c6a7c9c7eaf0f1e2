//! Chooses the panels of a plot, and their curves. A panel that would repeat another is left out.

use std::collections::BTreeSet;

use super::chart::{Across, Curve, Panel, Pen, Point, Quantity};
use crate::cli::commands::scale::comparison::{Comparison, Entry, Series};
use crate::cli::commands::scale::weak::weak_scaling;
use crate::render::words::counted;
use crate::scale::Run;

/// The simulated thread count that is followed across sizes.
const PROJECTED_THREADS: usize = 64;

/// Panels side by side, under one legend.
pub(super) struct Row {
    pub legend: Vec<(Pen, String)>,
    pub panels: Vec<Panel>,
}

pub(super) fn rows(comparison: &Comparison) -> Vec<Row> {
    let sizes = (comparison.puzzles.len() > 1).then(|| by_size(comparison));
    let mut rows: Vec<_> = sizes.into_iter().chain([by_threads(comparison)]).collect();
    rows.iter_mut().for_each(|row| row.panels.retain(Panel::has_points));
    rows.retain(|row| !row.panels.is_empty());
    rows
}

/// Time and efficiency over the puzzles, with a curve for each series and thread count.
fn by_size(comparison: &Comparison) -> Row {
    let mut legend = Vec::new();
    let mut times = Vec::new();
    let mut efficiencies = Vec::new();
    for series in &comparison.series {
        let mut pen = |threads, is_projected| {
            let pen = Pen { index: legend.len(), is_projected };
            let label = format!("{}, {}", comparison.label(series), counted(threads, "thread"));
            legend.push((pen, if is_projected { label + ", simulated" } else { label }));
            pen
        };
        for threads in thread_counts(series, comparison.series.len() > 1) {
            let pen = pen(threads, false);
            let points = |point: fn(f64, &Run) -> Point| {
                let at = |(&puzzle, entry): (&usize, &Entry)| {
                    Some(point(
                        puzzle as f64,
                        entry.runs.iter().find(|run| run.threads == threads)?,
                    ))
                };
                series.entries.iter().filter_map(at).collect()
            };
            times.push((pen, points(time)));
            efficiencies.extend((threads > 1).then(|| (pen, points(efficiency))));
        }
        let projected = |(&puzzle, entry): (&usize, &Entry)| {
            let projection = entry.projections().find(|it| it.threads == PROJECTED_THREADS)?;
            Some(Point::exact(puzzle as f64, projection.efficiency))
        };
        let points: Vec<_> = series.entries.iter().filter_map(projected).collect();
        if !points.is_empty() {
            efficiencies.push((pen(PROJECTED_THREADS, true), points));
        }
    }
    let panel = |caption: &str, quantity, curves| Panel {
        caption: caption.to_owned(),
        across: Across::Puzzles(comparison.puzzles.clone()),
        quantity,
        curves,
    };
    let panels = vec![
        panel("Time by size", Quantity::Time, times),
        panel("Efficiency by size", Quantity::Efficiency, efficiencies),
    ];
    Row { legend, panels }
}

/// Where many curves would crowd a panel, only the fewest and the most threads are drawn.
fn thread_counts(series: &Series, is_crowded: bool) -> BTreeSet<usize> {
    let runs = series.entries.values().flat_map(|entry| entry.runs);
    let counts = runs.map(|run| run.threads);
    if is_crowded { counts.max().into_iter().chain([1]).collect() } else { counts.collect() }
}

/// The largest puzzle over the thread counts, and weak scaling, with a curve for each series.
fn by_threads(comparison: &Comparison) -> Row {
    let largest = comparison.puzzles.len() - 1;
    let pens = || {
        let pen = |index| Pen { index, is_projected: false };
        (0..).map(pen).zip(&comparison.series)
    };
    let entries = || pens().filter_map(|(pen, series)| Some((pen, series.entries.get(&largest)?)));
    let measured = |point: fn(f64, &Run) -> Point| -> Vec<Curve> {
        let points = |runs: &[Run]| runs.iter().map(|run| point(run.threads as f64, run)).collect();
        entries().map(|(pen, entry)| (pen, points(entry.runs))).collect()
    };
    let panel = |caption: &str, quantity, curves| Panel {
        caption: caption.to_owned(),
        across: Across::Threads,
        quantity,
        curves,
    };
    let has_sizes = largest > 0;
    let has_settings = comparison.results.iter().any(|result| result.by_setting().count() > 1);
    let has_projections = entries().any(|(_, entry)| entry.projections().next().is_some());
    let max_counts = entries().map(|(_, entry)| entry.runs.len()).max().unwrap_or(0);

    let mut panels = Vec::new();
    if !has_sizes {
        panels.push(panel("Time", Quantity::Time, measured(time)));
    }
    // Beside the efficiency by size and the projection, which has the measured runs too, the
    // speed-up would add nothing.
    if max_counts > 1 && (!has_sizes || (max_counts > 2 && !has_projections)) {
        let caption = match (has_sizes, has_settings) {
            (true, _) => "Speed-up, largest puzzle",
            (false, true) => "Speed-up of each setting",
            (false, false) => "Speed-up",
        };
        panels.push(panel(caption, Quantity::Speedup, measured(speedup)));
    }
    if has_projections {
        let projected = entries().map(|(pen, entry)| {
            let points =
                entry.projections().map(|it| Point::exact(it.threads as f64, it.absolute_speedup));
            (Pen { is_projected: true, ..pen }, points.collect())
        });
        let caption = match (has_sizes, has_settings) {
            (true, _) => "Projected, largest puzzle",
            (false, true) => "Projected, against the best",
            (false, false) => "Projected speed-up",
        };
        let curves = projected.chain(measured(absolute_speedup)).collect();
        panels.push(panel(caption, Quantity::Speedup, curves));
    }
    let weak = pens().map(|(pen, series)| {
        let runs = weak_scaling(series).into_iter();
        (pen, runs.map(|it| Point::exact(it.run.threads as f64, it.efficiency)).collect())
    });
    panels.push(panel("Weak scaling", Quantity::Efficiency, weak.collect()));
    Row { legend: pens().map(|(pen, series)| (pen, comparison.label(series))).collect(), panels }
}

fn time(x: f64, run: &Run) -> Point {
    Point { x, value: run.seconds, interval: run.seconds_low.zip(run.seconds_high) }
}

fn speedup(x: f64, run: &Run) -> Point {
    Point { x, value: run.speedup, interval: run.speedup_low.zip(run.speedup_high) }
}

fn absolute_speedup(x: f64, run: &Run) -> Point {
    let interval = run.absolute_speedup_low.zip(run.absolute_speedup_high);
    Point { x, value: run.absolute_speedup, interval }
}

fn efficiency(x: f64, run: &Run) -> Point {
    let each = |speedup: Option<f64>| speedup.map(|it| it / run.threads as f64);
    Point { x, value: run.efficiency, interval: each(run.speedup_low).zip(each(run.speedup_high)) }
}
