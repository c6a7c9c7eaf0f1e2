//! The keys of a puzzle, for TOML, JSON Lines and journals alike.
//!
//! A key is a field of one of the structs of this folder, with a line in its `of` and in its `read`.
//! The readers and writers learn of it from serde. Keys are written in the order of the fields,
//! and not at all if `None`. A journal knows its puzzle by that text, so a new key must be `None`
//! for every puzzle that could be stated without it.

mod board;
mod clues;
mod graph;
mod grid;
mod towers;

use std::sync::LazyLock;

use serde::Serialize;
use serde_json::json;

pub(super) use self::board::BoardKeys;
pub(super) use self::clues::ClueKeys;
pub(super) use self::graph::GraphKeys;
pub(super) use self::grid::GridKeys;
pub(super) use self::towers::TowerKeys;
use super::document::Document;
use super::error::Reading;
use super::hints::Hints;
use crate::puzzle::Rules;

/// Puzzles with the same keys.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Family {
    Tour,
    Graph,
    Towers,
}

fn names<Keys: Default + Serialize>() -> Vec<String> {
    json!(Keys::default()).as_object().into_iter().flat_map(|keys| keys.keys().cloned()).collect()
}

static CLUE_KEYS: LazyLock<Vec<String>> = LazyLock::new(names::<ClueKeys>);

impl Family {
    pub fn of(kind: Option<&str>, document: &impl Document, hints: &Hints) -> Self {
        match kind.map(str::trim) {
            Some(kind) if kind.eq_ignore_ascii_case("towers") => Self::Towers,
            Some(kind) if kind.eq_ignore_ascii_case("graph") => Self::Graph,
            None if hints.is_kind("graph") => Self::Graph,
            None if document.has("regions") && !document.has("rows") => Self::Towers,
            _ => Self::Tour,
        }
    }

    /// The names of its keys.
    pub fn keys(self) -> &'static [String] {
        fn of_path(own: Vec<String>) -> Vec<String> {
            [names::<BoardKeys>(), own, CLUE_KEYS.clone()].concat()
        }
        static KEYS: [LazyLock<Vec<String>>; 3] = [
            LazyLock::new(|| of_path(names::<GridKeys>())),
            LazyLock::new(|| of_path(names::<GraphKeys>())),
            LazyLock::new(names::<TowerKeys>),
        ];
        &KEYS[self as usize]
    }

    pub fn read(
        self,
        kind: Option<&str>,
        document: &impl Document,
        flags: &Hints,
    ) -> Reading<Rules> {
        if self == Self::Towers {
            if flags.wrap.is_some() || flags.length.is_some() {
                let cause = "--wrap and --length are for tours, and this is a tower puzzle";
                return Err(document.at_key("kind", cause));
            }
            return Ok((document.parse::<TowerKeys>()?.read(document)?.into(), Vec::new()));
        }
        let has_clues = CLUE_KEYS.iter().any(|key| document.has(key));
        let clues = has_clues.then(|| document.parse::<ClueKeys>()).transpose()?;
        let length = clues.as_ref().map(|keys| keys.length(document)).transpose()?.flatten();
        let hints = Hints {
            length: flags.length.or(length),
            ..BoardKeys::parse(kind, document)?.read(flags)
        };
        hints.step().map_err(|invalid| document.locate(invalid))?;
        let (tour, doubts) = match self {
            Self::Graph => (document.parse::<GraphKeys>()?.read(document, &hints)?, Vec::new()),
            _ => document.parse::<GridKeys>()?.read(document, &hints)?,
        };
        let tour = match clues {
            Some(keys) => keys.read(tour, document)?,
            None => tour,
        };
        Ok((tour.into(), doubts))
    }
}
