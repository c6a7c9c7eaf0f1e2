//! Explains, for each interval K of a tower puzzle, why it does or does not have a solution.

use serde::Serialize;

use super::arithmetic::{self, Finding};
use crate::board::Square;
use crate::puzzle::{Height, Puzzle, Route, Solution, Towers};
use crate::render::words::{counted, grouped};
use crate::solve::TimeLimit;
use crate::{Error, Group, Report, Status};

/// One K of a tower puzzle, and why it does or does not work.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct IntervalReason {
    /// K, or `None` if the puzzle has none to find.
    pub k: Option<usize>,
    /// The reason, in sentences.
    pub why: String,
    /// If it has a solution, one such route from write to write.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub legs: Vec<Leg>,
}

/// The moves from one write to the next, or from the last to the end of the route.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Leg {
    /// The first move and the last.
    pub moves: [usize; 2],
    /// Where it ends.
    pub square: Square,
    /// The score there.
    pub score: u64,
    /// Whether that is written.
    pub written: bool,
    /// From left to right, such as `0 + 1 + 2 ÷ 3 = 1`.
    pub arithmetic: String,
}

pub(super) fn reasons(
    towers: &Towers,
    report: &Report,
    time_limit: &TimeLimit,
) -> Result<Vec<IntervalReason>, Error> {
    let reason = |mut interval: Group| {
        let k = interval.key.value();
        let mut route = route_of(report, k);
        // A search that ended at its second solution may have left this K open.
        if route.is_none()
            && interval.status == Status::Partial
            && let Some(Ok(alone)) = k.map(|k| towers.with_intervals(k..=k))
        {
            let report = time_limit.solve(&Puzzle::new("", alone), 1)?;
            interval = report.groups().remove(0);
            route = route_of(&report, k);
        }
        Ok(match route {
            Some(route) => success(towers, &route, &interval),
            None => IntervalReason { k, why: failure(towers, &interval), legs: Vec::new() },
        })
    };
    report.groups().into_iter().map(reason).collect()
}

fn route_of(report: &Report, k: Option<usize>) -> Option<Route> {
    report.solutions().find_map(|solution| match solution {
        Solution::Route(route) if route.k == k => Some(route),
        _ => None,
    })
}

fn success(towers: &Towers, route: &Route, interval: &Group) -> IntervalReason {
    let is_write = |at| towers.schedule().is_write(route.k, at);
    let moves: Vec<_> = (1..route.squares.len()).collect();
    let term = |&at: &usize| match (route.heights[at - 1], route.heights[at]) {
        (Height::Ground, Height::Tower) => format!(" × {at}"),
        (Height::Tower, Height::Ground) => format!(" ÷ {at}"),
        _ => format!(" + {at}"),
    };
    let leg = |moves: &[usize]| {
        let (first, last) = (moves[0], moves[moves.len() - 1]);
        let terms = moves.iter().map(term).collect::<String>();
        let score = route.scores[last];
        let arithmetic = format!("{}{terms} = {score}", route.scores[first - 1]);
        let square = route.squares[last];
        let written = is_write(last);
        Leg { moves: [first, last], square, score, written, arithmetic }
    };
    let legs: Vec<_> = moves.split_inclusive(|&at| is_write(at)).map(leg).collect();
    let order: Vec<_> = legs.iter().filter(|it| it.written).map(|it| Some(it.score)).collect();
    let subject = match (interval.status, interval.count.to_u128()) {
        (Status::Complete, Some(1)) => "Exactly one route works. It",
        _ => "Some route works. One",
    };
    let start = if route.heights[0] == Height::Tower { "a tower" } else { "the ground" };
    let why = format!("{subject} starts on {start}, and writes {}.", arithmetic::in_words(&order));
    IntervalReason { k: route.k, why, legs }
}

fn failure(towers: &Towers, interval: &Group) -> String {
    let allowed = match arithmetic::follow(towers, interval.key.value()) {
        Finding::Impossible(why) => return why,
        Finding::Possible { example, orders: 1 } => {
            format!("Arithmetic allows only the order {example}. ")
        }
        Finding::Possible { example, orders } => {
            format!("Arithmetic allows {} orders, such as {example}. ", grouped(orders))
        }
        Finding::TooMany => "The orders of the clues are too many to follow by hand. ".to_owned(),
    };
    allowed
        + &match interval.status {
            Status::RuledOut => format!(
                "No run of moves up, down and level both writes the clues and ends in time on the last of {}.",
                counted(towers.labels().len(), "tower")
            ),
            Status::Complete => "A complete search finds no route that fits the board.".to_owned(),
            Status::Partial => "The search for a route was stopped.".to_owned(),
        }
}
