//! `clues` says which clues uniqueness needs, and counts the solutions without them.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use crate::Settings;
use crate::board::Square;
use crate::cli::args::input::Source;
use crate::cli::args::running::RunArgs;
use crate::cli::args::variant;
use crate::cli::batch::Analysis;
use crate::cli::exit::{Exit, Failure, Outcome};
use crate::cli::output::figures::table;
use crate::cli::output::{self, Writer};
use crate::engine::{Count, Stopped};
use crate::puzzle::{Puzzle, Rules};
use crate::render::words::{counted, grouped, printable};
use crate::setter::{self, CluePlace, ClueUse, SetterError};
use crate::solve::search_each;

#[derive(Args)]
#[command(after_help = "Examples:
  knightsweep clues --example knight-moves-7
  knightsweep clues --example knight-moves-7 --count --pairs")]
pub struct Clues {
    /// Puzzle files (TOML, JSON Lines or typed grids), or - for standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Count the solutions that are left when each clue is erased
    #[arg(long)]
    count: bool,
    /// Count them for every two clues erased together
    #[arg(long)]
    pairs: bool,
    /// Print one JSON object for each puzzle
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    running: RunArgs,
}

#[derive(Serialize)]
pub struct Findings {
    clues: Vec<Single>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    side_clues: Vec<Single>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pairs: Option<Vec<Pair>>,
}

#[derive(Serialize)]
struct Single {
    #[serde(flatten)]
    clue: ClueUse,
    #[serde(flatten)]
    left: Option<Remaining>,
}

#[derive(Serialize)]
struct Pair {
    squares: [Square; 2],
    values: [Option<u32>; 2],
    #[serde(flatten)]
    left: Remaining,
}

/// The solutions that are left when some clues are erased: a lower bound if the count was stopped.
#[derive(Serialize)]
struct Remaining {
    count: Count,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<Stopped>,
}

/// Counts the solutions of each item's variant of the puzzle.
fn count_each<T: Sync>(
    items: &[T],
    variant: impl Fn(&T) -> Puzzle + Sync,
    settings: &Settings,
) -> Result<Vec<Remaining>, crate::Error> {
    let count = |item: &T, settings: &Settings| crate::count(&variant(item), settings);
    let reports = search_each(items, &|| settings.clone(), count)?.into_iter();
    Ok(reports.map(|it| Remaining { count: it.count(), stopped: it.stopped() }).collect())
}

/// Every two clues on squares, erased together.
fn pairs(puzzle: &Puzzle, settings: &Settings) -> Result<Vec<Pair>, crate::Error> {
    let clues = puzzle.clues();
    let with_later = |(index, &a)| clues[index + 1..].iter().map(move |&b| [a, b]);
    let pairs: Vec<[(Square, _); 2]> = clues.iter().enumerate().flat_map(with_later).collect();
    let counts = count_each(&pairs, |[a, b]| puzzle.erasing(&[a.0, b.0]), settings)?;
    let pairs = pairs.into_iter().zip(counts);
    Ok(pairs.map(|([a, b], left)| Pair { squares: [a.0, b.0], values: [a.1, b.1], left }).collect())
}

impl Findings {
    fn singles(&self) -> impl Iterator<Item = &Single> {
        self.clues.iter().chain(&self.side_clues)
    }
}

impl Clues {
    pub fn run(self) -> Outcome {
        self.run_on(&self.source, &self.files, self.json, false)
    }

    fn find(&self, puzzle: &Puzzle) -> Result<Findings, SetterError> {
        let settings = self.running.settings_with_progress();
        let clues = setter::clues(puzzle, &settings)?;
        let to_count = if self.count { &clues[..] } else { &[] };
        let mut counts = count_each(to_count, |it| it.erased_from(puzzle), &settings)?.into_iter();
        let singles = clues.into_iter().map(|clue| Single { clue, left: counts.next() });
        let (clues, side_clues) = singles.partition(|single| single.clue.square().is_some());
        let pairs = self.pairs.then(|| pairs(puzzle, &settings)).transpose()?;
        Ok(Findings { clues, side_clues, pairs })
    }

    fn tables(&self, findings: &Findings) -> String {
        let value = |value| variant::value(value, self.source.letters);
        let count = |left: &Remaining| {
            format!("{}{}", if left.stopped.is_some() { "≥ " } else { "" }, grouped(&left.count))
        };
        let row = |Single { clue, left }: &Single| {
            let (place, shown) = match &clue.place {
                CluePlace::Square { square } => (square.to_string(), value(clue.value)),
                CluePlace::Outside { key, place } => {
                    let total = clue.value.map_or(String::new(), |total| total.to_string());
                    (format!("{key}: {}", printable(place)), total)
                }
            };
            let cells = [place, shown, if clue.needed { "needed" } else { "spare" }.to_owned()];
            cells.into_iter().chain(left.as_ref().map(count)).collect()
        };
        let place = if findings.side_clues.is_empty() { "square" } else { "where" };
        let heads = [place, "clue", "uniqueness", "solutions if erased"];
        let rows = findings.singles().map(row);
        let singles = table(&heads[..3 + usize::from(self.count)], &rows.collect::<Vec<_>>());
        let Some(pairs) = &findings.pairs else { return singles };
        let pair = |Pair { squares: [a, b], values, left }: &Pair| {
            vec![a.to_string(), value(values[0]), b.to_string(), value(values[1]), count(left)]
        };
        let heads = ["square", "clue", "square", "clue", "solutions if both are erased"];
        format!("{singles}\n{}", table(&heads, &pairs.iter().map(pair).collect::<Vec<_>>()))
    }
}

impl Analysis for Clues {
    type Findings = Findings;

    fn analyse(&self, puzzle: &Puzzle) -> Result<(Findings, Exit), Failure> {
        let findings = self.find(puzzle).map_err(Failure::from).map_err(|failure| {
            Failure::new(failure.exit, format!("{}: {}", printable(&puzzle.name), failure.message))
        })?;
        let singles = findings.singles().flat_map(|single| &single.left);
        let counts = singles.chain(findings.pairs.iter().flatten().map(|pair| &pair.left));
        let exit = counts.filter_map(|left| left.stopped).map(Exit::from).max();
        Ok((findings, exit.unwrap_or(Exit::Done)))
    }

    fn print(&self, out: &mut Writer, puzzle: &Puzzle, findings: &Findings) -> io::Result<()> {
        if self.json {
            return output::json_about(out, puzzle, findings);
        }
        let spare = findings.singles().filter(|single| !single.clue.needed).count();
        let caution =
            if spare > 1 { " (one at a time: without one, another may be needed)" } else { "" };
        let clues = counted(findings.singles().count(), "clue");
        writeln!(out, "{}: {spare} of {clues} spare{caution}", printable(&puzzle.name))?;
        if let Rules::Towers(_) = puzzle.rules {
            writeln!(
                out,
                "Each is erased, not blurred: its write may then be on any blank square."
            )?;
        }
        write!(out, "{}", self.tables(findings))
    }
}
