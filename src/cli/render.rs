//! `render`

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::exit::{Exit, Failure, Outcome};
use super::flags::Workers;
use super::input::Source;
use super::{files, output, progress, signals};
use knightsweep::puzzle::{Puzzle, Solution};
use knightsweep::render::{self, View};

#[derive(Args)]
#[command(after_help = "Examples:
  knightsweep render --example knight-moves-7 -o board.svg
  knightsweep render puzzle.toml --report report.json --view 3d -o towers.svg
  knightsweep render puzzle.toml --blank -o print.svg")]
pub(super) struct Render {
    /// The puzzle file, or - for standard input
    puzzle: Option<PathBuf>,
    /// The SVG file to write, or - for standard output
    #[arg(short, long, value_name = "F.svg")]
    output: PathBuf,
    /// How to look at the board
    #[arg(long, default_value = "board")]
    view: ViewName,
    /// Draw the puzzle alone, to print
    #[arg(long)]
    blank: bool,
    /// Draw the first solution of this report, instead of searching
    #[arg(long, value_name = "F", conflicts_with = "blank")]
    report: Option<PathBuf>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    workers: Workers,
}

#[derive(Clone, Copy, ValueEnum)]
enum ViewName {
    /// From above
    Board,
    /// Isometric, with towers as cubes
    #[value(name = "3d")]
    Isometric,
}

impl Render {
    pub fn run(self) -> Outcome {
        let puzzle = self.source.puzzle(self.puzzle.as_ref())?;
        files::check_writable([&self.output], self.puzzle.iter().chain(&self.report))?;
        let solution = if self.blank { None } else { Some(self.solution(&puzzle)?) };
        let view = match self.view {
            ViewName::Board => View::Board,
            ViewName::Isometric => View::Isometric,
        };
        let mut options = render::Options::default();
        (options.view, options.letters) = (view, self.source.letters);
        files::save(&self.output, render::svg(&puzzle, solution.as_ref(), &options).as_bytes())
    }

    fn solution(&self, puzzle: &Puzzle) -> Result<Solution, Failure> {
        let solutions = match &self.report {
            Some(report) => self.source.solutions(report, puzzle)?,
            None => {
                let settings =
                    progress::shown(&self.workers.settings(), self.workers.clock.progress(), None);
                let report = signals::watching(|| knightsweep::solve(puzzle, Some(2), &settings))?;
                match report.stopped() {
                    Some(stopped) if report.count() == 0 || signals::is_interrupted() => {
                        return Err(Failure::stopped(stopped));
                    }
                    _ => report.solutions().collect(),
                }
            }
        };
        if solutions.len() > 1 && !self.workers.clock.quiet {
            output::note("There are several solutions; the picture shows one of them.");
        }
        solutions.into_iter().next().ok_or_else(|| {
            Failure::new(
                Exit::Negative,
                "there is no solution to draw; --blank draws the puzzle alone",
            )
        })
    }
}
