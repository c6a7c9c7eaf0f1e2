//! The keys that define a step: `kind`, `moves`, `closed` and `wrap`. Each has a flag too.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::document::Document;
use crate::board::{Leap, Wrap};
use crate::format::error::InputError;
use crate::format::hints::Hints;
use crate::puzzle::{Invalid, Place, Step, Tour};

#[derive(Default, Serialize, Deserialize)]
pub(in crate::format) struct BoardKeys {
    kind: Option<String>,
    moves: Option<Vec<Leap>>,
    closed: Option<bool>,
    wrap: Option<Wrap>,
}

impl BoardKeys {
    pub fn of(tour: &Tour) -> Self {
        Self {
            kind: Some(tour.step().kind().to_owned()),
            moves: matches!(tour.step(), Step::Leaper(_)).then(|| tour.step().leaps().to_vec()),
            closed: tour.is_closed().then_some(true),
            wrap: tour.wrap(),
        }
    }

    /// Most puzzles have only a `kind`, which is known by now.
    pub fn parse(kind: Option<&str>, document: &impl Document) -> Result<Self, InputError> {
        static KEYS: LazyLock<Vec<String>> = LazyLock::new(super::names::<BoardKeys>);
        if KEYS.iter().any(|key| key != "kind" && document.has(key)) {
            return document.parse();
        }
        Ok(Self { kind: kind.map(str::to_owned), ..Self::default() })
    }

    /// The flags, with what the keys say. A flag may add to a file, but not contradict it.
    pub fn read(self, flags: &Hints) -> Result<Hints, Invalid> {
        let Self { kind, moves, closed, wrap } = self;
        if flags.closed && closed == Some(false) {
            return Place::Key("closed")
                .fault("--closed contradicts the file, where `closed` is false");
        }
        if let (Some(own), Some(flag)) = (&moves, &flags.moves)
            && Leap::offsets(own) != Leap::offsets(flag)
        {
            return Place::Key("moves").fault("--moves contradicts the `moves` of the file");
        }
        Ok(Hints {
            moves: moves.or_else(|| flags.moves.clone()),
            kind: kind.or_else(|| flags.kind.clone()),
            closed: closed.unwrap_or(flags.closed),
            wrap: flags.wrap.or(wrap),
            ..flags.clone()
        })
    }
}
