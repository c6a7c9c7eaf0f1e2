//! Scaling experiments for other programs, as CSV or JSON.

use std::io;

use serde::Serialize;

use super::comparison::Comparison;
use super::measured::Measured;
use super::weak::{WeakRun, weak_scaling};
use crate::Report;
use crate::cli::output::csv_table::text_cell;
use crate::cli::output::provenance::Provenance;
use crate::cli::output::{self, Writer};
use crate::scale::{Machine, Run, Scaling, Setting};

const COLUMNS: &str = "puzzle strategy node_budget threads split_depth run seconds nodes count \
                       cpu cores os arch version cpu_seconds command";

/// A row for each timed run.
pub(super) fn csv(results: &[Measured]) -> io::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(COLUMNS.split(' '))?;
    for Measured { puzzle, scaling, provenance, .. } in results {
        let Machine { cpu, cores, os, arch, .. } = &scaling.machine;
        // A saved result may have any text in these.
        let [puzzle, cpu, os, arch, version, command] =
            [puzzle, cpu, os, arch, &provenance.version, &provenance.command]
                .map(|it| text_cell(it));
        for run in &scaling.runs {
            for ((seconds, cpu_seconds), number) in
                run.samples.iter().zip(&run.cpu_samples).zip(1..)
            {
                table.serialize((
                    (
                        &puzzle,
                        text_cell(&run.strategy),
                        run.node_budget,
                        run.threads,
                        run.split_depth,
                    ),
                    (number, seconds, run.nodes, run.count.to_string()),
                    (&cpu, cores, &os, &arch, &version, cpu_seconds, &command),
                ))?;
            }
        }
    }
    table.into_inner().map_err(csv::IntoInnerError::into_error)
}

/// One experiment. This is a stored format, which [`Measured::read`] reads back.
#[derive(Serialize)]
struct Line<'a> {
    format: u32,
    puzzle: &'a str,
    kind: &'a str,
    #[serde(flatten)]
    scaling: &'a Scaling,
    #[serde(flatten)]
    provenance: &'a Provenance,
    fastest: Option<Combination>,
    baseline: Option<Combination>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    weak_scaling: Vec<WeakCombination>,
}

#[derive(Serialize)]
struct Combination {
    threads: usize,
    #[serde(flatten)]
    setting: Setting,
}

#[derive(Serialize)]
struct WeakCombination {
    #[serde(flatten)]
    combination: Combination,
    work_per_thread: f64,
    efficiency: f64,
}

/// A line for each experiment.
pub(super) fn json(out: &mut Writer, comparison: &Comparison) -> io::Result<()> {
    let combination = |run: &Run| Combination { threads: run.threads, setting: run.setting() };
    let weak_combination = |&WeakRun { run, work_per_thread, efficiency, .. }: &WeakRun| {
        WeakCombination { combination: combination(run), work_per_thread, efficiency }
    };
    let weak: Vec<_> = comparison.series.iter().flat_map(weak_scaling).collect();
    comparison.results.iter().try_for_each(|result| {
        let own = weak.iter().filter(|it| std::ptr::eq(it.result, result));
        let Measured { puzzle, kind, scaling, provenance, .. } = result;
        let line = Line {
            format: Report::FORMAT,
            puzzle,
            kind,
            scaling,
            provenance,
            fastest: scaling.fastest().map(combination),
            baseline: scaling.baseline().map(combination),
            weak_scaling: own.map(weak_combination).collect(),
        };
        output::json_line(out, &line)
    })
}
