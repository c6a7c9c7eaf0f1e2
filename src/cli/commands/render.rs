//! `render` writes an SVG picture or an HTML booklet.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::cli::args::input::Source;
use crate::cli::args::running::RunArgs;
use crate::cli::exit::{Exit, Failure, Outcome};
use crate::cli::output::files;
use crate::cli::output::files::OutputFiles;
use crate::cli::output::progress::Counter;
use crate::cli::{output, signals};
use crate::engine::Stopped;
use crate::explain::Grade;
use crate::puzzle::{Puzzle, Rules, Solution};
use crate::render::words::printable;
use crate::render::{Entry, View};
use crate::{explain, render};

const PER_PAGE: NonZeroUsize = NonZeroUsize::new(4).unwrap();

#[derive(Args)]
#[command(after_help = "Examples:
  knightsweep render --example knight-moves-7 -o board.svg
  knightsweep render puzzle.toml --report report.json --view 3d --steps 0..18 -o towers.svg
  knightsweep render puzzles.toml --style print --per-page 6 -o booklet.html")]
pub struct Render {
    /// Puzzle files, or - for standard input. A picture shows one puzzle, and a booklet many
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The picture (.svg) or booklet (.html) to write, or - for SVG on standard output
    #[arg(short, long, value_name = "F")]
    output: PathBuf,
    /// How to look at the board
    #[arg(long, default_value = "board")]
    view: ViewName,
    /// The colours
    #[arg(long, default_value = "screen")]
    style: StyleName,
    /// Draw no solution
    #[arg(long)]
    blank: bool,
    /// Draw only these moves, or a tour's numbers, such as 0..18
    #[arg(long, value_name = "A..B", value_parser = steps, conflicts_with = "blank")]
    steps: Option<RangeInclusive<usize>>,
    /// Draw the first solution of this report, instead of searching
    #[arg(long, value_name = "F", conflicts_with = "blank")]
    report: Option<PathBuf>,
    /// How many puzzles a booklet has on a page [default: 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=48))]
    per_page: Option<u8>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    running: RunArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ViewName {
    /// From above
    Board,
    /// Isometric, with towers as cubes
    #[value(name = "3d")]
    Isometric,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum StyleName {
    /// In colour
    Screen,
    /// Black and white
    Print,
}

fn steps(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let end = |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range = |(first, last): (&str, &str)| {
        Some(end(first, 0)?..=end(last.trim_start_matches('='), usize::MAX)?)
    };
    let steps = text.split_once("..").and_then(range).filter(|steps| !steps.is_empty());
    steps.ok_or("expected the first and the last to draw, such as 0..18")
}

impl Render {
    pub fn run(self) -> Outcome {
        let view = if self.view == ViewName::Board { View::Board } else { View::Isometric };
        let mut options = render::Options { view, ..Default::default() };
        options.letters = self.source.letters;
        options.steps = self.steps.clone();
        options.for_print = self.style == StyleName::Print;
        let file = OutputFiles::new(self.files.iter().chain(&self.report)).open(&self.output)?;
        let text = match files::extension(&self.output).as_str() {
            "html" | "htm" => self.booklet(&options)?,
            _ => self.picture(&options)?,
        };
        file.save(text.as_bytes()).map(|()| Exit::Done)
    }

    fn picture(&self, options: &render::Options) -> Result<String, Failure> {
        files::check_svg(&self.output)?;
        let several = "a picture shows one puzzle; for several, write a booklet with -o NAME.html";
        if self.per_page.is_some() {
            return Err(Failure::bad_input(format!("--per-page: {several}")));
        }
        let hints = self.source.hints();
        let mut puzzles = self.source.puzzles(&self.files, &hints)?;
        let (Some(puzzle), None) = (puzzles.next().transpose()?, puzzles.next().transpose()?)
        else {
            return Err(Failure::bad_input(several));
        };
        let solutions = self.solutions(&puzzle, true)?;
        if solutions.len() > 1 && !self.running.control.quiet {
            output::note("There are several solutions; the picture shows one of them.");
        }
        Ok(render::svg(&puzzle, solutions.first(), options))
    }

    fn booklet(&self, options: &render::Options) -> Result<String, Failure> {
        let hints = self.source.hints();
        let puzzles: Vec<_> =
            self.source.puzzles(&self.files, &hints)?.collect::<Result<_, _>>()?;
        if self.report.is_some() && puzzles.len() > 1 {
            return Err(Failure::bad_input("--report solves one puzzle, but there are several"));
        }
        let mut counter = Counter::new(self.running.control.progress(), "puzzles");
        let total = puzzles.len();
        let mut entries = Vec::new();
        for puzzle in puzzles {
            let solutions = self.solutions(&puzzle, false)?;
            // A solver must be able to see on the page that the printed solution is not the only one.
            let label = match &puzzle.rules {
                _ if solutions.len() > 1 => {
                    counter.clear();
                    output::warn(format_args!("{} has several solutions", printable(&puzzle.name)));
                    Some("several solutions".to_owned())
                }
                Rules::Tour(tour) => {
                    explain::grade_up_to(tour, Grade::Hard).map(|it| it.to_string())
                }
                Rules::Towers(_) => None,
            };
            let mut entry = Entry::new(puzzle);
            entry.grade = label;
            entry.solution = solutions.into_iter().next();
            entries.push(entry);
            counter.show(entries.len(), Some(total));
        }
        let per_page = self.per_page.and_then(|it| NonZeroUsize::new(it.into()));
        Ok(render::booklet(&entries, per_page.unwrap_or(PER_PAGE), options))
    }

    /// At least one, or with `--blank` none.
    fn solutions(&self, puzzle: &Puzzle, is_picture: bool) -> Result<Vec<Solution>, Failure> {
        let solutions = match &self.report {
            _ if self.blank => return Ok(Vec::new()),
            Some(report) => self.source.solutions(report, puzzle)?,
            None => {
                let settings = match is_picture {
                    true => self.running.settings_with_progress(),
                    false => self.running.settings(),
                };
                let report = signals::watching(|| crate::solve(puzzle, Some(2), &settings))?;
                match report.stopped() {
                    None | Some(Stopped::SolutionLimit) => report.solutions().collect(),
                    // A picture needs only one solution, but a booklet presents it as the answer.
                    Some(Stopped::TimeLimit) if is_picture && report.solutions().len() > 0 => {
                        report.solutions().collect()
                    }
                    Some(stopped) => return Err(Failure::stopped(stopped)),
                }
            }
        };
        let last = match solutions.first() {
            Some(Solution::Route(route)) => route.squares.len() - 1,
            Some(Solution::Numbering(numbering)) => numbering.path.len(),
            _ => {
                let name = printable(&puzzle.name);
                let cause =
                    format!("{name}: there is no solution to draw; --blank draws the puzzle alone");
                return Err(Failure::new(Exit::Negative, cause));
            }
        };
        if self.steps.as_ref().is_some_and(|steps| *steps.start() > last) {
            return Err(Failure::bad_input(format!("--steps: the path ends at {last}")));
        }
        Ok(solutions)
    }
}
