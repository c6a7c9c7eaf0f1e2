//! Every run of a scaling experiment, and the machine, as CSV.

use std::io;

use clap::ValueEnum;

use crate::cli::flags::Method;
use knightsweep::engine::Budget;
use knightsweep::puzzle::Puzzle;
use knightsweep::render::words::printable;
use knightsweep::scale::Scaling;

pub(super) fn csv(puzzle: &Puzzle, method: &Method, scaling: &Scaling) -> io::Result<Vec<u8>> {
    // A spreadsheet would run a name that starts like a formula.
    let name = printable(&puzzle.name);
    let name =
        if name.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{name}") } else { name };
    let strategy = method.strategy.to_possible_value().map(|value| value.get_name().to_owned());
    let budget = match method.node_budget.unwrap_or_default() {
        Budget::Nodes(nodes) => nodes.to_string(),
        Budget::Off => "off".to_owned(),
        _ => "auto".to_owned(),
    };
    let (cpu, cores) = (processor(), knightsweep::engine::Options::default().thread_count());
    let machine =
        (&cpu, cores, std::env::consts::OS, std::env::consts::ARCH, env!("CARGO_PKG_VERSION"));

    let mut table = csv::Writer::from_writer(Vec::new());
    let heads = "puzzle strategy node_budget threads split_depth run seconds nodes count cpu cores os arch version";
    table.write_record(heads.split(' '))?;
    for run in &scaling.runs {
        for (seconds, number) in run.samples.iter().zip(1..) {
            table.serialize((
                &name,
                &strategy,
                &budget,
                run.threads,
                run.split_depth,
                number,
                seconds,
                run.nodes,
                run.count,
                machine,
            ))?;
        }
    }
    table.into_inner().map_err(csv::IntoInnerError::into_error)
}

/// The processor's name, where the system gives it away cheaply.
fn processor() -> String {
    let listed = std::fs::read_to_string("/proc/cpuinfo").ok().and_then(|info| {
        Some(
            info.lines()
                .find(|line| line.starts_with("model name"))?
                .split_once(':')?
                .1
                .trim()
                .to_owned(),
        )
    });
    listed
        .or_else(|| std::env::var("PROCESSOR_IDENTIFIER").ok())
        .unwrap_or_else(|| "unknown".to_owned())
}
