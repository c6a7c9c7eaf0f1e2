//! `cnf` writes a puzzle as a DIMACS formula.

use std::path::PathBuf;

use clap::Args;

use crate::check::Formula;
use crate::cli::args::input::Source;
use crate::cli::exit::{Exit, Failure, Outcome};
use crate::cli::output::Output;
use crate::render::words::grouped;

#[derive(Args)]
#[command(after_help = "Example:
  knightsweep solve puzzle.toml --json > report.json
  knightsweep cnf puzzle.toml --exclude report.json | cadical")]
pub struct Cnf {
    /// The puzzle file, or - for standard input
    puzzle: Option<PathBuf>,
    /// Forbid this report's solutions, so that "unsatisfiable" means there are no others
    #[arg(long, value_name = "REPORT")]
    exclude: Option<PathBuf>,
    /// Refuse a formula of more than this many MiB
    #[arg(long, value_name = "MIB", default_value = "100")]
    max_size: u64,
    #[command(flatten)]
    source: Source,
}

impl Cnf {
    pub fn run(self) -> Outcome {
        let puzzle = self.source.puzzle(self.puzzle.as_ref())?;
        crate::Error::if_large(&puzzle, "a formula")?;
        let excluded = self
            .exclude
            .as_ref()
            .map(|report| self.source.solutions(report, &puzzle))
            .transpose()?
            .unwrap_or_default();
        let formula = Formula::new(&puzzle, &excluded);
        let size = formula.estimated_bytes().div_ceil(1 << 20);
        if size > self.max_size {
            let variables = grouped(formula.variables() as u64);
            let clauses = grouped(formula.clauses());
            return Err(Failure::bad_input(format!(
                "the formula is too large: {variables} variables and {clauses} clauses, about {size} MiB. The limit is {} MiB; --max-size raises it",
                self.max_size
            )));
        }
        Output::new().conclude(Exit::Done, |out| formula.write(out))
    }
}
