//! The command line: a file for each command, and the only code that prints.

mod args;
mod batch;
mod commands;
mod exit;
mod in_turn;
mod output;
mod signals;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::args::help;
use self::commands::{
    clues, cnf, count, examples, explain, generate, merge, render, resume, scale, solve, split,
    verify,
};
use self::exit::{Exit, Outcome};
use self::output::Output;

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

// Building only the command that is run saves a good part of a millisecond-long run.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Find solutions, and prove whether there is exactly one
    ///
    /// Searches until it has 2 solutions or has tried everything. Squares are [row, column], from 0,
    /// with row 0 at the top.
    Solve(solve::Solve),
    /// Count every solution, by searching or by the frontier method
    Count(count::Count),
    /// Say why: a tour's steps and grade, a reason for each K, a typo or a hint
    ///
    /// With no solution, each clue is taken away in turn: a tour's is erased, and a tower puzzle's is
    /// blurred to ?. With several, it shows what they share.
    Explain(explain::Explain),
    /// Check a solution against the rules, independently of the search
    Verify(verify::Verify),
    /// Add up the journals of one sweep
    ///
    /// The result is exhaustive only if every subproblem is there exactly once. Otherwise the exit
    /// status is 3, and the report names the shards to run again.
    Merge(merge::Merge),
    /// Carry on the search that a journal records
    Resume(resume::Resume),
    /// Deal what a stopped journal has left into several new ones
    ///
    /// The parts also hold the work that is done, so `merge` takes them in place of the original,
    /// which is not changed.
    Split(split::Split),
    /// Write the rules as a DIMACS formula, for a SAT solver
    Cnf(cnf::Cnf),
    /// Time a sweep over thread counts, split depths, strategies and budgets
    Scale(scale::Scale),
    /// Draw a puzzle and its solution as SVG, or print many in an HTML booklet
    Render(render::Render),
    /// Say which clues uniqueness needs
    ///
    /// Each clue is erased in turn, with all the others kept. A tower puzzle's write may then be on any
    /// blank square; to keep it on its own, try `solve --blur`.
    Clues(clues::Clues),
    /// Make puzzles with exactly one solution
    ///
    /// Each is proved unique, and by default keeps only the clues that it needs.
    Generate(generate::Generate),
    /// List the built-in puzzles, or print one
    Examples(examples::Examples),
    /// Print shell completions
    #[command(after_help = "Example:\n  source <(knightsweep completions bash)")]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    let mut matches = help::grouped(Cli::command()).get_matches();
    let cli = Cli::from_arg_matches_mut(&mut matches).unwrap_or_else(|error| error.exit());
    let outcome = match cli.command {
        Command::Solve(command) => command.run(),
        Command::Count(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Merge(command) => command.run(),
        Command::Resume(command) => command.run(),
        Command::Split(command) => command.run(),
        Command::Cnf(command) => command.run(),
        Command::Scale(command) => command.run(),
        Command::Render(command) => command.run(),
        Command::Clues(command) => command.run(),
        Command::Generate(command) => command.run(),
        Command::Examples(command) => command.run(),
        Command::Completions { shell } => completions(shell),
    };
    outcome.unwrap_or_else(|failure| output::complain(&failure)).into()
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    // clap_complete panics on a failed write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "knightsweep", &mut script);
    Output::new().conclude(Exit::Done, |out| out.write_all(&script))
}
