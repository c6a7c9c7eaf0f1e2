//! `generate`

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use clap::Args;

use crate::cli::args::flags;
use crate::cli::args::flags::Workers;
use crate::cli::args::generator::Wishes;
use crate::cli::args::input::Source;
use crate::cli::exit::{Exit, Outcome};
use crate::cli::output::progress::Counter;
use crate::cli::output::{Output, Writer};
use crate::cli::signals;
use crate::puzzle::Puzzle;
use crate::{format, setter};

#[derive(Args)]
#[command(after_help = "Examples:
  knightsweep generate --kind numbrix --board 9x9 --seed 1
  knightsweep generate --kind hidato --board 8x8 --difficulty medium --ends --symmetry half-turn -n 6
  knightsweep generate --kind knight --board 8x8 --length 28 --sums rows,columns
  knightsweep generate --kind towers --board 8x8 --erased 0
  knightsweep generate shape.txt --kind hidato --clues 20 -n 10 --json")]
pub struct Generate {
    /// The same seed gives the same puzzles [default: random, and shown in their names]
    #[arg(long)]
    seed: Option<u64>,
    /// How many puzzles to make
    #[arg(short = 'n', long, value_name = "N", default_value = "1")]
    count: NonZeroUsize,
    /// Print JSON Lines, not TOML
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    wishes: Wishes,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    workers: Workers,
}

impl Generate {
    pub fn run(self) -> Outcome {
        let mut request = self.wishes.request(&self.source)?;
        (request.seed, request.count) = (flags::seed(self.seed), self.count.get());
        let (output, mut counter) =
            (Output::new(), Counter::new(self.workers.clock.progress(), "puzzles"));
        let (mut made, mut outcome) = (0, Ok(Exit::Done));
        let emit = |puzzle| {
            counter.clear();
            outcome = output.conclude(Exit::Done, |out| self.print(out, &puzzle));
            made += 1;
            counter.show(made, Some(request.count));
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        signals::watching(|| setter::generate(&request, &self.workers.settings(), emit))?;
        outcome
    }

    fn print(&self, out: &mut Writer, puzzle: &Puzzle) -> io::Result<()> {
        match self.count.get() {
            _ if self.json => writeln!(out, "{}", format::to_json(puzzle)),
            1 => write!(out, "{puzzle}"),
            _ => writeln!(out, "[[puzzle]]\n{puzzle}"),
        }
    }
}
