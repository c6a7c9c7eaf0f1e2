//! Pictures of puzzles and their solutions, as SVG.

mod canvas;
mod flat;
mod isometric;
mod scene;
#[cfg(feature = "cli")]
pub mod terminal;
pub mod words;

use crate::puzzle::{Puzzle, Solution};

/// How a picture looks at the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// From above.
    #[default]
    Board,
    /// Isometric, with towers as cubes.
    Isometric,
}

/// How to draw. Start from the default and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// From above, or isometric.
    pub view: View,
    /// Whether a tour's numbers are drawn as A to Z.
    pub letters: bool,
}

/// An SVG document of the puzzle, with one of its solutions or blank.
pub fn svg(puzzle: &Puzzle, solution: Option<&Solution>, options: &Options) -> String {
    let scene = scene::Scene::new(puzzle, solution, options.letters);
    match options.view {
        View::Board => flat::draw(&scene),
        View::Isometric => isometric::draw(&scene),
    }
    .finish(&scene)
}
