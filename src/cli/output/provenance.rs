//! The version and command line that an exported file records, so that it can be reproduced.

use serde::{Deserialize, Serialize};

use crate::render::words::printable;

#[derive(Serialize, Deserialize)]
pub struct Provenance {
    pub version: String,
    /// Quoted for a POSIX shell.
    pub command: String,
}

impl Provenance {
    pub fn of_this_run() -> Self {
        let arguments = std::env::args_os().skip(1).map(|word| {
            // Only a NUL cannot be quoted, and that is not printable.
            shlex::try_quote(&printable(&word.to_string_lossy())).unwrap_or_default().into_owned()
        });
        let words: Vec<_> = std::iter::once("knightsweep".to_owned()).chain(arguments).collect();
        Self { version: env!("CARGO_PKG_VERSION").to_owned(), command: words.join(" ") }
    }
}
