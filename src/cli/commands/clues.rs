//! `clues`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use crate::board::Square;
use crate::cli::args::flags::Workers;
use crate::cli::args::input::Source;
use crate::cli::args::variant;
use crate::cli::exit::{Exit, Failure, Outcome};
use crate::cli::in_turn::Study;
use crate::cli::output;
use crate::cli::output::figures::table;
use crate::cli::output::{Writer, progress};
use crate::puzzle::{Puzzle, Rules};
use crate::render::words::{counted, grouped, printable};
use crate::setter;
use crate::setter::{ClueUse, Remaining, SetterError, SideClueUse};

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
    workers: Workers,
}

#[derive(Serialize)]
pub struct Findings {
    clues: Vec<Single>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    side_clues: Vec<SideClueUse>,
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

impl Clues {
    pub fn run(self) -> Outcome {
        self.run_on(&self.source, &self.files, self.json, false)
    }

    fn find(&self, puzzle: &Puzzle) -> Result<Findings, SetterError> {
        let settings =
            progress::shown(&self.workers.settings(), self.workers.clock.progress(), None);
        let clues = setter::clues(puzzle, &settings)?;
        let alone: Vec<_> = clues.iter().filter(|_| self.count).map(|it| [it.square]).collect();
        let mut counts = setter::count_erasing(puzzle, &alone, &settings)?.into_iter();
        let pairs = || -> Result<_, SetterError> {
            let with_later = |(index, a)| clues[index + 1..].iter().map(move |b| [a, b]);
            let pairs: Vec<[&ClueUse; 2]> = clues.iter().enumerate().flat_map(with_later).collect();
            let squares: Vec<_> = pairs.iter().map(|pair| pair.map(|it| it.square)).collect();
            let counts = setter::count_erasing(puzzle, &squares, &settings)?;
            let pair = |([a, b], left): ([&ClueUse; 2], _)| Pair {
                squares: [a.square, b.square],
                values: [a.value, b.value],
                left,
            };
            Ok(pairs.into_iter().zip(counts).map(pair).collect())
        };
        Ok(Findings {
            side_clues: setter::side_clues(puzzle, self.count, &settings)?,
            pairs: self.pairs.then(pairs).transpose()?,
            clues: clues.into_iter().map(|clue| Single { clue, left: counts.next() }).collect(),
        })
    }

    fn tables(&self, findings: &Findings) -> String {
        let value = |value| variant::value(value, self.source.letters);
        let count = |left: &Remaining| {
            format!("{}{}", if left.stopped.is_some() { "≥ " } else { "" }, grouped(&left.count))
        };
        let row = |place, value, needed, left: &Option<Remaining>| {
            let cells = [place, value, if needed { "needed" } else { "spare" }.to_owned()];
            cells.into_iter().chain(left.as_ref().map(count)).collect()
        };
        let single = |Single { clue, left }: &Single| {
            row(clue.square.to_string(), value(clue.value), clue.needed, left)
        };
        let side = |it: &SideClueUse| {
            let value = it.value.map_or(String::new(), |value| value.to_string());
            row(format!("{}: {}", it.key, printable(&it.place)), value, it.needed, &it.left)
        };
        let place = if findings.side_clues.is_empty() { "square" } else { "where" };
        let heads = [place, "clue", "uniqueness", "solutions if erased"];
        let rows = findings.clues.iter().map(single).chain(findings.side_clues.iter().map(side));
        let singles = table(&heads[..3 + usize::from(self.count)], &rows.collect::<Vec<_>>());
        let Some(pairs) = &findings.pairs else { return singles };
        let pair = |Pair { squares: [a, b], values, left }: &Pair| {
            vec![a.to_string(), value(values[0]), b.to_string(), value(values[1]), count(left)]
        };
        let heads = ["square", "clue", "square", "clue", "solutions if both are erased"];
        format!("{singles}\n{}", table(&heads, &pairs.iter().map(pair).collect::<Vec<_>>()))
    }
}

impl Study for Clues {
    type Findings = Findings;

    fn study(&self, puzzle: &Puzzle) -> Result<(Findings, Exit), Failure> {
        let findings = self.find(puzzle).map_err(Failure::from).map_err(|failure| {
            Failure::new(failure.exit, format!("{}: {}", printable(&puzzle.name), failure.message))
        })?;
        let singles = findings
            .clues
            .iter()
            .flat_map(|single| &single.left)
            .chain(findings.side_clues.iter().flat_map(|it| &it.left));
        let counts = singles.chain(findings.pairs.iter().flatten().map(|pair| &pair.left));
        let exit = counts.filter_map(|left| left.stopped).map(Exit::from).max();
        Ok((findings, exit.unwrap_or(Exit::Done)))
    }

    fn print(&self, out: &mut Writer, puzzle: &Puzzle, findings: &Findings) -> io::Result<()> {
        if self.json {
            return output::json_about(out, puzzle, findings);
        }
        let needs = findings.clues.iter().map(|single| single.clue.needed);
        let needs = needs.chain(findings.side_clues.iter().map(|it| it.needed));
        let spare = needs.clone().filter(|needed| !needed).count();
        let caution =
            if spare > 1 { " (one at a time: without one, another may be needed)" } else { "" };
        let clues = counted(needs.count(), "clue");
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
