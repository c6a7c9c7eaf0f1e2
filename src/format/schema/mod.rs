//! The keys of a puzzle, for TOML, JSON Lines and journals alike.
//!
//! A key is a field of one of the structs of this folder, with a line in its `of` and in its `read`.
//! The readers and writers learn of it from serde. Keys are written in the order of the fields,
//! and not at all if `None`. A journal knows its puzzle by that text, so a new key must be `None`
//! for every puzzle that could be stated without it.

mod board;
mod cell;
mod clues;
mod document;
mod graph;
mod grid;
mod table;
mod towers;
mod unknown;

use std::sync::LazyLock;

use serde::Serialize;
use serde_json::json;

pub(super) use self::board::BoardKeys;
pub(super) use self::cell::{JsonCell, cells};
pub(super) use self::clues::ClueKeys;
pub(super) use self::document::{Document, Syntax};
pub(super) use self::graph::GraphKeys;
pub(super) use self::grid::GridKeys;
pub(super) use self::towers::TowerKeys;
use super::error::InputError;
use super::hints::Hints;
use crate::puzzle::{Rules, Step};

/// Puzzles with the same keys.
#[derive(Clone, Copy, PartialEq, Eq)]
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
            None if hints.is_kind("towers") => Self::Towers,
            None if document.has("regions") && !document.has("rows") && !document.has("grid") => {
                Self::Towers
            }
            _ => Self::Tour,
        }
    }

    pub fn any_has(key: &str) -> bool {
        [Self::Tour, Self::Graph, Self::Towers].iter().flat_map(|it| it.keys()).any(|it| it == key)
    }

    fn keys(self) -> &'static [String] {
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

    pub fn read<D: Document>(
        self,
        kind: Option<&str>,
        document: &D,
        flags: &Hints,
    ) -> Result<Rules, InputError> {
        let located = |invalid| document.locate(invalid);
        let family = ["a tour", "a graph", "a tower puzzle"][self as usize];
        // A misspelt kind would make every key of its family look wrong.
        if let Some(kind) = kind.filter(|_| self == Self::Tour) {
            Step::named(kind, Some(Vec::new())).map_err(located)?;
        }
        unknown::refuse(document, self.keys(), family)?;
        flags
            .check_kind(if self == Self::Towers { Some("towers") } else { kind })
            .map_err(located)?;
        if self != Self::Tour || document.has("rows") {
            flags.refuse_marks().map_err(located)?;
        }
        if self == Self::Towers {
            flags.refuse_tour_flags().map_err(located)?;
            return Ok(document.parse::<TowerKeys>()?.read(document)?.into());
        }
        let has_clues = CLUE_KEYS.iter().any(|key| document.has(key));
        let clues = has_clues.then(|| document.parse::<ClueKeys>()).transpose()?;
        let length = clues.as_ref().map(|keys| keys.length(document)).transpose()?.flatten();
        let board = BoardKeys::parse(kind, document)?.read(flags).map_err(located)?;
        let hints = Hints { length: flags.length.or(length), ..board };
        hints.step().map_err(located)?;
        let tour = match self {
            Self::Graph => document.parse::<GraphKeys>()?.read(document, &hints)?,
            _ => document.parse::<GridKeys>()?.read(document, &hints)?,
        };
        Ok(match clues {
            Some(keys) => keys.read(tour, document, &hints)?.into(),
            None => tour.into(),
        })
    }
}
