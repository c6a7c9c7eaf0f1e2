//! Reports in words.

use std::fmt::{self, Write as _};
use std::io::{self, Write};

use super::figures::duration;
use super::{closing, groups};
use crate::cli::output;
use crate::engine::{Recheck, Stopped, Verdict};
use crate::puzzle::{Height, Route, Rules, Solution, Step, Towers};
use crate::render::terminal;
use crate::render::terminal::Palette;
use crate::render::words::{board_name, counted, grouped, printable, route_length};
use crate::{Method, Remainder, Report, Status};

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

pub fn report(out: &mut impl Write, report: &Report, style: Style) -> io::Result<()> {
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
        if total > 1 {
            text = format!(
                "\nSolution {} (* differs from solution {})",
                grouped(index as u64 + 1),
                if index == 0 { 2 } else { 1 }
            );
        }
        text.push('\n');
        board(&mut text, report, &solution, other.as_ref(), style).map_err(io::Error::other)?;
        out.write_all(text.as_bytes())?;
    }
    out.write_all(closing::words(report).as_bytes())
}

fn summary(out: &mut String, report: &Report, style: Style) -> fmt::Result {
    let (outcome, puzzle, bold) = (report.outcome(), report.puzzle(), style.palette.bold);
    let is_frontier = report.method() == Method::Frontier;
    write!(out, "{}: {bold}{}{bold:#}", printable(&puzzle.name), verdict(report))?;
    if let Some(up_to) = report.up_to() {
        write!(out, ", {up_to}")?;
    }
    if let Rules::Towers(towers) = &puzzle.rules
        && let Some((searched, fitting)) =
            towers.narrowed_intervals().zip(towers.fitting_intervals())
    {
        let span =
            |(low, high)| if low == high { format!("{low}") } else { format!("{low}..{high}") };
        write!(
            out,
            ", for K = {} only (K = {} fit the board)",
            span(searched.into_inner()),
            span(fitting.into_inner())
        )?;
    }
    if let (true, Verdict::Unique, Some(Solution::Route(route))) =
        (style.is_brief, report.verdict(), report.solutions().next())
    {
        write!(out, ", answer {}", grouped(route.answer(puzzle.shape())))?;
    }
    if let Some(tours) = report.exact_undirected().filter(|_| style.is_brief && report.count() > 0)
    {
        write!(out, ", {} undirected", grouped(tours))?;
    }
    if let Some(shortfall) = report.recheck().and_then(recheck_shortfall) {
        write!(out, ", but {bold}{shortfall}{bold:#}")?;
    }
    writeln!(out)?;
    if !report.unfinished_shards().is_empty() {
        let shards: Vec<_> = report.unfinished_shards().iter().map(ToString::to_string).collect();
        writeln!(out, "Shards to run again: {}", shards.join(" "))?;
        report.remainder().map_or(Ok(()), |it| remainder(out, it))?;
    }
    if let Some(recheck) = report.recheck() {
        let checker =
            if is_frontier { "the frontier in another order" } else { "the reference strategy" };
        let (agreed, differed, not_reached) =
            (recheck.agreed, recheck.differed, recheck.not_reached);
        writeln!(
            out,
            "Recheck by {checker}: {agreed} agreed, {differed} differed, {not_reached} not reached (seed {})",
            recheck.seed
        )?;
    }
    if style.is_brief {
        return Ok(());
    }
    // Saying what was read shows up a spreadsheet's stray row or column.
    if let Rules::Tour(tour) = &puzzle.rules {
        let squares = match tour.step() {
            Step::Graph(network) => {
                let vertices = if tour.squares() == 1 { "vertex" } else { "vertices" };
                format!(
                    "{} {vertices}, {}",
                    grouped(tour.squares()),
                    counted(network.edges().len(), "edge")
                )
            }
            _ => counted(tour.squares(), "square"),
        };
        let length = match tour.lengths().into_inner() {
            _ if tour.clues().length.is_none() => String::new(),
            (least, most) if least == most => format!("; the path numbers {most}"),
            (least, most) => format!("; the path numbers {least} to {most}"),
        };
        writeln!(out, "Board: {}, {squares}{length}.", board_name(tour))?;
    } else if let Rules::Towers(towers) = &puzzle.rules
        && towers.narrowed_intervals().is_none()
        && report.intervals().iter().all(|interval| interval.status == Status::RuledOut)
    {
        writeln!(
            out,
            "No scores fit the clues. If one was taken away, blur it (write ?) or erase it (add 1 to `erased`)."
        )?;
    }
    if let Some(reason) = report.reason().filter(|_| report.lengths().len() < 2) {
        writeln!(out, "Why: {}.", printable(reason))?;
    }
    if let (Some(tours), Rules::Tour(tour)) = (report.exact_undirected(), &puzzle.rules)
        && report.count() > 0
    {
        writeln!(
            out,
            "That is {}.",
            counted(tours, if tour.is_closed() { "undirected cycle" } else { "undirected path" })
        )?;
    }
    write!(
        out,
        "{} in {}",
        counted(report.nodes(), if is_frontier { "frontier state" } else { "node" }),
        counted(outcome.subproblems(), "subproblem")
    )?;
    if let Some(resumed @ 1..) = outcome.resumed {
        write!(out, " ({} from the journal)", grouped(resumed))?;
    }
    writeln!(
        out,
        ", split at depth {}; {} on {}",
        outcome.split_depth,
        duration(report.elapsed().as_secs_f64()),
        counted(outcome.threads as u64, "thread")
    )?;
    groups::table(out, report)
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

/// A recheck that agrees is worth little if it left out the largest units.
pub fn recheck_shortfall(recheck: &Recheck) -> Option<String> {
    let reached = (recheck.agreed + recheck.differed) as u64;
    let sample = counted(reached + recheck.not_reached as u64, "sampled unit");
    (recheck.not_reached > 0)
        .then(|| format!("the recheck reached only {} of its {sample}", grouped(reached)))
}

/// Whether the search stopped at its first solution because it was asked to.
pub fn is_solved_untested(report: &Report) -> bool {
    report.stopped() == Some(Stopped::SolutionLimit) && report.verdict() == Verdict::Unknown
}

fn verdict(report: &Report) -> String {
    let solutions = counted(report.exact_count(), "solution");
    let why = match (report.stopped(), report.outcome().shard) {
        (None, None) => {
            return match report.verdict() {
                Verdict::None => "none (a complete search found no solution)".to_owned(),
                Verdict::Unique => "unique (a complete search found exactly 1 solution)".to_owned(),
                _ => format!("multiple (exactly {solutions})"),
            };
        }
        (None, Some(shard)) => {
            let share = match report.outcome().part {
                Some(part) => format!("part {part}"),
                None => format!("shard {shard}"),
            };
            return format!("{share} is finished, with {solutions} in its share");
        }
        _ if is_solved_untested(report) => {
            return "solved (stopped at the first solution, so uniqueness was not tested)"
                .to_owned();
        }
        (Some(Stopped::SolutionLimit), _) => "stopped at the limit",
        (Some(Stopped::TimeLimit), _) => "the time limit came first",
        (Some(Stopped::MemoryCap), _) if report.has_solutions() => {
            "the memory cap came first: use `count`"
        }
        (Some(Stopped::MemoryCap), _) => "the memory cap came first",
        (Some(Stopped::Interrupted), _) => "interrupted",
        (Some(Stopped::Overflow), _) => "the count does not fit in 128 bits",
        (Some(Stopped::Disputed), _) => {
            return "unknown (the recheck disagrees with the journals, so their count cannot be trusted)"
                .to_owned();
        }
        (Some(_), _) => "some subproblems are missing",
    };
    let found = if report.count() == 0 {
        "no solution so far".to_owned()
    } else {
        format!("at least {solutions}")
    };
    format!("{} ({found}; {why})", report.verdict())
}

fn board(
    out: &mut String,
    report: &Report,
    solution: &Solution,
    other: Option<&Solution>,
    style: Style,
) -> fmt::Result {
    match (&report.puzzle().rules, solution) {
        (Rules::Towers(towers), Solution::Route(route)) => {
            terminal::route(out, report.puzzle(), solution, other, style.palette)?;
            route_details(out, towers, route, style)
        }
        (Rules::Tour(tour), Solution::Numbering(numbering)) => {
            let other =
                if let Some(Solution::Numbering(other)) = other { Some(other) } else { None };
            terminal::grid(out, tour, numbering, other, style.letters, style.palette)
        }
        _ => Ok(()),
    }
}

fn route_details(out: &mut String, towers: &Towers, route: &Route, style: Style) -> fmt::Result {
    let (shape, moves) = (towers.shape(), route.squares.len() - 1);
    writeln!(out, "Each square shows its move over its score. ▲ is a tower, and [ ] a clue.\n")?;
    let checkpoints = (0..=moves).filter(|&at| towers.schedule().is_write(route.k, at));
    list(
        out,
        "Checkpoints",
        checkpoints
            .map(|at| format!("move {at} {} {}", route.squares[at], grouped(route.scores[at]))),
    )?;

    let high =
        route.squares.iter().zip(&route.heights).filter(|&(_, &height)| height == Height::Tower);
    let mut by_region: Vec<_> = high
        .filter_map(|(&square, _)| Some((towers.regions()[shape.index(square)?], square)))
        .collect();
    by_region.sort_unstable();
    list(
        out,
        "Towers",
        by_region
            .into_iter()
            .map(|(region, square)| format!("{} {square}", towers.labels()[region])),
    )?;
    list(
        out,
        "Neighbour sums of the unvisited squares",
        route
            .neighbour_sums(shape)
            .into_iter()
            .map(|(square, sum)| format!("{square} {}", grouped(sum))),
    )?;

    let bold = style.palette.bold;
    writeln!(out, "\n{}, final score {}", route_length(route), grouped(route.scores[moves]))?;
    writeln!(out, "{bold}Answer: {}{bold:#}", grouped(route.answer(shape)))
}

/// Items in columns, under a heading.
fn list(out: &mut String, heading: &str, items: impl Iterator<Item = String>) -> fmt::Result {
    let items: Vec<_> = items.collect();
    let width = items.iter().map(|item| item.chars().count() + 3).max().unwrap_or(1);
    writeln!(out, "{heading}:{}", if items.is_empty() { " none" } else { "" })?;
    for row in items.chunks((78 / width).max(1)) {
        let mut indent = 2;
        for item in row {
            out.extend(std::iter::repeat_n(' ', indent));
            out.push_str(item);
            indent = width - item.chars().count();
        }
        out.push('\n');
    }
    Ok(())
}
