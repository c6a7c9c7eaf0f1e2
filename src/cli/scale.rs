//! `scale`

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::exit::{Exit, Failure, Outcome};
use super::flags::{self, Clock, Method};
use super::input::Source;
use super::output::{self, Output};
use super::progress::Counter;
use super::text::{duration, rounded, table};
use crate::Settings;
use crate::engine::Budget;
use crate::puzzle::Puzzle;
use crate::render::plot::{self, Curve};
use crate::render::{grouped, printable};
use crate::scale::{Experiment, Run, ScaleError, Scaling};

#[derive(Args)]
#[command(after_help = "Examples:
  knightsweep scale --example towers-1s --plot scaling.svg --csv scaling.csv
  knightsweep scale --kind knight --board 5x8 --threads 1,2,4 --split-depth 4,8 --node-budget off")]
pub(super) struct Scale {
    /// The puzzle file, or - for standard input
    puzzle: Option<PathBuf>,
    /// Thread counts; 1 is always added [default: 1, 2, 4, ... up to all cores]
    #[arg(short = 'j', long, value_name = "LIST", value_delimiter = ',', value_parser = flags::threads)]
    threads: Vec<NonZeroUsize>,
    /// Split depths [default: chosen from the puzzle]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    split_depth: Vec<usize>,
    /// Timed runs of each combination, after a warm-up
    #[arg(long, value_name = "N", default_value = "3")]
    runs: NonZeroUsize,
    /// Write every run, and the machine, to this CSV file
    #[arg(long, value_name = "F")]
    csv: Option<PathBuf>,
    /// Draw the results to this SVG file
    #[arg(long, value_name = "F")]
    plot: Option<PathBuf>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    method: Method,
    #[command(flatten)]
    clock: Clock,
}

impl Scale {
    pub fn run(self) -> Outcome {
        let puzzle = self.method.narrow(self.source.puzzle(self.puzzle.as_ref())?)?;
        self.csv.iter().chain(&self.plot).try_for_each(|path| output::check_writable(path))?;
        let settings = self.method.apply(self.clock.settings());
        let mut experiment = Experiment {
            split_depths: self.split_depth.clone(),
            runs: self.runs,
            ..Experiment::default()
        };
        if !self.threads.is_empty() {
            experiment.threads = self.threads.clone();
        }
        let mut counter = Counter::new(self.clock.progress(), "runs");
        let scaling = super::signals::watching(|| {
            crate::scale::scale(&puzzle, &experiment, &settings, move |done, total| {
                counter.show(done, Some(total))
            })
        });
        let scaling = scaling.map_err(|error| match error {
            ScaleError::Stopped(stopped) => Failure::stopped(stopped),
            ScaleError::Disagreement(..) => Failure::new(Exit::Negative, error),
            _ => Failure::bad_input(error),
        })?;

        scaling
            .warnings
            .iter()
            .for_each(|warning| output::note(format_args!("warning: {warning}")));
        // Each output is tried whatever becomes of the others: the runs may have taken hours.
        let save = |path: &Option<PathBuf>, make: &dyn Fn() -> io::Result<Vec<u8>>| {
            path.as_ref().map_or(Ok(Exit::Done), |path| {
                output::save(path, &make().map_err(Failure::bad_input)?)
            })
        };
        let saved = [
            save(&self.csv, &|| csv(&puzzle, &settings, &scaling)),
            save(&self.plot, &|| picture(&puzzle, &scaling)),
        ];
        let print = |out: &mut output::Writer| {
            if self.json {
                output::json_about(out, &puzzle, &scaling)
            } else {
                text(out, &puzzle, &scaling)
            }
        };
        let printed = Output::plain().conclude(Exit::Done, print);
        saved.into_iter().try_for_each(|outcome| outcome.map(drop)).and(printed)
    }
}

fn by_depth(scaling: &Scaling) -> impl Iterator<Item = &[Run]> {
    scaling.runs.chunk_by(|a, b| a.split_depth == b.split_depth)
}

fn projections(scaling: &Scaling, split_depth: usize) -> Vec<(usize, f64)> {
    let projected =
        scaling.projected.iter().filter(|projection| projection.split_depth == split_depth);
    projected.map(|projection| (projection.threads, projection.efficiency)).collect()
}

fn text(out: &mut impl Write, puzzle: &Puzzle, scaling: &Scaling) -> io::Result<()> {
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
    writeln!(
        out,
        "{}: {}",
        printable(&puzzle.name),
        super::text::counted(scaling.runs[0].count, "solution")
    )?;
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

fn csv(puzzle: &Puzzle, settings: &Settings, scaling: &Scaling) -> io::Result<Vec<u8>> {
    // A spreadsheet would run a name that starts like a formula.
    let name = printable(&puzzle.name);
    let name =
        if name.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{name}") } else { name };
    let strategy = settings.strategy.to_possible_value().map(|value| value.get_name().to_owned());
    let budget = match settings.engine.node_budget {
        Budget::Auto => "auto".to_owned(),
        Budget::Nodes(nodes) => nodes.to_string(),
        Budget::Off => "off".to_owned(),
    };
    let (cpu, cores) = (processor(), crate::engine::Options::default().thread_count());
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

fn picture(puzzle: &Puzzle, scaling: &Scaling) -> io::Result<Vec<u8>> {
    let curve = |runs: &[Run], points| Curve {
        label: format!("split depth {}", runs[0].split_depth),
        points,
    };
    let measured: Vec<_> = by_depth(scaling)
        .map(|runs| curve(runs, runs.iter().map(|run| (run.threads, run.speedup)).collect()))
        .collect();
    let projected: Vec<_> = by_depth(scaling)
        .map(|runs| curve(runs, projections(scaling, runs[0].split_depth)))
        .collect();
    plot::scaling(&puzzle.name, &measured, &projected).map(String::into_bytes)
}
