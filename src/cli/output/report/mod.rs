//! Prints the report of a search as text: the heading, statistics, and then each solution.

mod advice;
mod groups;
mod heading;
mod longest;
mod solution;

use std::fmt::{self, Write as _};
use std::io::{self, Write};

pub use self::advice::advise;
pub use self::heading::{is_solved_untested, recheck_shortfall};
use super::figures::duration;
use crate::cli::output;
use crate::engine::{Recheck, SpotChecks, Stopped};
use crate::puzzle::{Rules, Step};
use crate::render::terminal::Palette;
use crate::render::words::{board_name, counted, grouped, printable, squares};
use crate::solve::Remainder;
use crate::{Method, Report, Status};

#[derive(Clone, Copy)]
pub struct Style {
    /// The verdict's line alone.
    pub is_brief: bool,
    letters: bool,
    palette: Palette,
}

impl Style {
    pub fn new(is_brief: bool, letters: bool) -> Self {
        let palette = if output::has_colour() { Palette::COLOURED } else { Palette::default() };
        Self { is_brief, letters, palette }
    }
}

/// Prints a report as one line of JSON, or as text.
pub fn print(
    out: &mut output::Writer,
    report: &Report,
    is_json: bool,
    style: Style,
) -> io::Result<()> {
    if is_json {
        return output::json_line(out, report);
    }
    let mut text = String::new();
    summary(&mut text, report, style).map_err(io::Error::other)?;
    out.write_all(text.as_bytes())?;
    if style.is_brief {
        return Ok(());
    }
    let total = report.solutions().len();
    for (index, solution) in report.solutions().enumerate() {
        text.clear();
        // The first two are compared with each other, and the rest with the first.
        let other = report.solutions().nth(usize::from(index == 0));
        let other = other.filter(|_| report.seed().is_none());
        if let Some(seed) = report.seed() {
            text = format!(
                "\nSolution {} (drawn at random, with seed {seed})",
                grouped(index as u64 + 1)
            );
        } else if total > 1 {
            text = format!(
                "\nSolution {} (* differs from solution {})",
                grouped(index as u64 + 1),
                if index == 0 { 2 } else { 1 }
            );
        }
        text.push('\n');
        solution::write(&mut text, report, &solution, other.as_ref(), style)
            .map_err(io::Error::other)?;
        out.write_all(text.as_bytes())?;
    }
    out.write_all(solution::answers(report).as_bytes())?;
    out.write_all(advice::on_no_solution(report).as_bytes())
}

fn summary(out: &mut String, report: &Report, style: Style) -> fmt::Result {
    let puzzle = report.puzzle();
    let is_frontier = report.method() == Method::Frontier;
    heading::write(out, report, style)?;
    if !report.unfinished_shards().is_empty() {
        let shards: Vec<_> = report.unfinished_shards().iter().map(ToString::to_string).collect();
        writeln!(out, "Shards to run again: {}", shards.join(" "))?;
        report.remainder().map_or(Ok(()), |it| remainder(out, it))?;
    }
    if let Some(recheck) = report.recheck() {
        let route = if is_frontier { "in another order" } else { "on a turned board" };
        let Recheck { agreed, differed, not_reached, spot_checks, seed, .. } = recheck;
        writeln!(
            out,
            "Units counted again {route}: {agreed} agreed, {differed} differed, {not_reached} not reached (seed {seed})"
        )?;
        if !is_frontier {
            let SpotChecks { agreed, differed } = spot_checks;
            writeln!(out, "Spot checks by the reference: {agreed} agreed, {differed} differed")?;
        }
    }
    if style.is_brief {
        return Ok(());
    }
    // The size that was read lets the user notice a spreadsheet's stray row or column.
    if let Rules::Tour(tour) = &puzzle.rules {
        let squares = squares(tour, tour.squares());
        let edges = match tour.step() {
            Step::Graph(network) => format!(", {}", counted(network.edges().len(), "edge")),
            _ => String::new(),
        };
        let length = match tour.lengths().into_inner() {
            _ if tour.clues().length.is_none() || report.longest().is_some() => String::new(),
            (least, most) if least == most => format!("; the path numbers {most}"),
            (least, most) => format!("; the path numbers {least} to {most}"),
        };
        writeln!(out, "Board: {}, {squares}{edges}{length}.", board_name(tour))?;
    } else if let Rules::Towers(towers) = &puzzle.rules
        && towers.narrowed_intervals().is_none()
        && report.groups().iter().all(|interval| interval.status == Status::RuledOut)
    {
        writeln!(
            out,
            "No scores fit the clues. If one was taken away, blur it (write ?) or erase it (add 1 to `erased`)."
        )?;
    }
    longest::reasons(out, report)?;
    let has_one_length = report.groups().len() < 2 && report.longest().is_none();
    if let Some(reason) = report.reason().filter(|_| has_one_length) {
        writeln!(out, "Why: {}.", printable(reason))?;
    }
    if let (Some(tours), Rules::Tour(tour)) = (report.undirected(), &puzzle.rules)
        && report.count() > 0
    {
        writeln!(
            out,
            "That is {}.",
            counted(tours, if tour.is_closed() { "undirected cycle" } else { "undirected path" })
        )?;
    }
    statistics(out, report)?;
    groups::table(out, report)
}

fn statistics(out: &mut String, report: &Report) -> fmt::Result {
    let outcome = report.outcome();
    let node = if report.method() == Method::Frontier { "frontier state" } else { "node" };
    write!(out, "{}", counted(report.nodes(), node))?;
    let resumed = outcome.resumed.filter(|&resumed| resumed > 0);
    if outcome.subproblems() > 1 || resumed.is_some() {
        write!(out, " in {}", counted(outcome.subproblems(), "subproblem"))?;
        if let Some(resumed) = resumed {
            write!(out, " ({} from the journal)", grouped(resumed))?;
        }
        if outcome.split_depth > 0 {
            write!(out, ", split at depth {}", outcome.split_depth)?;
        }
    } else if outcome.shard.is_none()
        && report.longest().is_none()
        && matches!(report.stopped(), None | Some(Stopped::SolutionLimit))
    {
        write!(out, ", with no need to split the work")?;
    }
    let time = duration(report.elapsed().as_secs_f64());
    writeln!(out, "; {time} on {}", counted(outcome.threads, "thread"))?;
    let shown = [
        ("conflicts", "conflict"),
        ("restarts", "restart"),
        ("local_search_rounds", "local search round"),
    ];
    let figure = |(key, noun)| outcome.statistics.get(key).map(|&count| counted(count, noun));
    let figures: Vec<_> = shown.into_iter().filter_map(figure).collect();
    if figures.is_empty() { Ok(()) } else { writeln!(out, "Solver: {}", figures.join(", ")) }
}

fn remainder(out: &mut String, remainder: &Remainder) -> fmt::Result {
    if !remainder.journals.is_empty() {
        let paths: Vec<_> = remainder.journals.iter().map(|path| path.to_string_lossy()).collect();
        writeln!(out, "Journals to resume: {}", printable(&paths.join(" ")))?;
    }
    for place in &remainder.missing_parts {
        let parts: String =
            place[1..].iter().rev().map(|part| format!("part {part} of ")).collect();
        writeln!(out, "Missing: {parts}shard {}", place[0])?;
    }
    let percent = remainder.fraction.map(|fraction| (100.0 * fraction).min(99.0));
    percent.map_or(Ok(()), |percent| writeln!(out, "About {percent:.0}% of the work is done."))
}
