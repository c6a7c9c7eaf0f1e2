//! Formats numbers, lists and names, the same way in pictures, explanations and reports.

use std::fmt::Display;

use crate::board::{Shape, Square, Wrap};
use crate::puzzle::{Route, Step, Tour};

/// `33609` as `33,609`.
pub fn grouped(number: impl Display) -> String {
    let mut text = number.to_string();
    for end in (1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(end, ',');
    }
    text
}

/// Users' text without the characters that XML forbids or a terminal obeys.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

/// A tour's number, or its letter.
pub fn numeral(number: u16, letters: bool) -> String {
    let letter = ('A'..='Z').nth(usize::from(number).wrapping_sub(1)).filter(|_| letters);
    letter.map_or_else(|| number.to_string(), String::from)
}

/// `1 move`, `54 moves`.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// `64 squares`, or in a graph `64 vertices`.
pub fn squares(tour: &Tour, number: usize) -> String {
    match (tour.step(), number) {
        (Step::Graph(_), 1) => counted(number, "vertex"),
        (Step::Graph(_), _) => format!("{} vertices", grouped(number)),
        _ => counted(number, "square"),
    }
}

/// `K = 7, 54 moves`.
pub fn route_length(route: &Route) -> String {
    let moves = counted(route.squares.len().saturating_sub(1) as u64, "move");
    route.k.map_or(moves.clone(), |k| format!("K = {k}, {moves}"))
}

/// `K = 7, 54 moves, answer 33,609`.
pub fn route_summary(route: &Route, shape: Shape) -> String {
    format!("{}, answer {}", route_length(route), grouped(route.answer(shape)))
}

/// `a`, `a or b`, `a, b or c`.
pub fn listed(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// `8x8 knight`, `5x5 numbrix torus`, `4x4x4 box` or `graph`.
pub fn board_name(tour: &Tour) -> String {
    let wrap = match tour.wrap() {
        Some(Wrap::Both) => " torus",
        Some(_) => " cylinder",
        None => "",
    };
    match tour.step() {
        Step::Graph(network) => {
            network.cuboid().map_or("graph".to_owned(), |it| format!("{it} box"))
        }
        step => format!("{} {}{wrap}", tour.shape(), step.kind()),
    }
}

/// `[2, 3]`; in a box `[layer, row, column]`, and in a graph the vertex's name in brackets.
pub fn square_name(tour: &Tour, square: Square) -> String {
    let Step::Graph(network) = tour.step() else { return square.to_string() };
    match network.cuboid() {
        Some(cuboid) => format!("{:?}", cuboid.position(square.column)),
        None => format!("[{}]", network.name(square.column)),
    }
}
