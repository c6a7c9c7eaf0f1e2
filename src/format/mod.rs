//! Readers of puzzles and of claimed solutions. `docs/formats.md` says what they take.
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
mod grid;
mod hints;
mod json_lines;
mod lines;
mod puzzles;
mod toml_file;

pub use claims::read_claims;
pub use error::InputError;
pub use hints::Hints;
pub use puzzles::{Puzzles, parse_puzzle, read_puzzles};
