//! `generate`

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;

use super::boards::Boards;
use super::exit::{Exit, Failure, Outcome};
use super::flags::{self, Workers};
use super::input::Source;
use super::output::{Output, Writer};
use super::progress::Counter;
use super::signals;
use knightsweep::format;
use knightsweep::puzzle::{Puzzle, Rules};
use knightsweep::setter::{self, Board, Request};

#[derive(Args)]
#[command(after_help = "Examples:
  knightsweep generate --kind numbrix --board 9x9 --seed 1
  knightsweep generate --kind towers --board 8x8
  knightsweep generate shape.txt --kind hidato --clues 20 -n 10 --json")]
pub(super) struct Generate {
    /// A grid whose holes give the board's shape, instead of --board; its givens are ignored
    template: Option<PathBuf>,
    /// The same seed gives the same puzzles [default: random, and shown in their names]
    #[arg(long)]
    seed: Option<u64>,
    /// How many puzzles to make
    #[arg(short = 'n', long, value_name = "N", default_value = "1")]
    count: NonZeroUsize,
    /// Keep at least this many clues, for an easier puzzle
    #[arg(long, value_name = "N")]
    clues: Option<usize>,
    /// Print JSON Lines, not TOML
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    workers: Workers,
}

impl Generate {
    pub fn run(self) -> Outcome {
        let mut request = Request::new(self.board()?);
        request.seed = flags::seed(self.seed);
        (request.count, request.clues) = (self.count.get(), self.clues.unwrap_or(0));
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

    fn board(&self) -> Result<Board, Failure> {
        let hints = self.source.hints();
        let is_towers = hints.kind.as_ref().is_some_and(|kind| kind.eq_ignore_ascii_case("towers"));
        match self.source.board.and_then(Boards::only) {
            _ if !is_towers => match self.source.puzzle(self.template.as_ref())?.rules {
                Rules::Tour(tour) => Ok(Board::Tour(tour)),
                _ => Err(Failure::bad_input("for a tower puzzle, use --kind towers --board RxC")),
            },
            Some(shape) if !hints.closed && hints.moves.is_none() && self.template.is_none() => {
                Ok(Board::Towers(shape))
            }
            _ => Err(Failure::bad_input(
                "a tower puzzle needs --board RxC, and has no holes, --closed or --moves",
            )),
        }
    }

    fn print(&self, out: &mut Writer, puzzle: &Puzzle) -> io::Result<()> {
        match self.count.get() {
            _ if self.json => writeln!(out, "{}", format::to_json(puzzle)),
            1 => write!(out, "{puzzle}"),
            _ => writeln!(out, "[[puzzle]]\n{puzzle}"),
        }
    }
}
