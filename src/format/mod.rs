//! Readers of puzzles and of claimed solutions, and writers of puzzles. `docs/formats.md` says what
//! they take. An input is read as its author meant it, or refused: no reader guesses.
//!
//! ```
//! use knightsweep::format::{self, Hints};
//!
//! let mut hints = Hints::default();
//! hints.kind = Some("numbrix".to_owned());
//! let puzzle = format::parse_puzzle("1 . .\n. . .\n. . 9", &hints)?;
//! assert_eq!(puzzle.shape().area(), 9);
//! # Ok::<(), format::InputError>(())
//! ```

mod claims;
mod error;
mod graph;
mod grid;
mod hints;
mod json;
mod lines;
#[cfg(feature = "cli")]
mod pattern;
mod puzzles;
mod schema;
mod toml_file;
mod write;

pub use claims::Claims;
#[cfg(feature = "cli")]
pub(crate) use claims::filled::read_filled;
pub use error::InputError;
pub use hints::Hints;
#[cfg(feature = "cli")]
pub(crate) use pattern::Pattern;
pub use puzzles::{Puzzles, parse_puzzle, read_puzzles};
pub use write::to_json;
