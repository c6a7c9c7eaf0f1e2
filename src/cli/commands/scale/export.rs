//! A scaling experiment for other programs, as CSV or JSON.

use std::io;

use serde::Serialize;

use crate::cli::output::csv_table::text_cell;
use crate::cli::output::provenance::Provenance;
use crate::puzzle::Puzzle;
use crate::scale::{Machine, Run, Scaling, Setting};

const COLUMNS: &str = "puzzle strategy node_budget threads split_depth run seconds nodes count \
                       cpu cores os arch version cpu_seconds command";

pub(super) fn csv(
    puzzle: &Puzzle,
    scaling: &Scaling,
    provenance: &Provenance,
) -> io::Result<Vec<u8>> {
    let name = text_cell(&puzzle.name);
    let Machine { cpu, cores, os, arch, .. } = &scaling.machine;

    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(COLUMNS.split(' '))?;
    for run in &scaling.runs {
        for ((seconds, cpu_seconds), number) in run.samples.iter().zip(&run.cpu_samples).zip(1..) {
            table.serialize((
                (&name, run.strategy, run.node_budget, run.threads, run.split_depth),
                (number, seconds, run.nodes, run.count.to_string()),
                (cpu, cores, os, arch, provenance.version, cpu_seconds, &provenance.command),
            ))?;
        }
    }
    table.into_inner().map_err(csv::IntoInnerError::into_error)
}

pub(super) fn json<'a>(scaling: &'a Scaling, provenance: &'a Provenance) -> impl Serialize {
    #[derive(Serialize)]
    struct Export<'a> {
        #[serde(flatten)]
        scaling: &'a Scaling,
        #[serde(flatten)]
        provenance: &'a Provenance,
        fastest: Option<Choice>,
        baseline: Option<Choice>,
    }
    #[derive(Serialize)]
    struct Choice {
        threads: usize,
        #[serde(flatten)]
        setting: Setting,
    }
    let choice = |run: &Run| Choice { threads: run.threads, setting: run.setting() };
    let fastest = scaling.fastest().map(choice);
    let baseline = scaling.baseline().map(choice);
    Export { scaling, provenance, fastest, baseline }
}
