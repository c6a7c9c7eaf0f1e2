//! The commands, one module each.

mod clues;
mod cnf;
mod count;
pub mod examples;
mod explain;
mod generate;
pub mod help;
mod merge;
mod render;
mod resume;
mod scale;
mod solve;
mod split;
mod verify;

use std::io::Write;

use clap::Subcommand;

use super::exit::{Exit, Outcome};
use super::output::Output;

// Building only the command that is run saves a good part of a millisecond-long run.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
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
    /// Divide a stopped journal's remaining work among several new ones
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

impl Command {
    /// `program` builds the whole command line, which completions describe.
    pub fn run(self, program: fn() -> clap::Command) -> Outcome {
        match self {
            Self::Solve(command) => command.run(),
            Self::Count(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Merge(command) => command.run(),
            Self::Resume(command) => command.run(),
            Self::Split(command) => command.run(),
            Self::Cnf(command) => command.run(),
            Self::Scale(command) => command.run(),
            Self::Render(command) => command.run(),
            Self::Clues(command) => command.run(),
            Self::Generate(command) => command.run(),
            Self::Examples(command) => command.run(),
            Self::Completions { shell } => completions(shell, program()),
        }
    }
}

fn completions(shell: clap_complete::Shell, mut program: clap::Command) -> Outcome {
    // clap_complete panics on a failed write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "knightsweep", &mut script);
    Output::new().conclude(Exit::Done, |out| out.write_all(&script))
}
