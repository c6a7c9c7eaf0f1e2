//! `generate`

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;

use super::boards::{Boards, Size};
use super::exit::{Exit, Failure, Outcome};
use super::flags::{self, Workers};
use super::input::Source;
use super::output::{Output, Writer};
use super::progress::Counter;
use super::signals;
use knightsweep::format;
use knightsweep::puzzle::{Groups, Measure, Puzzle, Rules, Totals, Tour};
use knightsweep::setter::{self, Board, Request};

#[derive(Args)]
#[command(after_help = "Examples:
  knightsweep generate --kind numbrix --board 9x9 --seed 1
  knightsweep generate --kind knight --board 8x8 --length 28 --sums rows,columns
  knightsweep generate --kind towers --board 8x8
  knightsweep generate shape.txt --kind hidato --clues 20 -n 10 --json")]
pub(super) struct Generate {
    /// A puzzle whose board and kinds of clue to use, instead of --board; its numbers are ignored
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
    /// Also give the sum of each of these: rows, columns or a template's regions
    #[arg(long, value_name = "GROUPS", value_delimiter = ',', value_parser = groups)]
    sums: Vec<Groups>,
    /// Also give how many squares are visited in each of these
    #[arg(long, value_name = "GROUPS", value_delimiter = ',', value_parser = groups)]
    counts: Vec<Groups>,
    /// Print JSON Lines, not TOML
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    workers: Workers,
}

fn groups(text: &str) -> Result<Groups, &'static str> {
    let all = [Groups::Rows, Groups::Columns, Groups::Regions];
    let named = all.into_iter().find(|groups| groups.noun() == text.trim_end_matches('s'));
    named.ok_or("expected rows, columns or regions")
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
        let has_tour_flags = hints.closed
            || (hints.moves.is_some() || hints.wrap.is_some() || hints.length.is_some())
            || !(self.sums.is_empty() && self.counts.is_empty());
        match self.source.board.and_then(Size::flat).and_then(Boards::only) {
            _ if !is_towers => match self.source.puzzle(self.template.as_ref())?.rules {
                Rules::Tour(tour) => self.with_totals(tour).map(Board::Tour),
                _ => Err(Failure::bad_input("for a tower puzzle, use --kind towers --board RxC")),
            },
            Some(shape) if !has_tour_flags && self.template.is_none() => Ok(Board::Towers(shape)),
            _ => Err(Failure::bad_input(
                "a tower puzzle needs --board RxC, and has no holes, --closed, --moves, --wrap, --length, --sums or --counts",
            )),
        }
    }

    /// The setter works out each total from the path that it draws.
    fn with_totals(&self, tour: Tour) -> Result<Tour, Failure> {
        let mut clues = tour.clues().clone();
        for (all, measure) in [(&self.sums, Measure::Sums), (&self.counts, Measure::Counts)] {
            clues.totals.extend(all.iter().map(|&groups| ((groups, measure), Totals::Equal)));
        }
        tour.with_clues(clues).map_err(|invalid| Failure::bad_input(invalid.to_string()))
    }

    fn print(&self, out: &mut Writer, puzzle: &Puzzle) -> io::Result<()> {
        match self.count.get() {
            _ if self.json => writeln!(out, "{}", format::to_json(puzzle)),
            1 => write!(out, "{puzzle}"),
            _ => writeln!(out, "[[puzzle]]\n{puzzle}"),
        }
    }
}
