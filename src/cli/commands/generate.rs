//! `generate` prints new puzzles with exactly one solution.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use clap::{Arg, Args};

use crate::cli::args::generator::GeneratorArgs;
use crate::cli::args::input::Source;
use crate::cli::args::running;
use crate::cli::args::running::RunArgs;
use crate::cli::exit::{Exit, Failure, Outcome};
use crate::cli::output::progress::Counter;
use crate::cli::output::{Output, Writer};
use crate::cli::signals;
use crate::puzzle::{Puzzle, Step};
use crate::render::words::numeral;
use crate::setter::Board;
use crate::{format, setter};

#[derive(Args)]
#[command(after_help = "Examples:
  knightsweep generate --kind numbrix --board 9x9 --seed 1
  knightsweep generate --kind hidato --board 8x8 --difficulty medium --ends --symmetry half-turn -n 6
  knightsweep generate --kind knight --board 8x8 --length 28 --sums rows,columns
  knightsweep generate --kind towers --board 8x8 --erased 0
  knightsweep generate shape.txt --kind hidato --clues 20 -n 10 --json")]
#[command(mut_args(refusing_clue_edits))]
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
    generator: GeneratorArgs,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    running: RunArgs,
}

/// The shared flags that add or remove a clue would change only a template's, which are ignored.
fn refusing_clue_edits(arg: Arg) -> Arg {
    let refuse =
        |_: &str| Err::<String, _>("generate chooses the clues itself; see --ends and --pattern");
    match arg.get_id().as_str() {
        "start" | "end" | "erase" | "blur" => arg.hide(true).value_parser(refuse),
        _ => arg,
    }
}

impl Generate {
    pub fn run(self) -> Outcome {
        let mut request = self.generator.request(&self.source)?;
        if self.source.letters {
            self.check_letters(&request.board)?;
        }
        request.seed = running::seed(self.seed);
        request.count = self.count.get();
        let output = Output::new();
        let mut counter = Counter::new(self.running.control.progress(), "puzzles");
        let mut made = 0;
        let mut outcome = Ok(Exit::Done);
        let emit = |puzzle| {
            counter.clear();
            outcome = output.conclude(Exit::Done, |out| self.print(out, &puzzle));
            made += 1;
            counter.show(made, Some(request.count));
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        signals::watching(|| setter::generate(&request, &self.running.settings(), emit))?;
        outcome
    }

    fn check_letters(&self, board: &Board) -> Result<(), Failure> {
        let cause = match board {
            Board::Tour(tour) if matches!(tour.step(), Step::Graph(_)) => {
                "a graph or a box has none"
            }
            Board::Tour(_) if self.json => "--json holds only numbers",
            Board::Tour(_) => return Ok(()),
            _ => "a tower puzzle's clues are scores",
        };
        Err(Failure::bad_input(format!("--letters prints a grid of letters, but {cause}")))
    }

    fn print(&self, out: &mut Writer, puzzle: &Puzzle) -> io::Result<()> {
        if self.json {
            return writeln!(out, "{}", format::to_json(puzzle));
        }
        let toml = puzzle.to_string();
        let toml = if self.source.letters { with_letters(&toml) } else { toml };
        match self.count.get() {
            1 => write!(out, "{toml}"),
            _ => writeln!(out, "[[puzzle]]\n{toml}"),
        }
    }
}

/// A puzzle's TOML, with A to Z for the numbers of its grid.
fn with_letters(toml: &str) -> String {
    const OPENING: &str = "\ngrid = \"\"\"\n";
    let (before, rest) = toml.split_once(OPENING).expect("a flat board is written as a grid");
    let (grid, after) = rest.split_at(rest.find('"').expect("the grid is closed"));
    let lettered = |field: &str| {
        let mark = field.trim_end();
        let Ok(number) = mark.parse() else { return field.to_owned() };
        field.replace(mark, &format!("{:>1$}", numeral(number, true), mark.len()))
    };
    let grid: String = grid.split_inclusive(char::is_whitespace).map(lettered).collect();
    format!("{before}\n# Read this with --letters.{OPENING}{grid}{after}")
}
