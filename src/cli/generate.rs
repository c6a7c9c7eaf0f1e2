//! `generate`

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::exit::{Exit, Failure, Outcome};
use super::flags::{self, Workers};
use super::input::Source;
use super::output::{self, Output, Writer};
use super::progress::Counter;
use super::signals;
use crate::board::Leap;
use crate::puzzle::{Cell, Puzzle, Rules, Step};
use crate::setter::{self, Board, Request};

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
    /// Print tours as JSON Lines, not TOML
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    workers: Workers,
}

impl Generate {
    pub fn run(self) -> Outcome {
        let seed = flags::seed(self.seed);
        let request = Request {
            board: self.board()?,
            seed,
            count: self.count.get(),
            clues: self.clues.unwrap_or(0),
        };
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
        match self.source.board {
            _ if !is_towers => match self.source.puzzle(self.template.as_ref())?.rules {
                Rules::Tour(tour) => Ok(Board::Tour(tour)),
                Rules::Towers(_) => {
                    Err(Failure::bad_input("for a tower puzzle, use --kind towers --board RxC"))
                }
            },
            _ if self.json => {
                Err(Failure::bad_input("tower puzzles have no JSON form: leave out --json"))
            }
            Some(shape) if !hints.closed && hints.moves.is_none() && self.template.is_none() => {
                Ok(Board::Towers(shape))
            }
            _ => Err(Failure::bad_input(
                "a tower puzzle needs --board RxC, and has no holes, --closed or --moves",
            )),
        }
    }

    fn print(&self, out: &mut Writer, puzzle: &Puzzle) -> io::Result<()> {
        #[derive(Serialize)]
        struct Line<'a> {
            id: &'a str,
            kind: &'a str,
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            closed: bool,
            #[serde(skip_serializing_if = "Option::is_none")]
            moves: Option<&'a [Leap]>,
            rows: Vec<Vec<i32>>,
        }
        let tour = match &puzzle.rules {
            Rules::Tour(tour) if self.json => tour,
            _ if self.count.get() == 1 => return write!(out, "{puzzle}"),
            _ => return writeln!(out, "[[puzzle]]\n{puzzle}"),
        };
        let number = |cell: &Cell| match *cell {
            Cell::Hole => -1,
            Cell::Empty => 0,
            Cell::Given(number) => number.into(),
        };
        let rows = tour
            .cells()
            .chunks(tour.shape().columns.into())
            .map(|row| row.iter().map(number).collect())
            .collect();
        let moves = matches!(tour.step(), Step::Leaper(_)).then(|| tour.step().leaps());
        output::json_line(
            out,
            &Line { id: &puzzle.name, kind: puzzle.kind(), closed: tour.is_closed(), moves, rows },
        )
    }
}
