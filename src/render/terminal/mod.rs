//! Draws solved boards as text. Colour only repeats what brackets and marks already say.

mod tour;
mod towers;

use anstyle::{AnsiColor, Style};

pub use self::tour::grid;
pub use self::towers::route;

/// The default has no colour.
#[derive(Clone, Copy, Debug, Default)]
pub struct Palette {
    /// For what must stand out.
    pub bold: Style,
    tower: Style,
    different: Style,
}

impl Palette {
    /// For a terminal that wants colour.
    pub const COLOURED: Self = Self {
        bold: Style::new().bold(),
        tower: AnsiColor::Cyan.on_default().bold(),
        different: AnsiColor::Yellow.on_default().bold(),
    };
}
