//! Pictures of puzzles and their solutions, as SVG.

mod canvas;
mod flat;
mod isometric;
#[cfg(feature = "cli")]
pub(crate) mod plot;
mod scene;
#[cfg(feature = "cli")]
pub(crate) mod terminal;

use crate::puzzle::{Puzzle, Solution};

/// How a picture looks at the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum View {
    /// From above.
    #[default]
    Board,
    /// Isometric, with towers as cubes.
    #[cfg_attr(feature = "cli", value(name = "3d"))]
    Isometric,
}

/// An SVG document of the puzzle, with one of its solutions or blank. With `letters`, a tour's
/// numbers are drawn as A to Z.
pub fn svg(puzzle: &Puzzle, solution: Option<&Solution>, view: View, letters: bool) -> String {
    let scene = scene::Scene::new(puzzle, solution, letters);
    match view {
        View::Board => flat::draw(&scene),
        View::Isometric => isometric::draw(&scene),
    }
    .finish(&scene)
}

/// `33609` as `33,609`.
pub(crate) fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Users' text without the characters that XML forbids or a terminal obeys.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

/// A tour's number, or its letter.
pub(crate) fn numeral(number: u16, letters: bool) -> String {
    let letter = ('A'..='Z').nth(usize::from(number).wrapping_sub(1)).filter(|_| letters);
    letter.map_or_else(|| number.to_string(), String::from)
}
