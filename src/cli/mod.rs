//! The command line, and the only code that prints.
//!
//! - `commands/` has a module for each command: its own flags, and what it does.
//! - `args/` has the flags that commands share, and reads the puzzles that they name.
//! - `batch/` runs a command over many puzzles.
//! - `output/` has everything that is written: reports, files and progress.

mod args;
mod batch;
mod commands;
mod exit;
mod output;
mod signals;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use self::commands::{Command, help};

/// Parallel exhaustive search for path puzzles on grids: tower puzzles such as Jane Street's
/// Knight Moves 7, Knight's Tour, Hidato, Numbrix, Zip and their relatives
#[derive(Parser)]
#[command(name = "knightsweep", version, max_term_width = 100)]
#[command(after_help = "Examples:
  knightsweep solve --example knight-moves-7
  knightsweep solve newspaper.txt --kind hidato
  knightsweep count --kind knight --board 6x6

Exit status: 0 done; 1 no solution, or a check failed; 2 bad input; 3 incomplete; 130 interrupted")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    let mut matches = help::grouped(Cli::command()).get_matches();
    let cli = Cli::from_arg_matches_mut(&mut matches).unwrap_or_else(|error| error.exit());
    let outcome = cli.command.run(Cli::command);
    outcome.unwrap_or_else(|failure| output::complain(&failure)).into()
}
