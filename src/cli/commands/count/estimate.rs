//! `count --estimate` predicts a count's nodes, time, memory and result without running it.

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::json;

use crate::cli::args::input::Source;
use crate::cli::args::search::SearchArgs;
use crate::cli::exit::{Exit, Failure, Outcome};
use crate::cli::output;
use crate::cli::output::figures::{bytes, duration, rounded};
use crate::cli::output::{Output, Writer};
use crate::engine::{Estimate, Prediction};
use crate::puzzle::Puzzle;
use crate::render::words::{counted, printable};

pub(super) fn run(
    source: &Source,
    files: &[PathBuf],
    search_args: &SearchArgs,
    settings: &crate::Settings,
    seed: u64,
    json: bool,
) -> Outcome {
    let hints = source.hints();
    let output = Output::new();
    let predict = |puzzle: Puzzle| {
        let puzzle = search_args.intervals.narrow(puzzle)?;
        let Some(estimate) = crate::estimate(&puzzle, seed, settings)? else {
            let cause = "no probe finished in time; allow more with --time-limit";
            return Err(Failure::new(
                Exit::Incomplete,
                format!("{}: {cause}", printable(&puzzle.name)),
            ));
        };
        Ok((puzzle, estimate))
    };
    let mut exit = Exit::Done;
    for predicted in source.puzzles(files, &hints)?.map(|puzzle| predict(puzzle?)) {
        exit = exit.max(predicted.as_ref().map_or_else(output::complain, |_| Exit::Done));
        output.conclude(exit, |out| match &predicted {
            Ok((puzzle, estimate)) if json => {
                output::json_about(out, puzzle, json!({"estimate": estimate}))
            }
            Ok((puzzle, estimate)) => text(out, puzzle, estimate, settings),
            Err(failure) if json => output::json_failure(out, failure),
            Err(_) => Ok(()),
        })?;
    }
    Ok(exit)
}

fn text(
    out: &mut Writer,
    puzzle: &Puzzle,
    estimate: &Estimate,
    settings: &crate::Settings,
) -> io::Result<()> {
    let options = &settings.engine;
    let span = |Prediction { low, estimate, high, .. }, show: fn(f64) -> String| {
        format!("{} to {} (best guess {})", show(low), show(high), show(estimate))
    };
    let probes = counted(estimate.probes as u64, "random probe");
    let threads = counted(estimate.threads as u64, "thread");
    let (left, share) = match options.shard {
        _ if options.journal.is_some() => (" of what is left,", String::new()),
        Some(shard) => ("", format!(", for each of {} shards", shard.count())),
        None => ("", String::new()),
    };
    let basis = match estimate.memory {
        Some(_) => "for the frontier method, from its patterns".to_owned(),
        None => format!("from {probes}"),
    };
    writeln!(out, "{}: estimate{left} {basis}", printable(&puzzle.name))?;
    if let Some(memory) = estimate.memory {
        writeln!(out, "  memory: {} at the peak", span(memory, bytes))?;
    }
    writeln!(out, "  nodes:  {}", span(estimate.nodes, rounded))?;
    writeln!(out, "  time:   {} on {threads}{share}", span(estimate.seconds, duration))?;
    match estimate.count {
        Some(count) if count.high > 0.0 => {
            let classes = settings.up_to.map_or(String::new(), |up_to| format!(", {up_to}"));
            writeln!(out, "  count:  {}{classes}", span(count, rounded))
        }
        Some(_) => writeln!(out, "  count:  no probe met a solution, so there are few or none"),
        None => Ok(()),
    }
}
